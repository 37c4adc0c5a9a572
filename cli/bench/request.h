// What the command line asks of hone bench.
#ifndef HONE_CLI_BENCH_REQUEST_H
#define HONE_CLI_BENCH_REQUEST_H

#include "bench/peer.h"
#include "bench/results.h"
#include "command.h"
#include "pin.h"
#include "selection.h"
#include "workload.h"

typedef enum cli_output { CLI_JSON, CLI_CSV, CLI_PAGE, CLI_PLOTS, CLI_OUTPUTS } cli_output;

enum { CLI_MAX_PINS = CLI_MAX_ENTRANTS - CLI_PEER_KINDS - 1 };

// Start from {0}. The caller frees the problems and the results.
typedef struct cli_bench_request {
  const char *selector;
  bool names_peers;
  bool named_peers[CLI_PEER_KINDS];
  cli_pin pins[CLI_MAX_PINS];
  int pin_count;
  double seconds;
  workload problems;
  bool names_routines;
  cli_selection routines;
  bool measures;                    // an option or a problem was given that needs a device
  cli_results results;              // those of --from, if any
  const char *outputs[CLI_OUTPUTS]; // paths, or NULL
  bool prints_json;
} cli_bench_request;

extern const cli_option cli_bench_options[];

// Prints what is wrong, and returns the exit code.
int cli_read_bench_request(const cli_arguments *arguments, cli_bench_request *asked);

#endif
