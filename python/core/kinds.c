// Takes a kind of call, which _kinds.py has worked out, into C's structures.
#include "core.h"

static const char capsule_name[] = "honeblas.kind";

const py_kind *py_kind_of(PyObject *capsule) {
  return PyCapsule_GetPointer(capsule, capsule_name);
}

static void destroy_kind(PyObject *capsule) {
  PyMem_Free(PyCapsule_GetPointer(capsule, capsule_name));
}

// The fields are those of _kinds.SlotRule.
static bool read_slot(PyObject *fields, py_slot *slot) {
  const char *name = NULL, *axes = NULL;
  int type, structure, triangle, storage, conjugate;
  if (!PyArg_ParseTuple(fields, "sy(pp)ppppiiiip", &name, &axes, &slot->has_rows, &slot->has_cols,
                        &slot->written, &slot->stretches, &slot->may_be_out, &slot->transposed,
                        &type, &structure, &triangle, &storage, &conjugate))
    return false;
  snprintf(slot->name, sizeof slot->name, "%s", name);
  snprintf(slot->axes, sizeof slot->axes, "%s", axes);
  slot->view = (hone_view){.name = slot->name,
                           .type = (hone_type)type,
                           .structure = (hone_structure)structure,
                           .triangle = (hone_triangle)triangle,
                           .storage = (hone_storage)storage,
                           .conjugate = conjugate};
  return true;
}

// The fields are those of _kinds.ScalarRule.
static bool read_rule(PyObject *fields, py_scalar_rule *rule) {
  const char *name = NULL;
  int type = 0;
  if (!PyArg_ParseTuple(fields, "sip", &name, &type, &rule->must_be_real))
    return false;
  snprintf(rule->name, sizeof rule->name, "%s", name);
  rule->type = (hone_type)type;
  return true;
}

PyObject *py_create_kind(PyObject *Py_UNUSED(module), PyObject *arguments) {
  const char *name = NULL;
  py_kind head = {0};
  PyObject *alpha = NULL, *beta = NULL, *slots = NULL;
  if (!PyArg_ParseTuple(arguments, "sipp(OO)O!", &name, &head.option, &head.batched,
                        &head.transposed, &alpha, &beta, &PyList_Type, &slots))
    return NULL;
  const Py_ssize_t count = PyList_Size(slots);
  head.routine = py_find_routine(name);
  head.slot_count = (int)count;
  if (!head.routine || count < 1 || count > MAX_OPERANDS)
    return PyErr_Format(PyExc_SystemError, "the routine %s is malformed", name);

  py_kind *kind = PyMem_Malloc(sizeof *kind);
  if (!kind)
    return PyErr_NoMemory();
  *kind = head;
  bool sound = read_rule(alpha, &kind->alpha) && read_rule(beta, &kind->beta);
  for (int i = 0; i < count && sound; i++)
    sound = read_slot(PyList_GetItem(slots, i), &kind->slots[i]);
  PyObject *capsule = sound ? PyCapsule_New(kind, capsule_name, destroy_kind) : NULL;
  if (!capsule)
    PyMem_Free(kind);
  return capsule;
}
