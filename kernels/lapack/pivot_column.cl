// Stages of QR with column pivoting, with a work-group for each matrix. A stage moves the column
// with the largest norm to its place, and makes its reflector. The two columns of `vectors` get v
// and conjugate(tau) v, which take it to the rest.
//
// If the matrix IS_SMALL, this kernel does that too, and updates the norms. Otherwise a launch has
// one stage, and other kernels do both.
#include "lapack/parts/column_norm.cl"
#include "lapack/parts/exchanges.cl"
#include "lapack/parts/search.cl"

typedef struct {
  matrix a, norms, vectors;
  uint rows, cols;
} pivoting;

INLINE uint find_pivot(const pivoting *p, uint stage, local candidates *room) {
  candidate best = NO_CANDIDATE;
  NO_UNROLL
  for (uint j = stage + thread_index(); j < p->cols; j += GROUP_SIZE) {
    if (IS_SMALL)
      update_norm(&p->a, &p->norms, p->rows, stage, j);
    const real norm = *(global real *)dense_address(&p->norms, j, 0);
    best = better_of(best, candidate_of(norm, j, j == stage));
  }
  BARRIER(CLK_GLOBAL_MEM_FENCE);
  return best_of_team(best, GROUP_SIZE, room).index;
}

INLINE void exchange_columns(const pivoting *p, uint stage, uint pivot) {
  NO_UNROLL
  for (uint i = thread_index(); i < p->rows; i += GROUP_SIZE)
    exchange(dense_address(&p->a, i, stage), dense_address(&p->a, i, pivot));
  NO_UNROLL
  for (uint j = thread_index(); j < 2; j += GROUP_SIZE)
    *(global real *)dense_address(&p->norms, pivot, j) =
        *(global real *)dense_address(&p->norms, stage, j);
  BARRIER(CLK_GLOBAL_MEM_FENCE);
}

// Returns tau.
INLINE number make_column(const pivoting *p, uint stage, local scaled_sums *room) {
  const number alpha = load(COMPUTE, dense_address(&p->a, stage, stage));
  const scaled_sum own =
      column_squares(&p->a, stage, stage + 1 + thread_index(), p->rows, GROUP_SIZE);
  const scaled_sum squares = merge_within_team(own, true, 1, GROUP_SIZE, room);
  const reflector h = make_reflector(alpha, real_part(squares.sum), squares.exponent);
  BARRIER(CLK_GLOBAL_MEM_FENCE);
  NO_UNROLL
  for (uint i = stage + thread_index(); i < p->rows; i += GROUP_SIZE) {
    memory place = dense_address(&p->a, i, stage);
    const number v = i == stage ? ONE : element_of_v(&h, load(COMPUTE, place));
    store(COMPUTE, place, i == stage ? h.beta : v);
    store(COMPUTE, dense_address(&p->vectors, i, 0), v);
    store(COMPUTE, dense_address(&p->vectors, i, 1), multiply(conjugate(h.tau), v));
  }
  BARRIER(CLK_GLOBAL_MEM_FENCE);
  return h.tau;
}

// The loads of a run of rows go first, so that they do not wait for each other.
INLINE void reflect_column(const pivoting *p, uint stage, uint j) {
  enum { RUN = ON_CPU ? 1 : 16 };
  number product = ZERO;
  NO_UNROLL
  for (uint top = stage; top < p->rows; top += RUN) {
    UNROLL
    for (int k = 0; k < RUN; k++) {
      const uint i = min(top + k, p->rows - 1);
      const number v = load(COMPUTE, dense_address(&p->vectors, i, 0));
      const number term = multiply(conjugate(v), load(COMPUTE, dense_address(&p->a, i, j)));
      product += top + k < p->rows ? term : ZERO;
    }
  }
  NO_UNROLL
  for (uint top = stage; top < p->rows; top += RUN) {
    number values[RUN];
    UNROLL
    for (int k = 0; k < RUN; k++) {
      const uint i = min(top + k, p->rows - 1);
      values[k] = multiply_add(-load(COMPUTE, dense_address(&p->vectors, i, 1)), product,
                               load(COMPUTE, dense_address(&p->a, i, j)));
    }
    UNROLL
    for (int k = 0; k < RUN; k++)
      if (top + k < p->rows)
        store(COMPUTE, dense_address(&p->a, top + k, j), values[k]);
  }
}

KERNEL pivot_column(uint rows, uint cols, uint first_stage, OPERAND(a), OPERAND(norms),
                    OPERAND(pivots), OPERAND(tau), OPERAND(vectors)) {
  local candidates found;
  local scaled_sums sums;
  if (is_spare_group())
    return;
  const pivoting p = {open_matrix(a_data, COMPUTE, a_layout, group_index()),
                      open_matrix(norms_data, COMPUTE, norms_layout, group_index()),
                      open_matrix(vectors_data, COMPUTE, vectors_layout, group_index()), rows,
                      cols};
  const matrix taus = open_matrix(tau_data, COMPUTE, tau_layout, group_index());
  NO_UNROLL
  for (uint stage = first_stage; stage < (IS_SMALL ? rows : first_stage + 1); stage++) {
    const uint pivot = find_pivot(&p, stage, &found);
    exchange_columns(&p, stage, pivot);
    const number tau = make_column(&p, stage, &sums);
    if (thread_index() == 0) {
      *integer_at(pivots_data, pivots_layout, group_index(), stage) = pivot;
      store(COMPUTE, dense_address(&taus, stage, 0), tau);
    }
    // The same thread has the column's norm in the next stage.
    NO_UNROLL
    for (uint j = stage + 1 + thread_index(); IS_SMALL && j < cols; j += GROUP_SIZE)
      reflect_column(&p, stage, j);
  }
}
