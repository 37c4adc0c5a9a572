#include "tune/pace.h"

// Guesses, until there is an observation.
static const double usual_compile_seconds = 1, usual_timing_seconds = 0.02;

// The share of a verification that is left when its kernels are compiled.
static const double running_share = 0.25;

static void observe(pace_mean *mean, double seconds, int count) {
  mean->sum += seconds;
  mean->count += count;
}

void pace_note(pace *learnt, const task *done) {
  const hn_family family = done->tuned.family;
  const double *seconds = done->worker_seconds;
  if (done->failed)
    return;
  observe(&learnt->compiles[family], done->compile_seconds, done->compiles);
  if (done->kind == TASK_VERIFY && !done->is_compiled) {
    observe(&learnt->verifications[family], seconds[WORKER_VERIFY], 1);
  } else if (done->kind == TASK_FINAL) {
    observe(&learnt->finals[family], seconds[WORKER_TIME], 1);
  } else if (done->kind == TASK_MEASURE) {
    observe(&learnt->timings[family], seconds[WORKER_TIME], done->requests[WORKER_TIME]);
    observe(&learnt->builds[family], seconds[WORKER_BUILD], 1);
  }
}

static double estimate(pace_mean mean, double guess) {
  return mean.count ? mean.sum / mean.count : guess;
}

static double compile_seconds(const pace *learnt, const hn_case *tuned) {
  return estimate(learnt->compiles[tuned->family], usual_compile_seconds);
}

static double timing_seconds(const pace *learnt, const hn_case *tuned) {
  return tuned->problem_count * estimate(learnt->timings[tuned->family], usual_timing_seconds);
}

pace_cost pace_of_opening(const pace *learnt, const hn_case *tuned) {
  return (pace_cost){tuned->problem_count * compile_seconds(learnt, tuned),
                     timing_seconds(learnt, tuned)};
}

pace_cost pace_of_candidate(const pace *learnt, const hn_case *tuned) {
  return (pace_cost){estimate(learnt->builds[tuned->family], compile_seconds(learnt, tuned)),
                     timing_seconds(learnt, tuned)};
}

// A final has more timings than rounds, but few of them load a kernel or fill an operand.
double pace_of_final(const pace *learnt, const hn_case *tuned) {
  return estimate(learnt->finals[tuned->family], TASK_ROUNDS * timing_seconds(learnt, tuned));
}

double pace_of_verification(const pace *learnt, const hn_case *tuned, bool is_compiled) {
  const double guess = worker_verified_variants(tuned->family) * compile_seconds(learnt, tuned);
  return estimate(learnt->verifications[tuned->family], guess) * (is_compiled ? running_share : 1);
}
