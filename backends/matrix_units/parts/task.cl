// A work-group's share of a product in the pipeline, and each warp's share of that.
#pragma once

#include "matrix_units/parts/staging.cl"

#ifndef A_DIRECT
#define A_DIRECT 0
#define B_DIRECT 0
#endif

#ifndef A_BY_WORDS
#define A_BY_WORDS 0
#define B_BY_WORDS 0
#endif

#ifndef B_PAIRED
#define B_PAIRED 0
#endif

#define A_RUN RUN_OF(TILE_M, A_ALONG_K || A_DIRECT)
#define B_RUN RUN_OF(TILE_N, B_ALONG_K || B_DIRECT)
#define A_TILES ((tile_form){TILE_M, A_RUN, A_ALONG_K, false, A_BY_WORDS, A_DIRECT, A_GATHERED})
#define B_TILES ((tile_form){TILE_N, B_RUN, B_ALONG_K, B_PAIRED, B_BY_WORDS, B_DIRECT, B_GATHERED})

#define WARPS_M (TILE_M / WARP_M)
#define WARPS_N (TILE_N / WARP_N)
#define BLOCKS_M (WARP_M / BLOCK_M)
#define BLOCKS_N (WARP_N / BLOCK_N)

typedef block_sums warp_sums[BLOCKS_N][BLOCKS_M];

#define SUMS_EACH (BLOCK_M * BLOCK_N / LANES)

typedef union {
  block_sums whole;
  number each[SUMS_EACH];
} lane_sums;

typedef struct {
  output to;
  long row, col; // of the tile
  source a, b;
} task;

// The first slots of the warp's lines.
INLINE int first_slot_of_a(void) {
  return warp_index() % WARPS_M * WARP_M;
}

INLINE int first_slot_of_b(void) {
  return warp_index() / WARPS_M * WARP_N;
}

// Says whether the work-group has anything to do.
INLINE bool open_task(task *t, JOB_PARAMETERS ITEMS_PARAMETER) {
  if (is_spare_group())
    return false;
  const uint tiles = work.tiles_m * work.tiles_n;
  const uint result = group_index() / tiles;
  const uint batch = result / work.splits;
  const item own = ITEM_OF(batch);
  const long2 corner = tile_corner(&work, group_index() % tiles);
  t->row = corner.x;
  t->col = corner.y;
  t->to = OUTPUT_OF(result, t->row);
  t->to.c = moved(t->to.c, own.c_offset);
  t->to.n = COLUMNS_OF(own, work.n);
  t->to.epilogue = open_item_epilogue(own, result EPILOGUE_ARGUMENTS);
  const matrix a = moved(open_matrix(a_data, INPUT, a_layout, batch), own.a_offset);
  const matrix b = moved(open_matrix(b_data, INPUT, b_layout, batch), own.b_offset);
  t->a = open_source(A_TILES, a, work.m, work.k, t->row);
  t->b = open_source(B_TILES, b, t->to.n, work.k, t->col);
#if A_GATHERED
  find_pixels(A_TILES, patches, a, &t->a);
#elif B_GATHERED
  find_pixels(B_TILES, patches, b, &t->b);
#endif
  if (GROUPED && t->col >= t->to.n)
    return false;
  return !(C_TRIANGLE && is_empty_block(&t->to.c, t->row, t->col, TILE_M, TILE_N));
}
