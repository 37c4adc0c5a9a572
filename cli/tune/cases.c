#include "tune/cases.h"

#include "base/text.h"
#include "plan/solver.h"
#include "report.h"

// The products of a solve's first three halvings are 7/8 of its arithmetic.
// A small triangle is not halved.
enum { HALVINGS = 3, SMALLEST_HALF = 64 };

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

int cases_of_classes(const cli_selection *chosen, const hn_device *device, hn_case *cases) {
  const hn_precisions precisions = cli_selection_precisions(chosen);
  const int all = cli_list_class_cases(device->kind, &precisions, cases);
  int count = 0;
  for (int i = 0; i < all; i++)
    if (cli_selection_has(chosen, cases[i].family, cases[i].precision) &&
        hn_same_precision(tuned_as(chosen, device, cases[i].precision), cases[i].precision) &&
        hn_device_require(device, cases[i].precision.sum) == HONE_SUCCESS)
      cases[count++] = cases[i];
  return count;
}

// The list holds only classes.
static int add_class_of(const hn_shape *shape, hn_device_kind kind, hn_case *cases, int count) {
  const hn_class shape_class = hn_classify(shape, kind);
  for (int i = 0; i < count; i++)
    if (cases[i].family == shape->family &&
        hn_same_precision(cases[i].precision, shape->precision) &&
        cases[i].shape_class == shape_class)
      return count;
  cases[count] = hn_class_case(shape->family, shape->precision, shape_class, kind);
  return count + 1;
}

// Classes, because the products' exact shapes change with the solve's parameters, and with its
// transposition, which a workload does not tell.
static int add_products_of(const hn_shape *solve, const cli_selection *chosen, hn_device_kind kind,
                           hn_case *cases, int count) {
  const unsigned families = solve->n > 1 ? 1U << HN_GEMM : 1U << HN_GEMV_N | 1U << HN_GEMV_T;
  for (hn_family family = 0; family < HN_FAMILY_COUNT; family++) {
    if (!(families >> family & 1) || !cli_selection_has(chosen, family, solve->precision))
      continue;
    for (int depth = 1; depth <= HALVINGS && solve->m >> depth >= SMALLEST_HALF; depth++) {
      const int64_t half = solve->m >> depth;
      const hn_shape product = {.family = family,
                                .precision = solve->precision,
                                .m = half,
                                .n = family == HN_GEMM ? solve->n : half,
                                .k = family == HN_GEMM ? half : 1,
                                .batch = solve->batch};
      count = add_class_of(&product, kind, cases, count);
    }
  }
  return count;
}

// Lists each problem once, in the precision that it is tuned in.
static hone_status choose_problems(const cli_selection *chosen, const hn_device *device,
                                   const workload *problems, workload *tuned) {
  for (int i = 0; i < problems->count; i++) {
    hn_shape shape = problems->shapes[i];
    if (!cli_selection_has(chosen, shape.family, shape.precision))
      continue;
    if (!hn_is_mixed(shape.precision))
      shape.precision = tuned_as(chosen, device, shape.precision);
    if (hn_device_require(device, shape.precision.sum) == HONE_SUCCESS) {
      HN_TRY(workload_add(tuned, &shape));
    } else {
      const hn_case left_out = hn_exact_case(&shape, device->kind);
      cli_warn("%s is left out: %s", case_name(&left_out).text, hone_error_message());
    }
  }
  return HONE_SUCCESS;
}

hone_status cases_of_workload(const cli_selection *chosen, const hn_device *device,
                              const workload *problems, hn_case *cases, int *count) {
  workload tuned = {0};
  const hone_status status = choose_problems(chosen, device, problems, &tuned);
  int classes = 0;
  for (int i = 0; i < tuned.count; i++) {
    const hn_shape *shape = &tuned.shapes[i];
    cases[i] = hn_exact_case(shape, device->kind);
    if (shape->family == HN_SOLVE)
      classes = add_products_of(shape, chosen, device->kind, cases + tuned.count, classes);
  }
  *count = tuned.count + classes;
  workload_free(&tuned);
  return status;
}
