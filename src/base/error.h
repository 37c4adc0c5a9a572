// Records why a call failed, for hone_error_message and its kin.
#ifndef HONE_BASE_ERROR_H
#define HONE_BASE_ERROR_H

#include <stdbool.h>

#include "hone.h"

#if defined(__MINGW32__) && !defined(__clang__)
#define HN_DIALECT gnu_printf // there "printf" means Microsoft's, which lacks %zu
#else
#define HN_DIALECT printf
#endif

#ifdef __GNUC__
#define HN_PRINTF(index) __attribute__((format(HN_DIALECT, index, (index) + 1)))
// Keeps the code that leads to a function apart from the code that every call runs.
#define HN_COLD __attribute__((cold))
#else
#define HN_PRINTF(index)
#define HN_COLD
#endif

// Returns early from a function that has nothing to clean up.
#define HN_TRY(call)                                                                               \
  do {                                                                                             \
    const hone_status tried = (call);                                                              \
    if (tried != HONE_SUCCESS)                                                                     \
      return tried;                                                                                \
  } while (0)

// `argument` names the argument at fault, or is NULL. The old message may be among the values.
HN_COLD HN_PRINTF(2) void hn_set_error(const char *argument, const char *format, ...);
HN_COLD void hn_set_opencl_error(cl_int code, const char *action);

// What lies behind a HONE_BUILD_FAILED: HONE_UNSUPPORTED if the kernel compiled, but exceeds a
// limit of the device. Every new message resets it to HONE_SUCCESS.
void hn_set_error_cause(hone_status cause);
hone_status hn_error_cause(void);

// Sets the message and yields `status`. A macro, so that static analysis sees the value.
#define hn_fail(status, argument, ...) (hn_set_error(argument, __VA_ARGS__), (status))
#define hn_fail_memory() hn_fail(HONE_OUT_OF_MEMORY, NULL, "the host is out of memory")

static inline bool hn_is_out_of_memory(cl_int code) {
  return code == CL_OUT_OF_HOST_MEMORY || code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

// `action` completes "OpenCL failed to ...".
static inline hone_status hn_fail_opencl(cl_int code, const char *action) {
  hn_set_opencl_error(code, action);
  return hn_is_out_of_memory(code) ? HONE_OUT_OF_MEMORY : HONE_OPENCL_ERROR;
}

#endif
