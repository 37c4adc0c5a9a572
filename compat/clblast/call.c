#include "call.h"

#include <stdlib.h>
#include <string.h>

#include "registry.h"
#include "status.h"

CLBlastStatusCode call_begin(clblast_call *call, const cl_command_queue *queue, hone_type type,
                             CLBlastStatusCode refusal) {
  if (!queue || !*queue)
    return CLBlastInvalidCommandQueue;
  if (refusal != CLBlastSuccess)
    return refusal;
  const hone_status status = registry_borrow(*queue, &call->shared);
  if (status != HONE_SUCCESS)
    return status == HONE_OUT_OF_MEMORY ? CLBlastOpenCLOutOfHostMemory : clblast_status(status);
  call->handle = call->shared->handle;
  call->type = type;
  call->list_count = 0;
  call->out_of_memory = false;
  return CLBlastSuccess;
}

// Only double precision can be missing: half works everywhere.
static bool lacks_type(cl_device_id device, hone_type type) {
  cl_device_fp_config doubles = 0;
  if (type != HONE_F64 && type != HONE_C64)
    return false;
  clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
  return doubles == 0;
}

static CLBlastStatusCode outcome(const clblast_call *call, hone_status status) {
  if (call->out_of_memory)
    return CLBlastOpenCLOutOfHostMemory;
  if (status == HONE_SUCCESS)
    return CLBlastSuccess;
  if (status == HONE_UNSUPPORTED && lacks_type(hone_device(call->handle), call->type))
    return CLBlastNoDoublePrecision;
  return clblast_status(status);
}

CLBlastStatusCode call_end(clblast_call *call, hone_status status) {
  const CLBlastStatusCode code = outcome(call, status);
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

const void *call_aligned(clblast_call *call, const void *scalars, size_t count) {
  const size_t size = hone_type_size(call->type);
  void *copy = room_for_copy(call, scalars, count, size);
  return copy ? memcpy(copy, scalars, count * size) : NULL;
}

const hone_window *call_window(clblast_call *call, HONE_CLBLAST_WINDOW) {
  call->window = (hone_window){
      to_signed(channels),   to_signed(height),     to_signed(width),
      to_signed(kernel_h),   to_signed(kernel_w),   to_signed(pad_h),
      to_signed(pad_w),      to_signed(stride_h),   to_signed(stride_w),
      to_signed(dilation_h), to_signed(dilation_w), .flip = mode == CLBlastKernelModeConvolution};
  return &call->window;
}

hone_status call_reduce(hone_handle handle, hone_reduction reduction, hone_type type, int64_t n,
                        cl_mem x, uint64_t x_offset, int64_t incx, cl_mem result,
                        uint64_t result_offset, HONE_EVENTS) {
  hone_view vector = hone_vector(x, type, n);
  vector.offset = x_offset;
  vector.row_stride = incx;

  hone_view scalar = hone_vector(result, type, 1);
  scalar.offset = result_offset;
  if (reduction != HONE_NRM2 && reduction != HONE_ASUM && reduction != HONE_SUM) {
    scalar.type = HONE_U32;
  } else if (reduction != HONE_SUM && (type == HONE_C32 || type == HONE_C64)) {
    scalar.type = type == HONE_C32 ? HONE_F32 : HONE_F64;
    scalar.offset = 2 * (uint64_t)to_signed(result_offset);
  }
  return hone_reduce(handle, reduction, vector, scalar, wait_count, wait_list, event);
}

CLBlastStatusCode temp_buffer_size(const cl_command_queue *queue, hone_type type, size_t m,
                                   size_t n, size_t k, size_t *size) {
  if (!queue || !*queue)
    return CLBlastInvalidCommandQueue;
  if (!size)
    return CLBlastInvalidValue;
  *size = (double)m * (double)n * (double)k < 64 * 64 * 64 ? 0 : hone_type_size(type);
  return CLBlastSuccess;
}
