#include "timing.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/system.h"
#include "tuning/shape_text.h"
#include "work.h"

// Drivers hold every queued call in memory.
enum { MAX_CALLS = 4096 };

hone_status cli_time_batch(const cli_subject *subject, int64_t calls, double *seconds_per_call) {
  if (subject->calls_per_reset)
    HN_TRY(subject->reset(subject->self));
  const double start = hn_now();
  for (int64_t i = 0; i < calls; i++)
    HN_TRY(subject->launch(subject->self));
  HN_TRY(subject->finish(subject->self));
  *seconds_per_call = (hn_now() - start) / (double)calls;
  return HONE_SUCCESS;
}

int64_t cli_calls_lasting(const cli_subject *subject, double seconds, double seconds_per_call) {
  const int64_t most = subject->calls_per_reset ? subject->calls_per_reset : MAX_CALLS;
  return (int64_t)fmax(1, fmin(ceil(seconds / seconds_per_call), (double)most));
}

static int ascending(const void *a, const void *b) {
  const double x = *(const double *)a;
  const double y = *(const double *)b;
  return (x > y) - (x < y);
}

double cli_median(double *values, int count) {
  qsort(values, (size_t)count, sizeof *values, ascending);
  return values[(count - 1) / 2];
}

double cli_middle_mean(double *values, int count) {
  qsort(values, (size_t)count, sizeof *values, ascending);
  const int dropped = (count + 1) / 4;
  double sum = 0;
  for (int i = dropped; i < count - dropped; i++)
    sum += values[i];
  return sum / (count - 2 * dropped);
}

hone_status cli_time(const cli_subject *subject, cli_schedule schedule, double *seconds) {
  HN_TRY(subject->finish(subject->self));
  const double warm_until = hn_now() + schedule.warm_seconds;
  double estimate = 0;
  int64_t calls = 1;
  do {
    HN_TRY(cli_time_batch(subject, calls, &estimate));
    calls = cli_calls_lasting(subject, warm_until - hn_now(), estimate);
  } while (hn_now() < warm_until);
  // If resets keep a batch short, as a factorisation's is, several take its place.
  calls = cli_calls_lasting(subject, schedule.batch_seconds, estimate);
  const double until = hn_now() + schedule.batch_seconds;
  double total = 0;
  int batches = 0;
  do {
    HN_TRY(cli_time_batch(subject, calls, seconds));
    total += *seconds;
    batches++;
  } while (calls == subject->calls_per_reset && hn_now() < until);
  *seconds = total / batches;
  return HONE_SUCCESS;
}

static cli_work work_of(const hn_shape *shape) {
  const hn_spec spec = hn_shape_spec(shape);
  return cli_work_of(&spec);
}

double cli_flops(const hn_shape *shape) {
  return work_of(shape).flops;
}

double cli_bytes(const hn_shape *shape) {
  return work_of(shape).bytes;
}

bool cli_is_compute_bound(const hn_shape *shape) {
  return work_of(shape).is_compute_bound;
}
