#include "check/sweep.h"

#include <stdio.h>

#include "check/trial.h"

enum { DEFAULT_WORK = 30000000, MAX_USERS = 20 };

// The routines that use each family, in the order that variants take them.
static const char *const users[HN_FAMILY_COUNT][MAX_USERS] = {
    [HN_GEMM] = {"gemm", "gemm", "gemm", "gemm", "gemm_strided_batched", "symm", "syrk", "trmm",
                 "gemm_batched", "convgemm", "hemm", "her2k", "gemmt"},
    [HN_GEMV_N] = {"gemv", "gemv", "gbmv", "symv", "tpmv", "gemv_strided_batched", "trmv", "hpmv"},
    [HN_GEMV_T] = {"gemv", "gemv", "gbmv", "trmv", "tpmv", "gemv_strided_batched", "symv", "hbmv"},
    [HN_RANK] = {"ger", "geru", "ger", "gerc", "syr2", "spr", "her", "hpr2"},
    [HN_SOLVE] = {"trsm", "trsm", "trsv", "trsv", "tbsv", "tpsv", "trsm_strided_batched"},
    [HN_MAP] = {"axpy", "axpy", "swap", "had", "scal", "rot", "rotm", "axpy_batched", "copy"},
    [HN_REDUCE] = {"dot", "dotu", "dot", "dotc", "iamax", "nrm2", "asum", "imin", "sum"},
    [HN_COPY] = {"omatcopy", "omatcopy", "padcopy", "padcopy", "convert", "im2col"},
    [HN_TRANSPOSE] = {"omatcopy", "omatcopy", "padcopy", "padcopy", "convert"},
};

// Goes round the family's routines that have the precision.
static const check_routine *routine_of(const check_sweep *sweep, int variant) {
  const char *const *names = users[sweep->family];
  for (int i = 0;; i = names[i + 1] ? i + 1 : 0) {
    const check_routine *routine = check_find_routine(names[i]);
    if (check_offers(routine, sweep->type) && variant-- == 0)
      return routine;
  }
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
    check_draw(&trial, &setting, routine_of(sweep, variant), sweep->type, index, variant);
    if (!check_run(&trial, handle))
      snprintf(failure, CHECK_FAILURE_BYTES, "%s", trial.failure);
    check_release(&trial);
  }
  return !failure[0];
}
