#include "tune/kin.h"

#include <math.h>

#include "base/integer.h"

enum { REACH = 256 }; // places in the list of contests, each way

// Each kernel fewer saves a program a compile. A class gives up less for one that matters less.
static const double for_sharing = 1.03, for_sharing_with_lighter = 1.01;

static kin gather(const contest *match, bool same_precision) {
  const arena *shared = match->shared;
  const int64_t place = match - shared->contests;
  const int64_t end = hn_min(place + REACH, shared->count);
  kin found = {.count = 0};
  for (int64_t i = hn_max(place - REACH, 0); i < end && found.count < KIN_MOST; i++) {
    const contest *other = &shared->contests[i];
    if (other != match && other->book.count > 0 && other->tuned.family == match->tuned.family &&
        hn_same_precision(other->tuned.precision, match->tuned.precision) == same_precision &&
        (same_precision || other->tuned.shape_class == match->tuned.shape_class))
      found.members[found.count++] = other;
  }
  return found;
}

kin kin_of_precision(const contest *match) {
  return gather(match, true);
}

kin kin_of_class(const contest *match) {
  return gather(match, false);
}

static const hn_config *config_at(const contest *match, int index) {
  return &match->book.trials[index].config;
}

double kin_tolerance(const contest *match, const hn_config *config) {
  const kin others = kin_of_precision(match);
  double tolerance = 0;
  for (int i = 0; i < others.count; i++) {
    const contest *other = others.members[i];
    const int used = other->settling ? other->nominee : other->champion;
    if ((other->settling || other->verified) && hn_same_kernel(config_at(other, used), config))
      tolerance =
          fmax(tolerance, other->weight < match->weight ? for_sharing_with_lighter : for_sharing);
  }
  return tolerance;
}

static kin_proof proof_by(const hn_config *checked, kin_proof if_equal, const hn_config *config) {
  return hn_config_equal(checked, config)  ? if_equal
         : hn_same_kernel(checked, config) ? KIN_SAME_KERNEL
                                           : KIN_UNPROVEN;
}

static kin_proof proof_in(const contest *match, const hn_config *config) {
  const kin_proof done = match->verified
                             ? proof_by(config_at(match, match->champion), KIN_PROVEN, config)
                             : KIN_UNPROVEN;
  const kin_proof begun = match->settling == SETTLING_CHECK
                              ? proof_by(config_at(match, match->nominee), KIN_UNDER_WAY, config)
                              : KIN_UNPROVEN;
  return done > begun ? done : begun;
}

kin_proof kin_proof_of(const contest *match, const hn_config *config) {
  const kin others = kin_of_precision(match);
  kin_proof best = proof_in(match, config);
  for (int i = 0; i < others.count; i++) {
    const kin_proof proof = proof_in(others.members[i], config);
    best = proof > best ? proof : best;
  }
  return best;
}
