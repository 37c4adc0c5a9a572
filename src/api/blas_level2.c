#include "api/blas.h"
#include "base/types.h"

hone_status hn_blas_gemv(const hn_blas_call *call, hone_layout layout, hone_transpose trans,
                         int64_t m, int64_t n, hone_scalar alpha, hn_array a, hn_array x,
                         hone_scalar beta, hn_array y, int64_t batch_count) {
  hone_view matrix;
  HN_TRY(hn_check_layout(layout));
  HN_TRY(hn_check_trans("trans", trans));
  HN_TRY(hn_check_size("m", m));
  HN_TRY(hn_check_size("n", n));
  HN_TRY(hn_array_matrix(&a, layout, HONE_NO_TRANS, m, n, &matrix));
  HN_TRY(hn_check_increment(&x));
  HN_TRY(hn_check_increment(&y));
  HN_TRY(hn_check_size("batch_count", batch_count));

  // The reference does not even scale y when A is empty.
  if (m == 0 || n == 0)
    matrix.rows = matrix.cols = 0;
  matrix = hn_apply(trans, matrix);
  return hone_gemv(call->handle, alpha, hone_batched(matrix, batch_count, a.batch_stride),
                   hone_batched(hn_array_vector(&x, matrix.cols), batch_count, x.batch_stride),
                   beta,
                   hone_batched(hn_array_vector(&y, matrix.rows), batch_count, y.batch_stride),
                   HN_EVENTS_OF(call));
}

static hone_status check_triangle(hone_layout layout, hone_triangle uplo, int64_t n) {
  HN_TRY(hn_check_layout(layout));
  HN_TRY(hn_check_uplo(uplo));
  return hn_check_size("n", n);
}

hone_status hn_blas_symv(const hn_blas_call *call, hone_structure structure, hone_layout layout,
                         hone_triangle uplo, int64_t n, hone_scalar alpha, hn_array a, hn_array x,
                         hone_scalar beta, hn_array y) {
  hone_view matrix;
  HN_TRY(check_triangle(layout, uplo, n));
  HN_TRY(hn_array_triangle(&a, layout, structure, uplo, n, &matrix));
  HN_TRY(hn_check_increment(&x));
  HN_TRY(hn_check_increment(&y));
  return hone_gemv(call->handle, alpha, matrix, hn_array_vector(&x, n), beta,
                   hn_array_vector(&y, n), HN_EVENTS_OF(call));
}

hone_status hn_blas_trxv(const hn_blas_call *call, hn_triangular_routine *routine,
                         hone_layout layout, hone_triangle uplo, hone_transpose trans,
                         hone_diagonal diag, int64_t n, hn_array a, hn_array x) {
  hone_view matrix;
  HN_TRY(hn_check_layout(layout));
  HN_TRY(hn_check_uplo(uplo));
  HN_TRY(hn_check_trans("trans", trans));
  HN_TRY(hn_check_diag(diag));
  HN_TRY(hn_check_size("n", n));
  HN_TRY(hn_array_triangle(&a, layout, hn_triangular(diag), uplo, n, &matrix));
  HN_TRY(hn_check_increment(&x));
  return routine(call->handle, HN_ONE, hn_apply(trans, matrix), hn_array_vector(&x, n),
                 HN_EVENTS_OF(call));
}

hone_status hn_blas_ger(const hn_blas_call *call, hone_layout layout, int64_t m, int64_t n,
                        hone_scalar alpha, hn_array x, hn_array y, hn_array a) {
  hone_view matrix;
  HN_TRY(hn_check_layout(layout));
  HN_TRY(hn_check_size("m", m));
  HN_TRY(hn_check_size("n", n));
  HN_TRY(hn_check_increment(&x));
  HN_TRY(hn_check_increment(&y));
  HN_TRY(hn_array_matrix(&a, layout, HONE_NO_TRANS, m, n, &matrix));
  return hone_rank_1(call->handle, alpha, hn_array_vector(&x, m), hn_array_vector(&y, n), matrix,
                     HN_EVENTS_OF(call));
}

hone_status hn_blas_syr(const hn_blas_call *call, hone_structure structure, hone_layout layout,
                        hone_triangle uplo, int64_t n, hone_scalar alpha, hn_array x, hn_array a) {
  hone_view matrix;
  HN_TRY(check_triangle(layout, uplo, n));
  HN_TRY(hn_check_increment(&x));
  HN_TRY(hn_array_triangle(&a, layout, structure, uplo, n, &matrix));
  const hone_view left = hn_array_vector(&x, n);
  const hone_view right = structure == HONE_HERMITIAN ? hone_conjugated(left) : left;
  return hone_rank_1(call->handle, alpha, left, right, matrix, HN_EVENTS_OF(call));
}

hone_status hn_blas_syr2(const hn_blas_call *call, hone_structure structure, hone_layout layout,
                         hone_triangle uplo, int64_t n, hone_scalar alpha, hn_array x, hn_array y,
                         hn_array a) {
  hone_view matrix;
  HN_TRY(check_triangle(layout, uplo, n));
  HN_TRY(hn_check_increment(&x));
  HN_TRY(hn_check_increment(&y));
  HN_TRY(hn_array_triangle(&a, layout, structure, uplo, n, &matrix));
  return hone_rank_2(call->handle, alpha, hn_array_vector(&x, n), hn_array_vector(&y, n), matrix,
                     HN_EVENTS_OF(call));
}
