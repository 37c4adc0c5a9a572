// hone bench
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "bench/bandwidth.h"
#include "bench/defaults.h"
#include "bench/formats.h"
#include "bench/request.h"
#include "bench/saving.h"
#include "bench/summary.h"
#include "bench/table.h"
#include "commands.h"
#include "device.h"
#include "problem_words.h"
#include "process.h"
#include "report.h"

// Files are rewritten as the run goes on, so one that is killed keeps its results. That takes
// longer as they grow, and is kept to a share of the time.
static const double least_save_interval = 2, saving_share = 0.05;

static bool prints_table(const cli_bench_request *asked) {
  for (cli_output output = 0; output < CLI_OUTPUTS; output++)
    if (asked->outputs.paths[output] && strcmp(asked->outputs.paths[output], "-") == 0)
      return false;
  return !asked->prints_json;
}

static bool draws(const cli_bench_request *asked) {
  return asked->outputs.paths[CLI_PAGE] || asked->outputs.paths[CLI_PLOTS];
}

static int print_json(const cli_results *results) {
  cli_document document = {0};
  cli_write_json(&document, results);
  if (!document.incomplete)
    fputs(document.text, stdout);
  free(document.text);
  return document.incomplete ? cli_exit_code(hn_fail_memory()) : CLI_DONE;
}

static int conclude(const cli_bench_request *asked, cli_saver *saver) {
  cli_progress_clear();
  const int code = cli_save(saver);
  if (prints_table(asked))
    cli_print_summary(saver->results);
  return asked->prints_json && print_json(saver->results) != CLI_DONE ? CLI_FAILED : code;
}

static bool suits_any(hone_handle handle, const cli_pin *pin, const workload *problems) {
  for (int i = 0; i < problems->count; i++) {
    hn_shape reached;
    const hn_spec *spec = &problems->specs[i];
    const bool reaches = cli_main_shape(handle, spec, &reached) == HONE_SUCCESS;
    if (pin->families & (reaches ? 1U << reached.family : spec->routine->families))
      return true;
  }
  return false;
}

// A peer that was named must start.
static int add_entrants(const cli_bench_request *asked, cli_contest *contest) {
  for (const cli_pin *pin = asked->pins; pin < asked->pins + asked->pin_count; pin++) {
    if (!suits_any(contest->bench.handle, pin, &asked->problems))
      return cli_bad_usage("--pin: \"%s\" suits the family of none of the problems", pin->text);
    if (cli_contest_add_pin(contest, pin) != HONE_SUCCESS)
      return cli_fail("%s", hone_error_message());
  }
  if (!asked->names_peers)
    cli_contest_add_installed_peers(contest, &asked->problems);
  for (int i = 0; i < CLI_PEER_KINDS; i++)
    if (asked->named_peers[i] && cli_contest_add_peer(contest, cli_peer_kinds[i]) != HONE_SUCCESS)
      return cli_fail("cannot compare with %s: %s", cli_peer_kinds[i]->name, hone_error_message());
  return CLI_DONE;
}

// Adds the problem's row to the results. After an interrupt there is none.
static hone_status run_problem(cli_contest *contest, const hn_spec *spec, cli_row **row) {
  cli_row timed = cli_row_for(spec);
  if (!cli_interrupted())
    cli_contest_run(contest, &timed);
  const hone_status status =
      cli_interrupted() ? HONE_SUCCESS : cli_results_row(contest->results, spec, row);
  if (*row)
    **row = timed;
  else
    cli_row_destroy(&timed);
  return status;
}

static int run_problems(const cli_bench_request *asked, cli_contest *contest) {
  cli_results *results = contest->results;
  if (draws(asked) || asked->outputs.paths[CLI_JSON] || asked->prints_json)
    results->bandwidth = cli_measure_bandwidth(contest);
  cli_catch_interrupts();
  cli_table table = {.results = results};
  for (int i = 0; i < asked->problems.count; i++)
    cli_table_make_room(&table, &asked->problems.specs[i]);
  if (prints_table(asked))
    cli_table_print_head(&table);
  cli_saver saver = {.outputs = &asked->outputs, .results = results};
  bool passed = true;
  bool wrong = false;
  double next_save = 0;
  for (int i = 0; i < asked->problems.count; i++) {
    cli_row *row = NULL;
    if (run_problem(contest, &asked->problems.specs[i], &row) != HONE_SUCCESS)
      return cli_fail("%s", hone_error_message());
    if (!row)
      break;
    passed &= cli_row_passes(results, row);
    wrong |= cli_row_is_wrong(row);
    if (prints_table(asked))
      cli_table_print_row(&table, row);
    const double start = hn_now();
    if (start < next_save || !cli_row_is_timed(results, row) || i + 1 == asked->problems.count)
      continue;
    if (cli_save(&saver) != CLI_DONE)
      return CLI_FAILED;
    next_save = start + fmax(least_save_interval, (hn_now() - start) / saving_share);
  }
  saver.state = results->row_count < asked->problems.count ? CLI_STOPPED
                : passed                                   ? CLI_ENDED
                                                           : CLI_ENDED_WITH_FAILURES;
  const int code = conclude(asked, &saver);
  if (saver.state == CLI_STOPPED)
    return cli_end_with(CLI_INTERRUPTED, "interrupted after %d of %d problems", results->row_count,
                        asked->problems.count);
  return wrong ? CLI_WRONG_RESULT : passed ? code : CLI_FAILED;
}

