/*
 * open_tile: what a work-group does before it searches a tile. It copies the tile and its window to
 * local memory, if they fit, and probes whether the tile is worth searching.
 * C twin: clz_probe().
 */
#define OVERRUN 288 /* past a tile's end: the longest match, and the loads that pass it */
#define STAGED_QUADS ((CLZ_WINDOW + CLZ_TILE + OVERRUN) / 16 + 1)
#define BACKLOG 3072 /* a third of this overflows in tables: 4% at level 7 on an H200 */
#if CLZ_LOCAL_BYTES >= 16 * STAGED_QUADS + 2 * BACKLOG + CLZ_TILE / 8 + 64
#define TEXT local
#define STAGES_TEXT 1
#else
#define TEXT global
#define STAGES_TEXT 0
#endif

struct shared {
    uint4 staged[STAGES_TEXT ? STAGED_QUADS : 1];
    uint score;   /* the probe's */
    uint waiting; /* positions offered to the backlog */
    uint listed;  /* positions marked */
    ushort backlog[BACKLOG];
    uint marks[CLZ_TILE / 32]; /* a bit for each position that a skim searches */
};

struct tile {
    TEXT const uint *text;
    uint at; /* the tile's first byte in `text` */
    global const ushort *prev;
    uint link;   /* its first position in `prev`, for the first key */
    uint size;   /* 0 past the chunk's end */
    uint left;   /* bytes from its start to the chunk's end */
    uint behind; /* bytes before it, with the history */
    uint work;
    uint keys;
    uint moves_at;
    uint deep_length, deep_steps;
    bool nearsighted, leaps, searched, skims;
};

/* The whole group calls this. */
static inline struct tile open_tile(global const uint *in, struct clz_chunk chunk,
                                    constant struct clz_level *level, global const ushort *prev,
                                    local struct shared *shared)
{
    const uint id = get_local_id(0), start = min((uint)get_group_id(0) * CLZ_TILE, chunk.length);
    struct tile tile;
    tile.left = chunk.length - start;
    tile.size = min(tile.left, (uint)CLZ_TILE);
    tile.behind = chunk.history + start;
    tile.work = chunk.work + start;
    tile.keys = clz_keys(chunk.chains);
    const struct clz_taste taste = clz_taste(level, chunk.kind, chunk.stride);
    tile.moves_at = chunk.chains.moves_at;
    tile.deep_length = max(tile.moves_at, taste.deep_length);
    tile.deep_steps = taste.deep_steps;
    tile.nearsighted = taste.nearsighted;
    tile.leaps = clz_leaps(taste);
    tile.prev = prev;
    tile.link = tile.work + chunk.history;
    tile.at = chunk.offset + start;
#if STAGES_TEXT
    const uint first_word = (tile.at - min(tile.behind, (uint)CLZ_WINDOW)) / 16 * 4;
    const uint quads = tile.size ? ((tile.at + tile.size + OVERRUN) / 4 - first_word + 3) / 4 : 0;
#pragma unroll 4
    for (uint i = id; i < quads; i += CLZ_MATCH_GROUP)
        shared->staged[i] = ((global const uint4 *)(in + first_word))[i];
    tile.text = (local const uint *)shared->staged;
    tile.at -= 4 * first_word;
#else
    tile.text = in;
#endif
    if (id < CLZ_TILE / 32)
        shared->marks[id] = 0;
    if (id == 0) {
        shared->score = clz_probe_start(tile.size, tile.behind);
        shared->waiting = shared->listed = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint offset = clz_probe_offset(id);
    if (id < CLZ_PROBE_SAMPLES && tile.size == CLZ_TILE && offset + 4 <= tile.left) {
        const uint at = tile.at + offset;
        uint points = 0, distance = 0;
        for (int step = 0; step < CLZ_PROBE_DEPTH && points < CLZ_PROBE_PASS; step++) {
            distance += prev[tile.link + offset - distance];
            if (distance >= CLZ_WINDOW)
                break;
            points += clz_probe_score(LOAD32(tile.text, at) ^ LOAD32(tile.text, at - distance));
        }
        if (points)
            atomic_add(&shared->score, points);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    tile.searched = shared->score >= CLZ_PROBE_PASS;
    tile.skims = tile.searched && clz_skims(level, chunk.long_key);
    return tile;
}

static inline uint byte_at(TEXT const uint *text, uint at)
{
    return ((TEXT const uchar *)text)[at];
}

/* As cl/rules.h has it. It has no branch, so that the loads for several positions overlap. */
static inline bool is_surprise(struct tile tile, uint offset,
                               global const struct clz_chains *chains, uint key_stride)
{
    const uint key = CLZ_SURPRISE_KEY(tile.keys), key_bytes = chains->key_bytes[key];
    const bool has_key = tile.behind + offset >= key_bytes;
    const uint here = tile.at + offset;
    const uint own = key * key_stride + tile.link + offset - (has_key ? key_bytes : 0);
    bool predicted = true;
    uint distance = 0;
#pragma unroll
    for (int step = 0; step < CLZ_SURPRISE_DEPTH; step++) {
        distance += tile.prev[own - distance];
        predicted &= distance < CLZ_WINDOW;
        distance = predicted ? distance : 0;
        predicted &= byte_at(tile.text, here) == byte_at(tile.text, here - distance);
    }
    return has_key & !predicted;
}
