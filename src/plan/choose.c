// Picks the solver and the parameters for a problem: the database offers candidates, the cost model
// chooses among them and fits the choice, and the first that compiles adds its steps.
#include "base/log.h"
#include "base/text.h"
#include "plan/cost_model.h"
#include "plan/gemm.h"
#include "plan/short_timing.h"
#include "tuning/shape_text.h"

// A problem in want of a solver.
typedef struct choice {
  hn_plan *plan;
  const hn_problem *problem;
  hn_shape shape;
  const hn_space *pinned; // the only solver that may take it, or NULL
  bool only_best;         // no slower solver runs merely because it takes a special product
} choice;

static void pass_over(const choice *c, const hn_space *solver, const char *reason) {
  if (c->plan->explanation && c->plan->depth == 0)
    hn_note_passed_over(c->plan->explanation, solver, reason);
}

static void trace(const hn_shape *shape, const hn_candidate *candidate) {
  char problem[HN_SHAPE_TEXT_BYTES];
  char parameters[HN_CONFIG_TEXT_BYTES];
  hn_shape_format(shape, problem);
  hn_config_format(&candidate->config, parameters);
  hn_log(HN_LOG_TRACE, "%s: %s (%s)", problem, parameters, candidate->origin);
}

static hone_status plan_candidate(const choice *c, const hn_candidate *candidate) {
  const hn_config *config = &candidate->config;
  const hn_solver *solver = hn_solver_of(config->space);
  if (solver->is_unproven && !candidate->is_measured && !c->pinned && !c->plan->pinned)
    HN_TRY(hn_require_short_timing(c->plan, config->space, c->shape.precision));
  return solver->plan(c->plan, c->problem, config->values);
}

// Leaves the plan as it was if the candidate fails.
static hone_status try_candidate(const choice *c, const hn_candidate *candidate) {
  hn_plan *plan = c->plan;
  const hn_plan_mark before = hn_mark_plan(plan);
  if (plan->explanation)
    HN_TRY(hn_open_choice(plan->explanation, &c->shape, candidate));
  plan->depth++;
  const hone_status status = plan_candidate(c, candidate);
  plan->depth--;
  if (plan->explanation)
    hn_close_choice(plan->explanation);
  plan->scratch_used = before.scratch_used;
  if (status != HONE_SUCCESS) {
    hn_rewind_plan(plan, &before);
    pass_over(c, candidate->config.space, hone_error_message());
    return status;
  }
  if (hn_log_enabled(HN_LOG_TRACE))
    trace(&c->shape, candidate);
  return HONE_SUCCESS;
}

static bool lets_another_try(hone_status status) {
  return status == HONE_UNSUPPORTED || status == HONE_BUILD_FAILED;
}

// If the fitted kernel fails, or failed in the user's tuning, the tuned one runs as it is.
static hone_status try_fitted(const choice *c, const hn_advice *advice, const hn_candidate *tuned,
                              const hn_config *config) {
  if (!hn_config_equal(config, &tuned->config) && !hn_has_failed(advice, config)) {
    hn_candidate fitted = {.config = *config, .is_measured = tuned->is_measured};
    hn_explanation *explanation = c->plan->explanation;
    if (explanation || hn_log_enabled(HN_LOG_TRACE))
      hn_append(fitted.origin, sizeof fitted.origin, "%s; fitted to this shape", tuned->origin);
    const int noted = explanation ? explanation->choice_count : 0;
    const hone_status status = try_candidate(c, &fitted);
    if (explanation && status == HONE_SUCCESS)
      explanation->choices[noted].tuned = tuned->config;
    if (!lets_another_try(status))
      return status;
  }
  return try_candidate(c, tuned);
}

static unsigned specials_of(const hn_problem *problem) {
  const unsigned in_place = problem->in_place ? HN_IN_PLACE_PRODUCT : 0;
  if (problem->family != HN_GEMM)
    return in_place;
  return in_place | (problem->is_rank_2k ? HN_RANK_2K : 0) |
         (hn_form_of_a(problem) == HN_FORM_MIRRORED ? HN_MIRRORED_A : 0) |
         (hn_decodes(problem) ? HN_CODED_FACTORS : 0) | (problem->is_grouped ? HN_GROUPS : 0) |
         (problem->needs_matrix_units ? HN_FOR_MATRIX_UNITS : 0) |
         (problem->keeps_fp8 ? HN_FP8_SUMS : 0) | (problem->plane_gap ? HN_PLANES_IN_B : 0) |
         (problem->has_patches_in_b ? HN_PATCHES_IN_B : 0);
}

