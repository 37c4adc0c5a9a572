// What a product does to alpha a b + beta c before it is rounded: it adds a bias, and then applies
// an activation. kernels/common/epilogue.cl is the kernels' side.
#ifndef HONE_PLAN_EPILOGUE_H
#define HONE_PLAN_EPILOGUE_H

#include "plan/operand.h"
#include "runtime/steps.h"
#include "runtime/variant.h"

// All zeros does nothing. An operand is as large as c, and has type 0 if it is absent.
typedef struct hn_epilogue {
  hn_operand bias; // one of its strides is zero
  hone_activation activation;
} hn_epilogue;

static inline bool hn_is_fused(const hn_epilogue *epilogue) {
  return epilogue->bias.type || epilogue->activation;
}

// These follow what hn_transpose, hn_block and hn_batch_from do to c.
hn_epilogue hn_epilogue_transpose(hn_epilogue epilogue);
hn_epilogue hn_epilogue_block(hn_epilogue epilogue, int64_t row, int64_t col, int64_t rows,
                              int64_t cols);
hn_epilogue hn_epilogue_batch_from(hn_epilogue epilogue, int64_t index);

void hn_define_epilogue(hn_variant *variant, const hn_epilogue *epilogue);

enum { HN_EPILOGUE_ARGUMENTS = 2 };

// Writes the arguments for EPILOGUE_PARAMETERS, which point into `epilogue`. Returns their number.
int hn_epilogue_arguments(const hn_epilogue *epilogue,
                          hn_argument arguments[HN_EPILOGUE_ARGUMENTS]);

#endif
