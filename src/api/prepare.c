// Compiling a workload's kernels ahead.
#include <stdlib.h>

#include "api/explain.h"
#include "api/handle.h"
#include "base/system.h"
#include "runtime/preparation.h"
#include "tuning/workload.h"

typedef struct preparation {
  hone_handle handle;
  const char *text, *name;
  hn_kernel_list kernels;
  bool has_failures; // which may be no more than candidates that others stand in for
} preparation;

static hone_status visit_all(preparation *work, hone_status (*visit)(void *, const hn_spec *)) {
  return hn_each_problem(work->text, work->name, &(hn_spec_reader){hn_read_call, visit, work});
}

static hone_status only_read(void *context, const hn_spec *spec) {
  (void)context, (void)spec;
  return HONE_SUCCESS;
}

static hone_status list_kernels(void *context, const hn_spec *spec) {
  preparation *work = context;
  const hone_status status = hn_list_kernels(work->handle, spec, &work->kernels);
  work->has_failures |= status != HONE_SUCCESS;
  return status == HONE_OUT_OF_MEMORY ? status : HONE_SUCCESS;
}

static hone_status require_plan(void *context, const hn_spec *spec) {
  const preparation *work = context;
  return hn_explain_choice(work->handle, spec, &(hone_choice){0});
}

// After a refusal the problems are planned again, and may then need other kernels.
static hone_status prepare_kernels(preparation *work, hone_progress progress, void *context) {
  for (bool is_ready = false; !is_ready;) {
    HN_TRY(visit_all(work, list_kernels));
    is_ready = hn_work_through(&work->kernels, hn_prepare_kernel, progress, context);
    work->has_failures |= !is_ready;
  }
  return work->has_failures ? visit_all(work, require_plan) : HONE_SUCCESS;
}

static hone_status prepare(hone_handle handle, const char *text, const char *name,
                           hone_progress progress, void *context) {
  preparation work = {handle, text, name, .kernels = {.takes_ready = true}};
  HN_TRY(visit_all(&work, only_read));
  const hone_status status = prepare_kernels(&work, progress, context);
  hn_kernel_list_destroy(&work.kernels);
  return status;
}

hone_status hone_prepare(hone_handle handle, const char *workload, hone_progress progress,
                         void *context) {
  HN_TRY(hn_check_handle(handle));
  if (!workload)
    return hn_fail(HONE_INVALID_ARGUMENT, "workload", "workload is null");
  const hone_status status = prepare(handle, workload, "workload", progress, context);
  return status == HONE_FILE_ERROR ? HONE_INVALID_ARGUMENT : status;
}

hone_status hone_prepare_file(hone_handle handle, const char *path, hone_progress progress,
                              void *context) {
  HN_TRY(hn_check_handle(handle));
  if (!path)
    return hn_fail(HONE_INVALID_ARGUMENT, "path", "path is null");
  char *text = NULL;
  size_t size = 0;
  HN_TRY(hn_read_file(path, HN_WORKLOAD_BYTES, &text, &size));
  hone_status status = hn_check_text(text, size, path);
  if (status == HONE_SUCCESS)
    status = prepare(handle, text, path, progress, context);
  free(text);
  return status;
}
