#include "check/trial.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "check/form.h"

void check_fail(check_trial *trial, const char *format, ...) {
  if (trial->failure[0])
    return;
  char name[CHECK_NAME_BYTES];
  char fault[CHECK_FAILURE_BYTES];
  va_list values;
  va_start(values, format);
  vsnprintf(fault, sizeof fault, format, values);
  va_end(values);
  check_routine_name(trial->routine, trial->precision, name);
  hn_append(trial->failure, sizeof trial->failure, "%s%s: %s", name, trial->arguments, fault);
}

static bool owns_buffer(const check_operand *operand) {
  return operand->name && !operand->in_place;
}

static bool opencl_did(check_trial *trial, cl_int error, const char *action) {
  if (error != CL_SUCCESS)
    check_fail(trial, "OpenCL failed to %s (error %d)", action, error);
  return error == CL_SUCCESS;
}

bool check_prepare(check_trial *trial) {
  for (unsigned i = 0; i < CHECK_OPERANDS; i++) {
    check_operand *operand = &trial->operands[i];
    if (operand->in_place) {
      operand->before = trial->a.before;
      operand->after = trial->a.after;
    }
    if (!owns_buffer(operand))
      continue;
    operand->before = malloc(check_bytes(operand));
    operand->after = malloc(check_bytes(operand));
    if (!operand->before || !operand->after) {
      check_fail(trial, "the host is out of memory");
      return false;
    }
    check_fill(operand, &trial->random, trial->whole, i + 1);
  }
  if (trial->routine->form->plant)
    trial->routine->form->plant(trial);
  return true;
}

static bool make_buffers(check_trial *trial, cl_context context) {
  cl_int error = CL_SUCCESS;
  for (int i = 0; i < CHECK_OPERANDS && error == CL_SUCCESS; i++) {
    check_operand *operand = &trial->operands[i];
    const cl_mem_flags access = operand->output ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    if (owns_buffer(operand))
      operand->buffer = clCreateBuffer(context, access | CL_MEM_COPY_HOST_PTR, check_bytes(operand),
                                       operand->before, &error);
    else if (operand->in_place)
      operand->buffer = trial->a.buffer;
  }
  return opencl_did(trial, error, "make a buffer");
}

static bool call(check_trial *trial, hone_handle handle, cl_event *event) {
  hone_set_math(handle, trial->precision.math);
  trial->status = trial->routine->call(handle, trial, 0, NULL, event);
  if (trial->status != HONE_SUCCESS)
    check_fail(trial, "%s: %s", hone_status_name(trial->status), hone_error_message());
  return trial->status == HONE_SUCCESS;
}

// The reads wait for the event alone, which on an out-of-order queue tests that it comes last.
static bool run_first(check_trial *trial, hone_handle handle) {
  cl_event done = NULL;
  if (!call(trial, handle, &done))
    return false;
  cl_int error = CL_SUCCESS;
  for (int i = CHECK_OPERANDS - 1; i >= 0 && error == CL_SUCCESS; i--) {
    const check_operand *operand = &trial->operands[i];
    if (owns_buffer(operand))
      error = clEnqueueReadBuffer(hone_queue(handle), operand->buffer, CL_TRUE, 0,
                                  check_bytes(operand), operand->after, 1, &done, NULL);
  }
  clReleaseEvent(done);
  return opencl_did(trial, error, "finish the routine and read its result");
}

static void compare_repeat(check_trial *trial, cl_command_queue queue,
                           const check_operand *operand) {
  const size_t bytes = check_bytes(operand);
  void *again = malloc(bytes);
  const cl_int error =
      again ? clEnqueueReadBuffer(queue, operand->buffer, CL_TRUE, 0, bytes, again, 0, NULL, NULL)
            : CL_OUT_OF_HOST_MEMORY;
  if (again && error == CL_SUCCESS && memcmp(again, operand->after, bytes) != 0)
    check_fail(trial, "the same call again left other bits in %s", operand->name);
  opencl_did(trial, error, "read the result of the repeat");
  free(again);
}

static bool run_again(check_trial *trial, hone_handle handle) {
  cl_command_queue queue = hone_queue(handle);
  cl_int error = CL_SUCCESS;
  for (int i = 0; i < CHECK_OPERANDS && error == CL_SUCCESS; i++) {
    const check_operand *operand = &trial->operands[i];
    if (owns_buffer(operand) && operand->output)
      error = clEnqueueWriteBuffer(queue, operand->buffer, CL_TRUE, 0, check_bytes(operand),
                                   operand->before, 0, NULL, NULL);
  }
  if (!opencl_did(trial, error == CL_SUCCESS ? clFinish(queue) : error, "write a buffer") ||
      !call(trial, handle, NULL) || !opencl_did(trial, clFinish(queue), "finish the repeat"))
    return false;
  for (int i = 0; i < CHECK_OPERANDS; i++)
    if (owns_buffer(&trial->operands[i]) && trial->operands[i].output)
      compare_repeat(trial, queue, &trial->operands[i]);
  return !trial->failure[0];
}

// Each result that was judged has been put back, so any difference left is a stray write.
static void find_stray_write(check_trial *trial, const check_operand *operand) {
  if (memcmp(operand->before, operand->after, check_bytes(operand)) == 0)
    return;
  size_t byte = 0;
  while (operand->before[byte] == operand->after[byte])
    byte++;
  check_fail(trial, "element %zu of the buffer of %s was written, and must not be",
             byte / hone_type_size(operand->type), operand->name);
}

bool check_judge(check_trial *trial) {
  if (!trial->idle)
    trial->routine->form->judge(trial);
  for (int i = 0; i < CHECK_OPERANDS; i++)
    if (owns_buffer(&trial->operands[i]))
      find_stray_write(trial, &trial->operands[i]);
  return !trial->failure[0];
}

bool check_run(check_trial *trial, hone_handle handle) {
  return check_prepare(trial) && make_buffers(trial, hone_context(handle)) &&
         run_first(trial, handle) && run_again(trial, handle) && check_judge(trial);
}

void check_release(check_trial *trial) {
  for (int i = 0; i < CHECK_OPERANDS; i++) {
    check_operand *operand = &trial->operands[i];
    if (!owns_buffer(operand))
      continue;
    if (operand->buffer)
      clReleaseMemObject(operand->buffer);
    free(operand->before);
    free(operand->after);
  }
}
