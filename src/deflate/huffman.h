/* Length-limited Huffman codes for alphabets of up to 288 symbols. */
#ifndef CLZ_HUFFMAN_H
#define CLZ_HUFFMAN_H

#include <stdint.h>

/*
 * Gives a length to each symbol with a count, and 0 to the others. Counts are below 2^22.
 * The code is always complete and has two symbols or more, which some decoders insist on.
 */
void clz_huffman_lengths(const uint32_t *count, uint32_t symbols, uint32_t longest,
                         uint8_t *length);

/* The same for both alphabets of a block, laid out as its counts are. */
void clz_huffman_block_lengths(const uint32_t *count, uint8_t *length);

/* The canonical codes for these lengths, reversed for writing lowest bit first. */
void clz_huffman_codes(const uint8_t *length, uint32_t symbols, uint16_t *code);

#endif
