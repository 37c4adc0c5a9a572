#include "plan/cost_model.h"

#include <math.h>

#include "plan/gemm.h"

// How much faster a change must be. Another tile is another kernel to compile, and one that was not
// tuned. Estimates of different solvers are good to about 15%.
static const double gain_for_split = 1.02;
static const double gain_for_tile = 1.05;
static const double gain_for_solver = 1.2;

// Bytes that pass through memory for each of these. Most partial sums are read back from the cache.
static const double partial_sum_traffic = 1.5;
static const double repacking_traffic = 3.5;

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
} estimate;

static estimate start_estimate(const hn_device *device, const hn_problem *problem,
                               const hn_config *config) {
  const hn_gemm_model *model = model_of(config);
  return (estimate){&device->profile,
                    problem,
                    model->traits(device, problem, config->values),
                    config->values[model->tile_m],
                    config->values[model->tile_n],
                    (hn_size(problem->a.type) + hn_size(problem->b.type)) / 2.0};
}

// Of one term of every sum of a tile, on one core.
static double step_seconds(const estimate *e) {
  const hn_kernel_traits *kernel = &e->kernel;
  const double products = e->tile_m * e->tile_n / kernel->rate;
  const double loads = (e->tile_m / kernel->a_load + e->tile_n / kernel->b_load) *
                       e->element_bytes / e->profile->cache_bandwidth;
  // A little over the longer of the two, if they overlap.
  const double squares[] = {products * products, loads * loads};
  return e->profile->cores * (kernel->overlaps
                                  ? sqrt(sqrt(squares[0] * squares[0] + squares[1] * squares[1]))
                                  : products + loads);
}

// Of the busiest core. It waits more if it has fewer tiles than its occupancy asks for.
static double computing_seconds(const estimate *e, int64_t pieces) {
  const hn_kernel_traits *kernel = &e->kernel;
  // A triangle's tiles are half as deep on average.
  const double depth = hn_form_of_a(e->problem) == HN_FORM_TRIANGULAR ? 0.5 : 1;
  const double groups = (double)kernel->sums.groups * (double)(e->problem->batch * pieces) * depth;
  const double waves = ceil(groups / e->profile->cores);
  const double wanted = kernel->occupancy * e->profile->lanes / (e->tile_m * e->tile_n);
  const double steps =
      (double)kernel->sums.terms / (double)pieces + kernel->overhead / e->element_bytes;
  return sqrt(waves * waves + wanted) * steps * step_seconds(e);
}

// To bring A and B from memory, or to hand them out from the cache if that takes longer.
static double reading_seconds(const estimate *e) {
  const hn_problem *problem = e->problem;
  const double m = (double)problem->c.rows;
  const double n = (double)problem->c.cols;
  const hn_kernel_traits *kernel = &e->kernel;
  const double loads =
      m * ceil(n / e->tile_n) / kernel->a_load + n * ceil(m / e->tile_m) / kernel->b_load;
  const double handing_out =
      kernel->fed > 0 ? loads / kernel->fed / e->profile->cache_bandwidth : 0;
  return (double)problem->a.cols * (double)problem->batch * e->element_bytes *
         fmax((m + n) / e->profile->bandwidth, handing_out);
}

// Of a further kernel that only moves bytes, if there are any.
static double moving_seconds(const hn_profile *profile, double bytes) {
  return bytes > 0 ? profile->launch_seconds + bytes / profile->bandwidth : 0;
}

static double seconds_with(const estimate *e, int64_t pieces) {
  const hn_problem *problem = e->problem;
  const double computing = computing_seconds(e, pieces);
  const double reading = reading_seconds(e);
  const double partial_bytes = (double)problem->c.rows * (double)problem->c.cols *
                               (double)(problem->batch * pieces) * hn_size(problem->compute);
  return fmax(computing, reading) + exposed * fmin(computing, reading) +
         moving_seconds(e->profile, pieces > 1 ? partial_sum_traffic * partial_bytes : 0) +
         moving_seconds(e->profile, repacking_traffic * (double)e->kernel.repacked[0]) +
         moving_seconds(e->profile, repacking_traffic * (double)e->kernel.repacked[1]);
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
    if (is_other && !model->retile(device, problem, tile_m, tile_n, rival.values))
      continue;
    const double seconds = split_best(device, problem, &rival) * (is_other ? gain_for_tile : 1);
    if (seconds < least && !hn_why_unsupported(&rival, device, precision)) {
      least = seconds;
      *config = rival;
    }
  }
}

bool hn_fit(const hn_device *device, const hn_problem *problem, hn_config *config) {
  const hn_solver *solver = hn_solver_of(config->space);
  const hn_config tuned = *config;
  if (solver->reshape && solver->reshape(device, problem, config->values) &&
      hn_why_unsupported(config, device, hn_problem_shape(problem).precision))
    *config = tuned;
  if (solver->model && !is_trivial(device, problem))
    fit_tile(device, problem, config);
  return !hn_config_equal(config, &tuned);
}

static double fitted_seconds(const hn_device *device, const hn_problem *problem, hn_config config) {
  hn_fit(device, problem, &config);
  return device->profile.launch_seconds + seconds_of(device, problem, &config);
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
    ratio *= fitted_seconds(device, &probe, *leader) / fitted_seconds(device, &probe, *rival);
  }
  return ratio > 1 ? pow(ratio, 1.0 / count) : 1;
}

bool hn_is_faster(const hn_device *device, const hn_problem *problem, const hn_config *rival,
                  const hn_config *leader) {
  if (!model_of(rival) || !model_of(leader))
    return false;
  const hn_shape shape = hn_problem_shape(problem);
  const double to_beat = fitted_seconds(device, problem, *leader) / gain_for_solver;
  const double seconds = fitted_seconds(device, problem, *rival);
  return seconds < to_beat && seconds * bias_towards(device, &shape, rival, leader) < to_beat;
}
