// The text that the benchmark prints.
#ifndef HONE_CLI_BENCH_TABLE_H
#define HONE_CLI_BENCH_TABLE_H

#include "bench/peer.h"

typedef struct cli_bench_row {
  const hn_shape *shape;
  const char *pin; // NULL for the library's own choice
  double seconds;
  int peer_count;
  double peer_seconds[CLI_PEER_KINDS]; // 0 where a peer did not run
  bool differs[CLI_PEER_KINDS];
} cli_bench_row;

// Names the device, the peers and the columns.
void cli_bench_print_head(const hn_device *device, cli_peer *const *peers, int peer_count);
void cli_bench_print_row(const cli_bench_row *row);

#endif
