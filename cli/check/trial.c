#include "check/trial.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "check/form.h"
#include "check/views.h"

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
  const hone_memory memory = trial->setting->memory;
  hn_append(trial->failure, sizeof trial->failure, "%s%s", name, trial->arguments);
  if (memory != HONE_BUFFER)
    hn_append(trial->failure, sizeof trial->failure, ", in %s", cli_memory_name(memory));
  hn_append(trial->failure, sizeof trial->failure, ": %s", fault);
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
  return !trial->failure[0];
}

static cl_int send_first_contents(cl_command_queue queue, const check_operand *operand) {
  const cli_allocation *allocation = &operand->allocation;
  const size_t bytes = check_bytes(operand);
  if (allocation->pointer)
    return cli_copy(allocation, allocation->pointer, operand->before, bytes, NULL);
  return clEnqueueWriteBuffer(queue, operand->buffer, CL_TRUE, 0, bytes, operand->before, 0, NULL,
                              NULL);
}

static cl_int fetch(cl_command_queue queue, const check_operand *operand, void *to,
                    cl_event after) {
  const cli_allocation *allocation = &operand->allocation;
  const size_t bytes = check_bytes(operand);
  if (allocation->pointer)
    return cli_copy(allocation, to, allocation->pointer, bytes, after);
  return clEnqueueReadBuffer(queue, operand->buffer, CL_TRUE, 0, bytes, to, after ? 1 : 0,
                             after ? &after : NULL, NULL);
}

static cl_int make_buffer(hone_handle handle, hone_memory kind, check_operand *operand) {
  cl_int error = CL_SUCCESS;
  if (kind != HONE_BUFFER) {
    error = cli_allocate(handle, kind, check_bytes(operand), &operand->allocation);
    return error == CL_SUCCESS ? send_first_contents(hone_queue(handle), operand) : error;
  }
  const cl_mem_flags access = operand->output ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  operand->buffer = clCreateBuffer(hone_context(handle), access | CL_MEM_COPY_HOST_PTR,
                                   check_bytes(operand), operand->before, &error);
  return error;
}

static bool make_buffers(check_trial *trial, hone_handle handle) {
  cl_int error = CL_SUCCESS;
  for (int i = 0; i < CHECK_OPERANDS && error == CL_SUCCESS; i++) {
    check_operand *operand = &trial->operands[i];
    if (owns_buffer(operand)) {
      error = make_buffer(handle, trial->setting->memory, operand);
    } else if (operand->in_place) {
      operand->buffer = trial->a.buffer;
      operand->allocation = trial->a.allocation;
    }
  }
  return opencl_did(trial, error, "make a buffer");
}

static bool call(check_trial *trial, hone_handle handle, cl_event *event) {
  hone_set_math(handle, trial->math);
  const bool has_own_call =
      trial->setting->memory == HONE_BUFFER || trial->routine->call == check_call_accuracy;
  trial->status =
      (has_own_call ? trial->routine->call : check_call_views)(handle, trial, 0, NULL, event);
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
      error = fetch(hone_queue(handle), operand, operand->after, done);
  }
  clReleaseEvent(done);
  return opencl_did(trial, error, "finish the routine and read its result");
}

static void compare_repeat(check_trial *trial, cl_command_queue queue,
                           const check_operand *operand) {
  const size_t bytes = check_bytes(operand);
  void *again = malloc(bytes);
  const cl_int error = again ? fetch(queue, operand, again, NULL) : CL_OUT_OF_HOST_MEMORY;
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
      error = send_first_contents(queue, operand);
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
             byte / (size_t)hn_size(operand->type), operand->name);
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
  return check_prepare(trial) && make_buffers(trial, handle) && run_first(trial, handle) &&
         run_again(trial, handle) && check_judge(trial);
}

void check_release(check_trial *trial) {
  for (int i = 0; i < CHECK_OPERANDS; i++) {
    check_operand *operand = &trial->operands[i];
    if (!owns_buffer(operand))
      continue;
    if (operand->buffer)
      clReleaseMemObject(operand->buffer);
    cli_deallocate(&operand->allocation);
    free(operand->before);
    free(operand->after);
  }
}
