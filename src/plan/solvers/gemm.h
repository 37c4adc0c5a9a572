// What the solvers of the gemm family share.
#ifndef HONE_PLAN_SOLVERS_GEMM_H
#define HONE_PLAN_SOLVERS_GEMM_H

#include "plan/emit.h"

// kernels/common/forms.cl has the same numbers. A triangular A is a whole square.
typedef enum hn_form { HN_FORM_GENERAL = 0, HN_FORM_TRIANGULAR = 1, HN_FORM_PATCHES = 2 } hn_form;

static inline hn_form hn_form_of_a(const hn_problem *problem) {
  if (problem->window)
    return HN_FORM_PATCHES;
  return hn_is_general(&problem->a) ? HN_FORM_GENERAL : HN_FORM_TRIANGULAR;
}

#endif
