#include "nvidia/fit.h"

#include <math.h>
#include <string.h>

static const double memory_byte_time = 0.35; // picoseconds, over the whole device

// Another tile is another kernel to compile, and one that was not tuned.
static const double gain_for_tile = 1.05;
static const double gain_for_split = 1.02;

// With less to do, and short sums, a product takes no longer than its launch.
enum { LEAST_WORK = 1 << 22 };

typedef struct estimate {
  const hn_device *device;
  const hn_problem *problem;
  const hn_fitting *fitting;
  hone_type precision;
} estimate;

// Of one term of every sum of a tile.
static double step_time(const hn_costs *costs, hone_type precision, int tile_m, int tile_n) {
  const double products = costs->product_time * tile_m * tile_n;
  const double loads =
      (costs->a_byte_time * tile_m + costs->b_byte_time * tile_n) * hn_size(precision);
  // A little over the longer of the two, if they overlap.
  return costs->overlaps ? sqrt(hypot(products * products, loads * loads)) : products + loads;
}

// To bring A and B from memory, or to hand them out from the cache if that takes longer.
static double reading_time(const estimate *e, int tile_m, int tile_n) {
  const hn_costs *costs = &e->fitting->costs;
  const hn_problem *problem = e->problem;
  const double m = (double)problem->c.rows;
  const double n = (double)problem->c.cols;
  const double handing_out =
      costs->a_byte_time * m * ceil(n / tile_n) + costs->b_byte_time * n * ceil(m / tile_m);
  const double line_bytes =
      (double)problem->a.cols * (double)problem->batch * hn_size(e->precision);
  return line_bytes * fmax((m + n) * memory_byte_time, handing_out / costs->fed_units);
}

// The time of the busiest compute unit, mostly hiding that of memory or hidden by it, and then of
// adding the pieces up.
static double time_of(const estimate *e, int tile_m, int tile_n, hn_sums sums, int64_t pieces) {
  const hn_problem *problem = e->problem;
  const hn_costs *costs = &e->fitting->costs;
  const double area = (double)tile_m * tile_n;
  // A triangle's tiles are half as deep on average, but the deepest must end too.
  const double depth = hn_form_of_a(problem) == HN_FORM_TRIANGULAR ? 0.5 : 1;
  const double groups = (double)sums.groups * (double)(problem->batch * pieces) * depth;
  const double turns = ceil(groups / e->device->profile.cores);
  // Nothing else then runs while this work-group starts and ends.
  const bool is_alone = costs->lone_area > 0 && area >= costs->lone_area;
  const double steps = (double)sums.terms / (double)pieces +
                       costs->overhead_bytes * (is_alone ? 4 : 1) / hn_size(e->precision);
  const double partial_bytes = (double)problem->c.rows * (double)problem->c.cols *
                               (double)(problem->batch * pieces) * hn_size(problem->compute);
  const double computing = sqrt(turns * turns + costs->company / area) *
                           step_time(costs, e->precision, tile_m, tile_n) * steps;
  const double reading = reading_time(e, tile_m, tile_n);
  return fmax(computing, reading) + 0.2 * fmin(computing, reading) +
         (pieces > 1 ? costs->combining_time + costs->partial_byte_time * partial_bytes : 0);
}

// The least time with this tile, and the `fill` that gives it.
static double best_split(const estimate *e, int tile_m, int tile_n, int *fill) {
  const hn_parameter *fills = &e->fitting->space->parameters[e->fitting->fill];
  hn_sums sums = hn_sums_of(e->problem, tile_m, tile_n, e->fitting->tile_k, 1);
  const int choices = sums.fill ? fills->value_count : 1;
  double least = INFINITY;
  int64_t last_pieces = 0;
  for (int i = 0; i < choices; i++) {
    sums.fill = fills->values[i];
    const int64_t pieces = hn_wanted_pieces(e->device, e->problem, sums);
    const double time = pieces == last_pieces ? INFINITY : time_of(e, tile_m, tile_n, sums, pieces);
    last_pieces = pieces;
    if (time < least) {
      least = time;
      *fill = sums.fill;
    }
  }
  return least;
}

static bool may_take_side(const hn_fitting *fitting, int side, int tuned) {
  return side <= hn_max(tuned, fitting->free_side);
}

bool hn_fit_tiles(const hn_device *device, const hn_problem *problem, const hn_fitting *fitting,
                  int *values) {
  const hn_shape shape = hn_problem_shape(problem);
  if (hn_multiplications(&shape) < LEAST_WORK && shape.k < HN_LONG_SUM_BYTES / hn_size(shape.type))
    return false;
  const estimate e = {device, problem, fitting, shape.type};
  const hn_parameter *sides_m = &fitting->space->parameters[fitting->tile_m];
  const hn_parameter *sides_n = &fitting->space->parameters[fitting->tile_n];
  int tuned[HN_MAX_PARAMETERS];
  memcpy(tuned, values, sizeof tuned);
  const int tuned_m = tuned[fitting->tile_m];
  const int tuned_n = tuned[fitting->tile_n];
  const hn_sums sums = hn_sums_of(problem, tuned_m, tuned_n, fitting->tile_k, tuned[fitting->fill]);
  double least =
      time_of(&e, tuned_m, tuned_n, sums, hn_wanted_pieces(device, problem, sums)) / gain_for_split;

  bool changed = false;
  for (int i = sides_m->value_count * sides_n->value_count - 1; i >= 0; i--) {
    const int tile_m = sides_m->values[i / sides_n->value_count];
    const int tile_n = sides_n->values[i % sides_n->value_count];
    if (!may_take_side(fitting, tile_m, tuned_m) || !may_take_side(fitting, tile_n, tuned_n))
      continue;
    int rival[HN_MAX_PARAMETERS];
    memcpy(rival, tuned, sizeof rival);
    rival[fitting->tile_m] = tile_m;
    rival[fitting->tile_n] = tile_n;
    const bool is_other = tile_m != tuned_m || tile_n != tuned_n;
    const double time =
        best_split(&e, tile_m, tile_n, &rival[fitting->fill]) * (is_other ? gain_for_tile : 1);
    if (time >= least)
      continue;
    if (is_other)
      fitting->retile(rival, e.precision);
    if (fitting->space->why_unsupported(rival, device, e.precision))
      continue;
    least = time;
    memcpy(values, rival, sizeof rival);
    changed = true;
  }
  return changed;
}
