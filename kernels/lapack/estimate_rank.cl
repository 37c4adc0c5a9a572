// The order of the largest leading triangle of R whose condition number is 1 / rcond at most, by
// Bischof's incremental estimation. A work-group takes a matrix. The columns of `vectors` are two
// unit vectors x, for which the norm of x' R is near the largest and the least singular value. Each
// grows by an element for each column of R.
#include "lapack/parts/integers.cl"
#include "lapack/parts/scaled_sums.cl"

// x becomes (kept x, added), and the norm of x' R becomes `norm`.
typedef struct {
  number kept, added;
  real norm;
} extension;

INLINE number phase_of(number x) {
  return is_zero(x) ? ONE : x / length_of(x);
}

// R gains a column whose product with x is alpha, and whose diagonal is gamma. The two best
// extensions are the singular vectors of the triangle (norm, |alpha|; 0, |gamma|).
INLINE extension extend(real norm, number alpha, number gamma, bool is_largest) {
  const real size = fmax(norm, fmax(length_of(alpha), length_of(gamma)));
  const real e = norm / size;
  const real a = length_of(alpha) / size;
  const real g = length_of(gamma) / size;
  const real half_gap = (e * e + a * a - g * g) / 2;
  const real radius = hypot(half_gap, a * g);
  const real largest = sqrt((e * e + a * a + g * g) / 2 + radius);
  const real2 way = radius == 0    ? (real2)(1, 0)
                    : half_gap > 0 ? (real2)(radius + half_gap, a * g)
                                   : (real2)(a * g, radius - half_gap);
  const real2 unit = (is_largest ? way : (real2)(-way.y, way.x)) / hypot(way.x, way.y);
  const extension best = {phase_of(alpha) * unit.x, phase_of(gamma) * unit.y,
                          is_largest ? largest * size : e / largest * length_of(gamma)};
  return best;
}

// Each half of the work-group takes one of the vectors, unless it is a single thread.
#define TEAM MAX(GROUP_SIZE / 2, 1)

// Extends vector `which`, whose norm with the first `stage` columns of R is in `norms`.
INLINE void extend_vector(const matrix *r, const matrix *vectors, uint which, uint stage,
                          local real *norms, local scaled_sums *sums) {
  global number *x = (global number *)dense_address(vectors, 0, which);
  const uint lane = thread_index() % TEAM;
  const number gamma = load(COMPUTE, dense_address(r, stage, stage));
  number own = ZERO;
  UNROLL_BY_4
  for (uint i = lane; i < stage; i += TEAM)
    own = multiply_add(conjugate(x[i]), load(COMPUTE, dense_address(r, i, stage)), own);
  const number alpha = merge_within_team(make_scaled_sum(own, 0), false, 1, TEAM, sums).sum;
  const extension best = extend(norms[which], alpha, gamma, which == 0);
  NO_UNROLL
  for (uint i = lane; i <= stage; i += TEAM)
    x[i] = i < stage ? multiply(best.kept, x[i]) : best.added;
  BARRIER(CLK_LOCAL_MEM_FENCE);
  if (lane == 0)
    norms[which] = best.norm;
  BARRIER(CLK_LOCAL_MEM_FENCE);
}

KERNEL estimate_rank(uint order, number rcond, OPERAND(r), OPERAND(vectors), OPERAND(rank)) {
  local scaled_sums sums;
  local real norms[2];
  if (is_spare_group())
    return;
  const matrix r = open_matrix(r_data, COMPUTE, r_layout, group_index());
  const matrix vectors = open_matrix(vectors_data, COMPUTE, vectors_layout, group_index());
  for (uint which = thread_index(); which < 2; which += GROUP_SIZE) {
    store(COMPUTE, dense_address(&vectors, 0, which), ONE);
    norms[which] = length_of(load(COMPUTE, r.origin));
  }
  BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  uint rank = norms[0] != 0;
  NO_UNROLL
  for (uint stage = 1; stage < order; stage++) {
    NO_UNROLL
    for (uint turn = 0; turn < 2 * TEAM / GROUP_SIZE; turn++)
      extend_vector(&r, &vectors, turn + thread_index() / TEAM, stage, norms, &sums);
    // A NaN counts, so that it reaches the solution.
    rank += rank == stage && norms[1] != 0 && !(norms[1] < norms[0] * real_part(rcond));
  }
  if (thread_index() == 0)
    *integer_at(rank_data, rank_layout, group_index(), 0) = rank;
}
