#include <stdlib.h>

#include "api/blas.h"
#include "base/integer.h"

enum { ROTM_PARAMETERS = 5 };

// The reference lets an output's increment be 0, but the result then depends on its serial loop.
static hone_status check_output(const hn_array *vector, int64_t n) {
  return n > 1 ? hn_check_increment(vector) : HONE_SUCCESS;
}

// The routines of one vector do nothing with an increment that is not positive.
static hone_view forward_only(const hn_array *x, int64_t n) {
  return hn_array_vector(x, x->step > 0 ? n : 0);
}

static hone_view element(const hn_array *array) {
  return hn_array_vector(array, 1);
}

hone_status hn_blas_swap(const hn_blas_call *call, int64_t n, hn_array x, hn_array y) {
  HN_TRY(check_output(&x, n));
  HN_TRY(check_output(&y, n));
  return hone_swap(call->handle, hn_array_vector(&x, n), hn_array_vector(&y, n),
                   HN_EVENTS_OF(call));
}

hone_status hn_blas_scal(const hn_blas_call *call, int64_t n, hone_scalar alpha, hn_array x) {
  return hone_scal(call->handle, alpha, forward_only(&x, n), HN_EVENTS_OF(call));
}

hone_status hn_blas_axpby(const hn_blas_call *call, int64_t n, hone_scalar alpha, hn_array x,
                          hone_scalar beta, hn_array y) {
  HN_TRY(check_output(&y, n));
  return hone_axpby(call->handle, alpha, hn_array_vector(&x, n), beta, hn_array_vector(&y, n),
                    HN_EVENTS_OF(call));
}

hone_status hn_blas_axpy_list(const hn_blas_call *call, int64_t n, const void *alphas, hn_array x,
                              hn_array y, int64_t batch_count) {
  const hn_array arrays[] = {x, y};
  hone_batch_item *items = NULL;
  HN_TRY(check_output(&y, n));
  HN_TRY(hn_gather_batch(batch_count, alphas, NULL, arrays, HN_COUNT(arrays), &items));
  const hone_status status =
      hone_axpby_list(call->handle, batch_count, items, hn_array_vector(&x, n),
                      hn_array_vector(&y, n), HN_EVENTS_OF(call));
  free(items);
  return status;
}

hone_status hn_blas_had(const hn_blas_call *call, int64_t n, hone_scalar alpha, hn_array x,
                        hn_array y, hone_scalar beta, hn_array z) {
  HN_TRY(check_output(&z, n));
  return hone_had(call->handle, alpha, hn_array_vector(&x, n), hn_array_vector(&y, n), beta,
                  hn_array_vector(&z, n), HN_EVENTS_OF(call));
}

hone_status hn_blas_rot(const hn_blas_call *call, int64_t n, hn_array x, hn_array y, double c,
                        hone_scalar s) {
  HN_TRY(check_output(&x, n));
  HN_TRY(check_output(&y, n));
  return hone_rot(call->handle, hn_array_vector(&x, n), hn_array_vector(&y, n), c, s,
                  HN_EVENTS_OF(call));
}

hone_status hn_blas_rotg(const hn_blas_call *call, hn_array a, hn_array b, hn_array c, hn_array s) {
  return hone_rotg(call->handle, element(&a), element(&b), element(&c), element(&s),
                   HN_EVENTS_OF(call));
}

hone_status hn_blas_rotm(const hn_blas_call *call, int64_t n, hn_array x, hn_array y,
                         hn_array param) {
  HN_TRY(check_output(&x, n));
  HN_TRY(check_output(&y, n));
  return hone_rotm(call->handle, hn_array_vector(&x, n), hn_array_vector(&y, n),
                   hn_array_vector(&param, ROTM_PARAMETERS), HN_EVENTS_OF(call));
}

hone_status hn_blas_rotmg(const hn_blas_call *call, hn_array d1, hn_array d2, hn_array x1,
                          hn_array y1, hn_array param) {
  return hone_rotmg(call->handle, element(&d1), element(&d2), element(&x1), element(&y1),
                    hn_array_vector(&param, ROTM_PARAMETERS), HN_EVENTS_OF(call));
}

hone_status hn_blas_dot(const hn_blas_call *call, int64_t n, hn_array x, hn_array y,
                        hn_array result) {
  return hone_dot(call->handle, hn_array_vector(&x, n), hn_array_vector(&y, n), element(&result),
                  HN_EVENTS_OF(call));
}

hone_status hn_blas_dot_wide(const hn_blas_call *call, int64_t n, hone_scalar addend, hn_array x,
                             hn_array y, hn_array result) {
  return hone_dot_wide(call->handle, addend, hn_array_vector(&x, n), hn_array_vector(&y, n),
                       element(&result), HN_EVENTS_OF(call));
}

hone_status hn_blas_reduce(const hn_blas_call *call, hone_reduction reduction, int64_t n,
                           hn_array x, hn_array result) {
  // The reference's NRM2 has followed every increment since LAPACK 3.10.
  const hone_view vector = reduction == HONE_NRM2 ? hn_array_vector(&x, n) : forward_only(&x, n);
  return hone_reduce(call->handle, reduction, vector, element(&result), HN_EVENTS_OF(call));
}
