// Pinning a solver, and telling which would run.
#include <string.h>

#include "api/explain.h"
#include "api/handle.h"
#include "plan/solver.h"

static hone_status read_family(const char *name, hn_family *family) {
  if (name && hn_family_from_name(name, family))
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, "family", "family is \"%.64s\", and must be one of%s",
                 name ? name : "", hn_list_families().text);
}

static bool has_fitting_preset(const hn_space *space, const hn_device *device,
                               hn_precision precision) {
  hn_config preset;
  for (hn_class shape_class = 0; shape_class < HN_CLASS_COUNT; shape_class++)
    if (hn_presets_of(space, device, precision, shape_class, &preset, 1))
      return true;
  return false;
}

static const char *why_pin_unsupported(const hn_pin *pin, const hn_device *device,
                                       hn_precision precision) {
  if (pin->solver_only && has_fitting_preset(pin->config.space, device, precision))
    return NULL;
  return hn_why_unsupported(&pin->config, device, precision);
}

// GEMM's pin of single precision also holds for narrow weights by floats, which is all that some
// solvers take.
static bool pin_fits(const hn_pin *pin, const hn_device *device, hn_precision precision) {
  const bool covers_weights = pin->config.space->family == HN_GEMM &&
                              hn_same_precision(precision, hn_precision_of(HONE_F32));
  return !why_pin_unsupported(pin, device, precision) ||
         (covers_weights && !why_pin_unsupported(pin, device, hn_precision_by(HONE_F16, HONE_F32)));
}

// Pins those of the precisions in which the parameters can run, and frees the others. If there are
// none, the first tells why.
static hone_status pin_each(hone_handle handle, hn_family family, const hn_precision *precisions,
                            int count, const char *parameters) {
  const hn_device *device = &handle->planner->device;
  hn_pin pin = {.solver_only = parameters && !strchr(parameters, '=')};
  unsigned fitting = 0;
  if (parameters) {
    HN_TRY(hn_device_require(device, precisions[0].sum));
    HN_TRY(hn_config_parse(hn_all_spaces(), family, parameters, &pin.config));
    for (int i = 0; i < count; i++)
      fitting |= (unsigned)pin_fits(&pin, device, precisions[i]) << i;
    if (!fitting)
      return hn_fail(HONE_UNSUPPORTED, "parameters", "%s cannot run these parameters: %s",
                     device->name, why_pin_unsupported(&pin, device, precisions[0]));
  }
  for (int i = 0; i < count; i++)
    hn_pins_set(&handle->pins, family, precisions[i], fitting >> i & 1 ? &pin : NULL);
  return HONE_SUCCESS;
}

hone_status hn_pin_precision(hone_handle handle, hn_family family, hn_precision precision,
                             const char *parameters) {
  return pin_each(handle, family, (hn_precision[]){hn_family_precision(family, precision)}, 1,
                  parameters);
}

static bool is_pinnable(hn_family family, hone_type type) {
  if (family == HN_FEW)
    return hn_is_floating(type) && hn_compute_type(type) == HONE_F32;
  if (hn_is_floating(type))
    return !hn_families[family].is_factorisation || !hn_is_narrow(type);
  return family == HN_GEMM && (type == HONE_I8 || hn_is_fp8(type));
}

hone_status hone_pin(hone_handle handle, const char *family, hone_type type,
                     const char *parameters) {
  hn_family pinned = HN_GEMM;
  HN_TRY(hn_check_handle(handle));
  HN_TRY(read_family(family, &pinned));
  if (!is_pinnable(pinned, type))
    return hn_fail(HONE_INVALID_ARGUMENT, "type", "type is %d, which is no precision of %s",
                   (int)type, hn_family_name(pinned));
  if (parameters)
    HN_TRY(hn_device_require_tunable(&handle->planner->device));
  if (pinned == HN_FEW)
    return hn_pin_precision(handle, pinned, hn_precision_by(HONE_Q4_0, type), parameters);
  if (pinned != HN_GEMM)
    return hn_pin_precision(handle, pinned, hn_precision_of(type), parameters);
  hn_precision modes[HN_MODE_COUNT] = {hn_precision_of(type)};
  int count = 1;
  for (hone_math math = HONE_MATH_TF32; (int)math < HN_MODE_COUNT; math++)
    if (hn_precision_in(math).a == type)
      modes[count++] = hn_precision_in(math);
  return pin_each(handle, pinned, modes, count, parameters);
}

static hone_status read_problem(hone_handle handle, const char *problem, hn_spec *spec) {
  HN_TRY(hn_check_handle(handle));
  return problem ? hn_spec_parse(problem, spec)
                 : hn_fail(HONE_INVALID_ARGUMENT, "problem", "problem is null");
}

hone_status hone_explain(hone_handle handle, const char *problem, hone_choice *choice) {
  hn_spec spec;
  HN_TRY(read_problem(handle, problem, &spec));
  if (!choice)
    return hn_fail(HONE_INVALID_ARGUMENT, "choice", "choice is null");
  return hn_explain_choice(handle, &spec, choice);
}

hone_status hone_explain_steps(hone_handle handle, const char *problem, size_t room,
                               hone_step *steps, size_t *count) {
  hn_spec spec;
  HN_TRY(read_problem(handle, problem, &spec));
  if (!count || (room > 0 && !steps))
    return hn_fail(HONE_INVALID_ARGUMENT, count ? "steps" : "count", "%s is null",
                   count ? "steps" : "count");
  hn_explanation explanation = {0};
  const hone_status status = hn_explain(handle, &spec, &explanation);
  *count = status == HONE_SUCCESS ? (size_t)explanation.step_count : 0;
  for (size_t i = 0; i < *count && i < room; i++)
    hn_describe_step(&explanation, &handle->planner->device, (int)i, &steps[i]);
  hn_explanation_destroy(&explanation);
  return status;
}
