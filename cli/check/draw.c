// Draws a case's sizes.
#include <string.h>

#include "base/hash.h"
#include "base/integer.h"
#include "check/form.h"

enum { DEGENERATE_CASES = 2 };

// Beyond this many terms an error bound could hide a lost one, so the values are made integers.
enum { LONG_SUM = 1024 };

check_setting check_setting_for(const hn_device *device, uint64_t seed) {
  // The first is enough for the largest class of GEMM. A case takes under a byte for each unit of
  // work, and many run at once.
  const int64_t wanted = device->profile.quirks.cuts_long_loops ? 10000000
                         : device->kind == HN_CPU               ? 100000000
                                                                : 600000000;
  const bool is_rdna3 = strncmp(device->profile.architecture, "gfx11", 5) == 0;
  return (check_setting){.seed = seed,
                         .kind = device->kind,
                         .has_fp64 = device->has_fp64,
                         .negates_inexactly = is_rdna3,
                         .max_work = hn_min(wanted, device->global_bytes / 16)};
}

// The range that comes `skip` places after the first for this kind of device; NULL past the last.
static const check_range *find_range(const check_form *form, hn_device_kind kind, int skip) {
  for (const check_range *range = form->ranges; range->kinds; range++)
    if (range->kinds & 1U << kind && skip-- == 0)
      return range;
  return NULL;
}

static int range_count(const check_form *form, hn_device_kind kind) {
  int count = 1;
  while (find_range(form, kind, count))
    count++;
  return count;
}

int check_round(const check_setting *setting, const check_routine *routine) {
  const int recipes = check_has(routine, CHECK_RECIPES) ? routine->form->variants : 0;
  return 2 * (int)hn_max(range_count(routine->form, setting->kind), hn_ceil_div(recipes, 2)) +
         DEGENERATE_CASES;
}

int check_variant(const check_setting *setting, const check_routine *routine, int index) {
  const int variants = routine->form->variants;
  return index % variants + index / check_round(setting, routine) * variants;
}

// Mostly a multiple of the edge, or one off it. With no edge, any power of two is taken for one.
static int64_t draw_size(cli_random *random, const int64_t range[2], double shrink, int64_t edge) {
  const int64_t high = hn_max(1, (int64_t)((double)range[1] * shrink));
  const int64_t low = hn_clamp((int64_t)((double)range[0] * shrink), 1, high);
  const int64_t any = cli_between(random, low, high);
  if (edge == 0)
    edge = (int64_t)CHECK_ALIGNMENT << cli_between(random, 0, 6);
  while (edge > high)
    edge /= 2;
  const int64_t near = hn_max(1, (any + edge / 2) / edge) * edge + cli_between(random, -1, 1);
  return near < low || near > high || cli_one_in(random, 4) ? any : near;
}

// Up to two tiles and a bit each way, and enough steps along k to fill a pipeline.
static check_range around_edges(check_range range, const check_sweep *focus) {
  int64_t *const sizes[] = {range.m, range.n, range.k};
  const int64_t edges[] = {focus->edge_m, focus->edge_n, focus->edge_k};
  const int64_t tiles[] = {2, 2, 5};
  for (int i = 0; i < HN_COUNT(sizes); i++)
    if (sizes[i][1] > 1 && edges[i] > 0) {
      sizes[i][0] = hn_max(1, edges[i] - 1);
      sizes[i][1] = tiles[i] * edges[i] + 1;
    }
  return range;
}

// For products: whole tiles of 256 beside partial ones, or fewer of them with longer sums.
static check_range across_tiles(check_range range, bool longer_sums) {
  static const check_range spans[] = {
      {.m = {257, 600}, .n = {257, 600}, .k = {1, 200}, .batch = {1, 2}},
      {.m = {1, 300}, .n = {1, 300}, .k = {200, 1000}, .batch = {1, 3}}};
  check_range span = spans[longer_sums];
  int64_t *const sizes[] = {span.n, span.k, span.batch};
  const int64_t *const given[] = {range.n, range.k, range.batch};
  for (int i = 0; i < HN_COUNT(sizes); i++)
    if (given[i][1] <= 1)
      sizes[i][0] = sizes[i][1] = 1;
  return span;
}

static const check_range *deep_range(const check_form *form) {
  for (const check_range *range = form->ranges; range->kinds; range++)
    if (range->k[0] > LONG_SUM)
      return range;
  return NULL;
}

enum { FIRST_EDGES, ROAMING, SPECIAL_VALUES, DEEP, EDGES };

