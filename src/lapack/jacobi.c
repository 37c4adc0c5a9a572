// Small eigenproblems and SVDs, in one launch. See kernels/lapack/jacobi.cl.
#include "lapack/spectrum.h"
#include "plan/emit.h"

// Jacobi's method takes several times the arithmetic of a reduction, and a CPU has little to spare.
enum { LARGEST_ORDER = 32, LARGEST_CPU_ORDER = 16, LAUNCHES_AS_CPU_MATRICES = 4, THREADS = 256 };

static int padded_order(int64_t order) {
  return (int)hn_power_of_two_from(hn_max(order, 4));
}

// The kernel's `workspace`.
static int64_t local_bytes(hone_type type, int64_t order, bool is_svd) {
  const int64_t sides = 1 + is_svd;
  return ((1 + sides) * order * (order + 1) + 2 * sides * order) * hn_size(type) + 4 * order + 32;
}

bool hn_suits_jacobi(const hn_plan *plan, const hn_problem *problem, bool is_svd) {
  const hn_device *device = plan->device;
  const int64_t order = problem->a.rows;
  if (device->kind == HN_CPU && order > LARGEST_CPU_ORDER &&
      problem->batch > (int64_t)LAUNCHES_AS_CPU_MATRICES * device->profile.cores)
    return false;
  // A reduction needs an order of 2 at least.
  return order == 1 || (order <= LARGEST_ORDER && local_bytes(problem->compute, padded_order(order),
                                                              is_svd) <= device->local_bytes);
}

static hone_status add_launch(hn_plan *plan, const hn_problem *problem, const void *detail,
                              int group_size) {
  const bool is_svd = *(const bool *)detail;
  const hn_vectors *vectors = &problem->vectors;
  const int order = padded_order(problem->a.rows);
  const int64_t matrices =
      hn_max(1, hn_min(group_size / (order * order / 4),
                       plan->device->local_bytes / local_bytes(problem->compute, order, is_svd)));
  const hn_operand right = vectors->right.type ? vectors->right : problem->c;
  const hn_operand left = vectors->left.type ? vectors->left : problem->c;
  hn_variant variant;
  hn_variant_init(&variant, &hn_jacobi_source, problem->compute, group_size);
  hn_define(&variant, "is_svd", is_svd);
  hn_define(&variant, "order", order);
  hn_define(&variant, "matrices", (int)matrices);
  const hn_argument arguments[] = {
      HN_UINT(problem->a.rows),
      HN_UINT(problem->batch),
      HN_UINT((vectors->right.type != 0) + 2 * (vectors->left.type != 0)),
      HN_OPERAND(problem->a),
      HN_OPERAND(problem->c),
      HN_OPERAND(right),
      HN_OPERAND(left),
      HN_OPERAND(problem->info)};
  return hn_emit(plan, &variant, hn_ceil_div(problem->batch, matrices), arguments,
                 HN_COUNT(arguments));
}

hone_status hn_jacobi(hn_plan *plan, const hn_problem *problem, bool is_svd) {
  return hn_add_helper_of(plan, problem, &is_svd, add_launch, THREADS);
}
