// What the command line asks of hone bench.
#ifndef HONE_CLI_BENCH_REQUEST_H
#define HONE_CLI_BENCH_REQUEST_H

#include "bench/outputs.h"
#include "bench/peer.h"
#include "bench/results.h"
#include "command.h"
#include "pin.h"
#include "workload.h"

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
  int routine_count; // of the operands, if they name routines and not problems
  char *const *routines;
  bool measures;       // an option or a problem was given that needs a device
  cli_results results; // those of --from, if any
  cli_outputs outputs;
  bool prints_json;
} cli_bench_request;

extern const cli_option cli_bench_options[];

// Also sees that the outputs can be written. Prints what is wrong, and returns the exit code.
int cli_read_bench_request(const cli_arguments *arguments, cli_bench_request *asked);

#endif
