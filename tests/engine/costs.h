/* What a block could cost, worked out without any of the encoder's code. */
#ifndef CLZIP_TESTS_COSTS_H
#define CLZIP_TESTS_COSTS_H

#include "blocks.h"

/* A limit that no code of these tests reaches. */
enum { NO_LIMIT = 40 };

/* The cheapest code of at most `longest` bits, by package-merge. A lone symbol gets one bit. */
void optimal_lengths(const uint32_t *count, unsigned symbols, unsigned longest, uint8_t *length);

uint64_t code_cost(const uint32_t *count, const uint8_t *length, unsigned symbols);
uint64_t optimal_cost(const uint32_t *count, unsigned symbols, unsigned longest);

/* Whole blocks, in bits. `count` lacks the end of the block. */
uint64_t stored_cost(size_t first_bit, size_t bytes);
uint64_t fixed_cost(const uint32_t *count);
uint64_t dynamic_cost(const uint32_t *count); /* optimal codes, under a plain header */

#endif
