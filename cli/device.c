#include "device.h"

#include "api/explain.h"
#include "api/handle.h"
#include "plan/solver.h"
#include "tuning/stored_profile.h"

hone_status cli_open_handle(const char *selector, hone_handle *handle) {
  cl_device_id device = NULL;
  *handle = NULL;
  HN_TRY(hone_find_device(selector, &device));
  HN_TRY(hn_create_on_device(device, handle));
  return hone_set_math(*handle, HONE_MATH_DEFAULT);
}

const hn_device *cli_device_of(hone_handle handle) {
  return &handle->planner->device;
}

bool cli_exceeds_limits(hone_status status) {
  return status == HONE_BUILD_FAILED && hn_error_cause() == HONE_UNSUPPORTED;
}

hone_status cli_main_shape(hone_handle handle, const hn_spec *spec, hn_shape *shape) {
  hn_explanation reached = {.shapes_only = true};
  hone_status status = hn_explain(handle, spec, &reached);
  const hn_noted_choice *chosen = hn_main_choice(&reached);
  if (status == HONE_SUCCESS && chosen)
    *shape = chosen->shape;
  else if (status == HONE_SUCCESS)
    status = hn_fail(HONE_UNSUPPORTED, NULL, "its kernel has nothing to tune");
  hn_explanation_destroy(&reached);
  return status;
}

hone_status cli_use_stored_profile(hn_device *device) {
  hn_database database;
  HN_TRY(hn_database_open(hn_all_spaces(), &database));
  const hone_status status = hn_use_stored_profile(&database, device);
  hn_database_close(&database);
  return status;
}
