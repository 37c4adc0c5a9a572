#include "check/views.h"

#include "check/epilogues.h"
#include "check/form.h"
#include "check/products.h"

#define EVENTS wait_count, wait_list, event

// The elements from an allocation's start to the pointer. Its view's offset adds the rest of the
// operand's, so that neither tells the alignment alone.
static uint64_t pointer_offset(const check_operand *operand) {
  return operand->allocation.pointer ? (operand->offset + 1) / 2 : 0;
}

static hone_view stored_view(const check_operand *x) {
  if (x->storage == HONE_PACKED)
    return hone_packed_matrix(x->buffer, x->type, x->layout, x->rows, x->structure, x->uplo);
  if (x->storage == HONE_BAND)
    return hone_band_matrix(x->buffer, x->type, x->layout, x->rows, x->cols, x->kl, x->ku, x->ld);
  hone_view view = hone_matrix(x->buffer, x->type, x->layout, x->rows, x->cols);
  *(x->vector || x->layout != HONE_COL_MAJOR ? &view.row_stride : &view.col_stride) = x->ld;
  if (x->vector && x->ld < 0 && x->rows > 0)
    view.offset = (uint64_t)((1 - x->rows) * x->ld);
  return view;
}

// An input that serves all of an axis has a size of 1 there.
static hone_view batched(hone_view view, const check_operand *x) {
  if (!x->inner)
    return hone_batched(view, x->batch, x->stride);
  view = hone_batched(view, x->stride || x->output ? x->inner : 1, x->stride);
  return hone_outer_batched(view, x->outer_stride || x->output ? x->batch / x->inner : 1,
                            x->outer_stride);
}

hone_view check_view(const check_operand *operand) {
  hone_view view = hone_structured(stored_view(operand), operand->structure, operand->uplo);
  if (!operand->listed) {
    view.offset += operand->offset - pointer_offset(operand);
    view = batched(view, operand);
  }
  if (!operand->allocation.pointer)
    return view;
  const size_t skipped = (size_t)pointer_offset(operand) * (size_t)hn_size(operand->type);
  const char *pointer = (const char *)operand->allocation.pointer + skipped;
  return operand->allocation.kind == HONE_SVM
             ? hone_in_svm(view, pointer, check_bytes(operand) - skipped)
             : hone_in_usm(view, pointer);
}

hone_view check_factor_view(check_factor factor) {
  hone_view view = check_view(factor.operand);
  view = factor.conjugated ? hone_conjugated(view) : view;
  return factor.transposed ? hone_transposed(view) : view;
}

static uint64_t item_offset(const check_operand *operand, int64_t item) {
  return operand->offsets[item] - pointer_offset(operand);
}

static hone_status call_list(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  const check_operand *second = t->left.operand ? &t->b : &t->c;
  hone_batch_item items[CHECK_MAX_LIST];
  for (int64_t i = 0; i < t->batch; i++)
    items[i] =
        (hone_batch_item){t->alpha[i],
                          t->beta[i],
                          {item_offset(&t->a, i), item_offset(second, i), item_offset(&t->c, i)}};
  if (!t->left.operand)
    return hone_axpby_list(handle, t->batch, items, check_view(&t->a), check_view(&t->c), EVENTS);
  return hone_gemm_list(handle, t->batch, items, check_factor_view(t->left),
                        check_factor_view(t->right), check_view(&t->c), EVENTS);
}

static hone_status call_triangular(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  const bool left = t->right.operand == &t->c;
  const hone_view a =
      left ? check_factor_view(t->left) : hone_transposed(check_factor_view(t->right));
  const hone_view b = left ? check_view(&t->c) : hone_transposed(check_view(&t->c));
  return (check_has(t->routine, CHECK_INEXACT) ? hone_trsm : hone_trmm)(handle, t->alpha[0], a, b,
                                                                        EVENTS);
}

// NULL if the case has no such operand.
static const hone_view *optional_view(const check_operand *operand, hone_view *room) {
  if (!operand->name)
    return NULL;
  *room = check_view(operand);
  return room;
}

