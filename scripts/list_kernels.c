// Lists the kernels that a GPU would compile, without the GPU.
//
// Usage: list_kernels VENDOR ARCHITECTURE FOLDER [sets | plan]
// Writes each source as FOLDER/NAME.cl, and prints a line "NAME OPTIONS" for each variant that the
// probes of all classes need, and LAPACK's other routines. Or else:
//   sets  prints "PREFIX SOLVER NAME=VALUE..." for each shipped set of GEMM parameters that the
//         GPU can run, in each precision. Some come twice.
//   plan  reads lines of "PROBLEM" or "PROBLEM:PIN", for GEMM. It prints the variants of each, and
//         then "= SOLVER NAME=VALUE..." for what was chosen, or "! REASON".
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "db/subject.h"
#include "lapack/routines.h"
#include "plan/routines.h"
#include "plan/solver.h"
#include "report.h"
#include "runtime/compiler.h"
#include "selection.h"
#include "tuning/database.h"
#include "tuning/sections.h"

static const char *folder;

// The linker puts this in the place of hn_compile.
hone_status list_variant(cl_context context, const hn_device *device, const hn_variant *variant,
                         hn_compiled *result) __asm__("__wrap_hn_compile");

hone_status list_variant(cl_context context, const hn_device *device, const hn_variant *variant,
                         hn_compiled *result) {
  (void)context;
  *result = (hn_compiled){0};
  const hn_source *source = variant->source;
  char options[HN_OPTIONS_BYTES];
  char path[HN_PATH_BYTES] = "";
  hn_variant_options(variant, device, options);
  printf("%s %s\n", source->name, options);
  hn_append(path, sizeof path, "%s/%s.cl", folder, source->name);
  return hn_replace_file(path, source->text, strlen(source->text), false);
}

static hone_status plan_problem(hn_planner *planner, hn_pins *pins, hn_routine routine,
                                hn_problem problem, hn_explanation *explanation) {
  hn_plan plan;
  hn_plan_init(&plan, planner, pins);
  plan.pinned = true;
  plan.explanation = explanation;
  const hone_status status = routine(&plan, &problem);
  hn_plan_destroy(&plan);
  return status;
}

static hn_problem problem_of(const hn_shape *shape) {
  return hn_problem_from_shape(shape, (cl_mem[3]){NULL});
}

// These reach the kernels of kernels/lapack, which belong to no family.
static hone_status plan_lapack(hn_planner *planner, hn_pins *pins, hone_type type) {
  enum { ORDER = 64, FEW = 4 };
  const hn_problem system = {.compute = type,
                             .batch = 1,
                             .a = hn_dense(NULL, type, ORDER, ORDER),
                             .c = hn_dense(NULL, type, ORDER, 1),
                             .info = hn_dense(NULL, HONE_I32, 1, 1)};
  HN_TRY(plan_problem(planner, pins, hn_plan_gels, system, NULL));
  HN_TRY(plan_problem(planner, pins, hn_plan_gelsy, system, NULL));
  hn_problem factors = system;
  factors.b = hn_dense(NULL, HONE_I32, FEW, 1);
  HN_TRY(plan_problem(planner, pins, hn_plan_laswp, factors, NULL));
  factors.b = hn_dense(NULL, HONE_I32, ORDER, 1);
  factors.c = hn_dense(NULL, type, 1, 1);
  factors.operation = HN_OP_DETERMINANT;
  return plan_problem(planner, pins, hn_plan_det, factors, NULL);
}

static hone_status plan_probes(hn_planner *planner, hn_pins *pins) {
  hn_case cases[CLI_MAX_CLASS_CASES];
  const hn_precisions all = hn_unmixed_precisions();
  const int count = cli_list_class_cases(HN_GPU, &all, cases);
  for (int i = 0; i < count; i++)
    for (int j = 0; j < cases[i].problem_count; j++)
      HN_TRY(plan_problem(planner, pins, hn_choose, problem_of(&cases[i].problems[j]), NULL));
  for (int i = 0; i < all.count; i++)
    if (hn_family_has(HN_GEQRF, all.items[i]))
      HN_TRY(plan_lapack(planner, pins, all.items[i].a));
  return HONE_SUCCESS;
}

static hone_status plan_request(hn_planner *planner, hn_pins *pins, char *request,
                                hn_explanation *explanation) {
  char *colon = strchr(request, ':');
  hn_pin pin = {.solver_only = !strchr(request + strcspn(request, ":"), '=')};
  if (colon) {
    *colon = '\0';
    HN_TRY(hn_config_parse(hn_all_spaces(), HN_GEMM, colon + 1, &pin.config));
  }
  hn_shape shape;
  HN_TRY(hn_shape_parse(request, &shape));
  if (shape.family != HN_GEMM)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "it is no GEMM");
  const char *reason = colon && !pin.solver_only
                           ? hn_why_unsupported(&pin.config, &planner->device, shape.precision)
                           : NULL;
  if (reason)
    return hn_fail(HONE_UNSUPPORTED, NULL, "the parameters cannot run: %s", reason);
  hn_pins_set(pins, HN_GEMM, shape.precision, colon ? &pin : NULL);
  HN_TRY(plan_problem(planner, pins, hn_plan_gemm, problem_of(&shape), explanation));
  const hn_noted_choice *choice = hn_main_choice(explanation);
  if (!choice || choice->shape.family != HN_GEMM)
    return hn_fail(HONE_UNSUPPORTED, NULL, "it runs on no GEMM kernel");
  if (colon && choice->candidate.config.space != pin.config.space)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%s does not take it: %s", pin.config.space->name,
                   explanation->passed_over);
  char text[HN_CONFIG_TEXT_BYTES];
  hn_config_format(&choice->candidate.config, text);
  printf("= %s\n", text);
  return HONE_SUCCESS;
}

