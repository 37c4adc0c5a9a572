// honeblas._core: the part of a call that Python would make slow. _core.pyi documents its
// functions.
#ifndef HONEBLAS_CORE_H
#define HONEBLAS_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>

#include "hone.h"

enum { MAX_OPERANDS = 5, MAX_NAME_BYTES = 16 };

// One call of the library.
typedef struct py_call {
  hone_handle handle;
  hone_scalar alpha, beta;
  int option; // an activation or a reduction
  hone_view views[MAX_OPERANDS];
} py_call;

typedef struct py_events {
  cl_uint wait_count;
  const cl_event *wait_list;
  cl_event *done;
} py_events;

typedef hone_status (*py_routine)(const py_call *call, py_events events);

typedef struct py_operand {
  char name[MAX_NAME_BYTES];
  int written;
  long long begin, end; // the bytes that hold the array, from its first element
} py_operand;

typedef struct py_scalar_rule {
  char name[MAX_NAME_BYTES];
  hone_type type; // the real type whose range it must lie in
  int must_be_real;
} py_scalar_rule;

// All that follows from the operands' shapes, strides and types.
typedef struct py_plan {
  py_routine routine;
  py_call call; // without handle, scalars, buffers and offsets
  py_scalar_rule alpha, beta;
  int operand_count;
  py_operand operands[MAX_OPERANDS];
  Py_ssize_t call_count;
  int64_t offsets[]; // for each call, those of its views
} py_plan;

// errors.c: each raises an exception of honeblas, and returns NULL.
PyObject *py_raise_status(hone_status status); // with the library's message
PyObject *py_refuse(const char *argument, const char *rule, PyObject *found); // or no `found`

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

// launch.c
bool py_prepare_launches(void);
PyObject *py_launch(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

// opencl.c
PyObject *py_bind_opencl(PyObject *module, PyObject *find);

// plans.c
PyObject *py_create_plan(PyObject *module, PyObject *arguments);
const py_plan *py_plan_of(PyObject *capsule);

// regions.c
PyObject *py_locate(PyObject *module, PyObject *address);
bool py_an_output_may_overlap(const py_plan *plan, const hone_view *views);

// routines.c: NULL for an unknown name.
py_routine py_find_routine(const char *name);

// scalars.c
bool py_read_scalar(PyObject *value, const py_scalar_rule *rule, hone_scalar *scalar);
PyObject *py_as_scalar(PyObject *module, PyObject *arguments);

#endif
