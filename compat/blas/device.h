// The process's one device. One call at a time holds it, and with it the buffers and the threads
// that serve it. Only hn_device_is_lost and hn_disown_device may be called without holding it.
#ifndef HONE_BLAS_DEVICE_H
#define HONE_BLAS_DEVICE_H

#include "call.h"

typedef enum hn_lane { HN_UP, HN_COMPUTE, HN_DOWN, HN_LANES } hn_lane;

extern struct hn_device {
  cl_device_id id;
  bool is_cpu;
  cl_context context;
  cl_command_queue queues[HN_LANES]; // in order, and side by side
  hone_handle handle;                // on the queue that computes
  int64_t allowance;                 // the bytes that operands may take on the device
  int64_t largest_buffer;
} hn_device;

// Waits for the device. Drivers raise floating-point exceptions as they compile, so the caller's
// traps and flags are set aside until the release. False, and not held, if the device is lost.
bool hn_hold_device(void);
void hn_release_device(void);

// Sets `id` and `is_cpu`, once.
hone_status hn_find_device(void);

// Sets all the rest, once. If it cannot, the device is lost.
bool hn_open_device(void);
void hn_close_device(void);

// Waits until the queues touch no memory. After HONE_OPENCL_ERROR they still may.
hone_status hn_drain_device(void);

// Retain an event in place of the one in *kept, and release that one. It may be NULL.
hone_status hn_keep_event(cl_event *kept, cl_event event);
void hn_drop_event(cl_event *kept);

// These keep the reason for a failure, which hn_device_trouble then gives.
hone_status hn_trouble(hone_status status, const char *reason);
hone_status hn_from_opencl(cl_int error, const char *action);
hone_status hn_from_hone(hone_status status);
const char *hn_device_trouble(void);

// After this, nobody can hold the device.
void hn_lose_device(void);
bool hn_device_is_lost(void);

// For the child of a fork, in which a driver that has started cannot work.
void hn_disown_device(void);

#define HN_TRY(expression)                                                                         \
  do {                                                                                             \
    const hone_status tried = (expression);                                                        \
    if (tried != HONE_SUCCESS)                                                                     \
      return tried;                                                                                \
  } while (0)

#endif
