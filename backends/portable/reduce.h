// What the solvers of the reduce family share.
#ifndef HONE_PORTABLE_REDUCE_H
#define HONE_PORTABLE_REDUCE_H

#include "plan/emit.h"

// Who merges the work-groups' states. Only with counters does the kernel take those as a last
// argument.
typedef enum hn_second_stage { HN_BY_A_LAUNCH, HN_BY_COUNTERS, HN_BY_SEATS } hn_second_stage;

// Adds the launch in which each work-group reduces `share` elements, and any second one.
hone_status hn_emit_reduction(hn_plan *plan, const hn_problem *problem, const hn_variant *variant,
                              int64_t share, hn_second_stage second);

#endif
