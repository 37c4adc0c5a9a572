// Replays the search on spaces that `hone tune --exhaustive` has measured, in data/replay.
#include "support/support.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "tune/search.h"

enum { MAX_POINTS = 4096, SEEDS = 100, NAME_BYTES = 32 };

// The space is made from the file, so that it outlives changes to the solver.
typedef struct recording {
  hn_space space;
  hn_parameter parameters[HN_MAX_PARAMETERS];
  char names[HN_MAX_PARAMETERS][NAME_BYTES];
  int count;
  hn_config configs[MAX_POINTS];
  double costs[MAX_POINTS];
  double best;
} recording;

static void add_value(hn_parameter *parameter, int value) {
  if (hn_value_index(parameter, value) >= 0)
    return;
  assert_true(parameter->value_count < HN_MAX_VALUES);
  int at = parameter->value_count++;
  for (; at > 0 && parameter->values[at - 1] > value; at--)
    parameter->values[at] = parameter->values[at - 1];
  parameter->values[at] = value;
}

// "MICROSECONDS solver name=value ...", with a word for the time if the point failed.
static void add_point(recording *measured, const char *line) {
  assert_true(measured->count < MAX_POINTS);
  char word[NAME_BYTES];
  hn_next_word(&line, word, sizeof word);
  const double cost = hn_is_digit(word[0]) ? strtod(word, NULL) : INFINITY;
  measured->best = fmin(measured->best, cost);
  measured->costs[measured->count] = cost;
  hn_config *config = &measured->configs[measured->count++];
  config->space = &measured->space;
  hn_next_word(&line, word, sizeof word);
  for (int i = 0; i < HN_MAX_PARAMETERS && hn_next_word(&line, word, sizeof word); i++) {
    const size_t length = strcspn(word, "=");
    memcpy(measured->names[i], word, length);
    config->values[i] = (int)strtol(word + length + 1, NULL, 10);
    measured->parameters[i].name = measured->names[i];
    measured->parameters[i].compiled = true;
    add_value(&measured->parameters[i], config->values[i]);
    measured->space.parameter_count = i + 1;
  }
}

static recording *load(const char *path) {
  static recording measured;
  measured = (recording){.best = INFINITY};
  measured.space.parameters = measured.parameters;
  FILE *file = fopen(path, "r");
  assert_non_null(file);
  char line[HN_CONFIG_TEXT_BYTES + NAME_BYTES];
  while (fgets(line, sizeof line, file))
    if (line[0] != '#')
      add_point(&measured, line);
  fclose(file);
  return &measured;
}

static int index_of(const recording *measured, const hn_config *config) {
  for (int i = 0; i < measured->count; i++)
    if (memcmp(measured->configs[i].values, config->values, sizeof config->values) == 0)
      return i;
  return -1;
}

static bool was_measured(const hn_config *config, const void *measured) {
  return index_of(measured, config) >= 0;
}

// The slowdown of the best that the search finds, starting from nothing, with `at_once` candidates
// out at a time.
static double replay(const recording *measured, uint64_t seed, int evaluations, int at_once) {
  search *state = search_create(
      &(search_domain){{&measured->space}, 1, .admits = was_measured, .context = measured}, seed);
  assert_non_null(state);
  static hn_config asked[MAX_POINTS];
  double best = INFINITY;
  for (int asks = 0, told = 0; told < evaluations; told++) {
    for (; asks < hn_min(told + at_once, evaluations); asks++)
      assert_true(search_ask(state, &asked[asks]));
    const double cost = measured->costs[index_of(measured, &asked[told])];
    search_tell(state, &asked[told], cost);
    best = fmin(best, cost);
  }
  search_destroy(state);
  return best / measured->best;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The exact expectation of the same for points drawn at random, none twice.
static double random_search(const recording *measured, int evaluations) {
  static double sorted[MAX_POINTS];
  memcpy(sorted, measured->costs, sizeof sorted);
  qsort(sorted, (size_t)measured->count, sizeof *sorted, ascending);
  double expected = 0;
  double all_missed = 1;
  for (int i = 0; i <= measured->count - evaluations && isfinite(sorted[i]); i++) {
    const double drawn = (double)evaluations / (measured->count - i);
    expected += all_missed * drawn * sorted[i];
    all_missed *= 1 - drawn;
  }
  return expected / measured->best;
}

static void replay_file(const char *path) {
  const recording *measured = load(path);
  assert_true(measured->count >= 200);
  const int evaluations = measured->count / 10;
  const double at_random = random_search(measured, evaluations);
  for (int at_once = 1; at_once <= 4; at_once += 3) {
    double mean = 0;
    int near = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      const double slowdown = replay(measured, (uint64_t)seed, evaluations, at_once);
      mean += slowdown / SEEDS;
      near += slowdown <= 1.05;
    }
    print_message("%s: %d of %d points, %d at once: %.3f of the best time (random: %.3f); %d of %d "
                  "seeds within 5%%\n",
                  strrchr(path, '/') + 1, evaluations, measured->count, at_once, mean, at_random,
                  near, SEEDS);
    assert_true(mean <= 1.05);
    assert_true(mean < at_random);
  }
  assert_true(replay(measured, 7, evaluations, 1) == replay(measured, 7, evaluations, 1));
}

static void test_a_tenth_of_the_points_come_within_five_per_cent(void **state) {
  (void)state;
  glob_t files;
  assert_int_equal(glob(HONE_TEST_DATA "/replay/*.txt", 0, NULL, &files), 0);
  for (size_t i = 0; i < files.gl_pathc; i++)
    replay_file(files.gl_pathv[i]);
  globfree(&files);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_tenth_of_the_points_come_within_five_per_cent)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
