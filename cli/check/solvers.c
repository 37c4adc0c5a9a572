#include "check/solvers.h"

#include <string.h>

#include "base/integer.h"
#include "check/formats.h"
#include "plan/solver.h"

// Each variant costs a compile.
enum { MAX_PRESETS = 64, LEAST_VARIANTS = 4, FEW_VARIANTS = 1 };

enum { UNQUANTISED_FORMATS = CHECK_FORMATS - CHECK_QUANTISED_FORMATS };

// Only GEMM has kernels, those with tiles, that behave differently on a large problem.
enum { SMALL_WORK = 30000000 };

typedef struct presets {
  hn_config configs[MAX_PRESETS];
  int count;
  bool native; // they are meant for the device's kind
  bool mixes;  // in single precision, they take only narrow weights by floats
} presets;

static void add_presets(presets *found, const hn_device *device, const hn_space *solver,
                        hn_precision precision, unsigned kinds) {
  for (int i = 0; i < solver->preset_count && found->count < MAX_PRESETS; i++) {
    const hn_preset *preset = &solver->presets[i];
    hn_config *config = &found->configs[found->count];
    found->count += (preset->kinds & kinds) &&
                    hn_config_parse_values(solver, preset->parameters, config) == HONE_SUCCESS &&
                    !hn_why_unsupported(config, device, precision);
  }
}

static void find_presets_in(presets *found, const hn_device *device, const hn_space *solver,
                            hn_precision precision) {
  found->count = 0;
  add_presets(found, device, solver, precision, 1U << device->kind);
  found->native = found->count > 0;
  if (!found->native)
    add_presets(found, device, solver, precision, HN_ON_ANY);
}

static void find_presets(presets *found, const hn_device *device, const hn_space *solver,
                         hn_precision precision) {
  find_presets_in(found, device, solver, check_pinned_precision(solver->family, precision));
  found->mixes = found->count == 0 && solver->family == HN_GEMM &&
                 hn_same_precision(precision, hn_precision_of(HONE_F32));
  if (found->mixes)
    find_presets_in(found, device, solver, hn_precision_by(HONE_F16, HONE_F32));
}

// gemm_few has the precisions of its columns.
static bool has_cases_in(hn_family family, hn_precision precision) {
  return family == HN_FEW ? check_offers(check_find_routine("gemm_few"), precision)
                          : hn_family_has(family, precision);
}

static check_sweep sweep_for(const hn_space *solver, hn_precision precision) {
  return (check_sweep){.family = solver->family,
                       .precision = precision,
                       .declines = ~hn_solver_of(solver)->takes,
                       .spans_tiles = solver->family == HN_GEMM};
}

// In gemm_few, enough for each recipe to come both aligned and not.
static int variants_in_a_round(const check_sweep *sweep, const presets *found) {
  const int64_t least = found->mixes               ? UNQUANTISED_FORMATS
                        : sweep->family == HN_GEMM ? check_routine_cycle(sweep)
                        : sweep->family == HN_FEW
                            ? hn_ceil_div(2LL * check_form_few.variants, CHECK_SWEEP_CYCLE)
                            : LEAST_VARIANTS;
  return (int)hn_max(found->count, least);
}

// What one precision takes of a round, unless the check is thorough. GEMM has ten precisions.
static int share_of(const hn_space *solver, int round) {
  return (int)hn_ceil_div(round, solver->family == HN_GEMM ? 4 : 2);
}

int check_solver_cases(const hn_device *device, const hn_space *solver, hn_precision precision,
                       bool thorough) {
  // llvmpipe has parameters of its own, and would take minutes to compile each preset.
  if ((device->profile.quirks.cuts_long_loops && !thorough) ||
      !has_cases_in(solver->family, precision) ||
      hn_device_require(device, precision.sum) != HONE_SUCCESS)
    return 0;
  presets found;
  find_presets(&found, device, solver, precision);
  // What only a pin would run on a CPU is not worth its compiles, which with shuffles are long.
  if (found.count == 0 || (!thorough && !found.native && !hn_is_offered(solver, device)))
    return 0;
  const bool ignores_mode =
      precision.math && !hn_why_unsupported(found.configs, device, hn_without_mode(precision));
  if (!thorough && (!found.native || ignores_mode))
    return FEW_VARIANTS * CHECK_SWEEP_CYCLE;
  const check_sweep sweep = sweep_for(solver, precision);
  const int round = variants_in_a_round(&sweep, &found);
  return (thorough ? round : share_of(solver, round)) * CHECK_SWEEP_CYCLE;
}

// A solver with this parameter declines a product that is too small to repay its launches.
static hn_config for_any_size(hn_config config) {
  for (int i = 0; i < config.space->parameter_count; i++)
    if (strcmp(config.space->parameters[i].name, "launches") == 0)
      config.values[i] = 0;
  return config;
}

// A routine's own variants come in a row, and so have every transposition and alignment.
static void choose_routine(check_job *job, int slot) {
  const check_routine *routine = check_sweep_routine(&job->sweep, slot);
  const int cycle = check_routine_cycle(&job->sweep);
  job->routine = (int)(routine - check_routines);
  job->variant = 0;
  for (int other = 0; other < cycle; other++)
    if (check_sweep_routine(&job->sweep, other) == routine)
      job->variant += slot / cycle + (other < slot % cycle);
  if (check_has(routine, CHECK_RECIPES))
    job->variant = job->variant * CHECK_SWEEP_CYCLE + job->index % CHECK_SWEEP_CYCLE;
}

static void choose_narrow_weights(check_job *job, int slot) {
  job->routine = (int)(check_find_routine("gemm_weights") - check_routines);
  job->variant = slot;
  job->sweep.weights = check_formats[CHECK_QUANTISED_FORMATS + slot % UNQUANTISED_FORMATS];
}

// Each precision starts one share after the last, and each round pairs presets and routines anew.
void check_solver_job(const hn_device *device, const hn_space *solver, check_job *job) {
  presets found;
  find_presets(&found, device, solver, job->precision);
  if (found.count == 0)
    return;
  const bool products = solver->family == HN_GEMM;
  job->sweep = sweep_for(solver, job->precision);
  const int round = variants_in_a_round(&job->sweep, &found);
  const int turn = job->index / CHECK_SWEEP_CYCLE;
  const hn_precisions all = hn_unmixed_precisions();
  const int start = (hn_find_precision(&all, job->precision) + 1) * share_of(solver, round);
  const hn_config config = for_any_size(found.configs[(start + turn + turn / round) % found.count]);
  hn_config_format(&config, job->pins[solver->family]);
  check_aim_sweep(&job->sweep, &config);
  if (!products || !job->sweep.edge_m)
    job->setting.max_work = hn_min(job->setting.max_work, SMALL_WORK);
  (found.mixes ? choose_narrow_weights : choose_routine)(job, start + turn);
}
