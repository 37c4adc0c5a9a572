// The Hermitian eigenproblem and the SVD. A copy of the matrix is scaled, and reduced to a real
// tridiagonal or bidiagonal one. Divide and conquer solves that, and the reflectors take its
// vectors back. A matrix that is not square is first reduced to its R.
#include "lapack/spectrum.h"

#include "lapack/blas.h"
#include "lapack/elements.h"
#include "lapack/routines.h"

// For each matrix of a batch: the panels, and the columns of divide and conquer.
enum { VECTORS_IN_SCRATCH = 160, PANEL_PADDING = 96 };

typedef struct scaled_copy {
  hn_operand a, exponent;
} scaled_copy;

static hone_status copy_scaled(hn_plan *plan, const hn_problem *problem, scaled_copy *copy) {
  const hn_operand *given = &problem->a;
  copy->a = hn_workspace(plan, given->type, given->rows, given->cols, problem->batch);
  copy->a = given->at.mirrored ? hn_hermitian(copy->a) : copy->a;
  copy->exponent = hn_scratch(plan, HONE_I32, 1, 1, problem->batch, false);
  HN_TRY(hn_copy(plan, problem, *given, copy->a));
  return hn_normalise(plan, problem, copy->a, copy->exponent);
}

static hone_status solve_by_reduction(hn_plan *plan, const hn_problem *problem) {
  const bool is_svd = !problem->a.at.mirrored;
  const hn_vectors *vectors = &problem->vectors;
  scaled_copy copy;
  hn_reduced b;
  HN_TRY(copy_scaled(plan, problem, &copy));
  HN_TRY(hn_reduce(plan, problem, copy.a, &b));
  HN_TRY(hn_divide_and_conquer(plan, problem, b.diagonals, is_svd));
  if (is_svd)
    b.right = (hn_reflectors){hn_conjugated(b.right.v), hn_conjugated(b.right.tau)};
  if (vectors->right.type)
    HN_TRY(hn_apply_q(plan, problem, b.right, false, hn_trailing(vectors->right, 1, 0)));
  if (vectors->left.type)
    HN_TRY(hn_apply_q(plan, problem, b.left, false, vectors->left));
  return hn_restore_values(plan, problem, copy.exponent);
}

static hone_status solve_square(hn_plan *plan, const hn_problem *problem) {
  const bool is_svd = !problem->a.at.mirrored;
  const int64_t n = problem->a.rows;
  if (hn_suits_jacobi(plan, problem, is_svd)) {
    // The compiled kernel may need more local memory than its arrays do.
    const hone_status status = hn_jacobi(plan, problem, is_svd);
    if (status != HONE_BUILD_FAILED || n == 1)
      return status;
  }
  const int64_t sides = (problem->vectors.left.type != 0) + (problem->vectors.right.type != 0);
  return hn_in_batches(plan, problem,
                       hn_product(n + PANEL_PADDING, (1 + 3 * sides) * n + VECTORS_IN_SCRATCH),
                       solve_by_reduction);
}

// With A = Q R and R = W S V', U = Q (W 0; 0 I).
static hone_status solve_high(hn_plan *plan, const hn_problem *problem) {
  const hn_operand u = problem->vectors.left;
  const int64_t n = problem->a.cols;
  scaled_copy copy;
  HN_TRY(copy_scaled(plan, problem, &copy));
  hn_problem qr = *problem;
  qr.c = copy.a;
  qr.b = hn_scratch(plan, problem->compute, n, 1, problem->batch, false);
  HN_TRY(hn_plan_geqrf(plan, &qr));

  hn_problem square = *problem;
  square.a = hn_triangle(hn_rows(copy.a, 0, n), HONE_UPPER, false);
  square.vectors.left = u.type ? hn_block(u, 0, 0, n, n) : u;
  HN_TRY(solve_square(plan, &square));
  if (u.type) {
    HN_TRY(hn_set_zero(plan, problem, hn_block(u, n, 0, u.rows - n, n)));
    HN_TRY(hn_set_zero(plan, problem, hn_block(u, 0, n, n, u.cols - n)));
    HN_TRY(hn_set_identity(plan, problem, hn_trailing(u, n, n)));
    HN_TRY(hn_apply_q(plan, problem, (hn_reflectors){copy.a, qr.b}, false, u));
  }
  return hn_restore_values(plan, problem, copy.exponent);
}

hone_status hn_plan_heev(hn_plan *plan, const hn_problem *problem) {
  return hn_is_empty(&problem->a) ? hn_set_zero(plan, problem, problem->info)
                                  : solve_square(plan, problem);
}

// The transpose of U S V' has the conjugate of V on the left, and that of U on the right.
hone_status hn_plan_gesvd(hn_plan *plan, const hn_problem *problem) {
  hn_problem high = *problem;
  high.vectors.right = hn_transpose(problem->vectors.right);
  if (problem->a.rows < problem->a.cols) {
    high.a = hn_transpose(problem->a);
    high.vectors = (hn_vectors){.left = high.vectors.right, .right = problem->vectors.left};
  }
  if (hn_is_empty(&high.a)) {
    HN_TRY(hn_set_identity(plan, problem, high.vectors.left));
    return hn_set_zero(plan, problem, problem->info);
  }
  return high.a.rows == high.a.cols
             ? solve_square(plan, &high)
             : hn_in_batches(plan, &high, hn_product(high.a.rows + 8, high.a.cols), solve_high);
}
