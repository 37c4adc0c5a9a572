#include "base/error.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 768 };

static _Thread_local struct {
  char message[MESSAGE_BYTES];
  char argument[32];
  cl_int opencl;
  hone_status cause;
} last;

#define NAME(constant)                                                                             \
  case constant:                                                                                   \
    return #constant

static const char *opencl_error_name(cl_int code) {
  switch (code) {
    NAME(CL_DEVICE_NOT_AVAILABLE);
    NAME(CL_COMPILER_NOT_AVAILABLE);
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NAME(CL_OUT_OF_RESOURCES);
    NAME(CL_OUT_OF_HOST_MEMORY);
    NAME(CL_BUILD_PROGRAM_FAILURE);
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    NAME(CL_INVALID_VALUE);
    NAME(CL_INVALID_DEVICE);
    NAME(CL_INVALID_CONTEXT);
    NAME(CL_INVALID_COMMAND_QUEUE);
    NAME(CL_INVALID_MEM_OBJECT);
    NAME(CL_INVALID_BUILD_OPTIONS);
    NAME(CL_INVALID_WORK_GROUP_SIZE);
    NAME(CL_INVALID_EVENT_WAIT_LIST);
    NAME(CL_INVALID_BUFFER_SIZE);
  default:
    return "error";
  }
}

const char *hone_status_name(hone_status status) {
  switch (status) {
    NAME(HONE_SUCCESS);
    NAME(HONE_INVALID_ARGUMENT);
    NAME(HONE_INVALID_SIZE);
    NAME(HONE_INVALID_STRIDE);
    NAME(HONE_INVALID_BUFFER);
    NAME(HONE_BUFFER_TOO_SMALL);
    NAME(HONE_OVERLAPPING_OUTPUT);
    NAME(HONE_UNSUPPORTED);
    NAME(HONE_NO_DEVICE);
    NAME(HONE_OUT_OF_MEMORY);
    NAME(HONE_BUILD_FAILED);
    NAME(HONE_OPENCL_ERROR);
    NAME(HONE_FILE_ERROR);
  }
  return "an unknown status";
}

void hn_set_error(const char *argument, const char *format, ...) {
  char message[MESSAGE_BYTES];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  memcpy(last.message, message, sizeof message);
  snprintf(last.argument, sizeof last.argument, "%s", argument ? argument : "");
  last.opencl = CL_SUCCESS;
  last.cause = HONE_SUCCESS;
}

void hn_set_opencl_error(cl_int code, const char *action) {
  // Some drivers allocate a buffer only when a kernel first uses it.
  const bool is_full = code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
  hn_set_error(NULL, "OpenCL failed to %s%s: %s (%d)", action,
               is_full ? ", as the device is out of memory" : "", opencl_error_name(code),
               (int)code);
  last.opencl = code;
}

void hn_set_error_cause(hone_status cause) {
  last.cause = cause;
}

hone_status hn_error_cause(void) {
  return last.cause;
}

const char *hone_error_message(void) {
  return last.message;
}

const char *hone_error_argument(void) {
  return last.argument;
}

cl_int hone_error_opencl(void) {
  return last.opencl;
}
