#include <stdlib.h>

#include "api/blas.h"
#include "base/integer.h"
#include "base/types.h"

// The views of C = alpha A B + beta C, with any transposition applied.
typedef struct product {
  hone_view a, b, c;
} product;

static hone_status general_product(hone_layout layout, hone_transpose transa, hone_transpose transb,
                                   int64_t m, int64_t n, int64_t k, const hn_array *a,
                                   const hn_array *b, const hn_array *c, product *views) {
  HN_TRY(hn_check_layout(layout));
  HN_TRY(hn_check_trans("transa", transa));
  HN_TRY(hn_check_trans("transb", transb));
  HN_TRY(hn_check_size("m", m));
  HN_TRY(hn_check_size("n", n));
  HN_TRY(hn_check_size("k", k));
  HN_TRY(hn_array_matrix(a, layout, transa, m, k, &views->a));
  HN_TRY(hn_array_matrix(b, layout, transb, k, n, &views->b));
  return hn_array_matrix(c, layout, HONE_NO_TRANS, m, n, &views->c);
}

hone_status hn_blas_gemm(const hn_blas_call *call, hone_layout layout, hone_transpose transa,
                         hone_transpose transb, int64_t m, int64_t n, int64_t k, hone_scalar alpha,
                         hn_array a, hn_array b, hone_scalar beta, hn_array c,
                         int64_t batch_count) {
  product views;
  HN_TRY(general_product(layout, transa, transb, m, n, k, &a, &b, &c, &views));
  HN_TRY(hn_check_size("batch_count", batch_count));
  return hone_gemm(call->handle, alpha, hone_batched(views.a, batch_count, a.batch_stride),
                   hone_batched(views.b, batch_count, b.batch_stride), beta,
                   hone_batched(views.c, batch_count, c.batch_stride), HN_EVENTS_OF(call));
}

hone_status hn_blas_gemm_list(const hn_blas_call *call, hone_layout layout, hone_transpose transa,
                              hone_transpose transb, int64_t m, int64_t n, int64_t k,
                              const void *alphas, hn_array a, hn_array b, const void *betas,
                              hn_array c, int64_t batch_count) {
  const hn_array arrays[] = {a, b, c};
  hone_batch_item *items = NULL;
  product views;
  HN_TRY(general_product(layout, transa, transb, m, n, k, &a, &b, &c, &views));
  if (!betas && batch_count > 0)
    return hn_fail(HONE_INVALID_ARGUMENT, "betas", "betas is null");
  HN_TRY(hn_gather_batch(batch_count, alphas, betas, arrays, HN_COUNT(arrays), &items));
  const hone_status status = hone_gemm_list(call->handle, batch_count, items, views.a, views.b,
                                            views.c, HN_EVENTS_OF(call));
  free(items);
  return status;
}

hone_status hn_blas_gemmt(const hn_blas_call *call, hone_layout layout, hone_triangle uplo,
                          hone_transpose transa, hone_transpose transb, int64_t n, int64_t k,
                          hone_scalar alpha, hn_array a, hn_array b, hone_scalar beta, hn_array c) {
  product views;
  HN_TRY(hn_check_uplo(uplo));
  HN_TRY(hn_check_size("n", n)); // or it would be reported as m
  HN_TRY(general_product(layout, transa, transb, n, n, k, &a, &b, &c, &views));
  return hone_gemm(call->handle, alpha, views.a, views.b, beta,
                   hone_structured(views.c, HONE_SYMMETRIC, uplo), HN_EVENTS_OF(call));
}

static hone_status check_sided(hone_layout layout, hone_side side, hone_triangle uplo, int64_t m,
                               int64_t n) {
  HN_TRY(hn_check_layout(layout));
  HN_TRY(hn_check_side(side));
  HN_TRY(hn_check_uplo(uplo));
  HN_TRY(hn_check_size("m", m));
  return hn_check_size("n", n);
}

