#include "call.h"

#include <stdlib.h>

#include "status.h"

CLBlastStatusCode call_begin(clblast_call *call, const cl_command_queue *queue,
                             CLBlastStatusCode objection) {
  if (!queue || !*queue)
    return CLBlastInvalidCommandQueue;
  if (objection != CLBlastSuccess)
    return objection;
  *call = (clblast_call){0};
  const hone_status status = registry_borrow(*queue, &call->shared);
  return status == HONE_OUT_OF_MEMORY ? CLBlastOpenCLOutOfHostMemory : clblast_status(status);
}

CLBlastStatusCode call_end(clblast_call *call, hone_status status) {
  const CLBlastStatusCode code =
      call->out_of_memory ? CLBlastOpenCLOutOfHostMemory : clblast_status(status);
  for (int i = 0; i < call->list_count; i++)
    free(call->lists[i]);
  registry_give_back(call->shared);
  return code;
}

static void *room_for_copy(clblast_call *call, const void *list, size_t count, size_t item_size) {
  if (!list)
    return NULL;
  void *copy = calloc(count, item_size);
  call->lists[call->list_count++] = copy;
  call->out_of_memory |= !copy;
  return copy;
}

const uint64_t *call_offsets(clblast_call *call, const size_t *offsets, size_t count) {
  uint64_t *copy = room_for_copy(call, offsets, count, sizeof *copy);
  for (size_t i = 0; copy && i < count; i++)
    copy[i] = offsets[i];
  return copy;
}

const float *call_halves(clblast_call *call, const cl_half *scalars, size_t count) {
  float *copy = room_for_copy(call, scalars, count, sizeof *copy);
  for (size_t i = 0; copy && i < count; i++)
    copy[i] = (float)hone_half_to_double(scalars[i]);
  return copy;
}
