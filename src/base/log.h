// Diagnostics on standard error, which the library writes only when HONE_LOG asks.
#ifndef HONE_BASE_LOG_H
#define HONE_BASE_LOG_H

#include <stdbool.h>

#include "base/error.h"

typedef enum hn_log_level {
  HN_LOG_WARNING = 1, // something was skipped: a damaged file, a kernel that does not compile
  HN_LOG_INFO = 2,    // what is compiled or loaded
  HN_LOG_TRACE = 3    // the solver and parameters of every call
} hn_log_level;

bool hn_log_enabled(hn_log_level level);

// For the command line, which shows warnings unasked.
void hn_log_at_least(hn_log_level level);

HN_PRINTF(2) void hn_log(hn_log_level level, const char *format, ...);

#endif
