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
  const double wanted = e->kernel.occupancy * e->profile->lanes / (e->tile_m * e->tile_n);
  return tiles > 0 ? sqrt(tiles * tiles + wanted) : 0;
}

static double passes_of(const hn_problem *problem) {
  return problem->is_rank_2k ? 2 : 1;
}

// Of the busiest core.
static double computing_seconds(const estimate *e, int64_t pieces) {
  const hn_kernel_traits *kernel = &e->kernel;
  // A triangle's tiles are half as deep on average.
  const double depth = hn_form_of_a(e->problem) == HN_FORM_TRIANGULAR ? 0.5 : 1;
  const double groups = (double)kernel->sums.groups * (double)(e->problem->batch * pieces) * depth;
  const double tiles = ceil(groups / e->profile->cores);
  const double full_waves = kernel->residents ? floor(tiles / kernel->residents) : 0;
  const double waves = full_waves * wave_of(e, kernel->residents) +
                       wave_of(e, tiles - full_waves *kernel->residents);
  const double steps = passes_of(e->problem) * (double)kernel->sums.terms / (double)pieces +
                       kernel->overhead / e->element_bytes;
  return waves * steps * step_seconds(e);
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
         repacking_seconds(e);
}

static double seconds_of(const hn_device *device, const hn_problem *problem,
                         const hn_config *config) {
  const estimate e = start_estimate(device, problem, config);
  return seconds_with(&e, hn_split_count(device, problem, e.kernel.sums));
}

// Gives the configuration the `fill` whose split of K takes the least time, and returns that time.
static double split_best(const hn_device *device, const hn_problem *problem, hn_config *config) {
  const int place = model_of(config)->fill;
  const hn_parameter *fills = &config->space->parameters[place];
  estimate e = start_estimate(device, problem, config);
  double least = INFINITY;
  int64_t last_pieces = 0;
  for (int i = 0; i < fills->value_count; i++) {
    e.kernel.sums.fill = fills->values[i];
    const int64_t pieces = hn_split_count(device, problem, e.kernel.sums);
    const double seconds = pieces == last_pieces ? INFINITY : seconds_with(&e, pieces);
    last_pieces = pieces;
    if (seconds < least) {
      least = seconds;
      config->values[place] = fills->values[i];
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
    const double seconds = split_best(device, problem, &rival) * (is_other ? gain_for_tile : 1);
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
