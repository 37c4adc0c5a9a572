// Turns a work-group's sums into elements of a C of any type, layout and structure.
//
// An instruction leaves its sums scattered over the lanes, so they pass through local memory, after
// which neighbouring threads have neighbouring rows. They go a patch at a time: all the tile's
// rows, by one block of columns from each warp.
#pragma once

#include "matrix_units/parts/task.cl"

#define PATCH_COLS (WARPS_N * BLOCK_N)
// Neighbouring columns start in different banks. The lanes of one column of doubles fill them all.
#define PATCH_PITCH (TILE_M + (IS_DOUBLE ? 0 : 8))
#define PATCH_CHUNKS (PATCH_COLS * PATCH_PITCH * sizeof(number) / 16)

// A thread writes runs of C_RUN rows, a few at once so that their loads need not wait for each
// other.
#define PATCH_RUNS (PATCH_COLS * TILE_M / C_RUN)
#define RUNS_AT_ONCE (REPAIR ? 1 : MIN(CEIL_DIV(PATCH_RUNS, GROUP_SIZE), 4))

// `turn` has one bit, that of the patch. Given its index, a compiler would index the sums by that,
// which is no constant, and so move them from registers to memory.
INLINE void put_patch(warp_sums sums, uint turn, local number *patch) {
  local number *own = patch + warp_index() / WARPS_M * BLOCK_N * PATCH_PITCH + first_slot_of_a() +
                      first_place().y * PATCH_PITCH + first_place().x;
  UNROLL
  for (int j = 0; j < BLOCKS_N; j++) {
    if (!(turn >> j & 1))
      continue;
    UNROLL
    for (int i = 0; i < BLOCKS_M; i++) {
      const lane_sums held = {sums[j][i]};
      UNROLL
      for (int e = 0; e < SUMS_EACH; e++)
        own[place_from_first(e).y * PATCH_PITCH + place_from_first(e).x + i * BLOCK_M] =
            held.each[e];
    }
  }
}

typedef struct {
  bool is_written;
  int row, patch_col; // within the patch
  long2 place;        // in C; the tile's corner if it is not written
} run_of_rows;

INLINE run_of_rows run_at(const task *t, int patch_index, uint index) {
  const int row = index % (TILE_M / C_RUN) * C_RUN;
  const uint patch_col = index / (TILE_M / C_RUN) % PATCH_COLS;
  const int col =
      line_of(B_TILES, patch_col / BLOCK_N * WARP_N + patch_index * BLOCK_N + patch_col % BLOCK_N);
  const bool is_written = index < PATCH_RUNS && row < t->a.lines_inside &&
                          col < t->b.lines_inside &&
                          (!C_TRIANGLE || is_stored(&t->to.c, t->row + row, t->col + col));
  const run_of_rows run = {
      is_written, row, patch_col,
      (long2)(t->row + (is_written ? row : 0), t->col + (is_written ? col : 0))};
  return run;
}

// The zeros of a repacked triangle make NaN of an infinity in B. So a sum that is not finite is
// taken again, from the true operands.
INLINE number repaired(const output *o, long2 place, number sum) {
  if (isfinite((float)(sum - sum)))
    return sum;
  sum = ZERO;
  const long end = min(o->end, place.x + o->true_a.at.last_diagonal + 1);
  NO_UNROLL
  for (long k_step = max(o->begin, place.x + o->true_a.at.first_diagonal); k_step < end; k_step++)
    sum = multiply_add(formed_element(&o->true_a, A_FORM, 0, place.x, k_step),
                       formed_element(&o->true_b, GENERAL, 0, place.y, k_step), sum);
  return sum;
}

INLINE void write_runs(const task *t, const local number *patch, int patch_index, uint first) {
  const epilogue *e = &t->to.epilogue;
  run_of_rows runs[RUNS_AT_ONCE];
  number old[RUNS_AT_ONCE][C_RUN] = {{0}};
  UNROLL
  for (int r = 0; r < RUNS_AT_ONCE; r++) {
    runs[r] = run_at(t, patch_index, first + r * GROUP_SIZE);
    if (reads_c(e) && runs[r].is_written)
      load_run(C_TYPE, C_RUN, dense_address(&t->to.c, runs[r].place.x, runs[r].place.y), old[r]);
  }
  UNROLL
  for (int r = 0; r < RUNS_AT_ONCE; r++) {
    if (!runs[r].is_written)
      continue;
    number values[C_RUN];
    UNROLL
    for (int i = 0; i < C_RUN; i++) {
      const long2 place = runs[r].place + (long2)(i, 0);
      const number sum = patch[runs[r].patch_col * PATCH_PITCH + slot_of(A_TILES, runs[r].row + i)];
      values[i] = scaled_sum(e, REPAIR ? repaired(&t->to, place, sum) : sum, place);
      values[i] = reads_c(e) ? plus_c(e, values[i], old[r][i]) : values[i];
    }
    if (HAS_OPERANDS(e)) {
      UNROLL
      for (int i = 0; i < C_RUN; i++)
        values[i] = with_operands(e, values[i], runs[r].place + (long2)(i, 0));
    }
    activate(e, C_RUN, values);
    store_run(C_TYPE, C_RUN, dense_address(&t->to.c, runs[r].place.x, runs[r].place.y), values);
  }
}

// One copy of the code that writes serves every patch, since it is long.
INLINE void write_results(const task *t, local uint4 *pool, warp_sums sums) {
  NO_UNROLL
  for (uint patch_index = 0, turn = 1; patch_index < BLOCKS_N; patch_index++, turn *= 2) {
    BARRIER(CLK_LOCAL_MEM_FENCE);
    put_patch(sums, turn, (local number *)pool);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    NO_UNROLL
    for (uint first = 0; first < PATCH_RUNS; first += RUNS_AT_ONCE * GROUP_SIZE)
      write_runs(t, (const local number *)pool, patch_index, first + thread_index());
  }
}
