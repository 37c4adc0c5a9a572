// What becomes of a bad argument of a routine that none of the program's libraries has.
#include "common/log.h"
#include "entry/arguments.h"
#include "entry/workspaces.h"

void blas_report(const blas_entry *entry, const blas_call *call, int position) {
  const blas_routine *routine = call->routine;
  const size_t field = routine->parameters[position - 1].field;
  const bool is_query =
      (call->lwork == -1 || call->lrwork == -1 || call->liwork == -1) &&
      (field == offsetof(blas_call, lwork) || field == offsetof(blas_call, lrwork) ||
       field == offsetof(blas_call, liwork));
  if (is_query)
    blas_answer_query(call, blas_least_workspaces(call));
  else
    blas_log(BLAS_LOG_ALWAYS, "argument %d of %s is bad", position, routine->name);
  if (call->info)
    blas_write_integer(entry->host, is_query ? 0 : -position, call->info);
}
