// Adds up the time that the device spends on calls, each from the start of its first kernel to the
// end of its last.
#ifndef HONE_RUNTIME_TIMER_H
#define HONE_RUNTIME_TIMER_H

#include <stdatomic.h>

#include "base/system.h"
#include "hone.h"

typedef struct hn_timed_call hn_timed_call;

typedef struct hn_timer {
  atomic_bool running;
  hn_mutex lock;
  hn_timed_call *oldest, *newest; // of the calls that are not yet in the total
  uint64_t nanoseconds;
  cl_int error; // the first that has made the total wrong
} hn_timer;

void hn_timer_init(hn_timer *timer);
void hn_timer_destroy(hn_timer *timer);

// Starts from zero. The queue must have profiling enabled.
hone_status hn_timer_start(hn_timer *timer, cl_command_queue queue);

// Counts a call, if the timer is running. It retains the events.
void hn_timer_add(hn_timer *timer, cl_event first, cl_event last);

// Waits for the calls since the start.
hone_status hn_timer_stop(hn_timer *timer, double *seconds);

#endif