static bool takes(const hn_space *solver, const hn_problem *problem) {
  return !(specials_of(problem) & ~hn_solver_of(solver)->takes);
}

static bool competes(const choice *c, const hn_space *solver) {
  return (!c->pinned || solver == c->pinned) && (c->only_best || takes(solver, c->problem));
}

// Of the candidates that are `left`, a set of bits: the database's first, unless the cost model
// prefers the first of another solver. What was tuned for this very shape runs as it is.
static int best_of(const choice *c, const hn_advice *advice, uint64_t left, hn_fitted *fitted) {
  const hn_candidate *candidates = advice->candidates;
  int best = -1;
  for (int i = 0; i < advice->count; i++) {
    const hn_config *config = &candidates[i].config;
    if (!(left >> i & 1))
      continue;
    if (advice->exact) {
      fitted->config = *config;
      return i;
    }
    if (best < 0) {
      *fitted = hn_fit(c->plan->device, c->problem, config);
      best = i;
    } else if (hn_challenge(c->plan->device, c->problem, config, fitted)) {
      pass_over(c, candidates[best].config.space, "the cost model expects it to be slower here");
      best = i;
    }
    for (int j = i + 1; j < advice->count; j++)
      left &= ~((uint64_t)(candidates[j].config.space == config->space) << j);
  }
  return best;
}

static hone_status lack_parameters(void) {
  return hn_fail(HONE_UNSUPPORTED, NULL, "it has no parameters for this problem");
}

static hone_status try_database(const choice *c) {
  const hn_advice *advice = NULL;
  HN_TRY(hn_advise(c->plan->planner->advisor, &c->shape, &advice));
  if (advice->count == 0)
    return hn_fail(HONE_UNSUPPORTED, NULL, "no %s kernel fits the limits of %s",
                   hn_family_name(c->shape.family), c->plan->device->name);
  _Static_assert(HN_MAX_CANDIDATES <= 64, "a bit for each");
  uint64_t left = 0;
  for (int i = 0; i < advice->count; i++)
    left |= (uint64_t)competes(c, advice->candidates[i].config.space) << i;
  if (!left && c->pinned)
    return lack_parameters();

  hone_status status = HONE_UNSUPPORTED;
  const hn_candidate *unbuilt = NULL;
  while (left && lets_another_try(status)) {
    hn_fitted fitted;
    const int best = best_of(c, advice, left, &fitted);
    left &= ~((uint64_t)1 << best);
    status = takes(fitted.config.space, c->problem)
                 ? try_fitted(c, advice, &advice->candidates[best], &fitted.config)
                 : HONE_UNSUPPORTED;
    if (status == HONE_UNSUPPORTED && c->only_best)
      return status;
    unbuilt = status == HONE_BUILD_FAILED ? &advice->candidates[best] : unbuilt;
  }
  // If the last declined, the cause is still the kernel that did not build. It fails again at once.
  return status == HONE_UNSUPPORTED && unbuilt ? try_candidate(c, unbuilt) : status;
}

// For a pinned solver that the database has nothing of, as it is not offered on this device.
static hone_status try_presets(const choice *c) {
  const hn_device *device = c->plan->device;
  hn_config presets[4];
  const int count = hn_presets_of(c->pinned, device, c->shape.precision,
                                  hn_classify_on(device, &c->shape), presets, HN_COUNT(presets));
  hone_status status = lack_parameters();
  for (int i = 0; i < count && lets_another_try(status); i++) {
    const hn_candidate preset = {presets[i], .origin = HN_BUILT_IN};
    const hn_fitted fitted = hn_fit(device, c->problem, &preset.config);
    status = try_fitted(c, &(hn_advice){0}, &preset, &fitted.config);
  }
  return status;
}

static hone_status try_solver(const choice *c) {
  return hn_is_offered(c->pinned, c->plan->device) ? try_database(c) : try_presets(c);
}

