// The classic routines, with the precision as a run-time value. Each checks its arguments in the
// reference's order, makes views of them, and calls the view API, which checks the buffers.
#ifndef HONE_API_BLAS_H
#define HONE_API_BLAS_H

#include "api/blas_arguments.h"

// Level 1.
hone_status hn_blas_swap(const hn_blas_call *call, int64_t n, hn_array x, hn_array y);
hone_status hn_blas_scal(const hn_blas_call *call, int64_t n, hone_scalar alpha, hn_array x);
hone_status hn_blas_axpby(const hn_blas_call *call, int64_t n, hone_scalar alpha, hn_array x,
                          hone_scalar beta, hn_array y);
hone_status hn_blas_axpy_list(const hn_blas_call *call, int64_t n, const void *alphas, hn_array x,
                              hn_array y, int64_t batch_count);
hone_status hn_blas_had(const hn_blas_call *call, int64_t n, hone_scalar alpha, hn_array x,
                        hn_array y, hone_scalar beta, hn_array z);
hone_status hn_blas_rot(const hn_blas_call *call, int64_t n, hn_array x, hn_array y, double c,
                        hone_scalar s);
hone_status hn_blas_rotg(const hn_blas_call *call, hn_array a, hn_array b, hn_array c, hn_array s);
hone_status hn_blas_rotm(const hn_blas_call *call, int64_t n, hn_array x, hn_array y,
                         hn_array param);
hone_status hn_blas_rotmg(const hn_blas_call *call, hn_array d1, hn_array d2, hn_array x1,
                          hn_array y1, hn_array param);
hone_status hn_blas_dot(const hn_blas_call *call, int64_t n, hn_array x, hn_array y,
                        hn_array result);
hone_status hn_blas_dot_wide(const hn_blas_call *call, int64_t n, hone_scalar addend, hn_array x,
                             hn_array y, hn_array result);
hone_status hn_blas_reduce(const hn_blas_call *call, hone_reduction reduction, int64_t n,
                           hn_array x, hn_array result);

// Level 2. A's storage tells the band and packed routines from the dense one, and `structure` the
// Hermitian routines from the symmetric.
hone_status hn_blas_gemv(const hn_blas_call *call, hone_layout layout, hone_transpose trans,
                         int64_t m, int64_t n, hone_scalar alpha, hn_array a, hn_array x,
                         hone_scalar beta, hn_array y, int64_t batch_count);
hone_status hn_blas_symv(const hn_blas_call *call, hone_structure structure, hone_layout layout,
                         hone_triangle uplo, int64_t n, hone_scalar alpha, hn_array a, hn_array x,
                         hone_scalar beta, hn_array y);
hone_status hn_blas_ger(const hn_blas_call *call, hone_layout layout, int64_t m, int64_t n,
                        hone_scalar alpha, hn_array x, hn_array y, hn_array a);
hone_status hn_blas_syr(const hn_blas_call *call, hone_structure structure, hone_layout layout,
                        hone_triangle uplo, int64_t n, hone_scalar alpha, hn_array x, hn_array a);
hone_status hn_blas_syr2(const hn_blas_call *call, hone_structure structure, hone_layout layout,
                         hone_triangle uplo, int64_t n, hone_scalar alpha, hn_array x, hn_array y,
                         hn_array a);

// hone_trmm or hone_trsm.
typedef hone_status hn_triangular_routine(hone_handle handle, hone_scalar alpha, hone_view a,
                                          hone_view b, HONE_EVENTS);

hone_status hn_blas_trxv(const hn_blas_call *call, hn_triangular_routine *routine,
                         hone_layout layout, hone_triangle uplo, hone_transpose trans,
                         hone_diagonal diag, int64_t n, hn_array a, hn_array x);

// Level 3.
hone_status hn_blas_gemm(const hn_blas_call *call, hone_layout layout, hone_transpose transa,
                         hone_transpose transb, int64_t m, int64_t n, int64_t k, hone_scalar alpha,
                         hn_array a, hn_array b, hone_scalar beta, hn_array c, int64_t batch_count);
hone_status hn_blas_gemm_list(const hn_blas_call *call, hone_layout layout, hone_transpose transa,
                              hone_transpose transb, int64_t m, int64_t n, int64_t k,
                              const void *alphas, hn_array a, hn_array b, const void *betas,
                              hn_array c, int64_t batch_count);
hone_status hn_blas_gemmt(const hn_blas_call *call, hone_layout layout, hone_triangle uplo,
                          hone_transpose transa, hone_transpose transb, int64_t n, int64_t k,
                          hone_scalar alpha, hn_array a, hn_array b, hone_scalar beta, hn_array c);
hone_status hn_blas_symm(const hn_blas_call *call, hone_structure structure, hone_layout layout,
                         hone_side side, hone_triangle uplo, int64_t m, int64_t n,
                         hone_scalar alpha, hn_array a, hn_array b, hone_scalar beta, hn_array c);
// SYRK without b, and SYR2K with it.
hone_status hn_blas_rank_k(const hn_blas_call *call, hone_structure structure, hone_layout layout,
                           hone_triangle uplo, hone_transpose trans, int64_t n, int64_t k,
                           hone_scalar alpha, hn_array a, const hn_array *b, hone_scalar beta,
                           hn_array c);
hone_status hn_blas_trxm(const hn_blas_call *call, hn_triangular_routine *routine,
                         hone_layout layout, hone_side side, hone_triangle uplo,
                         hone_transpose transa, hone_diagonal diag, int64_t m, int64_t n,
                         hone_scalar alpha, hn_array a, hn_array b, int64_t batch_count);

// Copies and convolution.
hone_status hn_blas_omatcopy(const hn_blas_call *call, hone_layout layout, hone_transpose trans,
                             int64_t m, int64_t n, hone_scalar alpha, hn_array a, hn_array b);
hone_status hn_blas_padcopy(const hn_blas_call *call, hone_layout layout, hone_transpose trans,
                            int64_t m, int64_t n, int64_t b_rows, int64_t b_cols, hone_scalar alpha,
                            hn_array a, hn_array b);
hone_status hn_blas_convert(const hn_blas_call *call, hone_layout layout, hone_transpose trans,
                            int64_t m, int64_t n, hn_array a, hn_array b);
hone_status hn_blas_im2col(const hn_blas_call *call, const hone_window *window, hn_array image,
                           hn_array patches);
hone_status hn_blas_col2im(const hn_blas_call *call, const hone_window *window, hn_array patches,
                           hone_scalar beta, hn_array image);
hone_status hn_blas_convgemm(const hn_blas_call *call, const hone_window *window,
                             int64_t kernel_count, int64_t batch_count, hn_array images,
                             hn_array kernels, hn_array outputs);

#endif
