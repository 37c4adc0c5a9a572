// The blocks of quantised types on the host, for the checker and the benchmark. It shares no code
// with the kernels' decoder, and goes one weight at a time.
#ifndef HONE_CLI_BLOCKS_H
#define HONE_CLI_BLOCKS_H

#include "hone.h"
#include "random.h"

// Weight `index` of the line of blocks that starts at `line`, rounded to single precision.
double cli_weight(hone_type type, const void *line, int64_t index);

// What the weight's block adds to the product of its scale and its code. Most formats add 0.
double cli_weight_offset(hone_type type, const void *line, int64_t index);

// Fills `count` blocks at random, with weights whose magnitudes are 1 at most.
void cli_draw_blocks(hone_type type, void *blocks, int64_t count, cli_random *random);

// The same with weights of at most 256 times CLI_BLOCK_GRAIN, of which they are multiples. Every
// floating-point type holds those exactly.
#define CLI_BLOCK_GRAIN 0x1p-7
void cli_draw_whole_blocks(hone_type type, void *blocks, int64_t count, cli_random *random);

#endif
