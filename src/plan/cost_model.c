#include "plan/cost_model.h"

#include <math.h>

#include "plan/gemm.h"

// How much faster a change must be. Another tile is another kernel to compile, and one that was not
// tuned. Estimates of different solvers are good to about 15%.
static const double gain_for_split = 1.02;
static const double gain_for_tile = 1.05;
static const double gain_for_solver = 1.25;

// Bytes that pass through memory for each of these. Most partial sums are read back from the cache.
static const double partial_sum_traffic = 1.5;
static const double repacking_traffic = 3;

// A copy of misaligned lines starts more slowly than other kernels.
static const double repacking_launches = 1.5;

// The last piece of a tile waits for the others, and then reads their sums from the cache.
static const double joining_launches = 0.63;
static const double joining_traffic = 0.8;

// What the busiest core gets beyond its share, where whole tiles and pieces start side by side.
static const double uneven_tiles = 0.5;

// How much of the time of a whole gang it costs to have only a part of one.
static const double idle_units = 0.4;

// The share of the cache's peak bandwidth that a product's loads reach.
static const double cache_efficiency = 0.613;

// How much of the shorter of two stages, that run side by side, adds to the longer.
static const double exposed = 0.2;

double hn_rate_in(const double rates[HN_ARITHMETIC_COUNT], hone_type type) {
  return rates[hn_is_double(type) ? HN_FP64 : HN_FP32] / (hn_is_complex(type) ? 4 : 1);
}

static const hn_gemm_model *model_of(const hn_config *config) {
  return hn_solver_of(config->space)->model;
}

// One kernel on one problem.
typedef struct estimate {
  const hn_profile *profile;
  const hn_problem *problem;
  hn_kernel_traits kernel;
  double tile_m, tile_n;
  double element_bytes; // of A and B
  double cache_bandwidth;
} estimate;

static estimate start_estimate(const hn_device *device, const hn_problem *problem,
                               const hn_config *config) {
  const hn_gemm_model *model = model_of(config);
  return (estimate){&device->profile,
                    problem,
                    model->traits(device, problem, config),
                    config->values[model->tile_m],
                    config->values[model->tile_n],
                    (hn_size(problem->a.type) + hn_size(problem->b.type)) / 2.0,
                    cache_efficiency * device->profile.cache_bandwidth};
}

// Of one term of every sum of a tile, on one core.
static double step_seconds(const estimate *e) {
  const hn_kernel_traits *kernel = &e->kernel;
  const double products = e->tile_m * e->tile_n / kernel->rate;
  const double loads = (e->tile_m / kernel->a_load + e->tile_n / kernel->b_load) *
                       e->element_bytes / e->cache_bandwidth;
  // A little over the longer of the two, if they overlap.
  const double squares[] = {products * products, loads * loads};
  return e->profile->cores * (kernel->overlaps
                                  ? sqrt(sqrt(squares[0] * squares[0] + squares[1] * squares[1]))
                                  : products + loads);
}

// The time for tiles that share a core, in that of one at full speed. They wait more, the fewer
// they are beside what the kernel's occupancy asks for.
static double wave_of(const estimate *e, double tiles) {
  const double gang = fmax(e->kernel.gang, 1);
  const double wanted = e->kernel.occupancy * e->profile->lanes / (e->tile_m * e->tile_n);
  tiles += idle_units * (ceil(tiles / gang) * gang - tiles);
  return tiles > 0 ? sqrt(tiles * tiles + wanted) : 0;
}

static double waves_of(const estimate *e, double tiles) {
  const int residents = e->kernel.residents;
  const double full = residents ? floor(tiles / residents) : 0;
  return (full > 0 ? full * wave_of(e, residents) : 0) + wave_of(e, tiles - full * residents);
}

// Of the tiles that do not fill a wave, if K is otherwise in so many `pieces`.
static int64_t late_pieces(const estimate *e, int64_t pieces) {
  const hn_sums sums = e->kernel.sums;
  const bool has_late = hn_product(sums.groups, e->problem->batch) % e->profile->cores != 0;
  return pieces == 1 && has_late && e->kernel.last_wave > 1
             ? hn_last_wave_pieces(sums, e->kernel.last_wave)
             : 1;
}

// Of the busiest core.
static double computing_seconds(const estimate *e, int64_t pieces) {
  const hn_kernel_traits *kernel = &e->kernel;
  const double cores = e->profile->cores;
  // A triangle's tiles are half as deep on average.
  const double depth = hn_form_of_a(e->problem) == HN_FORM_TRIANGULAR ? 0.5 : 1;
  const double groups = (double)kernel->sums.groups * (double)(e->problem->batch * pieces) * depth;
  const double terms =
      (e->problem->is_rank_2k ? 2 : 1) * (double)kernel->sums.terms / (double)pieces;
  const double overhead = kernel->overhead / e->element_bytes;
  const double cuts = (double)late_pieces(e, pieces);
  if (cuts == 1)
    return waves_of(e, ceil(groups / cores)) * (terms + overhead) * step_seconds(e);
  const double whole = floor(groups / cores);
  const double late = ceil((groups - whole * cores) * cuts / cores);
  const bool is_uneven =
      whole > 0 && (kernel->gang > 1 || (late > 1 && whole + late <= kernel->residents));
  const double waves = waves_of(e, whole) + (whole > 0 ? late : waves_of(e, late)) / cuts +
                       (is_uneven ? uneven_tiles : 0);
  return (waves * terms + waves_of(e, whole + late) * overhead) * step_seconds(e);
}