hone_status hn_choose_within(hn_plan *plan, const hn_problem *problem, const hn_space *solver) {
  return try_solver(&(choice){plan, problem, hn_problem_shape(problem), solver, false});
}

static hone_status try_pin(choice c, const hn_pin *pin) {
  hn_plan *plan = c.plan;
  c.pinned = pin->config.space;
  if (!takes(c.pinned, c.problem))
    return HONE_UNSUPPORTED;
  if (pin->solver_only) {
    const hone_status status = try_solver(&c);
    if (!lets_another_try(status) ||
        hn_why_unsupported(&pin->config, plan->device, c.shape.precision))
      return status;
  }
  // Whoever pins parameters answers for them. The tuner does, and self-tests would slow it down.
  const bool was_pinned = plan->pinned;
  plan->pinned |= !pin->solver_only;
  const hone_status status =
      try_candidate(&c, &(hn_candidate){pin->config, .origin = "pinned by the program"});
  plan->pinned = was_pinned;
  return status;
}

// One thread may add all the terms of a product's sum. A reduction always shares them out.
static hone_status check_sum_length(const hn_device *device, const hn_shape *shape) {
  enum { MOST_TERMS = 48 << 10 };
  const bool is_product = shape->family != HN_REDUCE && !hn_families[shape->family].calls;
  const int64_t terms = is_product ? hn_sum_length(shape) : 0;
  if (!device->profile.quirks.cuts_long_loops || terms <= MOST_TERMS)
    return HONE_SUCCESS;
  return hn_fail(HONE_UNSUPPORTED, NULL,
                 "llvmpipe cuts long loops short, so a sum has at most %d terms there, not %lld",
                 MOST_TERMS, (long long)terms);
}

static hone_status choose(hn_plan *plan, const hn_problem *problem, bool only_best) {
  const choice c = {plan, problem, hn_problem_shape(problem), NULL, only_best};
  HN_TRY(check_sum_length(plan->device, &c.shape));
  if (plan->explanation && plan->explanation->shapes_only && !hn_families[c.shape.family].calls &&
      !(specials_of(problem) & ~(HN_CODED_FACTORS | HN_FP8_SUMS | HN_GROUPS))) {
    HN_TRY(hn_open_choice(plan->explanation, &c.shape, &(hn_candidate){0}));
    hn_close_choice(plan->explanation);
    return HONE_SUCCESS;
  }

  // A pinned solver may decline a problem, but if it does not compile, whoever pinned it is told.
  // A special product that it does not take goes back to the routine.
  hn_pin pin;
  if (hn_pins_get(plan->pins, c.shape.family, c.shape.precision, &pin)) {
    const hone_status status = try_pin(c, &pin);
    plan->pins->taken[c.shape.family] += status == HONE_SUCCESS;
    if (status != HONE_UNSUPPORTED ||
        (specials_of(problem) & ~HN_GROUPS && (only_best || !hn_decodes(problem))))
      return status;
  }
  return try_database(&c);
}

hone_status hn_choose(hn_plan *plan, const hn_problem *problem) {
  return choose(plan, problem, false);
}

unsigned hn_specials_of_best(const hn_plan *plan, const hn_problem *problem) {
  const hn_shape shape = hn_problem_shape(problem);
  const hn_advice *advice = NULL;
  hn_pin pin;
  if (hn_pins_get(plan->pins, shape.family, shape.precision, &pin))
    return hn_solver_of(pin.config.space)->takes;
  if (hn_advise(plan->planner->advisor, &shape, &advice) != HONE_SUCCESS || advice->count == 0)
    return 0;
  return hn_solver_of(advice->candidates[0].config.space)->takes;
}

hone_status hn_choose_if_best_takes(hn_plan *plan, const hn_problem *problem) {
  // A product that decodes has other shapes than one of a decoded copy, so those must be told
  // apart.
  if (plan->explanation && plan->explanation->shapes_only &&
      (!(specials_of(problem) & HN_CODED_FACTORS) ||
       specials_of(problem) & ~hn_specials_of_best(plan, problem)))
    return HONE_UNSUPPORTED;
  const hone_status status = choose(plan, problem, true);
  return status == HONE_BUILD_FAILED ? HONE_UNSUPPORTED : status;
}
