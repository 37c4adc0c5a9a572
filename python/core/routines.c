// The library's routines under one signature. The views come in the order of _routines.py.
#include "core.h"

#define EVENTS events.wait_count, events.wait_list, events.done

// A product's views are its two factors and out, and then those of the roles that it has.
static const hone_view *view_of(const py_call *call, py_role role) {
  const int place = call->plan->kind->places[role];
  return place ? &call->views[place] : NULL;
}

// NULL if there is none. The library's bias is a row or a column, so a whole one is its addend.
static const hone_epilogue *epilogue_of(const py_call *call, hone_epilogue *epilogue) {
  if (call->plan->kind->slot_count == 3 && !call->option)
    return NULL;
  const hone_view *bias = view_of(call, BIAS), *addend = view_of(call, ADDEND);
  if (bias && !py_is_line(bias)) {
    const hone_view *whole = bias;
    bias = addend;
    addend = whole;
  }
  *epilogue = (hone_epilogue){.activation = (hone_activation)call->option,
                              .row_scale = view_of(call, ROW_SCALE),
                              .col_scale = view_of(call, COL_SCALE),
                              .addend = addend,
                              .gate = view_of(call, GATE)};
  if (bias && bias->rows == 1 && bias->cols == 1)
    epilogue->bias = hone_broadcast(*bias, 1, call->views[2].cols);
  else if (bias)
    epilogue->bias = *bias;
  return epilogue;
}

static hone_status run_gemm(const py_call *call, py_events events) {
  const hone_view *v = call->views;
  hone_epilogue room;
  return hone_gemm_fused(call->handle, call->alpha, v[0], v[1], call->beta, v[2],
                         epilogue_of(call, &room), EVENTS);
}

static hone_status run_convgemm(const py_call *call, py_events events) {
  const hone_view *v = call->views;
  hone_epilogue room;
  return hone_convgemm_fused(call->handle, &call->plan->window, call->alpha, v[0], v[1], call->beta,
                             v[2], epilogue_of(call, &room), EVENTS);
}

static hone_status multiply_groups(const py_call *call, py_events events) {
  const hone_view *v = call->views;
  const hone_groups groups = {.sizes = view_of(call, SIZES), .indices = view_of(call, INDICES)};
  hone_epilogue room;
  return hone_gemm_grouped(call->handle, &groups, call->alpha, v[0], v[1], call->beta, v[2],
                           epilogue_of(call, &room), EVENTS);
}

// Only the device knows whether the groups cover all rows, so a new result is cleared first.
static hone_status run_grouped(const py_call *call, py_events events) {
  if (!call->plan->out_is_new)
    return multiply_groups(call, events);
  const hone_view out = call->views[2];
  cl_event cleared = NULL;
  hone_status status = hone_copy(call->handle, hone_real(0), out, out, events.wait_count,
                                 events.wait_list, &cleared);
  if (status != HONE_SUCCESS)
    return status;
  status = multiply_groups(call, (py_events){1, &cleared, events.done});
  clReleaseEvent(cleared);
  return status;
}

// The factor that reflects a product onto c's structure.
static hone_view reflected(hone_view view, hone_view c) {
  return c.structure == HONE_HERMITIAN ? hone_conjugated(view) : view;
}

static hone_status run_syrk(const py_call *call, py_events events) {
  const hone_view *v = call->views;
  return hone_gemm(call->handle, call->alpha, v[0], reflected(hone_transposed(v[0]), v[1]),
                   call->beta, v[1], EVENTS);
}

static hone_status run_syr(const py_call *call, py_events events) {
  const hone_view *v = call->views;
  return hone_rank_1(call->handle, call->alpha, v[0], reflected(v[0], v[1]), v[1], EVENTS);
}

typedef hone_status (*in_place_routine)(hone_handle, hone_scalar, hone_view, hone_view, cl_uint,
                                        const cl_event *, cl_event *);

static bool is_same_memory(hone_view b, hone_view out) {
  return b.buffer == out.buffer && b.offset == out.offset && b.type == out.type &&
         b.row_stride == out.row_stride && b.col_stride == out.col_stride &&
         b.batch_stride == out.batch_stride && !b.conjugate && b.structure == HONE_GENERAL &&
         b.storage == HONE_DENSE;
}

