#include "plan/epilogue.h"

hn_epilogue hn_epilogue_transpose(hn_epilogue epilogue) {
  hn_operand *of = epilogue.operands;
  if (!hn_needs_fused_kernel(&epilogue))
    return epilogue;
  const hn_operand row_scale = of[HN_ROW_SCALE];
  of[HN_ROW_SCALE] = of[HN_COL_SCALE];
  of[HN_COL_SCALE] = row_scale;
  for (int i = 0; i < HN_EPILOGUE_OPERANDS; i++)
    of[i] = hn_transpose(of[i]);
  return epilogue;
}

hn_epilogue hn_epilogue_block(hn_epilogue epilogue, int64_t row, int64_t col, int64_t rows,
                              int64_t cols) {
  for (int i = 0; i < HN_EPILOGUE_OPERANDS; i++)
    if (epilogue.operands[i].type)
      epilogue.operands[i] = hn_block(epilogue.operands[i], row, col, rows, cols);
  return epilogue;
}

hn_epilogue hn_epilogue_batch_from(hn_epilogue epilogue, int64_t index) {
  for (int i = 0; i < HN_EPILOGUE_OPERANDS; i++)
    if (epilogue.operands[i].type)
      epilogue.operands[i] = hn_batch_from(epilogue.operands[i], index);
  return epilogue;
}

hn_epilogue hn_epilogue_deferred(hn_epilogue epilogue) {
  if (hn_is_extended(&epilogue))
    return (hn_epilogue){0};
  epilogue.is_deferred = true;
  return epilogue;
}

// A kernel has ReLU and one other activation. That is GELU if none is wanted, except in double
// precision, where it is too long to carry along unused.
static hone_activation smooth_activation_of(const hn_epilogue *epilogue, hone_type compute) {
  if (epilogue->activation > HONE_ACTIVATION_RELU)
    return epilogue->activation;
  return compute == HONE_F32 && !hn_is_extended(epilogue) ? HONE_ACTIVATION_GELU
                                                          : HONE_ACTIVATION_NONE;
}

void hn_define_epilogue(hn_variant *variant, const hn_epilogue *epilogue, hone_type compute,
                        hone_type c_type) {
  static const char *const names[HN_EPILOGUE_OPERANDS] = {
      "bias_type", "row_scale_type", "col_scale_type", "addend_type", "gate_type"};
  if (!hn_needs_fused_kernel(epilogue))
    return;
  const hn_operand *bias = &epilogue->operands[HN_BIAS_OPERAND];
  const bool by_col = bias->at.col_stride != 0;
  hn_define(variant, names[HN_BIAS_OPERAND], (int)(bias->type ? bias->type : c_type));
  hn_define(variant, "bias_by_row", epilogue->is_generic || !by_col);
  hn_define(variant, "bias_by_col", epilogue->is_generic || by_col);
  hn_define(variant, "smooth_activation", (int)smooth_activation_of(epilogue, compute));
  for (int i = HN_ROW_SCALE; i < HN_EPILOGUE_OPERANDS && hn_is_extended(epilogue); i++)
    hn_define(variant, names[i], (int)epilogue->operands[i].type);
}

static hn_strides strides_of(const hn_operand *operand) {
  const hn_layout *at = &operand->at;
  return (hn_strides){at->offset, at->row_stride, at->col_stride, at->batch_stride, at->outer};
}

hn_bias_argument hn_bias_argument_of(const hn_epilogue *epilogue) {
  const hn_operand *bias = &epilogue->operands[HN_BIAS_OPERAND];
  if (!hn_is_fused(epilogue))
    return (hn_bias_argument){0};
  return (hn_bias_argument){strides_of(bias), bias->type != 0, (cl_int)epilogue->activation};
}

hn_further_argument hn_further_argument_of(const hn_epilogue *epilogue) {
  hn_further_argument extended;
  for (int i = 0; i < HN_COUNT(extended.of); i++)
    extended.of[i] = strides_of(&epilogue->operands[HN_ROW_SCALE + i]);
  return extended;
}
