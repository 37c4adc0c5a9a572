// hone bench
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "bench/contest.h"
#include "bench/defaults.h"
#include "bench/table.h"
#include "commands.h"
#include "options.h"
#include "plan/solver.h"
#include "report.h"

static const char help[] =
    "Usage: hone bench [OPTION]... [PROBLEM]...\n"
    "\n"
    "Times Hone beside the other libraries that are installed, on the same data, and compares\n"
    "the results. Above 1.00x Hone is the faster. With no problem it runs a list that suits\n"
    "the device.\n"
    "\n" CLI_PROBLEM_HELP "\n"
    "Options:\n"
    "  -d, --device SELECTOR  an index from \"hone devices\", or a part of a name\n"
    "      --peers LIST       some of cublas, openblas and clblast, or none\n"
    "                         (default: those that run on the device)\n"
    "      --pin PARAMETERS   also time this solver and parameters, written as\n"
    "                         \"SOLVER NAME=VALUE ...\"; may be repeated\n"
    "  -h, --help             show this text\n"
    "\n"
    "Examples:\n"
    "  hone bench\n"
    "  hone bench sgemm 4096 4096 4096 dgemv 8192 8192 t\n"
    "  hone bench --peers none --pin \"tiled tile_m=64\" sgemm 1024 1024 1024\n";

typedef struct request {
  bool wants_help;
  const char *selector;
  bool names_peers;
  bool named_peers[CLI_PEER_KINDS];
  const char **pins;
  int pin_count;
  hn_shape *shapes;
  int shape_count;
} request;

static bool name_peer(const char *name, request *asked) {
  for (int i = 0; i < CLI_PEER_KINDS; i++) {
    if (hn_equal_nocase(name, cli_peer_kinds[i]->name)) {
      asked->named_peers[i] = true;
      return true;
    }
  }
  return hn_equal_nocase(name, "none");
}

static int read_peers(const char *text, request *asked) {
  char name[32] = "";
  bool known = false;
  asked->names_peers = true;
  while (hn_next_word(&text, name, sizeof name) && (known = name_peer(name, asked)))
    continue;
  if (known)
    return CLI_DONE;
  return cli_bad_usage("bench", "\"%s\" is no peer: write cublas, openblas, clblast or none", name);
}

static int read_request(int argc, char **argv, request *asked) {
  enum { PEERS = 256, PIN };
  static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                          {"peers", required_argument, NULL, PEERS},
                                          {"pin", required_argument, NULL, PIN},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  for (int option; (option = getopt_long(argc, argv, ":d:h", options, NULL)) != -1;) {
    switch (option) {
    case 'd':
      asked->selector = optarg;
      break;
    case PEERS:
      if (read_peers(optarg, asked) != CLI_DONE)
        return CLI_BAD_USAGE;
      break;
    case PIN:
      asked->pins[asked->pin_count++] = optarg;
      break;
    case 'h':
      asked->wants_help = true;
      return CLI_DONE;
    default:
      return cli_bad_option("bench", option, argv);
    }
  }
  for (int next = optind; next < argc; asked->shape_count++)
    if (cli_parse_problem(argc, argv, &next, &asked->shapes[asked->shape_count]) != HONE_SUCCESS)
      return cli_bad_usage("bench", "%s", hone_error_message());
  return CLI_DONE;
}

// A pin must suit one of the problems. A family that has its solver says best why it does not.
static hone_status check_pin(const request *asked, const char *pin) {
  char solver[32];
  const char *cursor = pin;
  hn_next_word(&cursor, solver, sizeof solver);
  hn_config config;
  hn_family nearest = asked->shapes[0].family;
  for (int i = 0; i < asked->shape_count; i++) {
    const hn_family family = asked->shapes[i].family;
    if (hn_config_parse(hn_solver_spaces, family, pin, &config) == HONE_SUCCESS)
      return HONE_SUCCESS;
    if (hn_space_find(hn_solver_spaces, family, solver))
      nearest = family;
  }
  return hn_config_parse(hn_solver_spaces, nearest, pin, &config);
}

// A peer that was named must start. Of the others, one that is not installed is no news.
static int add_peers(const request *asked, cli_contest *contest) {
  const hn_device *device = cli_device_of(contest->bench.handle);
  for (int i = 0; i < CLI_PEER_KINDS; i++) {
    const cli_peer_kind *kind = cli_peer_kinds[i];
    if (asked->names_peers ? !asked->named_peers[i] : !kind->runs_on(device))
      continue;
    const hone_status status = cli_contest_add_peer(contest, kind);
    if (status != HONE_SUCCESS && asked->names_peers)
      return cli_fail("cannot compare with %s: %s", kind->name, hone_error_message());
    if (status != HONE_SUCCESS && status != HONE_UNSUPPORTED)
      cli_warn("leaving out %s: %s", kind->name, hone_error_message());
  }
  return CLI_DONE;
}

static int run_contest(request *asked, cli_contest *contest) {
  const hn_device *device = cli_device_of(contest->bench.handle);
  if (asked->shape_count == 0)
    asked->shape_count = cli_default_problems(device, asked->shapes);
  for (int i = 0; i < asked->pin_count; i++)
    if (check_pin(asked, asked->pins[i]) != HONE_SUCCESS)
      return cli_bad_usage("bench", "--pin \"%s\": %s", asked->pins[i], hone_error_message());
  if (add_peers(asked, contest) != CLI_DONE)
    return CLI_FAILED;

  cli_bench_print_head(device, contest->peers, contest->peer_count);
  int code = CLI_DONE;
  for (int i = 0; i < asked->shape_count; i++)
    if (!cli_contest_run(contest, &asked->shapes[i]))
      code = CLI_FAILED;
  return code;
}

static int serve(request *asked) {
  if (asked->wants_help) {
    fputs(help, stdout);
    return CLI_DONE;
  }
  cli_contest contest = {.pins = asked->pins, .pin_count = asked->pin_count};
  const hone_status status = cli_open_handle(asked->selector, &contest.bench.handle);
  if (status != HONE_SUCCESS)
    return cli_exit_code(status);
  const int code = run_contest(asked, &contest);
  cli_contest_destroy(&contest);
  hone_destroy(contest.bench.handle);
  return code;
}

int cli_bench(int argc, char **argv) {
  const size_t room = (size_t)hn_max(argc, CLI_MAX_DEFAULT_PROBLEMS);
  request asked = {.pins = calloc(room, sizeof *asked.pins),
                   .shapes = calloc(room, sizeof *asked.shapes)};
  int code = asked.pins && asked.shapes ? read_request(argc, argv, &asked)
                                        : cli_exit_code(hn_fail_memory());
  if (code == CLI_DONE)
    code = serve(&asked);
  free(asked.pins);
  free(asked.shapes);
  return code;
}
