#include "plan/epilogue.h"

hn_epilogue hn_epilogue_transpose(hn_epilogue epilogue) {
  epilogue.bias = hn_transpose(epilogue.bias);
  return epilogue;
}

hn_epilogue hn_epilogue_block(hn_epilogue epilogue, int64_t row, int64_t col, int64_t rows,
                              int64_t cols) {
  epilogue.bias = hn_block(epilogue.bias, row, col, rows, cols);
  return epilogue;
}

hn_epilogue hn_epilogue_batch_from(hn_epilogue epilogue, int64_t index) {
  epilogue.bias = hn_batch_from(epilogue.bias, index);
  return epilogue;
}

// In double precision GELU is too long to carry along unused.
void hn_define_epilogue(hn_variant *variant, const hn_epilogue *epilogue, hone_type compute,
                        hone_type c_type) {
  if (!hn_needs_fused_kernel(epilogue))
    return;
  const bool by_col = epilogue->bias.at.col_stride != 0;
  hn_define(variant, "bias_type", (int)(epilogue->bias.type ? epilogue->bias.type : c_type));
  hn_define(variant, "bias_by_row", epilogue->is_generic || !by_col);
  hn_define(variant, "bias_by_col", epilogue->is_generic || by_col);
  hn_define(variant, "has_gelu",
            compute == HONE_F32 || epilogue->activation == HONE_ACTIVATION_GELU);
}

hn_fusion hn_fusion_of(const hn_epilogue *epilogue) {
  const hn_layout *at = &epilogue->bias.at;
  if (!hn_is_fused(epilogue))
    return (hn_fusion){0};
  return (hn_fusion){at->offset,       at->row_stride,           at->col_stride,
                     at->batch_stride, epilogue->bias.type != 0, (cl_int)epilogue->activation};
}
