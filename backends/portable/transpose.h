// What the solvers of the transpose family share.
#ifndef HONE_PORTABLE_TRANSPOSE_H
#define HONE_PORTABLE_TRANSPOSE_H

#include "plan/emit.h"

// Adds the launch in which each work-group turns a square of `tile`. `setting` is the one argument
// in which the kernels differ.
hone_status hn_emit_transposition(hn_plan *plan, const hn_problem *problem,
                                  const hn_variant *variant, int tile, int setting);

#endif
