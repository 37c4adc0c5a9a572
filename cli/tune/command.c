// hone tune
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "commands.h"
#include "device.h"
#include "options.h"
#include "pin.h"
#include "problem_words.h"
#include "report.h"
#include "runtime/grid.h"
#include "tune/cases.h"
#include "tune/session.h"

enum { DEFAULT_BUDGET = 5 * 60, EXHAUSTIVE = CLI_OWN_KEYS, PROFILE };

static const cli_option options[] = {
    {'b', "budget", "TIME", "end within this time, such as 90s or 1h (default: 5m)", NULL},
    {'p', "precision", "LIST",
     "some of h, s, d, c and z; for gemm also bf16, i8, tf32, split and f16acc, and for gemm_few "
     "pairs such as q4_kxh (default: all that the device has; bf16 runs on half's results, and "
     "all quantised types on q4_0's)",
     cli_list_precisions},
    {'w', "workload", "FILE",
     "tune exactly the problems in FILE, one a line; - is standard input. HONE_RECORD=FILE makes "
     "any program write such a file",
     NULL},
    {'j', "jobs", "COUNT", "compile in so many processes (default: one a core)", NULL},
    {EXHAUSTIVE, "exhaustive", "PART",
     "print the time of every point in a part of a solver's space, on one problem, and save "
     "nothing",
     cli_list_solvers},
    {PROFILE, "profile", NULL,
     "measure only the device's bandwidth, arithmetic rates and cost of a launch", NULL},
    CLI_DEVICE_OPTION,
    CLI_JSON_OPTION,
    CLI_HELP_OPTION,
    {0}};

typedef struct request {
  cli_selection chosen;
  workload problems;
  double start, budget;
  int64_t jobs; // 0 for the default
  const char *selector, *exhaustive;
  bool prints_json, profiles;
} request;

static hone_status take_option(void *context, int key, const char *value) {
  request *asked = context;
  switch (key) {
  case 'b':
    return cli_parse_duration(value, &asked->budget);
  case 'p':
    return cli_parse_precisions(value, &asked->chosen.precisions);
  case 'j':
    return cli_parse_number(value, 1, POOL_MAX_JOBS, &asked->jobs);
  case 'w':
    HN_TRY(workload_add_file(&asked->problems, value));
    // Waiting for a pipe to bring the workload is no part of the budget.
    if (strcmp(value, "-") == 0 || hn_is_stream(value))
      asked->start = hn_now();
    return HONE_SUCCESS;
  case PROFILE:
    asked->profiles = true;
    return HONE_SUCCESS;
  default:
    asked->exhaustive = value;
    return HONE_SUCCESS;
  }
}

static bool is_precision(const char *word) {
  return hn_read_precision(&word).a && !*word;
}

static hone_status read_operands(const cli_arguments *arguments, request *asked) {
  if (cli_has_sizes(arguments->operand_count, arguments->operands))
    return workload_add_words(&asked->problems, arguments->operand_count, arguments->operands);
  for (int i = 0; i < arguments->operand_count; i++)
    HN_TRY(is_precision(arguments->operands[i])
               ? cli_parse_precisions(arguments->operands[i], &asked->chosen.precisions)
               : cli_selection_add(&asked->chosen, arguments->operands[i]));
  return HONE_SUCCESS;
}

static hone_status find_device(const request *asked, hn_device *device) {
  cl_device_id id = NULL;
  HN_TRY(hone_find_device(asked->selector, &id));
  HN_TRY(hn_device_describe(id, device));
  HN_TRY(hn_device_require_tunable(device));
  *device = hn_device_for_tuning(device);
  const hn_precisions precisions = cli_selection_precisions(&asked->chosen);
  for (int i = 0; i < precisions.count; i++)
    if (cli_selection_names(&asked->chosen, precisions.items[i]))
      HN_TRY(hn_device_require(device, precisions.items[i].sum));
  return HONE_SUCCESS;
}

