// B = alpha A, on the stored part of an m x n B. A may be smaller, and reads as zero beyond its
// edge; it may have any structure, or with FROM_PATCHES be an image's matrix of patches.
#include "common/window.cl"
#include "portable/parts/sweep.cl"

INLINE void copy_share(const matrix *a, const matrix *b, sweep_place first, int2 read, int2 written,
                       number alpha) {
  number values[WORK_N][RUNS * RUN] = {{0}};
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    UNROLL
    for (int i = 0; i < RUNS * RUN; i += RUN)
      if (has_run(read, i, j))
        load_run(A_TYPE, RUN, share_address(a, first, i, j), &values[j][i]);
  }
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    UNROLL
    for (int i = 0; i < RUNS * RUN; i++)
      if (has_run(read, i, j))
        values[j][i] = scale(alpha, conjugate_if(a->at.conjugate, values[j][i]));
    UNROLL
    for (int i = 0; i < RUNS * RUN; i += RUN)
      if (has_run(written, i, j))
        store_run(C_TYPE, RUN, share_address(b, first, i, j), &values[j][i]);
  }
}

KERNEL copy_matrix(long m, long n, long a_rows, long a_cols, uint tiles_m, uint tiles_n,
                   number alpha, OPERAND(a), OPERAND(b), const window patches) {
  if (is_spare_group())
    return;
  const sweep_place first = first_place(tiles_m, tiles_n, b_layout.last_diagonal);
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, first.batch);
  const matrix b = open_matrix(b_data, C_TYPE, b_layout, first.batch);

  if (!FROM_PATCHES && is_whole_share(&a, first, a_rows, a_cols) &&
      is_whole_share(&b, first, m, n)) {
    copy_share(&a, &b, first, WHOLE_SHARE, WHOLE_SHARE, alpha);
    return;
  }
  const int2 read = extent_from(first, min(m, a_rows), min(n, a_cols));
  const int2 written = extent_from(first, m, n);
  if (!FROM_PATCHES && is_plain_share(&a, first, read) && is_plain_share(&b, first, written)) {
    copy_share(&a, &b, first, read, written, alpha);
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
