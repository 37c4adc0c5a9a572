// Parameters never change an answer: a configuration is right on odd shapes, or it is refused. This
// takes the solvers and presets meant for the kind of device, and Oclgrind counts as a GPU.
#include <string.h>

#include "api/handle.h"
#include "base/integer.h"
#include "base/text.h"
#include "check/solvers.h"
#include "device.h"
#include "support/cases.h"
#include "support/planning.h"

enum { SAMPLES = 2, CASES = 6, LARGEST_SIMULATED_TILE = 64 * 64 };

static int64_t value_named(const hn_config *config, const char *name) {
  for (int i = 0; i < config->space->parameter_count; i++)
    if (!strcmp(config->space->parameters[i].name, name))
      return config->values[i];
  return 0;
}

static bool is_left_out(hone_handle handle, const hn_space *space) {
  return hn_families[space->family].is_factorisation && !runs_factorisations(handle);
}

// Simulating a large tile takes too long, so a real device of any kind runs those.
static bool is_for(hone_handle handle, unsigned kinds, const hn_config *config) {
  if (value_named(config, "tile_m") * value_named(config, "tile_n") > LARGEST_SIMULATED_TILE)
    return !is_simulated(handle);
  return kinds & 1U << cli_device_of(handle)->kind;
}

// One variant, so one compile. Returns false if the device refuses the configuration.
static bool sweep_pinned(hone_handle handle, const hn_config *config, hone_type type, int variant) {
  const hn_family family = config->space->family;
  char text[HN_CONFIG_TEXT_BYTES];
  hn_config_format(config, text);
  if (hn_why_unsupported(config, cli_device_of(handle), hn_precision_of(type)))
    return false; // though a pin takes it, if a mode can use it
  const hone_status status = hone_pin(handle, hn_family_name(family), type, text);
  if (status == HONE_UNSUPPORTED)
    return false;
  assert_success(status);
  print_message("%s, %s: %s\n", hn_family_name(family), hn_type_name(type), text);
  check_sweep sweep = {.family = family,
                       .precision = hn_precision_of(type),
                       .seed = (uint64_t)variant,
                       .cases = is_simulated(handle) ? CASES / 2 : CASES,
                       .first_variant = variant,
                       .variants = 1};
  check_aim_sweep(&sweep, config);
  assert_family_right(handle, sweep);
  // A solver may decline a variant, such as a structured one, but not the plainest.
  if (variant > 0 && handle->pins.taken[family] == 0)
    return sweep_pinned(handle, config, type, 0);
  assert_pin_ran(handle, hn_family_name(family));
  assert_success(hone_pin(handle, hn_family_name(family), type, NULL));
  return true;
}

// Presets take turns through the family's routines and variants, in the first type that they suit.
static void every_preset_is_right(void **state) {
  static const hone_type types[] = {HONE_F32, HONE_C32, HONE_F64, HONE_C64};
  int swept = 0;
  for (const hn_space *const *space = hn_all_spaces(); *space; space++)
    for (int p = 0; p < (*space)->preset_count && !is_left_out(*state, *space); p++) {
      hn_config config;
      assert_success(hn_config_parse_values(*space, (*space)->presets[p].parameters, &config));
      for (int t = 0; t < HN_COUNT(types) && is_for(*state, (*space)->presets[p].kinds, &config);
           t++)
        if (sweep_pinned(*state, &config, types[t], p)) {
          swept++;
          break;
        }
    }
  assert_true(swept >= 2 * HN_FAMILY_COUNT);
}

static void a_sample_of_every_space_is_right(void **state) {
  for (const hn_space *const *space = hn_all_spaces(); *space; space++) {
    if (is_left_out(*state, *space))
      continue;
    cli_random random = {(uint64_t)(space - hn_all_spaces())};
    int swept = 0;
    for (int tries = 0; swept < SAMPLES && tries < 10000; tries++) {
      const hn_config config = random_config(*space, &random);
      const hone_type type = (hone_type)cli_between(&random, HONE_F16, HONE_C64);
      if (is_for(*state, (*space)->kinds, &config) &&
          hn_family_has((*space)->family, hn_precision_of(type)))
        swept += sweep_pinned(*state, &config, type, (int)cli_between(&random, 0, 15));
    }
    // A solver for one vendor's GPUs runs no case on another's.
    const hn_device *device = cli_device_of(*state);
    assert_true(swept == SAMPLES || !((*space)->kinds & 1U << device->kind) ||
                check_solver_cases(device, *space, hn_precision_of(HONE_F16), true) == 0);
  }
}

// A CPU's presets have one thread a group, and its compiler has the most trouble with more.
static void groups_of_several_threads_are_right(void **state) {
  static const char *const pins[HN_FAMILY_COUNT] = {
      [HN_GEMV_N] = "columns threads_m=16 threads_n=2 vector=2",
      [HN_GEMV_T] = "dots threads_m=16 threads_n=1 vector=2",
      [HN_SOLVE] = "recursive threads=32 columns=8 panel=8 block=64",
      [HN_REDUCE] = "tree threads=32 vector=2",
      [HN_TRANSPOSE] = "tiles tile=16 work=4"};
  for (hn_family family = 0; family < HN_FAMILY_COUNT; family++) {
    hn_config config;
    if (!pins[family])
      continue;
    assert_success(hn_config_parse(hn_all_spaces(), family, pins[family], &config));
    assert_true(sweep_pinned(*state, &config, HONE_F32, UNALIGNED));
  }
}

static void a_work_group_of_three_is_refused_or_right(void **state) {
  if (hone_pin(*state, "reduce", HONE_F32, "tree threads=3") != HONE_SUCCESS)
    assert_non_null(strstr(hone_error_message(), "threads"));
  assert_right_at(*state, "dot", HONE_F32, (int64_t[]){5000, 1, 1, 1});
  assert_success(hone_pin(*state, "reduce", HONE_F32, NULL));
}

static void unequal_tiles_are_right(void **state) {
  assert_success(hone_pin(*state, "gemm", HONE_C32,
                          "tiled tile_m=8 tile_n=16 tile_k=4 work_m=2 work_n=2 buffers=1"));
  assert_right_at(*state, "gemm", HONE_C32, (int64_t[]){7, 64, 7, 1});
  assert_pin_ran(*state, "gemm");
  assert_success(hone_pin(*state, "gemm", HONE_C32, NULL));
}

static void a_solver_alone_keeps_its_best_parameters(void **state) {
  static const char problem[] = "sgemm 40 40 40";
  hone_choice unpinned;
  hone_choice pinned;
  char solver[32];
  assert_success(hone_explain(*state, problem, &unpinned));
  hn_next_word(&(const char *){unpinned.parameters}, solver, sizeof solver);
  assert_success(hone_pin(*state, "gemm", HONE_F32, solver));
  assert_success(hone_explain(*state, problem, &pinned));
  assert_string_equal(pinned.parameters, unpinned.parameters);
  assert_string_equal(pinned.origin, unpinned.origin);
  assert_success(hone_pin(*state, "gemm", HONE_F32, NULL));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_preset_is_right),
                                     cmocka_unit_test(a_sample_of_every_space_is_right),
                                     cmocka_unit_test(groups_of_several_threads_are_right),
                                     cmocka_unit_test(a_work_group_of_three_is_refused_or_right),
                                     cmocka_unit_test(a_solver_alone_keeps_its_best_parameters),
                                     cmocka_unit_test(unequal_tiles_are_right)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
