#include "gemm_list.h"

#include <stdlib.h>

static bool is_transposition(hone_transpose trans) {
  return trans == HONE_NO_TRANS || trans == HONE_TRANS || trans == HONE_CONJ_TRANS;
}

// op(array), which is rows x cols.
static hone_view operand(cl_mem buffer, hone_type type, hone_layout layout, hone_transpose trans,
                         int64_t rows, int64_t cols, size_t ld) {
  const bool by_columns = (layout == HONE_COL_MAJOR) == (trans == HONE_NO_TRANS);
  hone_view view = hone_matrix(buffer, type, HONE_COL_MAJOR, rows, cols);
  view.row_stride = by_columns ? 1 : to_signed(ld);
  view.col_stride = by_columns ? to_signed(ld) : 1;
  return trans == HONE_CONJ_TRANS ? hone_conjugated(view) : view;
}

static hone_scalar scalar_at(hone_type type, const void *list, size_t i) {
  const float *singles = list;
  const double *doubles = list;
  switch (type) {
  case HONE_F64:
    return hone_real(doubles[i]);
  case HONE_C32:
    return hone_complex(singles[2 * i], singles[2 * i + 1]);
  case HONE_C64:
    return hone_complex(doubles[2 * i], doubles[2 * i + 1]);
  default:
    return hone_real(singles[i]);
  }
}

hone_status call_gemm_list(hone_handle handle, clblast_call *call, hone_layout layout,
                           hone_transpose transa, hone_transpose transb, int64_t m, int64_t n,
                           int64_t k, const void *alphas, HONE_CLBLAST_LIST(a), size_t a_ld,
                           HONE_CLBLAST_LIST(b), size_t b_ld, const void *betas,
                           HONE_CLBLAST_LIST(c), size_t c_ld, size_t batch_count, HONE_EVENTS) {
  if ((layout != HONE_ROW_MAJOR && layout != HONE_COL_MAJOR) || !is_transposition(transa) ||
      !is_transposition(transb) || !alphas || !betas || !a_offsets || !b_offsets || !c_offsets)
    return HONE_INVALID_ARGUMENT;
  hone_batch_item *items = calloc(batch_count, sizeof *items);
  if (!items) {
    call->out_of_memory = true;
    return HONE_OUT_OF_MEMORY;
  }
  const hone_type type = call->type;
  for (size_t i = 0; i < batch_count; i++)
    items[i] = (hone_batch_item){scalar_at(type, alphas, i),
                                 scalar_at(type, betas, i),
                                 {a_offsets[i], b_offsets[i], c_offsets[i]}};
  const hone_status status = hone_gemm_list(
      handle, to_signed(batch_count), items, operand(a, type, layout, transa, m, k, a_ld),
      operand(b, type, layout, transb, k, n, b_ld),
      operand(c, type, layout, HONE_NO_TRANS, m, n, c_ld), wait_count, wait_list, event);
  free(items);
  return status;
}
