// A call whose plan is being worked out.
#ifndef HONEBLAS_DRAFTS_H
#define HONEBLAS_DRAFTS_H

#include "layouts.h"

typedef struct py_draft {
  const py_kind *kind;
  py_matrices operands[MAX_OPERANDS];
  const py_matrices *given[MAX_OPERANDS]; // NULL for an `out` that was left empty
  py_shape batch;
  int64_t new_bytes;
  hone_window window;
  PyObject *misfits; // a list of the operands that the library cannot take as they lie, or NULL
} py_draft;

// plans.c

// Raises "NAME has shape FOUND, LINK WANTED".
bool py_refuse_shape(const py_slot *slot, const py_shape *found, const char *link,
                     const py_shape *wanted);

// convolutions.c

// Finds the window, the batch and the views from the operands' layouts.
bool py_fit_convolution(py_draft *call);

// groups.c

// Moves the one axis that an operand of a grouped product may have from its batch into its view.
bool py_take_group_axes(py_draft *call);

#endif