static hone_status list_cases(const request *asked, const hn_device *device, hn_case **cases,
                              int *count) {
  if (asked->problems.count == 0) {
    if (!(*cases = calloc(CLI_MAX_CLASS_CASES, sizeof **cases)))
      return hn_fail_memory();
    *count = cases_of_classes(&asked->chosen, device, *cases);
    return HONE_SUCCESS;
  }
  hone_handle handle = NULL;
  hone_status status = cli_open_handle(asked->selector, &handle);
  if (status == HONE_SUCCESS)
    status = cases_of_workload(&asked->chosen, handle, &asked->problems, cases, count);
  hone_destroy(handle);
  return status;
}

static int tune(const request *asked) {
  const workload *problems = &asked->problems;
  hn_device device;
  session_settings settings = {.device = &device,
                               .selector = asked->selector,
                               .clock = {.start = asked->start, .budget = asked->budget},
                               .prints_json = asked->prints_json};
  const hone_status status = find_device(asked, &device);
  if (status != HONE_SUCCESS)
    return cli_exit_code(status);
  if (asked->profiles) {
    cli_catch_interrupts();
    return session_profile(&settings);
  }
  settings.jobs = asked->jobs ? (int)asked->jobs : pool_default_jobs(&device);

  hn_case *cases = NULL;
  int count = 0;
  int code = CLI_DONE;
  const hone_status listed = list_cases(asked, &device, &cases, &count);
  cli_catch_interrupts();
  if (listed != HONE_SUCCESS)
    code = cli_exit_code(listed);
  else if (count == 0)
    code = cli_fail("%s", problems->count ? "none of the problems is left to tune"
                                          : "nothing is left to tune: only gemm has bf16, i8 and "
                                            "the modes, and a mode or a precision of gemm_few is "
                                            "tuned only where it is used");
  else if (asked->exhaustive)
    code = session_time_all(&settings, &cases[0], asked->exhaustive);
  else
    code = session_tune(&settings, cases, count);
  free(cases);
  return code;
}

static int run(const cli_arguments *arguments) {
  request asked = {.start = hn_now(),
                   .budget = DEFAULT_BUDGET,
                   .selector = arguments->selector,
                   .prints_json = arguments->json};
  int code = cli_take_options(arguments, take_option, &asked);
  if (code == CLI_DONE)
    code = cli_usage_code(read_operands(arguments, &asked));
  if (code == CLI_DONE && asked.exhaustive && asked.problems.count != 1)
    code = cli_bad_usage("--exhaustive needs one problem, such as sgemm 512 512 512");
  if (code == CLI_DONE && asked.profiles && (asked.problems.count || arguments->operand_count))
    code = cli_bad_usage("--profile takes no routine, problem or workload");
  if (code == CLI_DONE)
    code = tune(&asked);
  workload_free(&asked.problems);
  return code;
}

const cli_command cli_tune = {
    .name = "hone tune",
    .summary = "find the fastest kernels for a device",
    .description =
        "Searches for the fastest kernels on a device, and saves them where the library finds "
        "them. It can be stopped at any time, and the next run goes on from there.\n\n"
        "A ROUTINE is a routine, with or without its precision (sgemm, syrk, dgetrs), or a "
        "family of kernels: gemm, gemm_few, gemv_n, gemv_t, symv, rank, solve, map, reduce, copy, "
        "transpose, potrf, getrf, geqrf. It is tuned for all sizes, and a PROBLEM for its own "
        "alone. Without either, "
        "all are tuned, those that matter most first.\n\n" CLI_PROBLEM_HELP,
    .examples = "hone tune\n"
                "hone tune gemm trsm --precision s,d --budget 15m\n"
                "hone tune q4_kxh gemm_few\n"
                "hone tune sgemm 4096 16 4096 tn\n"
                "HONE_RECORD=problems.txt ./program; hone tune -w problems.txt\n"
                "hone tune sgemm 512 512 512 --exhaustive 'tiled tile_m=* tile_k=8,16'",
    .options = options,
    .operands = "[ROUTINE... | PROBLEM...]",
    .most_operands = CLI_ANY_NUMBER,
    .operand_words = cli_list_tunable,
    .run = run};
