// Judges one kernel family as a handle runs it, for those who pin a configuration and must know
// that it is right.
#ifndef HONE_CLI_CHECK_SWEEP_H
#define HONE_CLI_CHECK_SWEEP_H

#include "tuning/shape.h"

enum { CHECK_FAILURE_BYTES = 768 };

typedef struct check_sweep {
  hn_family family;
  hone_type type;
  uint64_t seed;
  int cases;
  // The cases fall into this many groups, each with its own routine, transpositions and alignment.
  // A group costs about one compile. The plainest routine comes first; 0 sets no limit.
  int variants;
  int first_variant; // how many groups to pass over
  // Sizes are drawn around multiples of these, in the sense of hn_shape. 0 draws around any edge.
  int64_t edge_m, edge_n, edge_k;
  // Bounds a case's multiply-adds, and so its time. 0 allows some tens of millions.
  int64_t max_work;
} check_sweep;

// Runs seeded awkward cases of the routines that use the family. Returns whether all were right;
// otherwise `failure` describes the first that was wrong, or that the library refused.
bool check_family(hone_handle handle, const check_sweep *sweep, char failure[CHECK_FAILURE_BYTES]);

#endif