// The library works in place, so b is first copied to out.
static hone_status on_copy(in_place_routine routine, const py_call *call, py_events events) {
  const hone_view a = call->views[0], b = call->views[1], out = call->views[2];
  if (is_same_memory(b, out))
    return routine(call->handle, call->alpha, a, out, EVENTS);

  // An empty batch has the arguments checked while out is still untouched.
  hone_status status = routine(call->handle, call->alpha, hone_batched(a, 0, 0),
                               hone_batched(out, 0, 0), 0, NULL, NULL);
  cl_event copied = NULL;
  if (status == HONE_SUCCESS)
    status =
        hone_copy(call->handle, hone_real(1), b, out, events.wait_count, events.wait_list, &copied);
  if (status != HONE_SUCCESS)
    return status;
  status = routine(call->handle, call->alpha, a, out, 1, &copied, events.done);
  clReleaseEvent(copied);
  return status;
}

static hone_status run_trmm(const py_call *call, py_events events) {
  return on_copy(hone_trmm, call, events);
}

static hone_status run_trsm(const py_call *call, py_events events) {
  return on_copy(hone_trsm, call, events);
}

// The vectors come last, and are left out if they are not wanted.
static const hone_view *vectors_at(const py_call *call, int place) {
  return place < call->plan->kind->slot_count ? &call->views[place] : NULL;
}

// X(name, the arguments of hone_name)
#define PLAIN_ROUTINES(X)                                                                          \
  X(axpby, call->alpha, v[0], call->beta, v[1])                                                    \
  X(copy, call->alpha, v[0], v[1])                                                                 \
  X(det, (hone_determinant)call->option, v[0], v[1], v[2])                                         \
  X(div, call->alpha, v[0], v[1], call->beta, v[2])                                                \
  X(div_no_nan, call->alpha, v[0], v[1], call->beta, v[2])                                         \
  X(dot, v[0], v[1], v[2])                                                                         \
  X(gelsy, call->alpha.real, v[0], v[1], v[2])                                                     \
  X(gemv, call->alpha, v[0], v[1], call->beta, v[2])                                               \
  X(geqrf, v[0], v[1])                                                                             \
  X(gesvd, v[0], v[1], vectors_at(call, 3), vectors_at(call, 4), v[2])                             \
  X(getrf, v[0], v[1], v[2])                                                                       \
  X(getri, v[0], v[1], v[2])                                                                       \
  X(getrs, (hone_transpose)call->option, v[0], v[1], v[2])                                         \
  X(had, call->alpha, v[0], v[1], call->beta, v[2])                                                \
  X(heev, v[0], v[1], vectors_at(call, 3), v[2])                                                   \
  X(potrf, v[0], v[1])                                                                             \
  X(potrs, v[0], v[1])                                                                             \
  X(rank_1, call->alpha, v[0], v[1], v[2])                                                         \
  X(rank_2, call->alpha, v[0], v[1], v[2])                                                         \
  X(rank_2k, call->alpha, v[0], v[1], call->beta, v[2])                                            \
  X(reduce, (hone_reduction)call->option, v[0], v[1])                                              \
  X(rot, v[0], v[1], call->alpha.real, call->beta)                                                 \
  X(rotg, v[0], v[1], v[2], v[3])                                                                  \
  X(rotm, v[0], v[1], v[2])                                                                        \
  X(rotmg, v[0], v[1], v[2], v[3], v[4])                                                           \
  X(scal, call->alpha, v[0])                                                                       \
  X(swap, v[0], v[1])                                                                              \
  X(ungqr, v[0], v[1])                                                                             \
  X(unmqr, (hone_transpose)call->option, v[0], v[1], v[2])

#define DEFINE(name, ...)                                                                          \
  static hone_status run_##name(const py_call *call, py_events events) {                           \
    const hone_view *v = call->views;                                                              \
    return hone_##name(call->handle, __VA_ARGS__, EVENTS);                                         \
  }
PLAIN_ROUTINES(DEFINE)

py_routine py_find_routine(const char *name) {
#define LIST(name, ...) {#name, run_##name},
  static const struct {
    const char *name;
    py_routine routine;
  } table[] = {{"convgemm", run_convgemm}, {"gemm", run_gemm},  {"grouped", run_grouped},
               {"syr", run_syr},           {"syrk", run_syrk},  {"trmm", run_trmm},
               {"trsm", run_trsm},         PLAIN_ROUTINES(LIST)};
  for (size_t i = 0; i < sizeof table / sizeof *table; i++)
    if (strcmp(table[i].name, name) == 0)
      return table[i].routine;
  return NULL;
}
