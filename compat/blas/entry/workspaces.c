#include "entry/workspaces.h"

// Beyond any LWORK, and small enough that no sum here overflows.
static int64_t squared(int64_t order) {
  return blas_min(order * order, (int64_t)1 << 56);
}

static blas_workspaces for_eigenvalues(const blas_call *call, bool is_complex) {
  const int64_t n = call->n;
  if (!blas_has(call, BLAS_DIVIDES))
    return (blas_workspaces){(is_complex ? 2 : 3) * n - 1, 0, 0};
  if (n <= 1)
    return (blas_workspaces){1, 1, 1};
  if (call->job == 'N')
    return (blas_workspaces){(is_complex ? 1 : 2) * n + 1, n, 1};
  return (blas_workspaces){is_complex ? 2 * n + squared(n) : 1 + 6 * n + 2 * squared(n),
                           1 + 5 * n + 2 * squared(n), 3 + 5 * n};
}

// These two follow what LAPACK checks, which depends on whether it starts with a QR. Its manual
// asks for more, and at times for more than the answer to a query.
static int64_t for_gesdd(int job, int64_t shorter, int64_t longer, bool is_complex) {
  const int64_t square = squared(shorter), for_o = job == 'O' ? square : 0;
  const int64_t bidiagonal = is_complex ? 0 : job == 'N' ? 7 * shorter : 3 * square + 4 * shorter;
  if (longer < (is_complex ? shorter * 17 / 9 : shorter * 11 / 6))
    return is_complex ? 2 * shorter + longer + for_o
                      : 3 * shorter + blas_max(longer, bidiagonal + for_o);
  if (job == 'N')
    return is_complex ? 3 * shorter : bidiagonal + shorter;
  return square + for_o + blas_max(3 * shorter + bidiagonal, job == 'A' ? shorter + longer : 0);
}

static int64_t for_gesvd(int longer_job, int64_t shorter, int64_t longer, bool is_complex) {
  const int64_t rows = longer_job == 'N' && longer >= shorter * 8 / 5 ? shorter : longer;
  return is_complex ? 2 * shorter + rows : blas_max(3 * shorter + rows, 5 * shorter);
}

static int64_t least_work(const blas_call *call, bool is_complex) {
  const int64_t shorter = blas_min(call->m, call->n), longer = blas_max(call->m, call->n);
  if (call->routine->operation == BLAS_GELS)
    return shorter + blas_max(shorter, call->k);
  if (call->routine->operation != BLAS_GESVD)
    return call->side == 'R' ? call->m : call->n;
  if (shorter <= 0)
    return 1;
  return blas_has(call, BLAS_DIVIDES) ? for_gesdd(call->job, shorter, longer, is_complex)
                                      : for_gesvd(call->m >= call->n ? call->job : call->right_job,
                                                  shorter, longer, is_complex);
}

blas_workspaces blas_least_workspaces(const blas_call *call) {
  const bool is_complex = blas_is_complex(call->routine->type);
  blas_workspaces least = call->routine->operation == BLAS_HEEV
                              ? for_eigenvalues(call, is_complex)
                              : (blas_workspaces){least_work(call, is_complex), 0, 0};
  least.work = blas_max(1, least.work);
  return least;
}