static double joining_seconds(const estimate *e, int64_t pieces) {
  const double cuts = (double)late_pieces(e, pieces);
  const double bytes = cuts * e->tile_m * e->tile_n * fmax(hn_size(e->problem->compute), 8);
  return cuts == 1 ? 0
                   : joining_launches * e->profile->launch_seconds +
                         joining_traffic * bytes * e->profile->cores / e->cache_bandwidth;
}

// To bring A and B from memory, or to hand them out from the cache if that takes longer.
static double reading_seconds(const estimate *e) {
  const hn_problem *problem = e->problem;
  const double m = (double)problem->c.rows;
  const double n = (double)problem->c.cols;
  const hn_kernel_traits *kernel = &e->kernel;
  const double loads =
      m * ceil(n / e->tile_n) / kernel->a_load + n * ceil(m / e->tile_m) / kernel->b_load;
  const double handing_out = kernel->fed > 0 ? loads / kernel->fed / e->cache_bandwidth : 0;
  return (double)problem->a.cols * (double)problem->batch * e->element_bytes *
         fmax((m + n) / e->profile->bandwidth, handing_out);
}

// Of a further kernel that only moves bytes, if there are any.
static double moving_seconds(const hn_profile *profile, double launches, double bytes) {
  return bytes > 0 ? launches * profile->launch_seconds + bytes / profile->bandwidth : 0;
}

static double repacking_seconds(const estimate *e) {
  double seconds = 0;
  for (int i = 0; i < HN_COUNT(e->kernel.repacked); i++)
    seconds += moving_seconds(e->profile, repacking_launches,
                              repacking_traffic * (double)e->kernel.repacked[i]);
  return seconds;
}

static double seconds_with(const estimate *e, int64_t pieces) {
  const hn_problem *problem = e->problem;
  const double computing = computing_seconds(e, pieces);
  const double reading = reading_seconds(e);
  const double partial_bytes = (double)problem->c.rows * (double)problem->c.cols *
                               (double)(problem->batch * pieces) * hn_size(problem->compute);
  return fmax(computing, reading) + exposed * fmin(computing, reading) +
         moving_seconds(e->profile, 1, pieces > 1 ? partial_sum_traffic * partial_bytes : 0) +
         joining_seconds(e, pieces) + repacking_seconds(e);
}

static double seconds_of(const hn_device *device, const hn_problem *problem,
                         const hn_config *config) {
  const estimate e = start_estimate(device, problem, config);
  return seconds_with(&e, hn_split_count(device, problem, e.kernel.sums));
}

// Gives the configuration the `fill` whose split of K takes the least time, and returns that time.
static double fill_best(estimate *e, const hn_device *device, hn_config *config) {
  const int place = model_of(config)->fill;
  const hn_parameter *fills = &config->space->parameters[place];
  double least = INFINITY;
  int64_t last_pieces = 0;
  for (int i = 0; i < fills->value_count; i++) {
    e->kernel.sums.fill = fills->values[i];
    const int64_t pieces = hn_split_count(device, e->problem, e->kernel.sums);
    const double seconds = pieces == last_pieces ? INFINITY : seconds_with(e, pieces);
    last_pieces = pieces;
    if (seconds < least) {
      least = seconds;
      config->values[place] = fills->values[i];
    }
  }
  return least;
}

// The same, or it splits the last wave alone, which is another kernel and must be `gain` times as
// fast.
static double split_best(const hn_device *device, const hn_problem *problem, double gain,
                         hn_config *config) {
  const hn_gemm_model *model = model_of(config);
  if (model->last_wave)
    config->values[model->last_wave] = 1;
  estimate e = start_estimate(device, problem, config);
  double least = fill_best(&e, device, config);
  e.kernel.sums.fill = 0;
  if (!model->last_wave || !device->profile.quirks.groups_cooperate ||
      hn_split_count(device, problem, e.kernel.sums) > 1)
    return least;
  const hn_parameter *cuts = &config->space->parameters[model->last_wave];
  for (int i = 1; i < cuts->value_count; i++) {
    e.kernel.last_wave = cuts->values[i];
    if (late_pieces(&e, 1) < cuts->values[i])
      break;
    const double seconds = seconds_with(&e, 1) * gain;
    if (seconds < least) {
      least = seconds;
      config->values[model->fill] = 0;
      config->values[model->last_wave] = cuts->values[i];
    }
  }
  return least;
}