// The routines that take an epilogue.
static hone_status call_fused(hone_handle handle, const check_trial *t, hone_view a, hone_view b,
                              HONE_EVENTS) {
  const hone_scalar alpha = t->alpha[0], beta = t->beta[0];
  const hone_view c = check_view(&t->c);
  hone_view views[6];
  hone_epilogue epilogue = {.activation = t->activation,
                            .row_scale = optional_view(&t->row_scale, &views[0]),
                            .col_scale = optional_view(&t->col_scale, &views[1]),
                            .addend = optional_view(&t->addend, &views[2]),
                            .gate = optional_view(&t->gate, &views[3])};
  const hone_groups groups = {.sizes = optional_view(&t->sizes, &views[4]),
                              .indices = optional_view(&t->indices, &views[5])};
  if (t->d.name)
    epilogue.bias = t->side == HONE_LEFT ? check_view(&t->d) : hone_transposed(check_view(&t->d));
  if (groups.sizes || groups.indices)
    return hone_gemm_grouped(handle, &groups, alpha, a, b, beta, c, &epilogue, EVENTS);
  if (t->window.channels)
    return hone_convgemm_fused(handle, &t->window, alpha, a, b, beta, c, &epilogue, EVENTS);
  return hone_gemm_fused(handle, alpha, a, b, beta, c, &epilogue, EVENTS);
}

// hone_gemv too takes weights and two axes.
static bool suits_gemv(const check_trial *t) {
  return check_has(t->routine, CHECK_TWO_AXES) && t->c.cols == 1 && hn_is_floating(t->c.type) &&
         !check_has_epilogue(t);
}

static hone_status call_product(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  if (t->left.operand == &t->c || t->right.operand == &t->c)
    return call_triangular(handle, t, EVENTS);
  const hone_view left = check_factor_view(t->left);
  const hone_view right = check_factor_view(t->right);
  const hone_view c = check_view(&t->c);
  const bool has_two_terms = check_has(t->routine, CHECK_TWO_TERMS);
  if (t->c.vector || suits_gemv(t)) // BLAS does not even scale y if A is empty
    return hone_gemv(handle, t->alpha[0], left, right, t->idle ? HN_ONE : t->beta[0], c, EVENTS);
  if (t->a.vector && has_two_terms)
    return hone_rank_2(handle, t->alpha[0], left, check_view(&t->b), c, EVENTS);
  if (t->a.vector)
    return hone_rank_1(handle, t->alpha[0], left, hone_transposed(right), c, EVENTS);
  if (has_two_terms)
    return hone_rank_2k(
        handle, t->alpha[0], left,
        check_factor_view((check_factor){&t->b, t->left.transposed, t->left.conjugated}),
        t->beta[0], c, EVENTS);
  return call_fused(handle, t, left, right, EVENTS);
}

// Cholesky's routines take even the factor as a Hermitian view. A real one may be called symmetric.
static hone_view hermitian(const check_trial *t, hone_view view) {
  const bool is_symmetric = !hn_is_complex(t->type) && t->index % 2 == 0;
  return hone_structured(view, is_symmetric ? HONE_SYMMETRIC : HONE_HERMITIAN, t->uplo);
}

