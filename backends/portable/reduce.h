// What the solvers of the reduce family share.
#ifndef HONE_PORTABLE_REDUCE_H
#define HONE_PORTABLE_REDUCE_H

#include "plan/emit.h"

// Adds the launch in which each work-group reduces `share` elements. If there are several, another
// launch merges their states, unless the kernel `finishes` by itself with the plan's counters.
hone_status hn_emit_reduction(hn_plan *plan, const hn_problem *problem, const hn_variant *variant,
                              int64_t share, bool finishes);

#endif
