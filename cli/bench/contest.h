// Runs one problem after another through Hone, each pinned configuration, and the peers.
#ifndef HONE_CLI_BENCH_CONTEST_H
#define HONE_CLI_BENCH_CONTEST_H

#include "bench/peer.h"
#include "bench/results.h"
#include "bench/sample.h"
#include "pin.h"
#include "random.h"
#include "spot_check.h"
#include "workload.h"

// How long each entrant is timed at each problem, by default.
#define CLI_BENCH_SECONDS 0.2

// What runs for one of the results' entrants.
typedef struct cli_runner {
  cli_peer *peer;     // NULL for Hone
  const cli_pin *pin; // NULL for none
  cli_subject subject;
  uint64_t last_gap; // the hash of the reason that was last told for leaving it out
} cli_runner;

typedef struct cli_contest {
  cli_workbench bench;
  cli_results *results;
  double seconds; // that each entrant is timed for, at each problem
  cli_runner runners[CLI_MAX_ENTRANTS];
  bool has_pins;
  bool tells_gaps;  // why a peer is left out of a factorisation
  hn_shape reached; // by the present problem's call: its family takes the pins
  bool is_tunable;  // or else it reaches no family
  cli_sample of_hone, of_other;
  cli_random random; // for the order of turns
  double busy_until; // when the threads of the last peer stop spinning
} cli_contest;

// Describes the device in the results, which must be empty, and enters Hone.
hone_status cli_contest_open(cli_contest *contest, const char *selector, cli_results *results);
void cli_contest_close(cli_contest *contest);

// A pin runs at the problems of its families, and must outlive the contest.
hone_status cli_contest_add_pin(cli_contest *contest, const cli_pin *pin);
hone_status cli_contest_add_peer(cli_contest *contest, const cli_peer_kind *kind);

// Those that run on the device, and cover some of the problems unless those are NULL. It warns of
// one that is installed and does not start.
void cli_contest_add_installed_peers(cli_contest *contest, const workload *problems);

// Checks and times every entrant at the row's problem. A failure is printed, and marked in the row.
void cli_contest_run(cli_contest *contest, cli_row *row);

#endif
