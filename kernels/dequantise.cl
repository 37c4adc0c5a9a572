// C = alpha A, for a quantised A whose blocks lie along its rows. A thread takes `share` slices,
// and neighbouring threads take neighbouring ones.
#include "common/matrix.cl"
#include "common/quantised.cl"

INLINE void write_run(const matrix *c, long i, long j, number alpha, weights run) {
  const each_weight read = {run};
  number values[RUN_WEIGHTS];
  UNROLL
  for (int w = 0; w < RUN_WEIGHTS; w++)
    values[w] = scale(alpha, make_number(read.each[w], 0));
  UNROLL
  for (int w = 0; w < RUN_WEIGHTS; w += C_RUN)
    store_run(C_TYPE, C_RUN, dense_address(c, i, j + w), &values[w]);
}

KERNEL dequantise(long m, long slices, long total, uint share, number alpha, OPERAND(a),
                  OPERAND(c)) {
  const long first = (long)group_index() * share * GROUP_SIZE + thread_index();
  if (is_spare_group())
    return;
  long line = first / slices;
  uint index = first - line * slices;
  long batch = line / m;
  line -= batch * m;
  NO_UNROLL
  for (uint turn = 0; turn < share && first + turn * GROUP_SIZE < total; turn++) {
    const matrix a = open_matrix(a_data, A_TYPE, a_layout, batch);
    const matrix c = open_matrix(c_data, C_TYPE, c_layout, batch);
    const slice own = fetch_slice(in_global(dense_address(&a, line, 0)), index);
    write_run(&c, line, start_of_slice(index), alpha, run_of(&own, false));
    write_run(&c, line, start_of_slice(index) + RUN_GAP, alpha, run_of(&own, true));
    NO_UNROLL
    for (index += GROUP_SIZE; index >= slices; index -= slices) {
      batch += line == m - 1;
      line = line == m - 1 ? 0 : line + 1;
    }
  }
}
