// Takes a plan that _plans.py has made into the library's own structures.
#include "core.h"

static const char capsule_name[] = "honeblas.plan";

const py_plan *py_plan_of(PyObject *capsule) {
  return PyCapsule_GetPointer(capsule, capsule_name);
}

static void destroy_plan(PyObject *capsule) {
  PyMem_Free(PyCapsule_GetPointer(capsule, capsule_name));
}

// The fields are those of _views.Description.
static bool read_operand(PyObject *description, py_operand *operand, hone_view *view) {
  const char *name = NULL;
  int type, structure, triangle, storage, conjugate;
  long long rows, cols, batch, row_stride, col_stride, batch_stride, lower_bands, upper_bands;
  if (!PyArg_ParseTuple(description, "sp(LL)iiiip(LLL)(LLL)(LL)", &name, &operand->written,
                        &operand->begin, &operand->end, &type, &structure, &triangle, &storage,
                        &conjugate, &batch, &rows, &cols, &batch_stride, &row_stride, &col_stride,
                        &lower_bands, &upper_bands))
    return false;
  snprintf(operand->name, sizeof operand->name, "%s", name);
  *view = (hone_view){.name = operand->name,
                      .rows = rows,
                      .cols = cols,
                      .batch = batch,
                      .row_stride = row_stride,
                      .col_stride = col_stride,
                      .batch_stride = batch_stride,
                      .lower_bands = lower_bands,
                      .upper_bands = upper_bands,
                      .type = (hone_type)type,
                      .structure = (hone_structure)structure,
                      .triangle = (hone_triangle)triangle,
                      .storage = (hone_storage)storage,
                      .conjugate = conjugate};
  return true;
}

// The fields are those of _plans.ScalarRule.
static bool read_rule(PyObject *fields, py_scalar_rule *rule) {
  const char *name = NULL;
  int type = 0;
  if (!PyArg_ParseTuple(fields, "sip", &name, &type, &rule->must_be_real))
    return false;
  snprintf(rule->name, sizeof rule->name, "%s", name);
  rule->type = (hone_type)type;
  return true;
}

PyObject *py_create_plan(PyObject *Py_UNUSED(module), PyObject *arguments) {
  const char *name = NULL;
  int option = 0;
  PyObject *alpha = NULL, *beta = NULL, *descriptions = NULL;
  const char *offsets = NULL;
  Py_ssize_t bytes = 0;
  if (!PyArg_ParseTuple(arguments, "si(OO)O!y#", &name, &option, &alpha, &beta, &PyList_Type,
                        &descriptions, &offsets, &bytes))
    return NULL;
  const py_routine routine = py_find_routine(name);
  const Py_ssize_t count = PyList_Size(descriptions);
  const Py_ssize_t row_bytes = count * (Py_ssize_t)sizeof(int64_t);
  if (!routine || count < 1 || count > MAX_OPERANDS || bytes < row_bytes)
    return PyErr_Format(PyExc_SystemError, "the plan for %s is malformed", name);

  py_plan *plan = PyMem_Malloc(sizeof *plan + (size_t)bytes);
  if (!plan)
    return PyErr_NoMemory();
  *plan = (py_plan){.routine = routine,
                    .call.option = option,
                    .operand_count = (int)count,
                    .call_count = bytes / row_bytes};
  memcpy(plan->offsets, offsets, (size_t)bytes);

  bool sound = read_rule(alpha, &plan->alpha) && read_rule(beta, &plan->beta);
  for (int i = 0; i < count && sound; i++)
    sound = read_operand(PyList_GetItem(descriptions, i), &plan->operands[i], &plan->call.views[i]);
  PyObject *capsule = sound ? PyCapsule_New(plan, capsule_name, destroy_plan) : NULL;
  if (!capsule)
    PyMem_Free(plan);
  return capsule;
}
