// Shipped parameters, and random points of each space, give right results on odd shapes.
//
// Each costs a compile, so a run takes a seeded sample. HONE_TEST_ALL=1 takes every shipped set.
#include <stdlib.h>

#include "base/hash.h"
#include "check/sweep.h"
#include "device.h"
#include "support/planning.h"
#include "support/support.h"
#include "tuning/database.h"
#include "tuning/sections.h"

enum { SHIPPED_PER_SOLVER = 1, RANDOM_PER_SOLVER = 1, MAX_SETS = 4096 };

typedef struct parameter_set {
  hn_config config;
  hn_precision precision;
  uint64_t lot; // orders the sets at random, and the same on every run
} parameter_set;

static bool runs_here(hone_handle handle, const parameter_set *set) {
  const hn_device *device = cli_device_of(handle);
  return hn_family_has(set->config.space->family, set->precision) &&
         hn_device_require(device, set->precision.sum) == HONE_SUCCESS &&
         !hn_why_unsupported(&set->config, device, set->precision);
}

static bool is_right(hone_handle handle, const parameter_set *set) {
  const hn_family family = set->config.space->family;
  char text[HN_CONFIG_TEXT_BYTES];
  char failure[CHECK_FAILURE_BYTES];
  hn_config_format(&set->config, text);
  check_sweep sweep = check_sweep_of(family, set->precision);
  const hone_type pinned = sweep.precision.a; // single precision's pin covers its modes
  assert_success(hone_pin(handle, hn_family_name(family), pinned, text));
  sweep.seed = set->lot;
  sweep.cases = 8;
  sweep.variants = 1;
  sweep.max_work = family == HN_FEW ? 0 : 2000000; // it takes plain weights only if they are many
  const bool right = check_family(handle, &sweep, failure);
  assert_pin_ran(handle, hn_family_name(family));
  assert_success(hone_pin(handle, hn_family_name(family), pinned, NULL));
  if (!right)
    print_error("%s: %s\n", text, failure);
  return right;
}

static int lot_order(const void *a, const void *b) {
  const uint64_t first = ((const parameter_set *)a)->lot;
  const uint64_t second = ((const parameter_set *)b)->lot;
  return (first > second) - (first < second);
}

static parameter_set sets[MAX_SETS];
static int set_count;

// A set that several precisions share runs in one of them, as the lots fall.
static void collect(hone_handle handle, const hn_section *section, const hn_space *space) {
  hn_case held;
  if (!hn_case_of(&section->heading, HN_GPU, &held) || held.family != space->family)
    return;
  for (const hn_row *row = section->rows; row < section->rows + section->row_count; row++) {
    hn_trial trial;
    if ((row->outcome != HN_TIMED && row->outcome != HN_UNMEASURED) ||
        !hn_trial_of(row, hn_all_spaces(), held.family, &trial) || trial.config.space != space)
      continue;
    const parameter_set set = {trial.config, held.precision,
                               hn_hash_string(HN_HASH_START + held.precision.a, row->config)};
    int place = 0;
    while (place < set_count && !hn_config_equal(&sets[place].config, &set.config))
      place++;
    assert_true(place < MAX_SETS);
    if (runs_here(handle, &set) && (place == set_count || set.lot < sets[place].lot)) {
      sets[place] = set;
      set_count += place == set_count;
    }
  }
}

static void shipped_sets_are_right(void **state) {
  const bool all = getenv("HONE_TEST_ALL") != NULL;
  int tested = 0;
  int wrong = 0;
  for (hn_spaces space = hn_all_spaces(); *space; space++) {
    set_count = 0;
    for (const hn_shipped_file *shipped = hn_shipped_files; shipped->name; shipped++) {
      hn_device_file file;
      assert_success(hn_device_file_parse(shipped->text, shipped->name, NULL, &file));
      for (int i = 0; i < file.section_count; i++)
        collect(*state, file.sections[i], *space);
      hn_device_file_free(&file);
    }
    qsort(sets, (size_t)set_count, sizeof *sets, lot_order);
    for (int i = 0; i < set_count && (all || i < SHIPPED_PER_SOLVER); i++, tested++)
      wrong += !is_right(*state, &sets[i]);
  }
  print_message("%d sets\n", tested);
  assert_int_equal(wrong, 0);
  if (tested == 0)
    skip();
}

// PoCL takes seconds to compile each of a GPU's panel kernels. oclgrind.sh runs them.
static bool is_slow_to_compile(hone_handle handle, const hn_space *space) {
  return hn_families[space->family].is_factorisation &&
         !(space->kinds & 1U << cli_device_of(handle)->kind);
}

static void random_points_are_right(void **state) {
  cli_random random = {1};
  int tested = 0;
  for (hn_spaces space = hn_all_spaces(); *space; space++)
    for (int draw = 0, found = 0; draw < 10000 && found < RANDOM_PER_SOLVER; draw++) {
      parameter_set set = {.config = random_config(*space, &random)};
      set.precision = hn_precision_of((hone_type)cli_between(&random, HONE_F16, HONE_C64));
      set.lot = cli_bits(&random);
      if (runs_here(*state, &set) && !is_slow_to_compile(*state, *space)) {
        assert_true(is_right(*state, &set));
        found++;
        tested++;
      }
    }
  assert_true(tested >= HN_FAMILY_COUNT * RANDOM_PER_SOLVER);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(shipped_sets_are_right),
                                     cmocka_unit_test(random_points_are_right)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
