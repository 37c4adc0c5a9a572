#include "support/cases.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "device.h"
#include "support/host_blas.h"

enum { DEVICE_WORK = 12000000, SIMULATOR_WORK = 60000, ORDINARY_WORK = 300000, TRIES = 2000 };

bool is_simulated(hone_handle handle) {
  return strstr(cli_device_of(handle)->name, "Oclgrind") != NULL;
}

bool runs_factorisations(hone_handle handle) {
  return !is_simulated(handle) || getenv("HONE_TEST_ALL");
}

check_setting setting_for(hone_handle handle) {
  check_setting setting = check_setting_for(cli_device_of(handle), 1);
  setting.max_work = is_simulated(handle) ? SIMULATOR_WORK : DEVICE_WORK;
  return setting;
}

// Each precision of the factorisations costs many kernels, so a real and a complex one stand for
// all.
static bool is_spared(const check_routine *routine, hn_precision precision) {
  return check_has(routine, CHECK_LAPACK) && (precision.a == HONE_F64 || precision.a == HONE_C32) &&
         !getenv("HONE_TEST_ALL");
}

static bool is_possible(const check_setting *setting, const check_routine *routine,
                        hn_precision precision) {
  return check_offers(routine, precision) &&
         (setting->has_fp64 || !hn_is_double(check_compute_type(routine, precision)));
}

bool can_run(const check_setting *setting, const check_routine *routine, hn_precision precision) {
  return is_possible(setting, routine, precision) && !is_spared(routine, precision);
}

hn_precision plainest_precision(const check_routine *routine) {
  return hn_precision_of(check_offers(routine, hn_precision_of(HONE_F32)) ? HONE_F32 : HONE_C32);
}

int routines_with_a_plainest_type(void) {
  int count = 0;
  for (int r = 0; r < check_routine_count; r++)
    count += check_offers(&check_routines[r], plainest_precision(&check_routines[r]));
  return count;
}

bool find_case(check_trial *trial, const check_setting *setting, const check_routine *routine,
               hn_precision precision, int variant, bool (*suits)(const check_trial *trial)) {
  for (int index = 0; index < TRIES && is_possible(setting, routine, precision); index++) {
    check_draw(trial, setting, routine, precision, index, variant);
    if (suits(trial))
      return true;
  }
  return false;
}

void draw_case(check_trial *trial, const check_setting *setting, const char *name, hone_type type,
               bool (*suits)(const check_trial *trial)) {
  bool found = false;
  for (int variant = 0; variant < 8 && !found; variant++)
    found =
        find_case(trial, setting, check_find_routine(name), hn_precision_of(type), variant, suits);
  assert_true(found);
}

bool is_ordinary(const check_trial *trial) {
  return !trial->idle && !trial->zero_alpha && trial->m > 0 && trial->n > 0 && trial->k > 0 &&
         trial->batch > 0 && trial->work <= ORDINARY_WORK;
}

void assert_right(hone_handle handle, check_trial *trial) {
  const char *culprit = "Hone";
  const bool intercepted = trial->routine->call != check_find_routine(trial->routine->name)->call;
  if (check_run(trial, handle) && !intercepted && host_covers(trial)) {
    culprit = "the host BLAS";
    host_run(trial);
    check_judge(trial);
  }
  check_release(trial);
  if (trial->failure[0])
    fail_msg("%s is wrong in %s", culprit, trial->failure);
}

void assert_right_at(hone_handle handle, const char *name, hone_type type, const int64_t sizes[4]) {
  check_setting setting = setting_for(handle);
  setting.sizes = sizes;
  setting.max_work = HN_HUGE;
  check_trial trial;
  check_draw(&trial, &setting, check_find_routine(name), hn_precision_of(type), 0, UNALIGNED);
  assert_right(handle, &trial);
}

int assert_each_routine(hone_handle handle, bool (*suits)(const check_trial *trial),
                        void (*adjust)(check_trial *trial)) {
  const check_setting setting = setting_for(handle);
  int count = 0;
  for (int r = 0; r < check_routine_count; r++) {
    const check_routine *routine = &check_routines[r];
    check_trial trial;
    if (!find_case(&trial, &setting, routine, plainest_precision(routine), UNALIGNED, suits))
      continue;
    if (adjust)
      adjust(&trial);
    assert_right(handle, &trial);
    count++;
  }
  return count;
}

void assert_family_right(hone_handle handle, check_sweep sweep) {
  char failure[CHECK_FAILURE_BYTES];
  if (sweep.max_work == 0)
    sweep.max_work = setting_for(handle).max_work;
  if (!check_family(handle, &sweep, failure))
    fail_msg("%s", failure);
}

void intercept(check_trial *trial,
               hone_status (*call)(hone_handle handle, const check_trial *t, HONE_EVENTS)) {
  static _Thread_local check_routine stand_in;
  stand_in = *trial->routine;
  stand_in.call = call;
  trial->routine = &stand_in;
}

hone_status original_call(hone_handle handle, const check_trial *t, HONE_EVENTS) {
  return check_find_routine(t->routine->name)->call(handle, t, wait_count, wait_list, event);
}

static const check_operand *counterpart(const check_operand *operand, const check_trial *original,
                                        const check_trial *copy) {
  return operand ? &copy->operands[operand - original->operands] : NULL;
}

void copy_trial(check_trial *copy, const check_trial *original) {
  *copy = *original;
  copy->left.operand = counterpart(original->left.operand, original, copy);
  copy->right.operand = counterpart(original->right.operand, original, copy);
}
