#include "api/explain.h"

#include <stdlib.h>

#include "api/handle.h"

static hone_status plan_only(hone_handle handle, const hn_spec *spec, hn_explanation *explanation,
                             hn_kernel_list *deferred) {
  hn_spec_call call;
  HN_TRY(hn_spec_call_init(&call, spec));
  // These only tell the operands apart. No driver sees them.
  for (hone_view *view = call.views; view < call.views + HN_SPEC_OPERANDS; view++)
    view->buffer = view->type ? (cl_mem)view : NULL;
  hone_handle dry = calloc(1, sizeof *dry);
  if (!dry)
    return hn_fail_memory();
  dry->planner = handle->planner;
  dry->counters = handle->counters;
  dry->seats = handle->seats;
  dry->explained = handle;
  dry->explanation = explanation;
  dry->deferred = deferred;
  atomic_init(&dry->math, hn_spec_math(spec));
  const hone_status status = hn_spec_call_run(dry, &call);
  free(dry);
  return status;
}

hone_status hn_explain(hone_handle handle, const hn_spec *spec, hn_explanation *explanation) {
  return plan_only(handle, spec, explanation, NULL);
}

hone_status hn_list_kernels(hone_handle handle, const hn_spec *spec, hn_kernel_list *list) {
  hn_explanation explanation = {0};
  const hone_status status = plan_only(handle, spec, &explanation, list);
  hn_explanation_destroy(&explanation);
  return status;
}

hone_status hn_explain_choice(hone_handle handle, const hn_spec *spec, hone_choice *choice) {
  hn_explanation explanation = {0};
  const hone_status status = hn_explain(handle, spec, &explanation);
  if (status == HONE_SUCCESS)
    hn_describe_choice(&explanation, &handle->planner->device, choice);
  hn_explanation_destroy(&explanation);
  return status;
}
