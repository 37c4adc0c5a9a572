// Wall-clock timing over batches of calls, which is how a program sees a library's speed.
#ifndef HONE_CLI_TIMING_H
#define HONE_CLI_TIMING_H

#include "tuning/shape.h"

// Something to time. Each function is given `self`.
typedef struct cli_subject {
  hone_status (*launch)(void *self); // starts one call
  hone_status (*finish)(void *self); // waits for all that were started
  hone_status (*reset)(void *self);  // gives the output its first values again, and waits
  void *self;
  int64_t calls_per_reset; // how many calls leave the output finite; 0 for any number
} cli_subject;

typedef struct cli_schedule {
  double warm_seconds;  // of untimed calls, which let the clocks rise; there is always one
  double batch_seconds; // the least that a batch should last; it has one call at least
} cli_schedule;

// Gives the seconds of one call in a batch. The output is left with arbitrary values.
hone_status cli_time(const cli_subject *subject, cli_schedule schedule, double *seconds);

// The parts of cli_time, for other schedules. A batch starts with a reset if the subject needs one.
hone_status cli_time_batch(const cli_subject *subject, int64_t calls, double *seconds_per_call);
int64_t cli_calls_lasting(const cli_subject *subject, double seconds, double seconds_per_call);

// Sorts the values, and gives the middle one, or the lower of two.
double cli_median(double *values, int count);

// Sorts the values, and gives the mean of all but the lowest and the highest quarter.
double cli_middle_mean(double *values, int count);

// The parts of cli_work, for a family's own problem.
double cli_flops(const hn_shape *shape);
double cli_bytes(const hn_shape *shape);
bool cli_is_compute_bound(const hn_shape *shape);

#endif
