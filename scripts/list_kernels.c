// Lists the kernels that a GPU would compile for every class's probes, without the GPU.
//
// Usage: list_kernels VENDOR ARCHITECTURE FOLDER
// Writes each source as FOLDER/NAME.cl, and prints a line "NAME OPTIONS" for each variant.
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "db/subject.h"
#include "plan/solver.h"
#include "report.h"
#include "selection.h"

static const char *folder;

// The linker puts this in the place of hn_compile.
hone_status list_variant(cl_context context, const hn_device *device, const hn_variant *variant,
                         cl_kernel *kernel) __asm__("__wrap_hn_compile");

hone_status list_variant(cl_context context, const hn_device *device, const hn_variant *variant,
                         cl_kernel *kernel) {
  (void)context;
  *kernel = NULL;
  const hn_source *source = variant->source;
  char options[HN_OPTIONS_BYTES];
  char path[HN_PATH_BYTES] = "";
  hn_variant_options(variant, device, options);
  printf("%s %s\n", source->name, options);
  hn_append(path, sizeof path, "%s/%s.cl", folder, source->name);
  return hn_replace_file(path, source->text, strlen(source->text), false);
}

static hone_status plan_probes(hn_planner *planner, hn_pins *pins) {
  hn_case cases[CLI_MAX_CLASS_CASES];
  const hn_precisions all = hn_unmixed_precisions();
  const int count = cli_list_class_cases(HN_GPU, &all, cases);
  for (int i = 0; i < count; i++)
    for (int j = 0; j < cases[i].problem_count; j++) {
      const hn_problem problem = hn_problem_from_shape(&cases[i].problems[j], (cl_mem[3]){NULL});
      hn_plan plan;
      hn_plan_init(&plan, planner, pins);
      plan.pinned = true;
      const hone_status status = hn_choose(&plan, &problem);
      hn_plan_destroy(&plan);
      HN_TRY(status);
    }
  return HONE_SUCCESS;
}

int main(int argc, char **argv) {
  if (argc != 4)
    return cli_fail("usage: list_kernels VENDOR ARCHITECTURE FOLDER");
  hn_identity identity = {.kind = HN_GPU};
  hn_append(identity.vendor, sizeof identity.vendor, "%s", argv[1]);
  hn_append(identity.architecture, sizeof identity.architecture, "%s", argv[2]);
  hn_append(identity.name, sizeof identity.name, "%s", argv[2]);
  folder = argv[3];

  static hn_planner planner;
  static hn_pins pins;
  planner.device = db_absent_subject(&identity).device;
  memcpy(planner.device.vendor, identity.vendor, sizeof identity.vendor);
  hn_kernel_cache_init(&planner.kernels, NULL, &planner.device);
  hn_pins_init(&pins);
  const hone_status status = hn_advisor_open(&planner.device, hn_all_spaces(), &planner.advisor);
  return cli_exit_code(status == HONE_SUCCESS ? plan_probes(&planner, &pins) : status);
}
