#include "tune/cases.h"

#include <stdlib.h>

#include "api/explain.h"
#include "base/text.h"
#include "device.h"
#include "plan/solver.h"
#include "report.h"

case_text case_name(const hn_case *tuned) {
  case_text name = {""};
  if (tuned->exact)
    hn_shape_format(&tuned->problems[0], name.text);
  else
    hn_append(name.text, sizeof name.text, "%s%s %s", hn_precision_prefix(tuned->precision).text,
              hn_family_name(tuned->family), hn_class_name(tuned->shape_class));
  return name;
}

// A precision's alias tells all about it. Other types than the alias's are still tuned apart if
// they are named.
static hn_precision tuned_as(const cli_selection *chosen, const hn_device *device,
                             hn_precision precision) {
  return !precision.math && cli_selection_names(chosen, precision)
             ? precision
             : hn_alias_precision(hn_all_spaces(), device, precision);
}

static bool is_tuned_apart(const cli_selection *chosen, const hn_device *device,
                           const hn_case *tuned) {
  return (tuned->family == HN_FEW && cli_is_usual_for_few(tuned->precision)) ||
         hn_same_precision(tuned_as(chosen, device, tuned->precision), tuned->precision);
}

int cases_of_classes(const cli_selection *chosen, const hn_device *device, hn_case *cases) {
  const hn_precisions precisions = cli_selection_precisions(chosen);
  const int all = cli_list_class_cases(device->kind, &precisions, cases);
  int count = 0;
  for (int i = 0; i < all; i++)
    if (cli_selection_has(chosen, cases[i].family, cases[i].precision) &&
        is_tuned_apart(chosen, device, &cases[i]) && cli_is_reached(device, &cases[i]) &&
        hn_device_require(device, cases[i].precision.sum) == HONE_SUCCESS)
      cases[count++] = cases[i];
  return count;
}

// What the calls of a workload reach.
typedef struct reach {
  const cli_selection *chosen;
  hone_handle handle;
  const hn_device *device;
  workload shapes;
  hn_precisions precisions;
  unsigned classes[HN_MAX_PRECISIONS][HN_FAMILY_COUNT]; // for each of those, a bit for each class
} reach;

// The tuner times a shape by its plainest call, which may go to another family than this one did.
static bool can_be_timed(hone_handle handle, const hn_shape *shape) {
  const hn_spec spec = hn_shape_spec(shape);
  hn_shape reached;
  return cli_main_shape(handle, &spec, &reached) == HONE_SUCCESS && hn_shape_equal(&reached, shape);
}

static hone_status add_shape(reach *found, hn_shape shape, bool exact) {
  if (!cli_selection_has(found->chosen, shape.family, shape.precision))
    return HONE_SUCCESS;
  if (!hn_is_mixed(shape.precision))
    shape.precision = tuned_as(found->chosen, found->device, shape.precision);
  if (exact && can_be_timed(found->handle, &shape))
    return workload_add_shape(&found->shapes, &shape);
  const int place = hn_add_precision(&found->precisions, shape.precision);
  found->classes[place][shape.family] |= HN_FOR(hn_classify_on(found->device, &shape));
  return HONE_SUCCESS;
}

// What a solver cuts from its problem changes with its parameters, so that is tuned by class. So
// are the many small steps of a LAPACK routine: all but its factorisation, or its two solves.
static bool is_exact(const hn_routine_form *routine, const hn_noted_choice *choice) {
  return choice->outer < 0 &&
         (!hn_is_lapack(routine) ||
          (routine->families == 1U << choice->shape.family && choice->shape.family != HN_GEMM));
}

// The main choice comes first.
static hone_status add_choices(reach *found, const hn_routine_form *routine,
                               const hn_explanation *reached) {
  const hn_noted_choice *first = hn_main_choice(reached);
  if (first)
    HN_TRY(add_shape(found, first->shape, is_exact(routine, first)));
  for (int i = 0; i < reached->choice_count; i++)
    if (&reached->choices[i] != first)
      HN_TRY(add_shape(found, reached->choices[i].shape, is_exact(routine, &reached->choices[i])));
  return HONE_SUCCESS;
}

static hone_status add_call(reach *found, const hn_spec *spec) {
  hn_explanation reached = {.shapes_only = true};
  hone_status status = hn_explain(found->handle, spec, &reached);
  if (status == HONE_SUCCESS && reached.choice_count > 0) {
    status = add_choices(found, spec->routine, &reached);
  } else if (status != HONE_OUT_OF_MEMORY) {
    char text[HN_SPEC_TEXT_BYTES];
    hn_spec_format(spec, text);
    cli_warn("%s is left out: %s", text,
             status == HONE_SUCCESS ? "its kernel has nothing to tune" : hone_error_message());
    status = HONE_SUCCESS;
  }
  hn_explanation_destroy(&reached);
  return status;
}

// A recorded solve does not tell whether its triangle was transposed, so it stands for both.
static hone_status add_problem(reach *found, hn_spec spec) {
  hn_shape shape;
  const bool is_recorded_solve =
      spec.routine->function == HN_FN_TRSM && hn_spec_shape(&spec, &shape) == HONE_SUCCESS &&
      hn_device_require(found->device, shape.precision.sum) == HONE_SUCCESS;
  HN_TRY(add_call(found, &spec));
  hn_spec_set_flag(&spec, 'a', 't');
  return is_recorded_solve ? add_call(found, &spec) : HONE_SUCCESS;
}

static int list_cases(const reach *found, hn_case *cases) {
  const int shapes = found->shapes.count;
  for (int i = 0; i < shapes; i++) {
    const hn_shape shape = workload_shape(&found->shapes, i);
    cases[i] = hn_exact_case(&shape, found->device->kind);
  }
  const int end =
      shapes + cli_list_class_cases(found->device->kind, &found->precisions, cases + shapes);
  int count = shapes;
  for (const hn_case *next = cases + shapes; next < cases + end; next++) {
    const int place = hn_find_precision(&found->precisions, next->precision);
    if (place >= 0 && found->classes[place][next->family] & HN_FOR(next->shape_class) &&
        cli_is_reached(found->device, next))
      cases[count++] = *next;
  }
  return count;
}

hone_status cases_of_workload(const cli_selection *chosen, hone_handle handle,
                              const workload *problems, hn_case **cases, int *count) {
  reach found = {.chosen = chosen, .handle = handle, .device = cli_device_of(handle)};
  hone_status status = HONE_SUCCESS;
  for (int i = 0; status == HONE_SUCCESS && i < problems->count; i++)
    status = add_problem(&found, problems->specs[i]);
  *cases = status == HONE_SUCCESS
               ? calloc((size_t)found.shapes.count + CLI_MAX_CLASS_CASES, sizeof **cases)
               : NULL;
  *count = *cases ? list_cases(&found, *cases) : 0;
  workload_free(&found.shapes);
  return *cases || status != HONE_SUCCESS ? status : hn_fail_memory();
}
