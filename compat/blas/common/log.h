// Lines on standard error, at the levels that HONE_LOG has in libhone, and the counts of calls.
#ifndef HONE_BLAS_LOG_H
#define HONE_BLAS_LOG_H

#include "common/call.h"
#include "common/settings.h"
#include "common/tally.h"

__attribute__((format(printf, 2, 3))) void blas_log(blas_log_level level, const char *format, ...);

// Counts a call, and traces it.
void blas_log_call(const blas_call *call, blas_place place, blas_outcome outcome);

void blas_log_counts(void);
void blas_clear_counts(void);

#endif
