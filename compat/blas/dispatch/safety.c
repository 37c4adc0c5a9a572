#include "dispatch/safety.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

#include "host/loops.h"

// A complex product adds two terms, an update of rank 2 has two products, and so on.
enum { HEADROOM = 32 };

// C has no function that tells of flushing to zero.
static bool has_default_control_register(void) {
#if defined(__SSE__)
  enum { FLAGS = 0x3f, ALL_MASKED = 0x1f80 };
  return (__builtin_ia32_stmxcsr() & ~(unsigned)FLAGS) == ALL_MASKED;
#elif defined(__aarch64__)
  uint64_t control = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  return control == 0;
#else
  volatile float least = FLT_TRUE_MIN;
  return least + least > 0;
#endif
}

bool blas_has_default_arithmetic(void) {
#ifdef __GLIBC__
  if (fegetexcept() > 0)
    return false;
#endif
  return fegetround() == FE_TONEAREST && has_default_control_register();
}

bool blas_has_no_product(const blas_call *call) {
  const blas_operation operation = call->routine->operation;
  return operation != BLAS_ROT && operation != BLAS_SDSDOT && blas_is(blas_alpha(call), 0);
}

static bool holds_scalar(const blas_call *call, const blas_region *output, const void *scalar) {
  const blas_region first_part = {
      (char *)scalar, blas_real_type(call->routine->type), {0}, 1, 1, 1, 0};
  return scalar && blas_overlap(output, &first_part);
}

bool blas_is_aliased(const blas_call *call) {
  blas_operands operands;
  blas_describe(call, &operands);
  for (int i = 0; i < operands.count; i++) {
    const blas_region *output = &operands.list[i].region;
    if (!(operands.list[i].access & BLAS_WRITTEN))
      continue;
    if ((output->row_step == 0 && output->rows > 1) || holds_scalar(call, output, call->alpha) ||
        holds_scalar(call, output, call->beta))
      return true;
    for (int j = operands.list[i].replaces_a ? 1 : 0; j < operands.count; j++)
      if (j != i && operands.list[j].access && blas_overlap(output, &operands.list[j].region))
        return true;
  }
  return false;
}

// At least 1, and NaN for a NaN.
static double growth(hone_scalar factor) {
  return 1 + fabs(factor.real) + fabs(factor.imag);
}

double blas_safe_limit(const blas_call *call) {
  const double largest = blas_real_type(call->routine->type) == HONE_F32 ? FLT_MAX : DBL_MAX;
  if (blas_is_lapack(call->routine))
    return largest;
  const double terms = (double)blas_max(blas_max(call->m, call->n), blas_max(call->k, 1));
  const double limit =
      sqrt(largest / (HEADROOM * terms) / growth(blas_alpha(call)) / growth(blas_beta(call)));
  const bool divides = blas_solves(call) && call->diag == 'N';
  return limit > 1 && (!divides || blas_least_pivot(call) > 1 / limit) ? limit : -1;
}

bool blas_inputs_are_within(const blas_call *call, double limit) {
  blas_operands operands;
  blas_describe(call, &operands);
  for (int i = 0; i < operands.count; i++)
    if ((operands.list[i].access & BLAS_READ) && !blas_is_within(&operands.list[i].region, limit))
      return false;
  return true;
}
