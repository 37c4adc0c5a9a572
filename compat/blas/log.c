#include "log.h"

#include <stdarg.h>
#include <stdio.h>

#include "settings.h"

void hn_log(hn_log_level level, const char *format, ...) {
  if (level > hn_settings.log_level)
    return;
  char text[1024];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  fprintf(stderr, "hone: blas: %s\n", text);
}

void hn_log_call(const hn_call *call, hn_place place) {
  static const char *const places[HN_PLACES] = {[HN_HOST] = "on the host",
                                                [HN_DEVICE] = "on the device",
                                                [HN_LOOPS] = "in plain loops",
                                                [HN_NOWHERE] = "with nothing to do"};
  if (hn_settings.log_level < HN_LOG_INFO)
    return;
  const hn_routine *routine = call->routine;
  atomic_fetch_add_explicit(&call->routine->calls[place], 1, memory_order_relaxed);
  if (hn_level(routine) == 3) {
    const hn_shape shape = hn_shape_of(call);
    hn_log(HN_LOG_TRACE, "%s %d x %d x %d %s", routine->name, shape.rows, shape.cols, shape.depth,
           places[place]);
  } else if (call->m) {
    hn_log(HN_LOG_TRACE, "%s %d x %d %s", routine->name, call->m, call->n, places[place]);
  } else {
    hn_log(HN_LOG_TRACE, "%s %d %s", routine->name, call->n, places[place]);
  }
}

static void log_count(const char *name, const unsigned long long calls[HN_PLACES]) {
  if (calls[HN_DEVICE] || calls[HN_HOST] || calls[HN_LOOPS] || calls[HN_NOWHERE])
    hn_log(HN_LOG_INFO, "%s: device %llu, host %llu, loops %llu, empty %llu", name,
           calls[HN_DEVICE], calls[HN_HOST], calls[HN_LOOPS], calls[HN_NOWHERE]);
}

void hn_log_counts(const hn_routine *routines) {
  unsigned long long total[HN_PLACES] = {0};
  for (const hn_routine *routine = routines; routine; routine = routine->next) {
    unsigned long long calls[HN_PLACES];
    for (int place = 0; place < HN_PLACES; place++) {
      calls[place] = routine->calls[place];
      total[place] += calls[place];
    }
    log_count(routine->name, calls);
  }
  log_count("total", total);
}
