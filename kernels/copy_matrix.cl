// B = alpha A, on the stored part of an m x n B. A may be smaller, and reads as zero beyond its
// edge; it may have any structure, or with FROM_PATCHES be an image's matrix of patches.
#include "common/sweep.cl"
#include "common/window.cl"

KERNEL copy_matrix(long m, long n, long a_rows, long a_cols, number alpha, OPERAND(a), OPERAND(b),
                   const window patches) {
  if (is_spare_group())
    return;
  const sweep_place first = first_place(m, n);
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, first.batch);
  const matrix b = open_matrix(b_data, C_TYPE, b_layout, first.batch);

  if (!FROM_PATCHES && is_plain_share(&a, first, a_rows, a_cols) &&
      is_plain_share(&b, first, m, n)) {
    number values[WORK_N][RUNS * RUN];
    UNROLL
    for (int j = 0; j < WORK_N; j++) {
      UNROLL
      for (int i = 0; i < RUNS * RUN; i += RUN)
        read_run_at(&a, RUN, share_address(&a, first, i, j), &values[j][i]);
    }
    UNROLL
    for (int j = 0; j < WORK_N; j++) {
      UNROLL
      for (int i = 0; i < RUNS * RUN; i++)
        values[j][i] = scale(alpha, values[j][i]);
      UNROLL
      for (int i = 0; i < RUNS * RUN; i += RUN)
        store_run(C_TYPE, RUN, share_address(&b, first, i, j), &values[j][i]);
    }
    return;
  }

  NO_UNROLL
  for (int index = 0; index < WORK_N * RUNS * RUN; index++) {
    const long i = row_of(first, index % (RUNS * RUN));
    const long j = first.col + index / (RUNS * RUN);
    if (i >= m || j >= n || !is_stored(&b, i, j))
      continue;
    number value = ZERO;
    if (i < a_rows && j < a_cols)
      value = scale(alpha, FROM_PATCHES ? patch_element(&a, &patches, i, j) : element(&a, i, j));
    set_element(&b, i, j, value);
  }
}
