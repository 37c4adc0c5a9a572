#include "check/sweep.h"

#include <stdio.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "check/trial.h"
#include "plan/solver.h"

enum { DEFAULT_WORK = 30000000 };

static int64_t value_named(const hn_config *config, const char *name) {
  for (int i = 0; i < config->space->parameter_count; i++)
    if (strcmp(config->space->parameters[i].name, name) == 0)
      return config->values[i];
  return 0;
}

check_sweep check_sweep_of(hn_family family, hn_precision precision) {
  check_sweep sweep = {.family = family, .precision = hn_unmixed(precision)};
  const hone_type other = precision.a == HONE_F32 ? precision.b : precision.a;
  if (family == HN_FEW) {
    sweep.precision = hn_precision_of(precision.b);
    sweep.weights = precision.a;
  } else if (family == HN_GEMM && precision.sum == HONE_F32 && hn_is_narrow(other) &&
             (precision.a == HONE_F32 || precision.b == HONE_F32)) {
    sweep.routine = "gemm_weights";
    sweep.weights = other;
  } else if (family == HN_GEMM && hn_is_fp8(sweep.precision.a)) {
    sweep.precision = hn_precision_of(HONE_F16);
    sweep.routine = "gemm_weights";
    sweep.weights = precision.a;
  }
  return sweep;
}

void check_aim_sweep(check_sweep *sweep, const hn_config *config) {
  sweep->declines = ~hn_solver_of(config->space)->takes;
  if (hn_families[config->space->family].is_factorisation) {
    sweep->edge_n = hn_max(value_named(config, "width"), value_named(config, "panel"));
    sweep->edge_m = hn_max(value_named(config, "threads"), sweep->edge_n);
    sweep->edge_k = value_named(config, "block");
    return;
  }
  sweep->edge_m = value_named(config, "tile_m");
  sweep->edge_n = value_named(config, "tile_n");
  sweep->edge_k = value_named(config, "tile_k");
}

// The next of the named routines that has the sweep's precision and suits its solver, or NULL.
static const check_routine *next_routine(const check_sweep *sweep, const char **names) {
  char name[32];
  while (hn_next_word(names, name, sizeof name)) {
    const check_routine *routine = check_find_routine(name);
    if (check_offers(routine, sweep->precision) && !(routine->needs & sweep->declines))
      return routine;
  }
  return NULL;
}

int check_routine_cycle(const check_sweep *sweep) {
  int count = 0;
  for (const char *names = hn_families[sweep->family].checked_by; next_routine(sweep, &names);)
    count++;
  return count;
}

const check_routine *check_sweep_routine(const check_sweep *sweep, int variant) {
  if (sweep->routine)
    return check_find_routine(sweep->routine);
  const char *names = hn_families[sweep->family].checked_by;
  for (int skipped = variant % (int)hn_max(check_routine_cycle(sweep), 1); skipped > 0; skipped--)
    next_routine(sweep, &names);
  return next_routine(sweep, &names);
}

bool check_family(hone_handle handle, const check_sweep *sweep, char failure[CHECK_FAILURE_BYTES]) {
  hn_device device;
  failure[0] = '\0';
  if (hn_device_describe(hone_device(handle), &device) != HONE_SUCCESS) {
    snprintf(failure, CHECK_FAILURE_BYTES, "%s", hone_error_message());
    return false;
  }
  check_setting setting = check_setting_for(&device, sweep->seed);
  setting.focus = sweep;
  setting.max_work = sweep->max_work > 0 ? sweep->max_work : DEFAULT_WORK;

  for (int index = 0; index < sweep->cases && !failure[0]; index++) {
    const int variant =
        sweep->first_variant + (sweep->variants > 0 ? index % sweep->variants : index);
    check_trial trial;
    check_draw(&trial, &setting, check_sweep_routine(sweep, variant), sweep->precision, index,
               variant);
    if (!check_run(&trial, handle))
      snprintf(failure, CHECK_FAILURE_BYTES, "%s", trial.failure);
    check_release(&trial);
  }
  return !failure[0];
}
