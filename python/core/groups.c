// In a grouped product the batch is of the weights to choose from, and the result has none.
#include "drafts.h"

enum { WEIGHTS = 1 };

static bool refuse_axes(const py_slot *slot, const py_matrices *operand, const char *rule) {
  const py_shape *shape = &operand->layout.shape;
  return py_fail_with(HONE_INVALID_SIZE, slot->name, "has shape", shape->sizes, shape->count,
                      "and must be %s", rule);
}

static bool check_axes(const py_draft *call, int i) {
  const py_slot *slot = &call->kind->slots[i];
  const py_matrices *operand = &call->operands[i];
  if (i == WEIGHTS)
    return operand->batch_axes == 1 || refuse_axes(slot, operand, "a batch with three axes");
  if (operand->batch_axes == 0)
    return true;
  if (!slot->stretches)
    return refuse_axes(slot, operand, slot->has_cols ? "one matrix" : "one vector");
  const int64_t count = operand->layout.shape.sizes[0];
  if (operand->batch_axes == 1 && (count == 1 || count == call->operands[WEIGHTS].view.batch))
    return true;
  return refuse_axes(slot, operand, "one matrix, or one for each matrix of the weights");
}

bool py_take_group_axes(py_draft *call) {
  for (int i = 0; i < call->kind->slot_count; i++) {
    py_matrices *operand = &call->operands[i];
    if (call->given[i] && !check_axes(call, i))
      return false;
    if (!call->given[i] || operand->batch_axes == 0)
      continue;
    const py_layout *layout = &operand->layout;
    operand->view = hone_batched(operand->view, layout->shape.sizes[0],
                                 layout->strides[0] / layout->element_bytes);
    operand->batch_axes = 0;
  }
  return true;
}