static hone_status add_defaults(cli_bench_request *asked, const hn_device *device) {
  if (asked->routine_count > 0)
    return cli_routine_problems(device, draws(asked), asked->routine_count, asked->routines,
                                &asked->problems);
  return asked->problems.count == 0 ? cli_default_problems(device, draws(asked), &asked->problems)
                                    : HONE_SUCCESS;
}

static int measure(cli_bench_request *asked, cli_results *results) {
  cli_contest contest;
  hone_status status = cli_contest_open(&contest, asked->selector, results);
  contest.seconds = asked->seconds;
  contest.tells_gaps = true;
  if (status == HONE_SUCCESS)
    status = add_defaults(asked, cli_device_of(contest.bench.handle));
  int code = cli_exit_code(status);
  if (code == CLI_DONE)
    code = add_entrants(asked, &contest);
  if (code == CLI_DONE)
    code = run_problems(asked, &contest);
  cli_contest_close(&contest);
  return code;
}

static int show_saved(const cli_bench_request *asked, const cli_results *results) {
  if (prints_table(asked)) {
    cli_table table = {.results = results};
    for (int i = 0; i < results->row_count; i++)
      cli_table_make_room(&table, &results->rows[i].spec);
    cli_table_print_head(&table);
    for (int i = 0; i < results->row_count; i++)
      cli_table_print_row(&table, &results->rows[i]);
  }
  return conclude(asked,
                  &(cli_saver){.outputs = &asked->outputs, .results = results, .state = CLI_ENDED});
}

static int run(const cli_arguments *arguments) {
  cli_bench_request asked = {0};
  int code = cli_read_bench_request(arguments, &asked);
  if (code == CLI_DONE)
    code = asked.results.entrant_count > 0 ? show_saved(&asked, &asked.results)
                                           : measure(&asked, &asked.results);
  workload_free(&asked.problems);
  cli_results_destroy(&asked.results);
  return code;
}

const cli_command cli_bench = {
    .name = "hone bench",
    .summary = "time Hone beside cuBLAS, cuSOLVER, OpenBLAS and CLBlast",
    .description =
        "Times Hone beside the other libraries that are installed, on the same data, and checks "
        "the results. Above 1.00x Hone is the faster. With no problem it runs a list that suits "
        "the device or, for plots, each routine over a range of sizes. A ROUTINE (dgemm, syrk) "
        "is timed at the sizes of that list. An output FILE of - is standard output, in "
        "place of the table.\n\n" CLI_PROBLEM_HELP "\n\n"
        "A size may be a range: 64..4096 doubles, 64..4096x1.5 grows by that factor, and "
        "64..4096+64 by that step. A range by itself stands for all the routine's "
        "sizes.\n\n" CLI_PIN_HELP,
    .examples = "hone bench --report speed.html\n"
                "hone bench hgemm dgemv\n"
                "hone bench sgemm 4096 4096 4096 dgemv 8192 8192 t\n"
                "hone bench dsyr2k 2048 512 ut beta=1 snrm2 1000000 inc=2\n"
                "hone bench dgetrf 256..4096 spotrf 32 batch=20000\n"
                "hone bench --save gemm.json sgemm 64..4096 hgemm 4096 1..256 4096 tn\n"
                "hone bench --from gemm.json --plots pictures\n"
                "hone bench --peers none --pin \"tiled tile_m=64\" sgemm 1024 1024 1024",
    .options = cli_bench_options,
    .operands = "[ROUTINE... | PROBLEM...]",
    .most_operands = CLI_ANY_NUMBER,
    .operand_words = cli_list_problems,
    .run = run};
