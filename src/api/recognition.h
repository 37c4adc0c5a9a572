// Finds the routine, and the views, that a checked call was made with.
#ifndef HONE_API_RECOGNITION_H
#define HONE_API_RECOGNITION_H

#include "plan/plan.h"
#include "tuning/spec.h"

// A call, with its operands as the spec's call must have them. An offset is that of the address.
typedef struct hn_recognised {
  const hn_problem *problem;
  const hn_window *window;     // or NULL
  int64_t inner_batch;         // the matrices along the first axis
  const hn_routine_form *form; // the name that tells the most of it
  hn_function function;
  hone_reduction reduction;
  bool from_right;
  hone_view views[HN_ROLE_COUNT];
} hn_recognised;

hn_recognised hn_recognise(hn_routine routine, const hn_problem *problem);

static inline bool hn_is_by_rows(const hone_view *view) {
  return view->col_stride == 1 && view->row_stride != 1;
}

static inline const char *hn_form_of_role(const hn_routine_form *routine, int role) {
  if (role >= HN_ROLE_BIAS && !hn_is_lapack(routine))
    return role < HN_ROLE_ADDEND ? "?1 " : "?? ";
  return routine->operands + 3 * (size_t)role;
}

static inline bool hn_is_vector_role(const hn_routine_form *routine, int role) {
  return hn_form_of_role(routine, role)[1] == '1';
}

static inline bool hn_is_structured_role(const hn_routine_form *routine, int role) {
  return hn_form_of_role(routine, role)[2] == '*';
}

#endif