// Such a product takes no longer than its launch, however it is run.
static bool is_trivial(const hn_device *device, const hn_problem *problem) {
  const hn_shape shape = hn_problem_shape(problem);
  return (double)hn_multiplications(&shape) < hn_launch_work(device) / 32 &&
         shape.k * hn_size(problem->compute) < HN_SHORTEST_SPLIT_BYTES;
}

// Tries every tile that the solver offers, each with every split.
static void fit_tile(const hn_device *device, const hn_problem *problem, hn_config *config) {
  const hn_gemm_model *model = model_of(config);
  const hn_config tuned = *config;
  const hn_parameter *sides_m = &tuned.space->parameters[model->tile_m];
  const hn_parameter *sides_n = &tuned.space->parameters[model->tile_n];
  const hn_precision precision = hn_problem_shape(problem).precision;
  double least = seconds_of(device, problem, &tuned) / gain_for_split;
  for (int i = sides_m->value_count * sides_n->value_count - 1; i >= 0; i--) {
    const int tile_m = sides_m->values[i / sides_n->value_count];
    const int tile_n = sides_n->values[i % sides_n->value_count];
    const bool is_other =
        tile_m != tuned.values[model->tile_m] || tile_n != tuned.values[model->tile_n];
    hn_config rival = tuned;
    if (is_other && !model->retile(device, problem, tile_m, tile_n, &rival))
      continue;
    const double seconds = is_other ? split_best(device, problem, 1, &rival) * gain_for_tile
                                    : split_best(device, problem, gain_for_tile, &rival);
    if (seconds < least && !hn_why_unsupported(&rival, device, precision)) {
      least = seconds;
      *config = rival;
    }
  }
}

hn_fitted hn_fit(const hn_device *device, const hn_problem *problem, const hn_config *tuned) {
  const hn_solver *solver = hn_solver_of(tuned->space);
  hn_fitted fitted = {tuned, *tuned, 0};
  if (solver->reshape && solver->reshape(device, problem, fitted.config.values) &&
      hn_why_unsupported(&fitted.config, device, hn_problem_shape(problem).precision))
    fitted.config = *tuned;
  if (solver->model && !is_trivial(device, problem))
    fit_tile(device, problem, &fitted.config);
  if (solver->model)
    fitted.seconds = device->profile.launch_seconds + seconds_of(device, problem, &fitted.config);
  return fitted;
}

// No tile and no split takes less, so most rivals need not be fitted.
static double least_seconds(const hn_device *device, const hn_problem *problem,
                            const hn_config *config) {
  const estimate e = start_estimate(device, problem, config);
  const hn_shape shape = hn_problem_shape(problem);
  const bool is_whole = hn_is_general(&problem->a) && hn_is_general(&problem->c);
  const double products = (double)hn_multiplications(&shape) * (is_whole ? 1 : 0.5);
  const double elements = (double)(shape.m + shape.n) * (double)shape.k * (double)shape.batch;
  return device->profile.launch_seconds +
         fmax(products / e.kernel.rate, elements * e.element_bytes / device->profile.bandwidth);
}

// By how much the model favours the rival on the very problems on which it was measured to lose.
static double bias_towards(const hn_device *device, const hn_shape *shape, const hn_config *rival,
                           const hn_config *leader) {
  hn_shape probes[HN_MAX_PROBES];
  const int count = hn_class_probes(shape->family, shape->precision, hn_classify_on(device, shape),
                                    device->kind, probes);
  double ratio = 1;
  for (int i = 0; i < count; i++) {
    const hn_problem probe = hn_problem_from_shape(&probes[i], (const cl_mem[3]){NULL});
    ratio *= hn_fit(device, &probe, leader).seconds / hn_fit(device, &probe, rival).seconds;
  }
  return ratio > 1 ? pow(ratio, 1.0 / count) : 1;
}

bool hn_challenge(const hn_device *device, const hn_problem *problem, const hn_config *rival,
                  hn_fitted *leader) {
  const double to_beat = leader->seconds / gain_for_solver;
  if (!model_of(rival) || to_beat == 0 || least_seconds(device, problem, rival) >= to_beat)
    return false;
  const hn_shape shape = hn_problem_shape(problem);
  const hn_fitted fitted = hn_fit(device, problem, rival);
  if (fitted.seconds >= to_beat ||
      fitted.seconds * bias_towards(device, &shape, rival, leader->tuned) >= to_beat)
    return false;
  *leader = fitted;
  return true;
}

double hn_launches_for(const hn_device *device, const hn_problem *problem) {
  const hn_profile *profile = &device->profile;
  const double m = (double)problem->c.rows;
  const double n = (double)problem->c.cols;
  const double k = (double)problem->a.cols;
  const double seconds =
      fmax(m * n * k / hn_rate_in(profile->rate, problem->compute),
           (m * n + (m + n) * k) * hn_size(problem->compute) / profile->bandwidth);
  return seconds * (double)problem->batch / profile->launch_seconds;
}
