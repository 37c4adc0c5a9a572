// Lines on standard error, at the levels that HONE_LOG has in libhone.
#ifndef HONE_BLAS_LOG_H
#define HONE_BLAS_LOG_H

#include "call.h"

typedef enum hn_log_level {
  HN_LOG_ALWAYS,  // a variable that the user set cannot be obeyed
  HN_LOG_WARNING, // the device is missing or has failed
  HN_LOG_INFO,    // the host BLAS, the device, their speeds, and the count of calls
  HN_LOG_TRACE    // every call
} hn_log_level;

__attribute__((format(printf, 2, 3))) void hn_log(hn_log_level level, const char *format, ...);

// Counts a call, and traces it.
void hn_log_call(const hn_call *call, hn_place place);

// Prints the counts of a list of routines.
void hn_log_counts(const hn_routine *routines);

#endif
