// What solvers share in describing a launch.
#ifndef HONE_PLAN_EMIT_H
#define HONE_PLAN_EMIT_H

#include <string.h>

#include "kernel_sources.h"
#include "plan/solver.h"

// Entries for an array of hn_argument.
// clang-format off
#define HN_VALUE(value) {&(value), sizeof(value), false}
#define HN_LONG(value) {&(cl_long){(value)}, sizeof(cl_long), true}
#define HN_UINT(value) {&(cl_uint){(cl_uint)(value)}, sizeof(cl_uint), true}
#define HN_NUMBER(type, value) {hn_pack_number((double[2]){0}, type, value), hone_type_size(type), true}
#define HN_PLACE(place) {(place).buffer ? (const void *)&(place).buffer : &(place).slot, \
                         (place).buffer ? sizeof(cl_mem) : 0, false}
#define HN_SCRATCH {NULL, 0, false}
#define HN_OPERAND(operand) HN_PLACE((operand).place), HN_VALUE((operand).at)
#define HN_WINDOW(window) {(window) ? (window) : &(const hn_window){0}, sizeof(hn_window), false}
// clang-format on

// `type` is one that kernels compute in.
static inline const void *hn_pack_number(double *room, hone_type type, hone_scalar value) {
  if (hn_is_double(type))
    memcpy(room, (double[]){value.real, value.imag}, 2 * sizeof(double));
  else if (hn_is_floating(type))
    memcpy(room, (float[]){(float)value.real, (float)value.imag}, 2 * sizeof(float));
  else
    hn_store_scalar(type, room, 0, value);
  return room;
}

// Starts a variant with the problem's types, as A_TYPE, B_TYPE and C_TYPE, with its epilogue, and
// with the compiled parameters of `space`, if there is one.
void hn_start_variant(hn_variant *variant, const hn_source *source, const hn_problem *problem,
                      const hn_space *space, const int *values, int group_size);

// hn_emit for a kernel whose parameters end in EPILOGUE_PARAMETERS and ITEMS_PARAMETER. It adds
// those that the problem has.
hone_status hn_emit_with_extras(hn_plan *plan, const hn_problem *problem, const hn_variant *variant,
                                int64_t groups, const hn_argument *arguments, int argument_count);

// How many elements of a column one instruction may move: `wanted`, if the layout allows, or 1.
int hn_run_length(const hn_problem *problem, const hn_operand *operand, int wanted);

// BLOCK_ALIGNMENT of kernels/common/quantised.cl, for a quantised operand or one of int8.
int hn_block_alignment(const hn_problem *problem, const hn_operand *operand);

// Of the whole device. It takes a few threads for each to keep them busy.
static inline int64_t hn_lanes(const hn_device *device) {
  return (int64_t)device->profile.cores * device->profile.lanes;
}

// For a solver's `reshape`. Whether the shape is large enough to repay a kernel for its
// proportions.
bool hn_is_worth_reshaping(const hn_device *device, const hn_shape *shape);

// A side of `length` elements has values[along] workers that take `each`. While half of them would
// find nothing there, moves them to values[across], as far as the space allows. Says if any moved.
bool hn_fit_side(const hn_space *space, int *values, int64_t length, int each, int along,
                 int across);

// For the few kernels that have nothing to tune.
// `add` is tried with ever smaller work-groups, since a compiled kernel may allow fewer threads.
typedef hone_status (*hn_helper)(hn_plan *plan, const hn_problem *problem, const void *detail,
                                 int group_size);
hone_status hn_add_helper_of(hn_plan *plan, const hn_problem *problem, const void *detail,
                             hn_helper add, int threads);

static inline hone_status hn_add_helper(hn_plan *plan, const hn_problem *problem,
                                        const void *detail, hn_helper add) {
  return hn_add_helper_of(plan, problem, detail, add, 64);
}

// The limits that every solver has. `vector` counts elements; `held` those that a thread keeps in
// registers. Returns the one that is exceeded, or NULL.
const char *hn_exceeded_limit(const hn_device *device, hone_type compute, int group_size,
                              int vector, int64_t local_elements, int held);

// For a space whose every point runs on any device.
const char *hn_always_supported(const int *values, const hn_device *device, hn_precision precision);

#endif