hone_status hn_blas_symm(const hn_blas_call *call, hone_structure structure, hone_layout layout,
                         hone_side side, hone_triangle uplo, int64_t m, int64_t n,
                         hone_scalar alpha, hn_array a, hn_array b, hone_scalar beta, hn_array c) {
  const bool left = side == HONE_LEFT;
  product views;
  HN_TRY(check_sided(layout, side, uplo, m, n));
  HN_TRY(hn_array_triangle(&a, layout, structure, uplo, left ? m : n, left ? &views.a : &views.b));
  HN_TRY(hn_array_matrix(&b, layout, HONE_NO_TRANS, m, n, left ? &views.b : &views.a));
  HN_TRY(hn_array_matrix(&c, layout, HONE_NO_TRANS, m, n, &views.c));
  return hone_gemm(call->handle, alpha, views.a, views.b, beta, views.c, HN_EVENTS_OF(call));
}

// A complex update may transpose its operands only in the way that C mirrors itself.
static hone_status check_update_trans(hone_transpose trans, hone_transpose mirror, hone_type type) {
  HN_TRY(hn_check_trans("trans", trans));
  if (trans == HONE_NO_TRANS || trans == mirror || !hn_is_complex(type))
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, "trans", "trans is %d, and must be HONE_NO_TRANS or %s",
                 (int)trans,
                 mirror == HONE_TRANS ? "HONE_TRANS for a complex symmetric C"
                                      : "HONE_CONJ_TRANS for a Hermitian C");
}

hone_status hn_blas_rank_k(const hn_blas_call *call, hone_structure structure, hone_layout layout,
                           hone_triangle uplo, hone_transpose trans, int64_t n, int64_t k,
                           hone_scalar alpha, hn_array a, const hn_array *b, hone_scalar beta,
                           hn_array c) {
  const hone_transpose mirror = structure == HONE_HERMITIAN ? HONE_CONJ_TRANS : HONE_TRANS;
  product views;
  HN_TRY(hn_check_layout(layout));
  HN_TRY(hn_check_uplo(uplo));
  HN_TRY(check_update_trans(trans, mirror, c.type));
  HN_TRY(hn_check_size("n", n));
  HN_TRY(hn_check_size("k", k));
  HN_TRY(hn_array_matrix(&a, layout, trans, n, k, &views.a));
  if (b)
    HN_TRY(hn_array_matrix(b, layout, trans, n, k, &views.b));
  HN_TRY(hn_array_triangle(&c, layout, structure, uplo, n, &views.c));
  if (b)
    return hone_rank_2k(call->handle, alpha, views.a, views.b, beta, views.c, HN_EVENTS_OF(call));
  return hone_gemm(call->handle, alpha, views.a, hn_apply(mirror, views.a), beta, views.c,
                   HN_EVENTS_OF(call));
}

hone_status hn_blas_trxm(const hn_blas_call *call, hn_triangular_routine *routine,
                         hone_layout layout, hone_side side, hone_triangle uplo,
                         hone_transpose transa, hone_diagonal diag, int64_t m, int64_t n,
                         hone_scalar alpha, hn_array a, hn_array b, int64_t batch_count) {
  const bool left = side == HONE_LEFT;
  hone_view triangle, general;
  HN_TRY(check_sided(layout, side, uplo, m, n));
  HN_TRY(hn_check_trans("transa", transa));
  HN_TRY(hn_check_diag(diag));
  HN_TRY(hn_array_triangle(&a, layout, hn_triangular(diag), uplo, left ? m : n, &triangle));
  HN_TRY(hn_array_matrix(&b, layout, HONE_NO_TRANS, m, n, &general));
  HN_TRY(hn_check_size("batch_count", batch_count));

  triangle = hone_batched(hn_apply(transa, triangle), batch_count, a.batch_stride);
  general = hone_batched(general, batch_count, b.batch_stride);
  // B op(A) is the transpose of transpose(op(A)) transpose(B).
  const hone_transpose to_left = left ? HONE_NO_TRANS : HONE_TRANS;
  return routine(call->handle, alpha, hn_apply(to_left, triangle), hn_apply(to_left, general),
                 HN_EVENTS_OF(call));
}
