#include "craft.h"

#include "cl/rules.h"
#include "support.h"

struct craft *craft_start(uint32_t history)
{
    static struct craft craft;
    data_fill(&(struct rng){1}, DATA_NOISE, craft.text, CLZ_WINDOW);
    craft.input = (struct clz_input){craft.text + CLZ_WINDOW, 0, history};
    craft.parse = (struct clz_parse){craft.blocks, craft.tokens, 0, 0};
    craft_next_block(&craft);
    return &craft;
}

void craft_next_block(struct craft *craft)
{
    assert_true(craft->parse.block_count < CLZ_MAX_PIECES);
    craft->blocks[craft->parse.block_count++] = (struct clz_block){0};
}

static uint32_t *open_counts(struct craft *craft)
{
    return craft->blocks[craft->parse.block_count - 1].count;
}

/* Returns where the token's bytes go. */
static uint8_t *add_token(struct craft *craft, uint32_t token, uint32_t bytes)
{
    struct clz_block *block = &craft->blocks[craft->parse.block_count - 1];
    uint8_t *place = craft->text + CLZ_WINDOW + craft->input.length;
    assert_true(craft->input.length + bytes <= CLZ_CHUNK_BYTES);
    craft->tokens[craft->parse.token_count++] = token;
    craft->input.length += bytes;
    block->tokens++;
    block->bytes += bytes;
    return place;
}

void craft_literals(struct craft *craft, uint32_t first, uint32_t second)
{
    uint8_t *place = add_token(craft, clz_literal_token(first, second), 1 + (second != CLZ_ALONE));
    place[0] = (uint8_t)first;
    open_counts(craft)[first]++;
    if (second != CLZ_ALONE) {
        place[1] = (uint8_t)second;
        open_counts(craft)[second]++;
    }
}

void craft_match(struct craft *craft, uint32_t length, uint32_t distance)
{
    const uint32_t token = clz_match_token(length, distance);
    uint8_t *place = add_token(craft, token, length);
    for (const uint8_t *end = place + length; place < end; place++)
        *place = *(place - distance);
    open_counts(craft)[clz_length_symbol(length)]++;
    open_counts(craft)[clz_distance_index(token)]++;
}

uint8_t *craft_changing_letters(void)
{
    uint8_t *data = data_new(6, DATA_NOISE, CLZ_CHUNK_BYTES);
    for (size_t at = 0; at < CLZ_CHUNK_BYTES; at++)
        data[at] = (uint8_t)('a' + at / CLZ_PIECE % 3 * 4 + data[at] % 4);
    return data;
}
