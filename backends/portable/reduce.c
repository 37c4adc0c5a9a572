// A vector to one value. See reduce.cl.
#include "portable/reduce.h"

#include "plan/cooperation.h"
#include "runtime/counters.h"

enum { THREADS, VECTOR, WORK, FILL };

// A thread has `work` vectors in flight, and each core gets `fill` work-groups.
static const hn_parameter parameters[] = {
    [THREADS] = {"threads", HN_COMPILED, 64, HN_VALUES(1, 32, 64, 128, 256, 512, 1024)},
    [VECTOR] = {"vector", HN_COMPILED, 1, HN_VALUES(1, 2, 4, 8, 16)},
    [WORK] = {"work", HN_COMPILED, 2, HN_VALUES(1, 2, 4, 8)},
    [FILL] = {"fill", HN_AT_LAUNCH, 8, HN_VALUES(1, 2, 4, 8, 16, 32)},
};

static const hn_preset presets[] = {
    {HN_ON_GPU, HN_FOR_ALL, "threads=256 vector=4 fill=4"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=128 work=4 fill=16"},
    {HN_ON_GPU, HN_FOR_ALL, "threads=32 vector=2 fill=32"},
    {HN_ON_ANY, HN_FOR_ALL, "threads=1"},
};

enum {
  STATE_BYTES = 24,
  // A running sum stops growing once it has 2^24 terms in fp32, so none gets near that many.
  LONGEST_CHAIN = 1 << 13,
  // Blocks that one work-group finishes sooner than a second launch would start.
  FEW_BLOCKS = 4
};

static const char *why_unsupported(const int *p, const hn_device *device, hn_precision precision) {
  const int state = (int)hn_ceil_div(STATE_BYTES, hn_size(precision.sum));
  return hn_exceeded_limit(device, precision.sum, p[THREADS], p[VECTOR], p[THREADS] * state,
                           p[VECTOR] * (2 * p[WORK] + 3));
}

// The elements that one work-group reduces.
static int64_t group_share(const hn_plan *plan, const hn_problem *problem, const int *p) {
  const int64_t block = (int64_t)p[THREADS] * p[VECTOR] * p[WORK];
  const int64_t blocks = hn_ceil_div(hn_max(problem->a.rows, 1), block);
  if (blocks <= FEW_BLOCKS || problem->a.rows <= 4096)
    return blocks * block;
  const int64_t groups =
      hn_ceil_div((int64_t)plan->device->profile.cores * p[FILL], problem->batch);
  return hn_min(hn_ceil_div(blocks, groups), LONGEST_CHAIN / p[WORK]) * block;
}

static const hn_operand *second_vector(const hn_problem *problem) {
  return problem->operation == HN_OP_DOT ? &problem->b : &problem->a;
}

hone_status hn_emit_reduction(hn_plan *plan, const hn_problem *problem, const hn_variant *variant,
                              int64_t share, hn_second_stage second) {
  const hn_operand *y = second_vector(problem);
  const int64_t n = problem->a.rows;
  const int64_t groups = hn_ceil_div(hn_max(n, 1), share);
  // With one group the partial states go unused, and the result's buffer stands in for scratch.
  const hn_operand partials =
      groups == 1 ? problem->c
                  : hn_scratch(plan, HONE_U64, STATE_BYTES / 8, groups, problem->batch, false);
  for (int stage = 0; stage < (groups > 1 && second == HN_BY_A_LAUNCH ? 2 : 1); stage++) {
    const int64_t groups_each = stage == 0 ? groups : 1;
    const hn_argument arguments[] = {HN_LONG(n),
                                     HN_LONG(share),
                                     HN_UINT(groups_each),
                                     HN_UINT(stage == 0 ? 0 : groups),
                                     HN_NUMBER(problem->compute, problem->beta),
                                     HN_OPERAND(problem->a),
                                     HN_OPERAND(*y),
                                     HN_OPERAND(problem->c),
                                     HN_PLACE(partials.place),
                                     HN_LONG(groups == 1 ? 0 : partials.at.offset * 8),
                                     HN_VALUE(plan->counters)};
    HN_TRY(hn_emit(plan, variant, hn_product(groups_each, problem->batch), arguments,
                   HN_COUNT(arguments) - (second != HN_BY_COUNTERS)));
  }
  return HONE_SUCCESS;
}

extern const hn_solver hn_reduce_solver;

static hone_status plan_reduce(hn_plan *plan, const hn_problem *problem, const int *p) {
  const int64_t share = group_share(plan, problem, p);
  const bool finishes =
      problem->a.rows > share && problem->batch <= HN_COUNTERS && hn_may_cooperate(plan);
  const int run = hn_run_length(problem, &problem->a, p[VECTOR]);
  hn_variant variant;
  hn_start_variant(&variant, &hn_reduce_source, problem, &hn_reduce_solver.space, p, p[THREADS]);
  hn_define(&variant, "operation", problem->operation);
  hn_define(&variant, "finishes", finishes);
  hn_define(&variant, "run", hn_run_length(problem, second_vector(problem), run));
  return hn_emit_reduction(plan, problem, &variant, share,
                           finishes ? HN_BY_COUNTERS : HN_BY_A_LAUNCH);
}

const hn_solver hn_reduce_solver = {{"tree", HN_REDUCE, 1, HN_ON_GPU, parameters,
                                     HN_COUNT(parameters), presets, HN_COUNT(presets),
                                     .why_unsupported = why_unsupported},
                                    .plan = plan_reduce};
