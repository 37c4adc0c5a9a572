// What the solvers of the map family share.
#ifndef HONE_PORTABLE_MAP_H
#define HONE_PORTABLE_MAP_H

#include "plan/emit.h"

// Completes the variant for kernels/common/mapping.cl, and adds the launch in which each work-group
// takes `share` elements.
hone_status hn_emit_map(hn_plan *plan, const hn_problem *problem, hn_variant *variant,
                        int64_t share);

#endif
