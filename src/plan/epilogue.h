// What a product does beside alpha a b + beta c before it is rounded: see hone_gemm_fused.
// kernels/common/epilogue.cl is the kernels' side.
#ifndef HONE_PLAN_EPILOGUE_H
#define HONE_PLAN_EPILOGUE_H

#include "plan/operand.h"
#include "runtime/variant.h"

// A kernel learns at its launch whether there is a bias. The others are compiled in.
typedef enum hn_epilogue_role {
  HN_BIAS_OPERAND, // one of its strides is zero
  HN_ROW_SCALE,    // its stride between columns is zero
  HN_COL_SCALE,
  HN_ADDEND,
  HN_GATE,
  HN_EPILOGUE_OPERANDS
} hn_epilogue_role;

// All zeros does nothing. An operand is as large as c, and has type 0 if it is absent.
typedef struct hn_epilogue {
  hn_operand operands[HN_EPILOGUE_OPERANDS];
  hone_activation activation;
  // These two keep the variants few.
  bool is_deferred; // a later kernel applies it, and this one is only compiled for it
  bool is_generic;  // the kernel is compiled for any bias, and so for none too
} hn_epilogue;

// Whether it has more operands than a bias.
static inline bool hn_is_extended(const hn_epilogue *epilogue) {
  const hn_operand *of = epilogue->operands;
  return of[HN_ROW_SCALE].type || of[HN_COL_SCALE].type || of[HN_ADDEND].type || of[HN_GATE].type;
}

// Whether the kernel is a fused one, which takes EPILOGUE_PARAMETERS.
static inline bool hn_needs_fused_kernel(const hn_epilogue *epilogue) {
  return epilogue->operands[HN_BIAS_OPERAND].type || epilogue->activation || epilogue->is_generic ||
         hn_is_extended(epilogue);
}

static inline bool hn_is_fused(const hn_epilogue *epilogue) {
  return !epilogue->is_deferred && (epilogue->operands[HN_BIAS_OPERAND].type ||
                                    epilogue->activation || hn_is_extended(epilogue));
}

// These follow what hn_transpose, hn_block and hn_batch_from do to c.
hn_epilogue hn_epilogue_transpose(hn_epilogue epilogue);
hn_epilogue hn_epilogue_block(hn_epilogue epilogue, int64_t row, int64_t col, int64_t rows,
                              int64_t cols);
hn_epilogue hn_epilogue_batch_from(hn_epilogue epilogue, int64_t index);

// For a kernel that makes partial sums, and is as a rule compiled already for the whole.
hn_epilogue hn_epilogue_deferred(hn_epilogue epilogue);

void hn_define_epilogue(hn_variant *variant, const hn_epilogue *epilogue, hone_type compute,
                        hone_type c_type);

// kernels/common/epilogue.cl declares these three too. They are what a fused kernel is told beside
// the operands' memory.
typedef struct hn_strides {
  cl_long offset, row_stride, col_stride, batch_stride;
  hn_outer_axis outer;
} hn_strides;

typedef struct hn_bias_argument {
  hn_strides bias;
  cl_int has_bias, activation;
} hn_bias_argument;

typedef struct hn_further_argument {
  hn_strides of[HN_EPILOGUE_OPERANDS - 1];
} hn_further_argument;

hn_bias_argument hn_bias_argument_of(const hn_epilogue *epilogue);
hn_further_argument hn_further_argument_of(const hn_epilogue *epilogue);

#endif
