// The handle, and the one way from a problem to the queue.
#ifndef HONE_API_HANDLE_H
#define HONE_API_HANDLE_H

#include "plan/recent.h"
#include "runtime/launcher.h"

struct hone_handle_s {
  hn_planner *planner;
  hn_launcher launcher;
  hn_pins pins;
  cl_mem counters; // or NULL
  cl_mem seats;    // or NULL
  _Atomic(hone_math) math;
  hn_recent recent;
  // Set in a handle that only plans for another, and whose buffers are no real ones.
  hn_explanation *explanation;
  hone_handle explained;
  hn_kernel_list *deferred; // or NULL
};

// Makes a handle with a context and an in-order queue of its own.
hone_status hn_create_on_device(cl_device_id device, hone_handle *handle);

hone_status hn_check_handle(hone_handle handle);

// hone_pin for exactly one precision, which may have a mode. NULL parameters remove the pin.
hone_status hn_pin_precision(hone_handle handle, hn_family family, hn_precision precision,
                             const char *parameters);

// Starts a plan for the handle's queue.
void hn_start_plan(hone_handle handle, hn_plan *plan);

// Plans a valid problem, and enqueues it on the memories of its operands' slots.
hone_status hn_run(hone_handle handle, hn_routine routine, const hn_problem *problem,
                   const hn_memory *memories, hn_events events);

// The same, but a repeated call uses its plan again. For routines that read the problem alone.
hone_status hn_run_again(hone_handle handle, hn_routine routine, const hn_problem *problem,
                         const hn_memory *memories, hn_events events);

#endif
