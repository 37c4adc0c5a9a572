// The fast store of gemm_mma.cl: each lane moves its own sums to C, in runs of C_RUN rows.
// A run is two numbers as they are, or four that are rounded to 16 bits.
#pragma once

#include "nvidia/parts/results.cl"
#include "nvidia/ptx/guarded.cl"

#define RUN_BYTES (C_RUN * size_of_type(C_TYPE))

#if C_RUN == 4

#define ROW_OF_RUN (lane_index() % 2 * 8 + lane_index() / 2 % 2 * 4)

// Turns the pairs of 16 rows into a run of four for each column, by trading with the next lane.
INLINE void trade_pairs(number *values) {
  const bool odd = lane_index() % 2;
  number runs[8];
  UNROLL
  for (int i = 0; i < 4; i++) {
    const number traded = swap_with_neighbour(odd ? values[i] : values[i + 4]);
    runs[i / 2 * 4 + i % 2] = odd ? traded : values[i];
    runs[i / 2 * 4 + i % 2 + 2] = odd ? values[i + 4] : traded;
  }
  UNROLL
  for (int i = 0; i < 8; i++)
    values[i] = runs[i];
}

INLINE void unpack_run(uint4 bits, number *run) {
  unpack_pair(C_TYPE, bits.x, &run[0]);
  unpack_pair(C_TYPE, bits.y, &run[2]);
}

INLINE uint4 packed_run(const number *run) {
  return (uint4)(packed_pair(C_TYPE, run[0], run[1]), packed_pair(C_TYPE, run[2], run[3]), 0, 0);
}

#else

#define ROW_OF_RUN row_of_sum(0)

INLINE void trade_pairs(number *values) {}

typedef union {
  number each[2];
  uint4 bits;
} run_bits;

INLINE void unpack_run(uint4 bits, number *run) {
  const run_bits read = {.bits = bits};
  run[0] = read.each[0];
  run[1] = read.each[1];
}

INLINE uint4 packed_run(const number *run) {
  const run_bits written = {{run[0], run[1]}};
  return written.bits;
}

#endif

// Where a lane's runs lie. They take turns between its two columns.
typedef struct {
  memory columns[2];
  int rows, cols; // that C has, from the first run on
} lane_runs;

INLINE memory start_of_run(const lane_runs *own, int run) {
  return own->columns[run % 2] + run / 2 * 4 * RUN_BYTES;
}

INLINE bool has_run(const lane_runs *own, int run) {
  return (run / 2 * 4 * C_RUN < own->rows) & (run % 2 * 8 < own->cols);
}

// The place of value i, once the pairs are traded.
INLINE long2 place_in_runs(const output *o, long row, long col, int i) {
  const int run = i / C_RUN;
  return place_of(o, row + ROW_OF_RUN + run / 2 * 4 * C_RUN + i % C_RUN,
                  col + col_of_sum(0) + run % 2 * 8);
}

// Writes a warp's WARP_M x PATCH_COLS `values`, which are in the order of results.cl and have been
// through scaled_sum. Runs outside C are left out, but none may lie across its last row.
INLINE void write_runs(const output *o, long row, long col, number values[WARP_M / 2]) {
  memory start = dense_address(&o->c, row + ROW_OF_RUN, col + col_of_sum(0));
  const lane_runs own = {{start, start + 8 * o->c.at.col_stride * size_of_type(C_TYPE)},
                         (int)min(o->m - row, (long)WARP_M) - ROW_OF_RUN,
                         (int)min(o->n - col, (long)PATCH_COLS) - col_of_sum(0)};
  UNROLL
  for (int i = 0; i < WARP_M / 2; i += 8)
    trade_pairs(&values[i]);
  if (reads_c(&o->epilogue)) {
    UNROLL
    for (int run = 0; run < WARP_M / 2 / C_RUN; run++) {
      number old[C_RUN];
      unpack_run(load_if(has_run(&own, run), RUN_BYTES, start_of_run(&own, run)), old);
      UNROLL
      for (int i = 0; i < C_RUN; i++)
        values[run * C_RUN + i] = plus_c(&o->epilogue, values[run * C_RUN + i], old[i]);
    }
  }
  if (HAS_OPERANDS(&o->epilogue)) {
    UNROLL
    for (int i = 0; i < WARP_M / 2; i++)
      values[i] = with_operands(&o->epilogue, values[i], place_in_runs(o, row, col, i));
  }
  activate(&o->epilogue, WARP_M / 2, values);
  UNROLL
  for (int run = 0; run < WARP_M / 2 / C_RUN; run++)
    store_if(has_run(&own, run), RUN_BYTES, start_of_run(&own, run),
             packed_run(&values[run * C_RUN]));
}
