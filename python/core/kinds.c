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
                           .batch = 1,
                           .type = (hone_type)type,
                           .structure = (hone_structure)structure,
                           .triangle = (hone_triangle)triangle,
                           .storage = (hone_storage)storage,
                           .conjugate = conjugate};
  slot->is_quantised = hone_block_length(slot->view.type) > 1;
  slot->element_bytes = slot->is_quantised ? 1 : (int)hone_type_size(slot->view.type);
  return true;
}

// The fields are those of _routines.Window.
static bool read_window(PyObject *fields, hone_window *window) {
  int pad[2], stride[2], dilation[2], groups, channels_last;
  if (!PyArg_ParseTuple(fields, "(ii)(ii)(ii)ip", &pad[0], &pad[1], &stride[0], &stride[1],
                        &dilation[0], &dilation[1], &groups, &channels_last))
    return false;
  *window = (hone_window){.pad_h = pad[0],
                          .pad_w = pad[1],
                          .stride_h = stride[0],
                          .stride_w = stride[1],
                          .dilation_h = dilation[0],
                          .dilation_w = dilation[1],
                          .channels_last = channels_last,
                          .groups = groups};
  return true;
}

static void find_roles(py_kind *kind) {
  static const char *const names[ROLES] = {"bias", "row_scale", "col_scale", "addend",
                                           "gate", "sizes",     "indices"};
  for (int role = 0; role < ROLES; role++)
    for (int i = 0; i < kind->slot_count; i++)
      if (strcmp(kind->slots[i].name, names[role]) == 0)
        kind->places[role] = i;
  kind->is_grouped = kind->places[SIZES] || kind->places[INDICES];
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
  PyObject *alpha = NULL, *beta = NULL, *window = NULL, *slots = NULL;
  if (!PyArg_ParseTuple(arguments, "siipO(OO)O!", &name, &head.option, &head.batch_axes,
                        &head.transposed, &window, &alpha, &beta, &PyList_Type, &slots))
    return NULL;
  const Py_ssize_t count = PyList_Size(slots);
  head.routine = py_find_routine(name);
  head.slot_count = (int)count;
  head.is_convolution = window != Py_None;
  if (!head.routine || count < 1 || count > MAX_OPERANDS)
    return PyErr_Format(PyExc_SystemError, "the routine %s is malformed", name);

  py_kind *kind = PyMem_Malloc(sizeof *kind);
  if (!kind)
    return PyErr_NoMemory();
  *kind = head;
  bool sound = read_rule(alpha, &kind->alpha) && read_rule(beta, &kind->beta) &&
               (!kind->is_convolution || read_window(window, &kind->window));
  for (int i = 0; i < count && sound; i++)
    sound = read_slot(PyList_GetItem(slots, i), &kind->slots[i]);
  find_roles(kind);
  PyObject *capsule = sound ? PyCapsule_New(kind, capsule_name, destroy_kind) : NULL;
  if (!capsule)
    PyMem_Free(kind);
  return capsule;
}
