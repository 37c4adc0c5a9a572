#include "check/views.h"

#include "check/form.h"

#define EVENTS wait_count, wait_list, event

hone_view check_view(const check_operand *operand) {
  const bool by_columns = operand->layout == HONE_COL_MAJOR;
  hone_view view =
      hone_matrix(operand->buffer, operand->type, operand->layout, operand->rows, operand->cols);
  view.offset = operand->listed ? 0 : operand->offset;
  *(operand->vector || !by_columns ? &view.row_stride : &view.col_stride) = operand->ld;
  if (operand->vector && operand->ld < 0 && operand->rows > 0)
    view.offset += (uint64_t)((1 - operand->rows) * operand->ld);
  view = hone_structured(view, operand->structure, operand->uplo);
  return operand->listed ? view : hone_batched(view, operand->batch, operand->stride);
}

hone_view check_factor_view(check_factor factor) {
  const hone_view view = check_view(factor.operand);
  return factor.transposed ? hone_transposed(view) : view;
}

static hone_status call_list(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  hone_batch_item items[CHECK_MAX_LIST];
  for (int64_t i = 0; i < t->batch; i++)
    items[i] = (hone_batch_item){
        t->alpha[i], t->beta[i], {t->a.offsets[i], t->b.offsets[i], t->c.offsets[i]}};
  return hone_gemm_list(handle, t->batch, items, check_factor_view(t->left),
                        check_factor_view(t->right), check_view(&t->c), EVENTS);
}

static hone_status call_triangular(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  const bool left = t->side == HONE_LEFT;
  const hone_view a =
      left ? check_factor_view(t->left) : hone_transposed(check_factor_view(t->right));
  const hone_view b = left ? check_view(&t->c) : hone_transposed(check_view(&t->c));
  return (check_has(t->routine, CHECK_INEXACT) ? hone_trsm : hone_trmm)(handle, t->alpha[0], a, b,
                                                                        EVENTS);
}

static hone_status call_product(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  if (t->c.listed)
    return call_list(handle, t, EVENTS);
  if (t->left.operand == &t->c || t->right.operand == &t->c)
    return call_triangular(handle, t, EVENTS);
  const hone_view left = check_factor_view(t->left);
  const hone_view right = check_factor_view(t->right);
  const hone_view c = check_view(&t->c);
  if (t->c.vector)
    return hone_gemv(handle, t->alpha[0], left, right, t->beta[0], c, EVENTS);
  if (t->a.vector)
    return hone_rank_1(handle, t->alpha[0], left, hone_transposed(right), c, EVENTS);
  if (check_has(t->routine, CHECK_TWO_TERMS))
    return hone_rank_2k(handle, t->alpha[0], left, hone_transposed(right), t->beta[0], c, EVENTS);
  hone_epilogue epilogue = {.activation = t->activation};
  if (t->d.name)
    epilogue.bias = t->side == HONE_LEFT ? check_view(&t->d) : hone_transposed(check_view(&t->d));
  return hone_gemm_fused(handle, t->alpha[0], left, right, t->beta[0], c, &epilogue, EVENTS);
}

hone_status check_call_views(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  const check_form *form = t->routine->form;
  if (t->left.operand)
    return call_product(handle, t, EVENTS);
  const hone_view a = check_view(&t->a);
  const hone_view c = check_view(&t->c);
  if (form == &check_form_map)
    return hone_axpby(handle, t->alpha[0], a, t->beta[0], c, EVENTS);
  if (form == &check_form_div)
    return (check_has(t->routine, CHECK_NO_NAN) ? hone_div_no_nan : hone_div)(
        handle, t->alpha[0], a, check_view(&t->b), t->beta[0], c, EVENTS);
  if (form == &check_form_dot)
    return hone_dot(handle, a, check_view(&t->b), c, EVENTS);
  if (form == &check_form_sum || form == &check_form_index)
    return hone_reduce(handle, t->routine->reduction, a, c, EVENTS);
  if (form == &check_form_convgemm)
    return hone_convgemm(handle, &t->window, HN_ONE, a, check_view(&t->b), HN_ZERO, c, EVENTS);
  return hone_copy(handle, t->alpha[0], t->transa == HONE_NO_TRANS ? a : hone_transposed(a), c,
                   EVENTS);
}
