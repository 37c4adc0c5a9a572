// Pinning a solver, and telling which would run.
#include <string.h>

#include "api/handle.h"
#include "base/text.h"
#include "plan/solver.h"
#include "tuning/routine_names.h"
#include "tuning/shape_text.h"

static hone_status read_family(const char *name, hn_family *family) {
  if (name && hn_family_from_name(name, family))
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, "family", "family is \"%.64s\", and must be one of%s",
                 name ? name : "", hn_list_families().text);
}

static bool has_fitting_preset(const hn_space *space, const hn_device *device,
                               hn_precision precision) {
  const hn_space *const alone[] = {space, NULL};
  hn_config preset;
  for (hn_class shape_class = 0; shape_class < HN_CLASS_COUNT; shape_class++)
    if (hn_presets(alone, device, space->family, precision, shape_class, &preset, 1))
      return true;
  return false;
}

static const char *why_pin_unsupported(const hn_pin *pin, const hn_device *device,
                                       hn_precision precision) {
  if (pin->solver_only && has_fitting_preset(pin->config.space, device, precision))
    return NULL;
  return hn_why_unsupported(&pin->config, device, precision);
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
      fitting |= (unsigned)!why_pin_unsupported(&pin, device, precisions[i]) << i;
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

hone_status hone_pin(hone_handle handle, const char *family, hone_type type,
                     const char *parameters) {
  hn_family pinned = HN_GEMM;
  HN_TRY(hn_check_handle(handle));
  HN_TRY(read_family(family, &pinned));
  if (!hn_is_floating(type) &&
      (!hn_traits_of(type)->prefix[0] || !hn_families[pinned].is_general_product))
    return hn_fail(HONE_INVALID_ARGUMENT, "type", "type is %d, which is no precision of %s",
                   (int)type, hn_family_name(pinned));
  if (parameters)
    HN_TRY(hn_device_require_tunable(&handle->planner->device));
  if (!hn_families[pinned].is_general_product || type != HONE_F32)
    return hn_pin_precision(handle, pinned, hn_precision_of(type), parameters);
  hn_precision singles[HN_MODE_COUNT];
  for (hone_math math = 0; (int)math < HN_MODE_COUNT; math++)
    singles[math] = hn_single_in(math);
  return pin_each(handle, pinned, singles, HN_MODE_COUNT, parameters);
}

// Notes each solver before the chosen one whose presets for this class are all unsupported.
static void note_unsupported(const hn_device *device, const hn_shape *shape,
                             hn_explanation *explanation) {
  const hn_class shape_class = hn_classify_on(device, shape);
  for (hn_spaces space = hn_all_spaces(); *space != explanation->chosen.config.space; space++) {
    const char *reason =
        (*space)->family == shape->family
            ? hn_why_presets_unsupported(*space, device, shape->precision, shape_class)
            : NULL;
    if (reason)
      hn_note_passed_over(explanation, *space, reason);
  }
}

hone_status hone_explain(hone_handle handle, const char *problem, hone_choice *choice) {
  HN_TRY(hn_check_handle(handle));
  if (!problem || !choice)
    return hn_fail(HONE_INVALID_ARGUMENT, problem ? "choice" : "problem", "%s is null",
                   problem ? "choice" : "problem");
  const hn_device *device = &handle->planner->device;
  hn_shape shape;
  HN_TRY(hn_shape_parse(problem, &shape));
  HN_TRY(hn_device_require(device, shape.precision.sum));

  const hn_problem unbound = hn_problem_from_shape(&shape, (const cl_mem[3]){NULL, NULL, NULL});
  hn_explanation explanation = {0};
  hn_plan plan;
  hn_start_plan(handle, &plan);
  plan.explanation = &explanation;
  const hone_status status = hn_plan_routine(&plan, hn_choose, &unbound);
  hn_plan_destroy(&plan);
  HN_TRY(status);

  note_unsupported(device, &shape, &explanation);
  *choice = (hone_choice){0};
  hn_append(choice->family, sizeof choice->family, "%s", hn_family_name(shape.family));
  hn_append(choice->shape_class, sizeof choice->shape_class, "%s",
            hn_class_name(hn_classify_on(device, &shape)));
  hn_config_format(&explanation.chosen.config, choice->parameters);
  hn_append(choice->origin, sizeof choice->origin, "%s", explanation.chosen.origin);
  hn_append(choice->passed_over, sizeof choice->passed_over, "%s", explanation.passed_over);
  return HONE_SUCCESS;
}
