#include "plan/planner.h"

#include <stdlib.h>

#include "base/error.h"
#include "plan/solver.h"
#include "runtime/grid.h"

static hn_mutex registry_lock = HN_MUTEX_INITIALIZER;
static hn_planner *registry;

static hone_status create(cl_context context, cl_device_id device, hn_planner **result) {
  hn_planner *planner = calloc(1, sizeof *planner);
  if (!planner)
    return hn_fail_memory();
  hone_status status = hn_device_describe(device, &planner->device);
  if (status == HONE_SUCCESS && planner->device.unmet)
    status = hn_fail(HONE_UNSUPPORTED, NULL, "%s cannot run Hone: %s", planner->device.name,
                     planner->device.unmet);
  planner->advised_device = hn_device_for_tuning(&planner->device);
  if (status == HONE_SUCCESS)
    status = hn_advisor_open(&planner->advised_device, hn_all_spaces(), &planner->advisor);
  if (status != HONE_SUCCESS)
    goto free_planner;
  status = hn_advise_profile(planner->advisor, &planner->device);
  if (status != HONE_SUCCESS)
    goto close_advisor;
  planner->advised_device.profile = planner->device.profile;
  const cl_int error = clRetainContext(context);
  if (error != CL_SUCCESS) {
    status = hn_fail_opencl(error, "retain the context");
    goto close_advisor;
  }
  planner->context = context;
  hn_kernel_cache_init(&planner->kernels, context, &planner->device);
  planner->next = registry;
  *result = registry = planner;
  return HONE_SUCCESS;

close_advisor:
  hn_advisor_close(planner->advisor);
free_planner:
  free(planner);
  return status;
}

hone_status hn_planner_acquire(cl_context context, cl_device_id device, hn_planner **planner) {
  hn_lock(&registry_lock);
  hn_planner *found = registry;
  while (found && (found->context != context || found->device.id != device))
    found = found->next;
  const hone_status status = found ? HONE_SUCCESS : create(context, device, &found);
  if (found)
    found->users++;
  hn_unlock(&registry_lock);
  *planner = found;
  return status;
}

void hn_planner_release(hn_planner *planner) {
  hn_lock(&registry_lock);
  const bool last = --planner->users == 0;
  if (last) {
    hn_planner **link = &registry;
    while (*link != planner)
      link = &(*link)->next;
    *link = planner->next;
  }
  hn_unlock(&registry_lock);
  if (!last)
    return;
  hn_verdicts_destroy(&planner->verdicts);
  hn_kernel_cache_destroy(&planner->kernels);
  hn_advisor_close(planner->advisor);
  clReleaseContext(planner->context);
  free(planner);
}
