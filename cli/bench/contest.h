// Runs one problem after another through the peers, Hone, and each pinned configuration.
#ifndef HONE_CLI_BENCH_CONTEST_H
#define HONE_CLI_BENCH_CONTEST_H

#include "bench/measurement.h"

// Start from the workbench and the pins.
typedef struct cli_contest {
  cli_workbench bench;
  const char *const *pins;
  int pin_count;
  cli_peer *peers[CLI_PEER_KINDS];
  int peer_count;
  cli_measurement of_peers[CLI_PEER_KINDS], of_hone, of_pin;
} cli_contest;

hone_status cli_contest_add_peer(cli_contest *contest, const cli_peer_kind *kind);

// Leaves the workbench's handle.
void cli_contest_destroy(cli_contest *contest);

// Prints the rows of one problem, and what went wrong. A pin is tried if the problem's family has
// its solver and parameters. False if Hone failed or results differ.
bool cli_contest_run(cli_contest *contest, const hn_shape *shape);

#endif
