#include "common/log.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

#include "common/routines.h"

static atomic_ullong counts[BLAS_ROUTINES][BLAS_PLACES];

void blas_log(blas_log_level level, const char *format, ...) {
  if (level > blas_settings.log_level)
    return;
  char text[1024];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  fprintf(stderr, "hone: blas: %s\n", text);
}

void blas_log_call(const blas_call *call, blas_place place, blas_outcome outcome) {
  static const char *const places[BLAS_PLACES] = {[BLAS_HOST] = "on the host",
                                                  [BLAS_DEVICE] = "on the device",
                                                  [BLAS_LOOPS] = "in plain loops",
                                                  [BLAS_NOWHERE] = "with nothing to do"};
  blas_tally_call(call->routine, outcome);
  if (blas_settings.log_level < BLAS_LOG_INFO)
    return;
  const blas_routine *routine = call->routine;
  atomic_fetch_add_explicit(&counts[routine->id][place], 1, memory_order_relaxed);
  if (blas_level(routine) == 3) {
    const blas_shape shape = blas_shape_of(call);
    blas_log(BLAS_LOG_TRACE, "%s %d x %d x %d %s", routine->name, shape.rows, shape.cols,
             shape.depth, places[place]);
  } else if (call->m) {
    blas_log(BLAS_LOG_TRACE, "%s %d x %d %s", routine->name, call->m, call->n, places[place]);
  } else {
    blas_log(BLAS_LOG_TRACE, "%s %d %s", routine->name, call->n, places[place]);
  }
}

static void log_count(const char *name, const unsigned long long calls[BLAS_PLACES]) {
  if (calls[BLAS_DEVICE] || calls[BLAS_HOST] || calls[BLAS_LOOPS] || calls[BLAS_NOWHERE])
    blas_log(BLAS_LOG_INFO, "%s: device %llu, host %llu, loops %llu, empty %llu", name,
             calls[BLAS_DEVICE], calls[BLAS_HOST], calls[BLAS_LOOPS], calls[BLAS_NOWHERE]);
}

void blas_log_counts(void) {
  unsigned long long total[BLAS_PLACES] = {0};
  for (int id = 0; id < BLAS_ROUTINES; id++) {
    unsigned long long calls[BLAS_PLACES];
    for (int place = 0; place < BLAS_PLACES; place++) {
      calls[place] = counts[id][place];
      total[place] += calls[place];
    }
    log_count(blas_routines[id].name, calls);
  }
  log_count("total", total);
}

void blas_clear_counts(void) {
  for (int id = 0; id < BLAS_ROUTINES; id++)
    for (int place = 0; place < BLAS_PLACES; place++)
      counts[id][place] = 0;
}
