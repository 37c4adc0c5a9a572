// What becomes of a bad argument of a routine that none of the program's libraries has.
#include "common/log.h"
#include "entry/arguments.h"
#include "entry/rules.h"

void blas_report(const blas_entry *entry, const blas_call *call, int position) {
  const blas_routine *routine = call->routine;
  const bool is_query =
      call->lwork == -1 && routine->parameters[position - 1].field == offsetof(blas_call, lwork);
  if (is_query)
    blas_store(routine->type, blas_real((double)blas_least_workspace(call)), call->work);
  else
    blas_log(BLAS_LOG_ALWAYS, "argument %d of %s is bad", position, routine->name);
  if (call->info)
    blas_write_integer(entry->host, is_query ? 0 : -position, call->info);
}
