#include "support/rehearsal.h"

#include "base/hash.h"

bool next_routine(const check_setting *setting, typed_routine *at) {
  if (!at->routine)
    at->routine = check_routines;
  const hn_precisions all = hn_unmixed_precisions();
  int next = hn_find_precision(&all, at->precision) + 1;
  for (; at->routine < check_routines + check_routine_count; at->routine++, next = 0)
    for (; next < all.count; next++) {
      at->precision = all.items[next];
      if (can_run(setting, at->routine, at->precision) && at->routine->form != &check_form_accuracy)
        return true;
    }
  return false;
}

bool bind_case(check_trial *trial, cl_context context) {
  bool bound = true;
  for (int i = 0; i < CHECK_OPERANDS; i++) {
    check_operand *operand = &trial->operands[i];
    if (!operand->name)
      continue;
    operand->buffer = operand->in_place ? trial->a.buffer
                                        : clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR,
                                                         check_bytes(operand), NULL, NULL);
    bound &= operand->buffer != NULL;
  }
  return bound;
}

void unbind_case(check_trial *trial) {
  check_release(trial);
  for (int i = 0; i < CHECK_OPERANDS; i++)
    trial->operands[i].buffer = NULL;
}

static void note_launch(const mock_launch *launch, void *context) {
  rehearsal *seen = context;
  if (launch->queue != seen->queue)
    return;
  seen->launches++;
  seen->digest = hn_hash_word(seen->digest, launch->digest);
}

rehearsal rehearse(hone_handle handle, const check_trial *trial, HONE_EVENTS) {
  rehearsal seen = {.queue = hone_queue(handle), .digest = HN_HASH_START};
  hone_set_math(handle, trial->math);
  mock_watch(note_launch, &seen);
  seen.status = trial->routine->call(handle, trial, wait_count, wait_list, event);
  mock_watch(NULL, NULL);
  return seen;
}

rehearsal rehearse_once(hone_handle handle, check_trial *trial) {
  const rehearsal seen = bind_case(trial, hone_context(handle))
                             ? rehearse(handle, trial, NO_EVENTS)
                             : (rehearsal){.status = HONE_INVALID_BUFFER};
  unbind_case(trial);
  return seen;
}
