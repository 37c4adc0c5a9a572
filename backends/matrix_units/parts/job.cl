// What a GEMM kernel for matrix units is asked to do, and one tile's share of it.
//
// A and B come as lines x K, in the type INPUT. With REPAIR they are repacked copies, and the true
// operands follow, from which a sum that is not finite is taken again.
#pragma once

#include "common/epilogue.cl"
#include "common/forms.cl"
#include "common/tile_order.cl"

#define INPUT_BYTES                                                                                \
  (INPUT == I8 || INPUT == E4M3 || INPUT == E5M2 ? 1                                               \
   : INPUT == F16 || INPUT == BF16               ? 2                                               \
   : INPUT == F32                                ? 4                                               \
   : INPUT == C64                                ? 16                                              \
                                                 : 8)

#include "matrix_units/parts/pixels.cl"

// hn_job, in matrix_units/job.h, explains the fields.
typedef struct {
  long m, n, k, split_k;
  uint splits, results, tiles_m, tiles_n, band, bottom_first, a_matrices, b_matrices;
} job;

#if REPAIR
#define TRUE_PARAMETERS , OPERAND(true_a), OPERAND(true_b)
#define TRUE_ARGUMENTS , true_a_data, true_a_layout, true_b_data, true_b_layout
#define OPEN_TRUE(name, type, batch) open_matrix(name##_data, type, name##_layout, batch)
#else
#define TRUE_PARAMETERS
#define TRUE_ARGUMENTS
#define OPEN_TRUE(name, type, batch) ((matrix){0})
#endif

#define JOB_PARAMETERS                                                                             \
  const job work, number alpha, number beta, OPERAND(a), OPERAND(b),                               \
      OPERAND(c) TRUE_PARAMETERS WINDOW_PARAMETER EPILOGUE_PARAMETERS
#define JOB_ARGUMENTS                                                                              \
  work, alpha, beta, a_data, a_layout, b_data, b_layout, c_data,                                   \
      c_layout TRUE_ARGUMENTS WINDOW_ARGUMENT EPILOGUE_ARGUMENTS

// Where a tile's sums go, and the steps of K that they take.
typedef struct {
  long m, n;
  epilogue epilogue;
  matrix c, true_a, true_b;
  long begin, end;
} output;

// The sums of a triangular A stop at the whole tiles of K around its diagonal.
INLINE output with_steps(output o, const job *work, uint result, long row) {
  o.begin = result % work->splits * work->split_k;
  o.end = min(work->k, o.begin + work->split_k);
  if (A_FORM == TRIANGULAR) {
    o.begin = max(o.begin, (row + o.true_a.at.first_diagonal) & -TILE_K);
    o.end = min(o.end, row + TILE_M + o.true_a.at.last_diagonal);
  }
  return o;
}

// For a kernel that takes JOB_PARAMETERS: the output of a result's tiles that start at `row`.
#define OPEN_C(result) open_matrix(c_data, C_TYPE, c_layout, result)
#define OUTPUT_OF(result, row)                                                                     \
  with_steps((output){work.m, work.n, open_epilogue(alpha, beta, result EPILOGUE_ARGUMENTS),       \
                      OPEN_C(result), OPEN_TRUE(true_a, A_TYPE, (result) / work.splits),           \
                      OPEN_TRUE(true_b, B_TYPE, (result) / work.splits)},                          \
             &work, result, row)

// A tile's first row and column.
INLINE long2 tile_corner(const job *work, uint tile) {
  uint2 position = tile_position(tile, work->tiles_m, work->tiles_n, work->band);
  if (A_FORM == TRIANGULAR && work->bottom_first)
    position.x = work->tiles_m - 1 - position.x;
  return (long2)((long)position.x * TILE_M, (long)position.y * TILE_N);
}