static hone_status call_lapack(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  const check_form *form = t->routine->form;
  const hone_view a = check_view(&t->a), b = check_view(&t->b), c = check_view(&t->c);
  const hone_view info = check_view(&t->d);
  if (form == &check_form_potrf)
    return hone_potrf(handle, hermitian(t, c), info, EVENTS);
  if (form == &check_form_potrs)
    return hone_potrs(handle, hermitian(t, a), c, EVENTS);
  if (form == &check_form_potri)
    return hone_potri(handle, hermitian(t, c), info, EVENTS);
  if (form == &check_form_trtri)
    return hone_trtri(handle, c, info, EVENTS);
  if (form == &check_form_getrf)
    return hone_getrf(handle, c, b, info, EVENTS);
  if (form == &check_form_getrs)
    return hone_getrs(handle, t->transa, a, b, c, EVENTS);
  if (form == &check_form_getri)
    return hone_getri(handle, c, b, info, EVENTS);
  if (form == &check_form_det)
    return hone_det(handle, t->determinant, a, b, c, EVENTS);
  if (form == &check_form_laswp)
    return hone_laswp(handle, t->transa, b, c, EVENTS);
  if (form == &check_form_geqrf)
    return hone_geqrf(handle, c, b, EVENTS);
  if (form == &check_form_unmqr)
    return hone_unmqr(handle, t->transa, a, b, c, EVENTS);
  if (form == &check_form_ungqr)
    return hone_ungqr(handle, c, b, EVENTS);
  if (form == &check_form_gels)
    return hone_gels(handle, t->transa, a, c, info, EVENTS);
  hone_view u, vh;
  if (form == &check_form_heev)
    return hone_heev(handle, hermitian(t, a), c, optional_view(&t->b, &u), info, EVENTS);
  if (form == &check_form_gesvd)
    return hone_gesvd(handle, a, c, optional_view(&t->b, &u), optional_view(&t->e, &vh), info,
                      EVENTS);
  return hone_gelsy(handle, t->rcond, a, c, info, EVENTS);
}

hone_status check_call_views(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  if (check_has(t->routine, CHECK_LAPACK))
    return call_lapack(handle, t, EVENTS);
  if (t->c.listed)
    return call_list(handle, t, EVENTS);
  if (t->left.operand)
    return call_product(handle, t, EVENTS);
  const check_form *form = t->routine->form;
  const hone_scalar alpha = t->alpha[0], beta = t->beta[0];
  const hone_view a = check_view(&t->a), b = check_view(&t->b), c = check_view(&t->c);
  if (form == &check_form_scal)
    return hone_scal(handle, alpha, c, EVENTS);
  if (form == &check_form_map)
    return t->b.name ? hone_had(handle, alpha, a, b, beta, c, EVENTS)
                     : hone_axpby(handle, alpha, a, beta, c, EVENTS);
  if (form == &check_form_div)
    return (check_has(t->routine, CHECK_NO_NAN) ? hone_div_no_nan : hone_div)(handle, alpha, a, b,
                                                                              beta, c, EVENTS);
  if (form == &check_form_swap)
    return hone_swap(handle, a, c, EVENTS);
  if (form == &check_form_rot)
    return hone_rot(handle, a, c, beta.real, alpha, EVENTS);
  if (form == &check_form_rotm)
    return hone_rotm(handle, a, c, b, EVENTS);
  if (form == &check_form_rotg)
    return hone_rotg(handle, a, b, c, check_view(&t->d), EVENTS);
  if (form == &check_form_rotmg)
    return hone_rotmg(handle, a, b, c, check_view(&t->d), check_view(&t->e), EVENTS);
  if (form == &check_form_dot && check_has(t->routine, CHECK_BETA))
    return hone_dot_wide(handle, beta, a, b, c, EVENTS);
  if (form == &check_form_dot)
    return hone_dot(handle, check_has(t->routine, CHECK_CONJUGATES) ? hone_conjugated(a) : a, b, c,
                    EVENTS);
  if (t->routine->reduction)
    return hone_reduce(handle, t->routine->reduction, a, c, EVENTS);
  if (form == &check_form_im2col)
    return hone_im2col(handle, &t->window, a, c, EVENTS);
  if (form == &check_form_col2im)
    return hone_col2im(handle, &t->window, a, beta, c, EVENTS);
  if (form == &check_form_convgemm)
    return hone_convgemm(handle, &t->window, HN_ONE, a, b, HN_ZERO, c, EVENTS);
  if (form == &check_form_convgemm_fused)
    return call_fused(handle, t, a, b, EVENTS);
  return hone_copy(handle, alpha, check_factor_view(check_op(&t->a, t->transa)), c, EVENTS);
}
