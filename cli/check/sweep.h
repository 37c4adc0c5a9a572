// Judges one kernel family as a handle runs it, for those who pin a configuration and must know
// that it is right.
#ifndef HONE_CLI_CHECK_SWEEP_H
#define HONE_CLI_CHECK_SWEEP_H

#include "check/routines.h"
#include "tuning/space.h"

enum { CHECK_FAILURE_BYTES = 1024 };

// So many cases in a row have every kind of size and value that a sweep draws.
enum { CHECK_SWEEP_CYCLE = 5 };

typedef struct check_sweep {
  hn_family family;
  hn_precision precision; // not a mixed one
  const char *routine;    // if set, the only one
  hone_type weights;      // if set, their only type in gemm_few and gemm_weights
  unsigned declines;      // a sum of hn_special: routines that need one of them are left out
  uint64_t seed;
  int cases;
  // The cases fall into this many groups, each with its own routine, transpositions and alignment.
  // A group costs about one compile. The plainest routine comes first; 0 sets no limit.
  int variants;
  int first_variant; // how many groups to pass over
  // Sizes are drawn around multiples of these, in the sense of hn_shape. 0 draws around any edge.
  // In a factorisation they are the height and the width of a panel's tile, and the block.
  int64_t edge_m, edge_n, edge_k;
  bool spans_tiles; // some products go up to 600 x 600, whatever the edges
  // Bounds a case's multiply-adds, and so its time. 0 allows some tens of millions.
  int64_t max_work;
} check_sweep;

// Starts a sweep of the kernels that the family runs in a precision, which may be mixed.
check_sweep check_sweep_of(hn_family family, hn_precision precision);

// Sets the edges to the configuration's tile, if it has one, and keeps to what its solver takes.
void check_aim_sweep(check_sweep *sweep, const hn_config *config);

// The routine of a group. They come round again after check_routine_cycle groups.
const check_routine *check_sweep_routine(const check_sweep *sweep, int variant);
int check_routine_cycle(const check_sweep *sweep);

// Runs seeded awkward cases of the routines that use the family. Returns whether all were right;
// otherwise `failure` describes the first that was wrong, or that the library refused.
bool check_family(hone_handle handle, const check_sweep *sweep, char failure[CHECK_FAILURE_BYTES]);

#endif
