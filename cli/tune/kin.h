// What a contest can take over from others of its family: their leaders, their compiled kernels and
// their verifications.
#ifndef HONE_CLI_TUNE_KIN_H
#define HONE_CLI_TUNE_KIN_H

#include "tune/contest.h"

enum { KIN_MOST = 16 };

typedef struct kin {
  const contest *members[KIN_MOST];
  int count;
} kin;

// Other contests that have trials: in the same precision, and so with the same kernels; and of the
// same class in other precisions. Among a workload's thousands, some that are listed nearby.
kin kin_of_precision(const contest *match);
kin kin_of_class(const contest *match);

// The factor of its best time that a contest accepts for this configuration, because one of its kin
// has settled on the same kernel. 0 if none has.
double kin_tolerance(const contest *match, const hn_config *config);

// How far the contest or its kin have come in verifying a configuration.
typedef enum kin_proof {
  KIN_UNPROVEN,
  KIN_SAME_KERNEL, // the check is needed, but its kernels are compiled, or soon will be
  KIN_UNDER_WAY,
  KIN_PROVEN
} kin_proof;

kin_proof kin_proof_of(const contest *match, const hn_config *config);

#endif
