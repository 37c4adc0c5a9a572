#include "bench/request.h"

#include <string.h>

#include "arguments.h"
#include "base/text.h"
#include "bench/contest.h"
#include "bench/defaults.h"
#include "bench/formats.h"
#include "options.h"
#include "problem_words.h"
#include "process.h"
#include "report.h"

enum { PEERS = CLI_OWN_KEYS, PIN, TIME, FROM, OUTPUT };

static void list_peers(cli_words *words) {
  for (int i = 0; i < CLI_PEER_KINDS; i++) {
    char name[CLI_WORD_BYTES] = "";
    for (const char *c = cli_peer_kinds[i]->name; *c; c++)
      hn_append(name, sizeof name, "%c", hn_lower(*c));
    cli_add_word(words, "%s", name);
  }
  cli_add_word(words, "none");
}

const cli_option cli_bench_options[] = {
    {'w', "workload", "FILE", "time the problems in FILE, one a line; - is standard input", NULL},
    {PEERS, "peers", "LIST",
     "some of cublas, cusolver, openblas and clblast, or none (default: those that run on the "
     "device)",
     list_peers},
    {PIN, "pin", "PIN", "also time this solver; may be repeated", cli_list_solvers},
    {TIME, "time", "TIME", "how long to time each library at each problem (default: 0.2s)", NULL},
    {FROM, "from", "FILE", "measure nothing, and take saved results; may be repeated", NULL},
    {OUTPUT + CLI_JSON, "save", "FILE", "write the results as JSON, for --from", NULL},
    {OUTPUT + CLI_CSV, "csv", "FILE", "write a line for each problem and library", NULL},
    {OUTPUT + CLI_PAGE, "report", "FILE", "write one HTML page of plots and figures", NULL},
    {OUTPUT + CLI_PLOTS, "plots", "FOLDER", "write the same plots as SVG files", NULL},
    CLI_DEVICE_OPTION,
    CLI_JSON_OPTION,
    CLI_HELP_OPTION,
    {0}};

static bool name_peer(const char *name, cli_bench_request *asked) {
  for (int i = 0; i < CLI_PEER_KINDS; i++) {
    if (hn_equal_nocase(name, cli_peer_kinds[i]->name)) {
      asked->named_peers[i] = true;
      return true;
    }
  }
  return hn_equal_nocase(name, "none");
}

static hone_status read_peers(const char *text, cli_bench_request *asked) {
  char name[CLI_WORD_BYTES] = "";
  bool known = false;
  asked->names_peers = true;
  while (hn_next_word(&text, name, sizeof name) && (known = name_peer(name, asked)))
    continue;
  if (known)
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                 "\"%s\" is no peer: write cublas, cusolver, openblas, clblast or none%s", name,
                 cli_suggest(name, list_peers).text);
}

static bool is_standard_output(const char *path) {
  const cli_location named = cli_locate(path);
  const cli_location printed = cli_locate_stdout();
  return strcmp(path, "-") == 0 || cli_same_location(&named, &printed);
}

static hone_status read_output(cli_output output, const char *path, cli_bench_request *asked) {
  const char **paths = asked->outputs.paths;
  paths[output] = path;
  if (!is_standard_output(path))
    return HONE_SUCCESS;
  if (output == CLI_PLOTS)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "\"%s\" names no folder", path);
  if (asked->prints_json)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "--json takes standard output, so name a file");
  for (cli_output other = 0; other < CLI_OUTPUTS; other++)
    if (other != output && paths[other] && strcmp(paths[other], "-") == 0)
      return hn_fail(HONE_INVALID_ARGUMENT, NULL, "standard output is named for two outputs");
  paths[output] = "-";
  return HONE_SUCCESS;
}

static hone_status take_option(void *request, int key, const char *value) {
  cli_bench_request *asked = request;
  asked->measures |= key != FROM && key < OUTPUT;
  switch (key) {
  case 'w':
    return workload_add_file(&asked->problems, value);
  case PEERS:
    return read_peers(value, asked);
  case PIN:
    if (asked->pin_count == CLI_MAX_PINS)
      return hn_fail(HONE_INVALID_ARGUMENT, NULL, "give at most %d", CLI_MAX_PINS);
    return cli_parse_pin(value, &asked->pins[asked->pin_count++]);
  case TIME:
    return cli_parse_duration(value, &asked->seconds);
  case FROM:
    return cli_load_json(&asked->results, value);
  default:
    return read_output((cli_output)(key - OUTPUT), value, asked);
  }
}

// The other outputs take a file, so some will give one to --json.
static hone_status read_problems(const cli_arguments *arguments, cli_bench_request *asked) {
  for (int i = 0; arguments->json && i < arguments->operand_count; i++)
    if (hn_find_nocase(arguments->operands[i], ".json"))
      return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                     "--json prints, and takes no file: write --save %s", arguments->operands[i]);
  const int count = arguments->operand_count;
  if (cli_has_sizes(count, arguments->operands)) {
    HN_TRY(workload_add_words(&asked->problems, count, arguments->operands));
  } else {
    HN_TRY(cli_check_routine_names(count, arguments->operands));
    asked->routine_count = count;
    asked->routines = arguments->operands;
  }
  if (asked->measures && asked->results.entrant_count > 0)
    return hn_fail(HONE_INVALID_ARGUMENT, NULL,
                   "--from measures nothing, so it goes only with what to write");
  return HONE_SUCCESS;
}

// The record of a run adds to no workload that it runs.
static void keep_record_from(const char *input) {
  const char *record = hn_variable("HONE_RECORD");
  if (!record)
    return;
  const cli_location recorded = cli_locate(record);
  const cli_location location = cli_locate_input(input);
  if (cli_same_location(&recorded, &location))
    cli_set_variable("HONE_RECORD", NULL);
}

static hone_status keep_files_apart(const cli_arguments *arguments, const cli_outputs *outputs) {
  for (int i = 0; i < arguments->setting_count; i++) {
    const cli_setting *setting = &arguments->settings[i];
    if (setting->option->key != 'w' && setting->option->key != FROM)
      continue;
    HN_TRY(cli_check_input_spared(outputs, setting->value));
    keep_record_from(setting->value);
  }
  return cli_check_outputs_differ(outputs);
}

int cli_read_bench_request(const cli_arguments *arguments, cli_bench_request *asked) {
  asked->selector = arguments->selector;
  asked->seconds = CLI_BENCH_SECONDS;
  asked->measures = arguments->selector || arguments->operand_count > 0;
  asked->prints_json = arguments->json;
  int code = cli_take_options(arguments, take_option, asked);
  if (code == CLI_DONE)
    code = cli_usage_code(read_problems(arguments, asked));
  if (code == CLI_DONE)
    code = cli_usage_code(keep_files_apart(arguments, &asked->outputs));
  if (code == CLI_DONE)
    code = cli_exit_code(cli_prepare_outputs(&asked->outputs));
  // Through the new folder, "plots/../a" may now lead to a file.
  if (code == CLI_DONE && asked->outputs.paths[CLI_PLOTS])
    code = cli_usage_code(keep_files_apart(arguments, &asked->outputs));
  return code;
}
