// honeblas._core: the part of a call that Python would make slow. _core.pyi documents its
// functions.
#ifndef HONEBLAS_CORE_H
#define HONEBLAS_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>

#include "hone.h"

// The headers of Python 3.12 and 3.13 take these objects for immortal even in the stable ABI, and
// the wheel also runs on 3.10.
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE
#define Py_RETURN_NONE return Py_NewRef(Py_None)
#define Py_RETURN_TRUE return Py_NewRef(Py_True)
#define Py_RETURN_FALSE return Py_NewRef(Py_False)

enum { MAX_OPERANDS = 10, MAX_AXES = 66, MAX_NAME_BYTES = 16 };

// The operands that a product may have after its factors and its result.
typedef enum py_role { BIAS, ROW_SCALE, COL_SCALE, ADDEND, GATE, SIZES, INDICES, ROLES } py_role;

// One call of the library.
typedef struct py_call {
  hone_handle handle;
  hone_scalar alpha, beta;
  int option; // the function's one enum, such as an activation
  const struct py_plan *plan;
  hone_view views[MAX_OPERANDS];
} py_call;

typedef struct py_events {
  cl_uint wait_count;
  const cl_event *wait_list;
  cl_event *done;
} py_events;

typedef hone_status (*py_routine)(const py_call *call, py_events events);

// One parameter of a routine, as _kinds.SlotRule describes it.
typedef struct py_slot {
  char name[MAX_NAME_BYTES];
  char axes[3]; // a letter for the rows and one for the columns, or 1
  int has_rows, has_cols, written, stretches, may_be_out, transposed;
  bool is_quantised;
  int element_bytes; // of the array: 1 if it holds quantised blocks
  hone_view view;    // without sizes, strides and memory
} py_slot;

typedef struct py_scalar_rule {
  char name[MAX_NAME_BYTES];
  hone_type type; // the real type whose range it must lie in
  int must_be_real;
} py_scalar_rule;

// All of a call that does not depend on sizes.
typedef struct py_kind {
  py_routine routine;
  int option, batch_axes, transposed; // as in _routines.Routine
  bool is_grouped, is_convolution;
  hone_window window; // without the sizes of the image and the filters
  int places[ROLES];  // among the slots; 0 for a role that is absent
  py_scalar_rule alpha, beta;
  int slot_count;
  py_slot slots[MAX_OPERANDS];
} py_kind;

// The bytes that hold an array, from its first element.
typedef struct py_span {
  int64_t begin, end;
} py_span;

typedef struct py_loop {
  int64_t count;
  int64_t strides[MAX_OPERANDS]; // in elements
} py_loop;

// All that follows from a kind of call, and its operands' shapes and strides.
typedef struct py_plan {
  const py_kind *kind;
  PyObject *kind_owner;
  hone_view views[MAX_OPERANDS]; // without memory; offsets count from an array's first element
  py_span spans[MAX_OPERANDS];
  hone_window window;
  bool out_is_new;
  int64_t call_count;
  int loop_count;
  py_loop loops[]; // around the library's call
} py_plan;

static inline bool py_is_line(const hone_view *view) {
  return view->rows == 1 || view->cols == 1;
}

// arrays.c
PyObject *py_bind_arrays(PyObject *module, PyObject *arguments);
PyObject *py_read_operands(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

// errors.c: each raises an exception of honeblas, and returns NULL or false.
// Takes over the reference to the message, which may be NULL after a failure.
PyObject *py_raise(hone_status status, PyObject *message, const char *argument, cl_int opencl_code);
PyObject *py_raise_status(hone_status status); // with the library's message
PyObject *py_refuse(const char *argument, const char *rule, PyObject *found); // or no `found`
// The message is the argument's name and then its fault, in PyUnicode_FromFormat's format.
bool py_fail(hone_status status, const char *argument, const char *format, ...);
// Likewise, after a quoted tuple: "a has shape (2, 3), ...".
bool py_fail_with(hone_status status, const char *argument, const char *verb,
                  const int64_t *numbers, int count, const char *format, ...);

// handles.c
PyObject *py_find_device(PyObject *module, PyObject *unused);
PyObject *py_create_handle(PyObject *module, PyObject *arguments);
PyObject *py_start_timer(PyObject *module, PyObject *capsule);
PyObject *py_stop_timer(PyObject *module, PyObject *capsule);
PyObject *py_prepare(PyObject *module, PyObject *arguments);
PyObject *py_prepare_file(PyObject *module, PyObject *arguments);
PyObject *py_count_busy_queues(PyObject *module, PyObject *unused);
PyObject *py_abandon_handles(PyObject *module, PyObject *unused);
hone_handle py_handle_of(PyObject *capsule);

// kinds.c
PyObject *py_create_kind(PyObject *module, PyObject *arguments);
const py_kind *py_kind_of(PyObject *capsule);

// launch.c
bool py_prepare_launches(void);
PyObject *py_launch(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

// layouts.c
PyObject *py_is_nested(PyObject *module, PyObject *arguments);

// opencl.c
PyObject *py_bind_opencl(PyObject *module, PyObject *find);

// plans.c
PyObject *py_create_plan(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
const py_plan *py_plan_of(PyObject *capsule);

// pools.c
bool py_add_pools(PyObject *module);

// regions.c
PyObject *py_locate(PyObject *module, PyObject *address);
bool py_an_output_may_overlap(const py_plan *plan, const hone_view *views);

// routines.c: NULL for an unknown name.
py_routine py_find_routine(const char *name);

// scalars.c
bool py_read_scalar(PyObject *value, const py_scalar_rule *rule, hone_scalar *scalar);
PyObject *py_as_scalar(PyObject *module, PyObject *arguments);

#endif