// For factorisations: a batch within two panels, a panel of about two tiles, a high one that is cut
// into parts, and a matrix that is wider than a block. Cholesky's is square, and has only m.
static check_range around_panels(const check_sweep *focus, int place) {
  enum { USUAL_WIDTH = 16, LEAST_HEIGHT = 64, WIDEST_BLOCK = 256 };
  const int64_t width = focus->edge_n > 1 ? focus->edge_n : USUAL_WIDTH;
  const int64_t height = hn_max(focus->edge_m, LEAST_HEIGHT);
  const int64_t block = focus->edge_k <= WIDEST_BLOCK ? hn_max(focus->edge_k, width) : 2 * width;
  check_range range = {.m = {1, 2 * width + 1}, .n = {1, 2 * width + 1}, .batch = {2, 20}};
  if (place == SPECIAL_VALUES)
    range = (check_range){
        .m = {height - 1, 2 * height + 1}, .n = {width + 1, 3 * width + 1}, .batch = {1, 3}};
  if (place == DEEP)
    range = (check_range){.m = {3 * height, 9 * height + 1}, .n = {width - 1, 2 * width + 1}};
  if (place == EDGES)
    range = (check_range){.m = {block + 1, block + 2 * width}, .n = {block + 1, block + width}};
  if (focus->family == HN_POTRF)
    return (check_range){.m = {range.n[0], range.n[1]}, .batch = {range.batch[0], range.batch[1]}};
  return range;
}

// Three cases in five keep to the edges, one roams, and one has long sums if the form has those.
static check_range focused_range(const check_form *form, const check_setting *setting, int index) {
  const int place = index % CHECK_SWEEP_CYCLE;
  const int cycle = index / CHECK_SWEEP_CYCLE;
  const int ranges = range_count(form, setting->kind);
  const check_range *deep = deep_range(form);
  if (place != ROAMING && hn_families[setting->focus->family].is_factorisation)
    return around_panels(setting->focus, place);
  if (place == DEEP && deep)
    return *deep;
  if (place == DEEP || place == ROAMING)
    return *find_range(form, setting->kind,
                       ((deep ? cycle : 2 * cycle + (place == DEEP)) + 1) % ranges);
  if (place != EDGES && setting->focus->spans_tiles)
    return across_tiles(*form->ranges, place == SPECIAL_VALUES);
  return around_edges(*form->ranges, setting->focus);
}

static void draw_sizes(check_trial *trial, const check_range *range, double shrink, bool empty) {
  const check_sweep *focus = trial->setting->focus;
  const int64_t *const ranges[] = {range->m, range->n, range->k, range->batch};
  const int64_t edges[] = {focus ? focus->edge_m : 0, focus ? focus->edge_n : 0,
                           focus ? focus->edge_k : 0, 0};
  int64_t *const sizes[] = {&trial->m, &trial->n, &trial->k, &trial->batch};
  // Aligned arrays with odd sizes are where a vector load runs over the end.
  const bool round = trial->aligned && !cli_one_in(&trial->random, 3);
  for (int i = 0; i < HN_COUNT(sizes); i++) {
    *sizes[i] = draw_size(&trial->random, ranges[i], shrink, edges[i]);
    if (round && ranges[i][1] >= CHECK_ALIGNMENT && sizes[i] != &trial->batch)
      *sizes[i] = hn_round_up(*sizes[i] - (*sizes[i] > 1), check_alignment(trial->type));
  }
  for (int i = 0; i < HN_COUNT(sizes) && trial->setting->sizes; i++)
    *sizes[i] = trial->setting->sizes[i];
  const int64_t chosen = cli_between(&trial->random, 0, HN_COUNT(sizes) - 1);
  if (empty)
    *sizes[ranges[chosen][1] > 1 ? chosen : 0] = 0;
}

void check_draw(check_trial *trial, const check_setting *setting, const check_routine *routine,
                hn_precision precision, int index, int variant) {
  const hone_type type = hn_input_type(precision);
  const check_form *form = routine->form;
  const int ranges = range_count(form, setting->kind);
  const int place = index % check_round(setting, routine);
  const bool degenerate =
      !setting->focus && place >= check_round(setting, routine) - DEGENERATE_CASES;
  const check_range range =
      setting->focus ? focused_range(form, setting, index)
                     : *find_range(form, setting->kind, degenerate ? 0 : place / 2 % ranges);

  const uint64_t seed = hn_hash_word(
      hn_hash_string(hn_hash_word(HN_HASH_START, setting->seed), routine->name), (uint64_t)type);
  cli_random random = {hn_hash_word(seed, 2 * (uint64_t)index)};
  double shrink = 1;
  do {
    *trial = (check_trial){.setting = setting,
                           .routine = routine,
                           .precision = precision,
                           .type = type,
                           .compute = check_compute_type(routine, precision),
                           .math = precision.math,
                           .index = index,
                           .variant = variant,
                           .choices = {hn_hash_word(seed, 2 * (uint64_t)variant + 1)},
                           .random = {cli_bits(&random)},
                           .aligned = variant % 2 == 0,
                           .zero_alpha = degenerate && place % 2 == 0,
                           .special = setting->focus && index % CHECK_SWEEP_CYCLE == SPECIAL_VALUES,
                           .layout = HONE_COL_MAJOR};
    draw_sizes(trial, &range, shrink, degenerate && place % 2 == 1);
    const bool long_sums = hn_max(trial->k, hn_max(trial->m, trial->n)) > LONG_SUM;
    trial->whole = !check_has(routine, CHECK_INEXACT) &&
                   (long_sums || type == HONE_I8 || cli_one_in(&trial->random, 3));
    form->lay_out(trial);
    shrink *= 0.9;
  } while (trial->work > setting->max_work && shrink > 1e-7);
}
