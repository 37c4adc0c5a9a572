// A stage of QR with column pivoting, with a work-group for each matrix. It moves the column with
// the largest norm to place `stage`, and makes its reflector. The two columns of `vectors` get v
// and conjugate(tau) v, with which the host's BLAS calls apply it to the rest.
#include "lapack/parts/column_squares.cl"
#include "lapack/parts/exchanges.cl"
#include "lapack/parts/search.cl"

KERNEL pivot_column(uint rows, uint cols, uint stage, OPERAND(a), OPERAND(norms), OPERAND(pivots),
                    OPERAND(tau), OPERAND(vectors)) {
  local candidates found;
  local scaled_sums sums;
  if (is_spare_group())
    return;
  const uint thread = thread_index();
  const matrix a = open_matrix(a_data, COMPUTE, a_layout, group_index());
  const matrix norms = open_matrix(norms_data, COMPUTE, norms_layout, group_index());
  const matrix tau = open_matrix(tau_data, COMPUTE, tau_layout, group_index());
  const matrix vectors = open_matrix(vectors_data, COMPUTE, vectors_layout, group_index());

  candidate best = NO_CANDIDATE;
  NO_UNROLL
  for (uint j = stage + thread; j < cols; j += GROUP_SIZE)
    best =
        better_of(best, candidate_of(*(global real *)dense_address(&norms, j, 0), j, j == stage));
  const uint pivot = best_of_team(best, GROUP_SIZE, &found).index;
  NO_UNROLL
  for (uint i = thread; i < rows; i += GROUP_SIZE)
    exchange(dense_address(&a, i, stage), dense_address(&a, i, pivot));
  barrier(CLK_GLOBAL_MEM_FENCE);

  const number alpha = load(COMPUTE, dense_address(&a, stage, stage));
  const scaled_sum own = column_squares(&a, stage, stage + 1 + thread, rows, GROUP_SIZE);
  const scaled_sum squares = merge_within_team(own, true, 1, GROUP_SIZE, &sums);
  const reflector h = make_reflector(alpha, real_part(squares.sum), squares.exponent);
  barrier(CLK_GLOBAL_MEM_FENCE);
  NO_UNROLL
  for (uint i = stage + thread; i < rows; i += GROUP_SIZE) {
    memory place = dense_address(&a, i, stage);
    const number v = i == stage ? ONE : element_of_v(&h, load(COMPUTE, place));
    store(COMPUTE, place, i == stage ? h.beta : v);
    store(COMPUTE, dense_address(&vectors, i, 0), v);
    store(COMPUTE, dense_address(&vectors, i, 1), multiply(conjugate_if(true, h.tau), v));
  }
  if (thread == 0) {
    for (int j = 0; j < 2; j++)
      *(global real *)dense_address(&norms, pivot, j) =
          *(global real *)dense_address(&norms, stage, j);
    *integer_at(pivots_data, pivots_layout, group_index(), stage) = pivot;
    store(COMPUTE, dense_address(&tau, stage, 0), h.tau);
  }
}