static hone_status plan_requests(hn_planner *planner, hn_pins *pins) {
  char request[HN_SPEC_TEXT_BYTES + HN_CONFIG_TEXT_BYTES];
  while (fgets(request, sizeof request, stdin)) {
    request[strcspn(request, "\n")] = '\0';
    hn_explanation explanation = {0};
    if (plan_request(planner, pins, request, &explanation) != HONE_SUCCESS)
      printf("! %.*s\n", (int)strcspn(hone_error_message(), "\n"), hone_error_message());
    hn_explanation_destroy(&explanation);
    // The next request lists its variants, also if this one had them.
    hn_kernel_cache_destroy(&planner->kernels);
    hn_kernel_cache_init(&planner->kernels, NULL, &planner->device);
  }
  return HONE_SUCCESS;
}

static void print_set(const hn_device *device, const hn_config *config, hn_precision precision) {
  char text[HN_CONFIG_TEXT_BYTES];
  hn_config_format(config, text);
  if (hn_device_require(device, precision.sum) == HONE_SUCCESS &&
      !hn_why_unsupported(config, device, precision))
    printf("%s %s\n", hn_precision_prefix(precision).text, text);
}

// Lookup offers the best of other devices' files too.
static hone_status list_offers(hn_planner *planner, const hn_case *wanted) {
  const hn_advice *advice = NULL;
  HN_TRY(hn_advise(planner->advisor, &wanted->problems[0], &advice));
  for (int i = 0; i < advice->count; i++)
    print_set(&planner->device, &advice->candidates[i].config, wanted->precision);
  return HONE_SUCCESS;
}

static void list_presets(const hn_device *device, const hn_case *wanted) {
  for (hn_spaces space = hn_all_spaces(); *space; space++) {
    hn_config presets[HN_MAX_CANDIDATES];
    const int count =
        hn_presets((const hn_space *[]){*space, NULL}, device, HN_GEMM, wanted->precision,
                   wanted->shape_class, presets, HN_COUNT(presets));
    for (int i = 0; i < count; i++)
      print_set(device, &presets[i], wanted->precision);
  }
}

static void list_rows(const hn_device *device, const hn_section *section) {
  hn_case tuned;
  if (!hn_case_of(&section->heading, HN_GPU, &tuned) || tuned.family != HN_GEMM)
    return;
  for (int i = 0; i < section->row_count; i++) {
    hn_trial trial;
    if (hn_trial_of(&section->rows[i], hn_all_spaces(), HN_GEMM, &trial) &&
        (trial.outcome == HN_TIMED || trial.outcome == HN_UNMEASURED))
      print_set(device, &trial.config, tuned.precision);
  }
}

static hone_status list_sets(hn_planner *planner, const hn_identity *identity) {
  hn_case cases[CLI_MAX_CLASS_CASES];
  const hn_precisions all = hn_unmixed_precisions();
  const int count = cli_list_class_cases(HN_GPU, &all, cases);
  for (int i = 0; i < count; i++)
    if (cases[i].family == HN_GEMM) {
      HN_TRY(list_offers(planner, &cases[i]));
      list_presets(&planner->device, &cases[i]);
    }
  for (const hn_shipped_file *shipped = hn_shipped_files; shipped->name; shipped++) {
    hn_device_file file = {0};
    HN_TRY(hn_device_file_parse(shipped->text, shipped->name, NULL, &file));
    for (int i = 0; hn_same_architecture(&file.identity, identity) && i < file.section_count; i++)
      list_rows(&planner->device, file.sections[i]);
    hn_device_file_free(&file);
  }
  return HONE_SUCCESS;
}

int main(int argc, char **argv) {
  const bool sets = argc == 5 && strcmp(argv[4], "sets") == 0;
  const bool plans = argc == 5 && strcmp(argv[4], "plan") == 0;
  if (argc != 4 && !sets && !plans)
    return cli_fail("usage: list_kernels VENDOR ARCHITECTURE FOLDER [sets | plan]");
  hn_identity identity = {.kind = HN_GPU};
  hn_append(identity.vendor, sizeof identity.vendor, "%s", argv[1]);
  hn_append(identity.architecture, sizeof identity.architecture, "%s", argv[2]);
  hn_append(identity.name, sizeof identity.name, "%s", argv[2]);
  folder = argv[3];

  static hn_planner planner;
  static hn_pins pins;
  planner.device = db_absent_subject(&identity).device;
  memcpy(planner.device.vendor, identity.vendor, sizeof identity.vendor);
  // Lookup goes by what the device is taken for, and would give another GPU's parameters.
  if (strcmp(hn_identify(&planner.device).architecture, identity.architecture) != 0)
    return cli_fail("%s has no architecture %s", identity.vendor, identity.architecture);
  hn_kernel_cache_init(&planner.kernels, NULL, &planner.device);
  hn_pins_init(&pins);
  const hone_status status = hn_advisor_open(&planner.device, hn_all_spaces(), &planner.advisor);
  return cli_exit_code(status != HONE_SUCCESS ? status
                       : sets                 ? list_sets(&planner, &identity)
                       : plans                ? plan_requests(&planner, &pins)
                                              : plan_probes(&planner, &pins));
}
