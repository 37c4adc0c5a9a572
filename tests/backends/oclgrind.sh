#!/usr/bin/env bash
# Other tests again, on a simulated GPU that reports stray accesses, races and misuse of OpenCL.
# `scripts/sanitize kernels` runs this.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
unset HONE_DEVICE HONE_LOG HONE_RECORD
export XDG_DATA_HOME=$work/data XDG_CACHE_HOME=$work/cache

# simulate [OCLGRIND'S OPTION]... PROGRAM [ARGUMENT]...
simulate() {
  rm -f "$work/diagnostics"
  expect 0 oclgrind --data-races --check-api --log "$work/diagnostics" "$@"
  has stdout '\[ +OK \]' # a filter may match no test
  lacks stdout SKIPPED
  [[ ! -s $work/diagnostics ]] || fail "Oclgrind reports: $(head -n 30 "$work/diagnostics")"
}

test_every_routine() {
  simulate --compute-units 4 "$build/tests/test_results" single_precision
}

test_gemm_edges() {
  simulate "$build/tests/test_gemm_edges"
}

test_narrow_types_and_the_epilogue() {
  simulate --compute-units 4 "$build/tests/test_mixed_sweeps" 'the_tiled_*'
}

# Only PoCL has seats.
test_cpu_solvers() {
  simulate --compute-units 4 "$build/tests/test_cpu_solvers" '*' '*whoever_sits_where'
}

test_parameters() {
  simulate --compute-units 4 "$build/tests/test_parameters"
}

test_gpu_solvers() {
  simulate --compute-units 4 "$build/tests/test_gpu_solvers"
}

# The tests of the rank would take minutes.
test_factorisations() {
  simulate --compute-units 4 "$build/tests/test_factorisations" 'the_rank_*'
}

test_small_limits() {
  simulate --max-wgsize 16 --local-mem-size 1024 "$build/tests/test_small_limits"
}

# The check sizes its cases by the device's memory. Its workers share standard error, not a log.
test_every_portable_solver_on_a_small_device() {
  local hone=$build/bin/hone solvers solver cases ran=0
  expect 2 "$hone" check --solver none
  read -ra solvers < <(sed -n 's/.*the solvers are//p' "$work/stderr")
  for solver in "${solvers[@]}"; do
    last_command="hone check --solver $solver"
    # The first cases of this one are bands and packed triangles, which it declines.
    [[ $solver == solve:left_looking ]] && cases=20 || cases=3
    oclgrind --data-races --check-api --max-wgsize 64 --local-mem-size 16384 \
      --global-mem-size 2000000 "$hone" check --solver "$solver" --precision s --cases "$cases" \
      >"$work/stdout" 2>"$work/stderr" || has stderr 'cannot run'
    grep -q 'cannot run' "$work/stderr" && continue
    lacks stderr .
    ran=$((ran + 1))
  done
  ((ran >= 12)) || fail "only $ran solvers ran"
}

run_tests
