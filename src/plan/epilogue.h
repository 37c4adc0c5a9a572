// What a product does to alpha a b + beta c before it is rounded: it adds a bias, and then applies
// an activation. kernels/common/epilogue.cl is the kernels' side.
#ifndef HONE_PLAN_EPILOGUE_H
#define HONE_PLAN_EPILOGUE_H

#include "plan/operand.h"
#include "runtime/variant.h"

// All zeros does nothing. An operand is as large as c, and has type 0 if it is absent.
typedef struct hn_epilogue {
  hn_operand bias; // one of its strides is zero
  hone_activation activation;
  // These two keep the variants few.
  bool is_deferred; // a later kernel applies it, and this one is only compiled for it
  bool is_generic;  // the kernel is compiled for any epilogue, and so for none too
} hn_epilogue;

static inline bool hn_is_fused(const hn_epilogue *epilogue) {
  return (epilogue->bias.type || epilogue->activation) && !epilogue->is_deferred;
}

// These follow what hn_transpose, hn_block and hn_batch_from do to c.
hn_epilogue hn_epilogue_transpose(hn_epilogue epilogue);
hn_epilogue hn_epilogue_block(hn_epilogue epilogue, int64_t row, int64_t col, int64_t rows,
                              int64_t cols);
hn_epilogue hn_epilogue_batch_from(hn_epilogue epilogue, int64_t index);

// Whether the kernel is a fused one, which takes EPILOGUE_PARAMETERS.
static inline bool hn_needs_fused_kernel(const hn_epilogue *epilogue) {
  return epilogue->bias.type || epilogue->activation || epilogue->is_generic;
}

void hn_define_epilogue(hn_variant *variant, const hn_epilogue *epilogue, hone_type compute,
                        hone_type c_type);

// What a fused kernel is told beside the bias's memory. kernels/common/epilogue.cl declares it too.
typedef struct hn_fusion {
  cl_long offset, row_stride, col_stride, batch_stride;
  cl_int has_bias, activation;
} hn_fusion;

hn_fusion hn_fusion_of(const hn_epilogue *epilogue);

#endif
