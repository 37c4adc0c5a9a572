// NVIDIA's GPUs, under NVIDIA's own driver.
#include "nvidia/backend.h"

#include <string.h>

// PoCL's CUDA back end tells the compute capability too, and has none of these routes.
static bool has_own_driver(const hn_device *device) {
  return device->compute_capability > 0 && strcmp(device->platform, "NVIDIA CUDA") == 0;
}

const char *hn_nvidia_why_unsupported(const hn_device *device, const hn_solver *solver) {
  if (!has_own_driver(device))
    return "it needs NVIDIA's own driver";
  return hn_is_disabled(device, solver->space.name) ? "HONE_DISABLE turns it off" : NULL;
}

int hn_nvidia_local_bytes(const hn_device *device) {
  return device->compute_capability == 90 ? 227 << 10 : HN_NVIDIA_REPORTED_LOCAL_BYTES;
}

// The units add several terms in one rounding. Single precision is summed in fp64.
int64_t hn_nvidia_longest_piece(const hn_problem *problem) {
  const hn_precision precision = hn_problem_shape(problem).precision;
  const hone_type input = hn_input_type(precision);
  const bool is_exact =
      hn_is_integer(input) || (!precision.math && hn_real_type(input) == HONE_F32);
  return is_exact ? 0 : 2 * HN_LONGEST_CHAIN;
}

static void add_quirks(hn_device *device) {
  if (!has_own_driver(device))
    return;
  device->profile.quirks.options = "-DNVIDIA_DRIVER=1";
  device->profile.quirks.register_cap_option = "-cl-nv-maxrregcount=";
  device->profile.quirks.registers = 64 << 10;
  device->profile.quirks.groups_cooperate = !hn_is_disabled(device, "cooperation");
}

static const hn_solver *const solvers[] = {&hn_gemm_wgmma_solver, &hn_gemm_mma_solver,
                                           &hn_gemm_turing.solver, &hn_few_mma_solver, NULL};

const hn_backend hn_nvidia_backend = {"nvidia", solvers, "wgmma mma turing cooperation", add_quirks,
                                      true};
