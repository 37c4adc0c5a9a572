// Adds the SUMS of each result of planes.c, three or one, and applies the epilogue. A sum that is
// not finite, or so small that what split_columns.cl lost could matter, is taken again from the
// true operands.
//
// A work-group takes a stretch of one column of C, or of one row, with WORK elements a thread.
#define A_RUN 1
#define BLOCK_ALIGNMENT 1
#include "common/epilogue.cl"
#include "common/weights.cl"
#include "matrix_units/parts/planes.cl"

KERNEL join_planes(long m, long n, long k, uint by_rows, uint stretches, number alpha, number beta,
                   OPERAND(a), OPERAND(b), OPERAND(c), OPERAND(sums),
                   OPERAND(notes) EPILOGUE_PARAMETERS) {
  if (is_spare_group())
    return;
  const uint lines = by_rows ? m : n;
  const long extent = by_rows ? n : m;
  const uint line = group_index() / stretches % lines, batch = group_index() / stretches / lines;
  const long first = (long)(group_index() % stretches) * WORK * GROUP_SIZE + thread_index();
  const matrix sums = open_matrix(sums_data, F32, sums_layout, batch);
  float joined[WORK];
  UNROLL
  for (int w = 0; w < WORK; w++) {
    const long along = min(first + w * GROUP_SIZE, extent - 1);
    joined[w] = 0;
    UNROLL
    for (int plane = SUMS - 1; plane >= 0; plane--)
      joined[w] = joined[w] * (1 / PLANE_STEP(PLANE_TYPE)) +
                  load(F32, dense_address(&sums, by_rows ? line : along,
                                          plane * n + (by_rows ? along : line)));
  }

  const matrix a = open_matrix(a_data, A_TYPE, a_layout, batch);
  const matrix b = open_matrix(b_data, B_TYPE, b_layout, batch);
  const matrix c = open_matrix(c_data, C_TYPE, c_layout, batch);
  const matrix notes = open_matrix(notes_data, F32, notes_layout, batch);
  const epilogue e = open_epilogue(alpha, beta, batch EPILOGUE_ARGUMENTS);
  NO_UNROLL
  for (long along = first; along < min(first + WORK * GROUP_SIZE, extent); along += GROUP_SIZE) {
    const long i = by_rows ? line : along, j = by_rows ? along : line;
    const bool is_trusted =
        isfinite(joined[0]) && fabs(joined[0]) >= load(F32, dense_address(&notes, 1, j));
    const float sum = is_trusted ? ldexp(joined[0], (int)load(F32, dense_address(&notes, 0, j)))
                                 : plain_sum(&a, &b, i, j, 0, k);
    finish_dense_element(&e, &c, i, j, sum);
    UNROLL
    for (int w = 1; w < WORK; w++)
      joined[w - 1] = joined[w];
  }
}
