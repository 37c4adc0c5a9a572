// GEMM by a list of offsets. Here alone CLBlast takes any leading dimension of A and B, so that
// their columns may be overlapping windows. hone_blas.h refuses that, and so this works on views.
#ifndef HONE_CLBLAST_GEMM_LIST_H
#define HONE_CLBLAST_GEMM_LIST_H

#include "call.h"

#ifdef __cplusplus
extern "C" {
#endif

static inline CLBlastStatusCode check_gemm_list(hone_layout layout, size_t m, size_t n, size_t k,
                                                size_t c_ld, size_t batch_count) {
  const CLBlastStatusCode code = check_sizes(m, n, k, batch_count);
  const bool is_short = c_ld < (layout == HONE_ROW_MAJOR ? n : m);
  return code == CLBlastSuccess && is_short ? CLBlastInvalidLeadDimC : code;
}

// The scalars have the type that hone_blas.h takes in the call's precision.
hone_status call_gemm_list(hone_handle handle, clblast_call *call, hone_layout layout,
                           hone_transpose transa, hone_transpose transb, int64_t m, int64_t n,
                           int64_t k, const void *alphas, HONE_CLBLAST_LIST(a), size_t a_ld,
                           HONE_CLBLAST_LIST(b), size_t b_ld, const void *betas,
                           HONE_CLBLAST_LIST(c), size_t c_ld, size_t batch_count, HONE_EVENTS);

#ifdef __cplusplus
}
#endif

#endif
