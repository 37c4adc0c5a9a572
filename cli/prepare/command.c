// hone prepare
#include "arguments.h"
#include "commands.h"
#include "device.h"
#include "options.h"
#include "prepare/session.h"
#include "problem_words.h"
#include "process.h"
#include "report.h"
#include "runtime/disk_cache.h"

static const cli_option options[] = {
    {'w', "workload", "FILE",
     "prepare the problems in FILE, one a line; - is standard input. HONE_RECORD=FILE makes any "
     "program write such a file",
     NULL},
    {'j', "jobs", "COUNT", "compile in so many processes (default: one a core)", NULL},
    CLI_DEVICE_OPTION,
    CLI_JSON_OPTION,
    CLI_HELP_OPTION,
    {0}};

typedef struct request {
  workload problems;
  int64_t jobs; // 0 for the default
} request;

static hone_status take_option(void *context, int key, const char *value) {
  request *asked = context;
  return key == 'w' ? workload_add_file(&asked->problems, value)
                    : cli_parse_number(value, 1, PREPARE_MAX_JOBS, &asked->jobs);
}

// Each worker's context takes up to half a gigabyte of the device.
static int default_jobs(const hn_device *device) {
  const int64_t affordable = hn_clamp(device->global_bytes >> 30, 2, PREPARE_MAX_JOBS);
  return (int)hn_min(hn_cores(), affordable);
}

static const char *plural(int count) {
  return count == 1 ? "" : "s";
}

static void print_totals(const cli_arguments *arguments, const hn_device *device, int problems,
                         const prepare_totals *totals, double seconds) {
  const int kernels = totals->compiled + totals->cached;
  if (arguments->json)
    cli_json_print("hone-prepare",
                   json_pack("{so si si si sf sb sO}", "device", cli_json_device(device),
                             "problems", problems, "kernels", kernels, "compiled", totals->compiled,
                             "seconds", seconds, "interrupted", cli_interrupted(), "failures",
                             totals->failures));
  else
    printf(
        "Prepared %d kernel%s for %d problem%s on %s in %.1f s: %d compiled, %d from the cache.\n",
        kernels, plural(kernels), problems, plural(problems), device->name, seconds,
        totals->compiled, totals->cached);
}

static int prepare(const cli_arguments *arguments, const request *asked, hone_handle handle) {
  if (!hn_disk_cache_prepare())
    return cli_fail("compiled kernels cannot be kept: %s", hone_error_message());
  const hn_device *device = cli_device_of(handle);
  const double start = hn_now();
  if (arguments->selector)
    cli_set_variable("HONE_DEVICE", arguments->selector);
  cli_catch_interrupts();
  prepare_totals totals = {.failures = json_array()};
  const hone_status status = prepare_workload(
      handle, &asked->problems, asked->jobs ? (int)asked->jobs : default_jobs(device), &totals);
  if (status == HONE_SUCCESS)
    print_totals(arguments, device, asked->problems.count, &totals, hn_now() - start);
  const int failures = (int)json_array_size(totals.failures);
  json_decref(totals.failures);
  if (status != HONE_SUCCESS)
    return cli_exit_code(status);
  if (cli_interrupted())
    return cli_end_with(CLI_INTERRUPTED, "interrupted; the same command goes on from here");
  return failures ? cli_fail("%d problem%s could not be prepared", failures, plural(failures))
                  : CLI_DONE;
}

static int read_request(const cli_arguments *arguments, request *asked) {
  int code = cli_take_options(arguments, take_option, asked);
  if (code == CLI_DONE)
    code = cli_usage_code(
        workload_add_words(&asked->problems, arguments->operand_count, arguments->operands));
  if (code == CLI_DONE && asked->problems.count == 0)
    return cli_bad_usage("name a problem, such as sgemm 4096 4096 4096, or a file with --workload");
  return code;
}

static int run(const cli_arguments *arguments) {
  request asked = {0};
  hone_handle handle = NULL;
  int code = read_request(arguments, &asked);
  if (code == CLI_DONE)
    code = cli_exit_code(cli_open_handle(arguments->selector, &handle));
  if (code == CLI_DONE)
    code = prepare(arguments, &asked, handle);
  hone_destroy(handle);
  workload_free(&asked.problems);
  return code;
}

const cli_command cli_prepare = {
    .name = "hone prepare",
    .summary = "compile a program's kernels ahead, so that no call waits",
    .description =
        "Compiles the kernels that the problems need, on all cores, and keeps them in the "
        "cache. A program that makes those calls then compiles nothing. Run it again "
        "after tuning, and after an update of Hone or the driver.\n\n" CLI_PROBLEM_HELP,
    .examples = "HONE_RECORD=calls.txt ./program; hone prepare -w calls.txt\n"
                "hone prepare hgemm 768 1..512+1 768 beta=1",
    .options = options,
    .operands = "[PROBLEM]...",
    .most_operands = CLI_ANY_NUMBER,
    .operand_words = cli_list_problems,
    .run = run};
