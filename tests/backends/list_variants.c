// Prints "KERNEL OPTIONS" for each launch of the checker's cases on mock devices: every routine,
// and every preset of every solver that such a device can run, in every precision.
#include <stdio.h>

#include "api/handle.h"
#include "check/solvers.h"
#include "plan/solver.h"
#include "support/rehearsal.h"

static void print_launch(const mock_launch *launch, void *context) {
  (void)context;
  printf("%s %s\n", launch->kernel, launch->options);
}

static void run_case(hone_handle handle, check_trial *trial) {
  if (trial->routine->form == &check_form_accuracy)
    return;
  hone_set_math(handle, trial->math);
  if (bind_case(trial, hone_context(handle)))
    trial->routine->call(handle, trial, NO_EVENTS);
  unbind_case(trial);
}

static void run_routines(hone_handle handle) {
  const check_setting setting = check_setting_for(&handle->planner->device, 1);
  for (typed_routine at = {0}; next_routine(&setting, &at);)
    for (int index = 0; index < check_round(&setting, at.routine); index++) {
      check_trial trial;
      check_draw(&trial, &setting, at.routine, at.precision, index,
                 check_has(at.routine, CHECK_RECIPES) ? index : index % 8);
      run_case(handle, &trial);
    }
}

static void run_solver(hone_handle handle, const hn_space *solver, hn_precision precision) {
  const hn_device *device = &handle->planner->device;
  for (int index = 0; index < check_solver_cases(device, solver, precision, true); index++) {
    check_job job = {
        .setting = check_setting_for(device, 1), .precision = precision, .index = index};
    check_solver_job(device, solver, &job);
    check_trial trial;
    check_draw_job(&trial, &job);
    if (check_pin(handle, &job, true) == HONE_SUCCESS)
      run_case(handle, &trial);
    check_pin(handle, &job, false);
  }
}

static void run_solvers(hone_handle handle) {
  const hn_precisions all = hn_unmixed_precisions();
  for (hn_spaces solver = hn_all_spaces(); *solver; solver++)
    for (int i = 0; i < all.count; i++)
      run_solver(handle, *solver, all.items[i]);
}

// The checker's batches are too short for the kernels that give a thread a tiny matrix or vector.
static void run_long_batches(hone_handle handle) {
  enum { BATCH = 1 << 16 };
  cl_mem buffer = clCreateBuffer(hone_context(handle), 0, (size_t)BATCH * 64, NULL, NULL);
  for (hone_type type = HONE_F16; type <= HONE_I32; type++) {
    const hone_view all = hone_batched(hone_vector(buffer, type, 4), BATCH, 4);
    hone_copy(handle, hone_real(1), all, all, NO_EVENTS);
    const hone_view tiny = hone_matrix(buffer, type, HONE_COL_MAJOR, 4, 4);
    hone_trsm(handle, hone_real(1), hone_structured(tiny, HONE_TRIANGULAR, HONE_LOWER), all,
              NO_EVENTS);
    hone_reduce(handle, HONE_ARGMAX, all, hone_batched(hone_vector(buffer, HONE_U64, 1), BATCH, 1),
                NO_EVENTS);
  }
  clReleaseMemObject(buffer);
}

// Nor does it pivot among so many columns that a stage takes several launches.
static void run_wide_least_squares(hone_handle handle) {
  enum { COLUMNS = 1 << 15 };
  cl_mem buffers[3];
  for (int i = 0; i < HN_COUNT(buffers); i++)
    buffers[i] = clCreateBuffer(hone_context(handle), 0, (size_t)COLUMNS * 32, NULL, NULL);
  for (hone_type type = HONE_F32; type <= HONE_C64; type++)
    hone_gelsy(handle, 0, hone_matrix(buffers[0], type, HONE_COL_MAJOR, 2, COLUMNS),
               hone_vector(buffers[1], type, COLUMNS), hone_vector(buffers[2], HONE_I32, 1),
               NO_EVENTS);
  for (int i = 0; i < HN_COUNT(buffers); i++)
    clReleaseMemObject(buffers[i]);
}

static void run_device(mock_device device) {
  hone_handle handle = open_mock(device);
  run_routines(handle);
  run_solvers(handle);
  run_long_batches(handle);
  run_wide_least_squares(handle);
  hone_destroy(handle);
}

// Cooperation, its self-test, what feeds the matrix units, and their kernel for few columns.
static void run_nvidias_extras(void) {
  hone_handle handle = open_mock(mock_h100());
  hone_explain(handle, "sdot 100000000", &(hone_choice){0});
  assume_cooperation(handle);
  run_routines(handle);
  run_solver(handle, hn_space_find(hn_all_spaces(), HN_GEMM, "wgmma"),
             hn_precision_in(HONE_MATH_SPLIT));
  run_solver(handle, hn_space_find(hn_all_spaces(), HN_GEMM, "planes"), hn_precision_of(HONE_F32));
  run_solver(handle, hn_space_find(hn_all_spaces(), HN_FEW, "mma"), hn_precision_of(HONE_F16));
  hone_destroy(handle);
}

int main(void) {
  use_mock_driver();
  do_without_disk_cache();
  mock_watch(print_launch, NULL);
  run_device(mock_roomy_gpu());
  run_device(mock_cpu());
  run_nvidias_extras();
  return 0;
}
