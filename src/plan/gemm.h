// What the solvers of the gemm family share.
#ifndef HONE_PLAN_GEMM_H
#define HONE_PLAN_GEMM_H

#include "plan/emit.h"

// kernels/common/forms.cl has the same numbers. A triangular A is a whole square.
typedef enum hn_form {
  HN_FORM_GENERAL = 0,
  HN_FORM_TRIANGULAR = 1,
  HN_FORM_PATCHES = 2,
  HN_FORM_MIRRORED = 3
} hn_form;

// Only this solver is given a mirrored A, or a problem that is in place.
extern const hn_solver hn_gemm_tiled_solver;

static inline hn_form hn_form_of_a(const hn_problem *problem) {
  if (problem->window)
    return HN_FORM_PATCHES;
  if (hn_is_general(&problem->a))
    return HN_FORM_GENERAL;
  return problem->a.at.mirrored ? HN_FORM_MIRRORED : HN_FORM_TRIANGULAR;
}

#endif
