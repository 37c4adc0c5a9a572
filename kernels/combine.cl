// The split-K reduction: adds `splits` partial sums in a fixed order, and applies the epilogue.
// A strip is `work` neighbouring elements of a row, WORK at most. `reducers` threads, a power of
// two, share each.
#include "common/epilogue.cl"

// Past the last column, that one is read again.
INLINE void add_strip(memory from, long col_stride, int cols, number sums[WORK]) {
  UNROLL
  for (int w = 0; w < WORK; w++)
    sums[w] += load(A_TYPE, from + min(w, cols - 1) * col_stride);
}

KERNEL combine(long m, long n, long strips, long strips_across, uint splits, uint reducers,
               uint work, number alpha, number beta, OPERAND(partial),
               OPERAND(c) EPILOGUE_PARAMETERS) {
  local number shared[WORK][GROUP_SIZE];
  if (is_spare_group())
    return;
  const uint width = GROUP_SIZE / reducers;
  const uint reducer = thread_index() / width;
  const long strip = (long)group_index() * width + thread_index() % width;
  const long column = strip / m;
  const long batch = column / strips_across;
  const long j = (column - batch * strips_across) * work;
  const long i = strip - column * m;
  const int cols = min(n - j, (long)work);
  const matrix c = open_matrix(c_data, C_TYPE, c_layout, batch);
  const bool wanted = strip < strips && !is_empty_block(&c, i, j, 1, cols);

  number sums[WORK] = {0};
  if (wanted) {
    const matrix first = open_matrix(partial_data, A_TYPE, partial_layout, batch * splits);
    memory from = dense_address(&first, i, j);
    const long stride = partial_layout.batch_stride * sizeof(number);
    if (work == 1) {
      UNROLL_BY_4
      for (uint split = reducer; split < splits; split += reducers)
        sums[0] += load(A_TYPE, from + split * stride);
    } else {
      UNROLL_BY_4
      for (uint split = reducer; split < splits; split += reducers)
        add_strip(from + split * stride, partial_layout.col_stride * sizeof(number), cols, sums);
    }
  }
  UNROLL
  for (int w = 0; w < WORK; w++)
    shared[w][thread_index()] = sums[w];
  BARRIER(CLK_LOCAL_MEM_FENCE);

  const epilogue e = open_epilogue(alpha, beta, batch EPILOGUE_ARGUMENTS);
  NO_UNROLL
  for (int w = reducer; wanted && w < cols; w += reducers) {
    const local number *shares = &shared[w][thread_index() % width];
    number sum = shares[0];
    UNROLL_BY_4
    for (uint other = 1; other < reducers; other++)
      sum += shares[other * width];
    if (is_stored(&c, i, j + w))
      finish_element(&e, &c, i, j + w, sum);
  }
}
