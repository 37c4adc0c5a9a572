#include "common/log.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/routines.h"
#include "common/system.h"

static atomic_ullong counts[BLAS_ROUTINES][BLAS_PLACES];
static blas_tally *tally;
_Static_assert((int)BLAS_ROUTINES <= BLAS_TALLY_ROWS, "every routine needs a row");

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

// A process may outlive the command, and the path may then lead to another file.
static bool is_tally(int file) {
  struct stat facts;
  char mark[sizeof BLAS_TALLY_MARK];
  return fstat(file, &facts) == 0 && facts.st_size == sizeof *tally &&
         pread(file, mark, sizeof mark, 0) == sizeof mark &&
         memcmp(mark, BLAS_TALLY_MARK, sizeof mark) == 0;
}

void blas_join_tally(void) {
  const char *path = blas_variable(BLAS_TALLY_VARIABLE);
  const int file = path ? open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK) : -1;
  if (file < 0)
    return;
  void *memory = is_tally(file)
                     ? mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  if (memory == MAP_FAILED)
    return;
  tally = memory;
  tally->processes++;
  blas_settings.counts_calls = true;
}

void blas_tally_trouble(const char *trouble) {
  if (tally && !atomic_exchange(&tally->has_trouble, true))
    snprintf(tally->trouble, sizeof tally->trouble, "%s", trouble);
}

static void tally_call(const blas_routine *routine, blas_outcome outcome) {
  struct blas_tally_row *row = &tally->rows[routine->id];
  if (!row->is_named && !atomic_exchange(&row->is_named, true))
    snprintf(row->name, sizeof row->name, "%s", routine->name);
  atomic_fetch_add_explicit(&row->calls[outcome], 1, memory_order_relaxed);
}

void blas_log_call(const blas_call *call, blas_place place, blas_outcome outcome) {
  static const char *const places[BLAS_PLACES] = {[BLAS_HOST] = "on the host",
                                                  [BLAS_DEVICE] = "on the device",
                                                  [BLAS_LOOPS] = "in plain loops",
                                                  [BLAS_NOWHERE] = "with nothing to do"};
  if (tally)
    tally_call(call->routine, outcome);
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
