/*
 * open_tile: what a work-group does before it searches a tile. It copies the tile and its window to
 * local memory, if they fit, and probes whether the tile is worth searching.
 * C twin: clz_probe().
 */
#define OVERRUN 288 /* past a tile's end: the longest match, and the loads that pass it */
#define STAGED_QUADS ((CLZ_WINDOW + CLZ_TILE + OVERRUN) / 16 + 1)
#define BACKLOG 3072 /* a third of this overflows in tables: 4% at level 7 on an H200 */
#if CLZ_LOCAL_BYTES >= 16 * STAGED_QUADS + 2 * BACKLOG + CLZ_TILE / 8 + 128
#define TEXT local
#define STAGES_TEXT 1
#else
#define TEXT global
#define STAGES_TEXT 0
#endif

/* What a search needs of one key. One load from local memory fetches it, which saves 2%. */
struct __attribute__((aligned(16))) key {
    uint bytes, depth;
    uint link;   /* the tile's first position in `prev` */
    uint enough; /* a match this long is left to the next key, or ends the search */
};

struct shared {
    uint4 staged[STAGES_TEXT ? STAGED_QUADS : 1];
    struct key keys[CLZ_MAX_KEYS];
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
    local const struct key *keys;
    uint size;   /* 0 past the chunk's end */
    uint left;   /* bytes from its start to the chunk's end */
    uint behind; /* bytes before it, with the history */
    uint work;
    uint moves_at;
    struct clz_tactics tactics;
    bool searched;
};

/* The whole group calls this. */
static inline struct tile open_tile(global const uint *in, global const struct clz_chunk *row,
                                    uint key_stride, global const ushort *prev,
                                    local struct shared *shared)
{
    const struct clz_chunk chunk = *row;
    const uint id = get_local_id(0), start = min((uint)get_group_id(0) * CLZ_TILE, chunk.length);
    struct tile tile;
    tile.left = chunk.length - start;
    tile.size = min(tile.left, (uint)CLZ_TILE);
    tile.behind = chunk.history + start;
    tile.work = chunk.work + start;
    tile.moves_at = chunk.chains.moves_at;
    tile.tactics = chunk.tactics;
    tile.prev = prev;
    tile.keys = shared->keys;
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
    const uint link = tile.work + chunk.history;
    if (id < CLZ_MAX_KEYS) {
        const bool last = id + 1 >= tile.tactics.keys;
        shared->keys[id] =
            (struct key){row->chains.key_bytes[id], row->chains.depth[id], id * key_stride + link,
                         last ? chunk.chains.nice_length : row->chains.key_bytes[id + 1] - 1};
    }
    if (id == 0) {
        shared->score = clz_probe_start(tile.tactics, tile.size, tile.behind);
        shared->waiting = shared->listed = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint offset = clz_probe_offset(id);
    if (id < CLZ_PROBE_SAMPLES && tile.size == CLZ_TILE && offset + 4 <= tile.left) {
        const uint at = tile.at + offset;
        uint points = 0, distance = 0;
        for (int step = 0; step < CLZ_PROBE_DEPTH && points < CLZ_PROBE_PASS; step++) {
            distance += prev[link + offset - distance];
            if (distance >= CLZ_WINDOW)
                break;
            points += clz_probe_score(LOAD32(tile.text, at) ^ LOAD32(tile.text, at - distance));
        }
        if (points)
            atomic_add(&shared->score, points);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    tile.searched = shared->score >= CLZ_PROBE_PASS;
    return tile;
}

static inline uint byte_at(TEXT const uint *text, uint at)
{
    return ((TEXT const uchar *)text)[at];
}

/* As cl/rules.h has it. It has no branch, so that the loads for several positions overlap. */
static inline bool is_surprise(struct tile tile, uint offset)
{
    const struct key key = tile.keys[CLZ_SURPRISE_KEY(tile.tactics.keys)];
    const bool has_key = tile.behind + offset >= key.bytes;
    const uint here = tile.at + offset;
    const uint own = key.link + offset - (has_key ? key.bytes : 0);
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
