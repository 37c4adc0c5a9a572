// The GEMM that every vendor's matrix instruction shares. matrix_units/pipeline.h is the host's
// side.
//
// A work-group owns a TILE_M x TILE_N tile of C, and each warp (a wave, a sub-group) WARP_M x
// WARP_N of it. Local memory has two buffers: while one is multiplied, the next tile of K goes into
// the other, and the one after that is on its way from global memory.
//
// A kernel's file is the layer for one instruction. It includes staging.cl, defines these, and then
// includes this file:
//
//   LANES, lane_index(), warp_index()
//   BLOCK_M, BLOCK_N        the lines of A and of B in a fragment
//   STEP_CHUNKS             the chunks of K in a fragment
//   a_fragment, b_fragment  what a lane holds of them
//   read_a(), read_b()      read the fragment that starts at a slot and a chunk of a tile
//   block_sums              what a lane holds of their product
//   multiply_part()         adds one of the DEPTH parts of that product
//   first_place()           the line of A and the line of B of a lane's first sum
//   place_from_first()      and from there, those of the others
//
// It may also define A_BY_WORDS, B_BY_WORDS and B_PAIRED (see tile_form). With A_DIRECT or B_DIRECT
// it has a prefetch_tile(), and with SHORT_SUMS a plus_short_sums().
//
// B is the instruction's left operand, so that neighbouring lanes have neighbouring rows of C.
#pragma once

#include "matrix_units/parts/patches.cl"

#define A_CHUNKS (A_DIRECT ? 0 : TILE_M * CHUNKS)
#define BUFFER_CHUNKS (A_CHUNKS + (B_DIRECT ? 0 : TILE_N * CHUNKS))
#define POOL_CHUNKS MAX(2 * BUFFER_CHUNKS, PATCH_CHUNKS)

// A CPU runs this only to test it, and would take many seconds to compile the products unrolled.
#if ON_CPU
#define UNROLL_PRODUCTS NO_UNROLL
#else
#define UNROLL_PRODUCTS UNROLL
#endif

// A layer whose instruction has several forms gets the parts of form f from f * DEPTH on.
INLINE void add_products(const task *t, const local uint4 *buffer, long k_step, int form,
                         warp_sums sums) {
  const tile a_tile = open_tile(A_TILES, &t->a, buffer, first_slot_of_a(), k_step);
  const tile b_tile = open_tile(B_TILES, &t->b, buffer + A_CHUNKS, first_slot_of_b(), k_step);
  UNROLL_PRODUCTS
  for (int chunk = 0; chunk < CHUNKS; chunk += STEP_CHUNKS) {
    a_fragment a[BLOCKS_M];
    UNROLL_PRODUCTS
    for (int i = 0; i < BLOCKS_M; i++)
      a[i] = read_a(a_tile, i * BLOCK_M, chunk);
    UNROLL_PRODUCTS
    for (int j = 0; j < BLOCKS_N; j++) {
      const b_fragment b = read_b(b_tile, j * BLOCK_N, chunk);
      UNROLL_PRODUCTS
      for (int part = 0; part < DEPTH; part++) {
        UNROLL_PRODUCTS
        for (int turn = 0; turn < BLOCKS_M; turn++) {
          // Back and forth, so that an instruction shares registers with the one before it.
          const int i = part % 2 ? BLOCKS_M - 1 - turn : turn;
          sums[j][i] = multiply_part(a[i], b, part + form * DEPTH, sums[j][i]);
        }
      }
    }
  }
}

// With SHORT_SUMS each tile is summed by itself, in less precision.
INLINE void multiply_tiles(const task *t, const local uint4 *buffer, long k_step, int form,
                           warp_sums sums) {
#if SHORT_SUMS
  warp_sums own = {{0}};
  add_products(t, buffer, k_step, form, own);
  UNROLL_PRODUCTS
  for (int j = 0; j < BLOCKS_N; j++) {
    UNROLL_PRODUCTS
    for (int i = 0; i < BLOCKS_M; i++)
      sums[j][i] = plus_short_sums(sums[j][i], own[j][i]);
  }
#else
  add_products(t, buffer, k_step, form, sums);
#endif
}

typedef struct {
  loaded a[BLOCKS_EACH(TILE_M, A_RUN) * (A_ALONG_K ? 1 : CHUNK_STEPS)];
  loaded b[BLOCKS_EACH(TILE_N, B_RUN) * (B_ALONG_K ? 1 : CHUNK_STEPS)];
} held_tiles;

INLINE void fetch_tiles(const task *t, long k_step, bool is_last, int steps, held_tiles *held) {
  fetch_tile(A_TILES, &t->a, k_step, is_last, steps, held->a);
  fetch_tile(B_TILES, &t->b, k_step, is_last, steps, held->b);
#if A_DIRECT
  prefetch_tile(A_TILES, &t->a, k_step);
#endif
#if B_DIRECT
  prefetch_tile(B_TILES, &t->b, k_step);
#endif
}

INLINE void stage_tiles(const held_tiles *held, local uint4 *buffer) {
  stage_tile(A_TILES, held->a, buffer);
  stage_tile(B_TILES, held->b, buffer + A_CHUNKS);
}

// The last tile of K, which may be ragged, goes first: so the loop has no guards.
INLINE void accumulate(const task *t, local uint4 *pool, int form, warp_sums sums) {
  UNROLL
  for (int i = 0; i < BLOCKS_N * BLOCKS_M; i++)
    sums[i / BLOCKS_M][i % BLOCKS_M] = 0;
  const int whole_tiles = (t->to.end - t->to.begin - 1) / TILE_K;
  const long last = t->to.begin + (long)whole_tiles * TILE_K;
  long next = t->to.begin;
  const int last_steps = LISTED && is_zero(t->to.epilogue.alpha) ? 0 : t->to.end - last;

  held_tiles held;
  fetch_tiles(t, last, true, last_steps, &held);
  stage_tiles(&held, pool);
  stage_fringe(A_TILES, &t->a, last, last_steps, pool);
  stage_fringe(B_TILES, &t->b, last, last_steps, pool + A_CHUNKS);
  int tiles_left = last_steps ? whole_tiles : 0;
  if (tiles_left > 0)
    fetch_tiles(t, next, false, TILE_K, &held);

  NO_UNROLL
  for (int reading = 0; tiles_left >= 0; tiles_left--, reading = BUFFER_CHUNKS - reading) {
    BARRIER(CLK_LOCAL_MEM_FENCE);
    if (tiles_left > 0)
      stage_tiles(&held, pool + BUFFER_CHUNKS - reading);
    if (tiles_left > 1)
      fetch_tiles(t, next + TILE_K, false, TILE_K, &held);
    multiply_tiles(t, pool + reading, next == t->to.begin ? last : next - TILE_K, form, sums);
    next += TILE_K;
  }
}

// All of a kernel's work. `pool` has POOL_CHUNKS.
INLINE void compute_tile(local uint4 *pool, JOB_PARAMETERS ITEMS_PARAMETER) {
  task t;
  if (!open_task(&t, JOB_ARGUMENTS ITEMS_ARGUMENT))
    return;
  warp_sums sums;
  accumulate(&t, pool, 0, sums);
  write_results(&t, pool, sums);
}
