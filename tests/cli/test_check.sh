#!/usr/bin/env bash
# hone check as a user meets it.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/support/json.sh
source "$(dirname "$0")/../support/json.sh"
hone=$build/bin/hone

test_the_report() {
  expect 0 "$hone" check isamax axpy --precision s --seed 42 --cases 3
  for heading in Hone Device Driver Platform; do
    has stdout "^$heading +[^ ]"
  done
  has stdout '^Seed +42$'
  has stdout '^axpy +- +3 ok +- +- +-$'
  has stdout '^iamax +- +3 ok'
  has stdout '^6 of 6 cases are right'
  lacks stderr .
}

test_the_report_as_json() {
  expect 0 "$hone" check isamax,saxpy --seed 42 --cases 3 --json
  is_json hone-check '.seed == 42 and .cases == 6 and .failures == 0 and .solvers == []' \
    '.routines == [("axpy", "iamax") | {name: ., precision: "s", cases: 3, failures: 0}]'
  lacks stderr .
  expect 0 "$hone" check --solver map:blocks --precision s --cases 3 --json
  is_json hone-check '.solvers[0] | .name == "map:blocks" and .ran == 3'
}

test_operands_lie_in_the_memory_that_is_named() {
  local kind
  for kind in buffer svm usm; do
    if ! "$hone" check sswap --cases 1 --memory "$kind" >/dev/null 2>&1; then
      expect 1 "$hone" check sswap --memory "$kind"
      has stderr 'has no shared virtual memory|lacks cl_intel_unified_shared_memory'
      continue
    fi
    expect 0 "$hone" check cdotc srotmg ctbmv chpr2 saxpy_batched sgemm_fused sgetrs --cases 2 \
      --memory "$kind"
    has stdout "^Memory +$kind$"
    has stdout '^14 of 14 cases are right'
  done
  expect 0 "$hone" check saxpy --cases 1 --memory buffer --json
  is_json hone-check '.memory == "buffer"'
}

test_a_pin_is_used_or_refused() {
  HONE_LOG=trace expect 0 "$hone" check saxpy --cases 2 --pin 'map:blocks threads=1 rounds=64'
  has stdout '^Pinned +map: blocks'
  has stderr 'rounds=64'
  expect 0 "$hone" check saxpy --cases 1 --pin 'blocks threads=1 rounds=64'
  has stdout '^Pinned +map: blocks'
  expect 2 "$hone" check saxpy --pin 'map:blocks threads=3'
  has stderr 'threads'
}

test_one_solver_is_checked_alone() {
  HONE_LOG=trace expect 0 "$hone" check --solver map:blocks --precision s --cases 3
  has stdout '^map:blocks +- +3 ok'
  lacks stdout '^routine'
  has stderr 'blocks .*pinned'
  expect 1 "$hone" check --solver map:blocks --precision i8
  has stderr 'cannot run the solver map:blocks'
}

test_a_solver_whose_kernels_exceed_the_devices_limits_is_not_checked() {
  # Hone remembers the refusals in its cache, and PoCL's need not be a new one.
  expect 1 env "LD_PRELOAD=$build/tests/libfaulty_driver.so ${LD_PRELOAD:-}" FAULT_NO_ROOM=-DLISTED= \
    "POCL_CACHE_DIR=$XDG_CACHE_HOME/pocl/kcache" "XDG_CACHE_HOME=$work/refusals" \
    "$hone" check --solver map:blocks --precision s --cases 3
  has stdout '3 ok, ran 0'
  has stderr 'ran none of the cases'
}

test_bad_usage_names_the_cause() {
  local cause arguments
  while IFS='|' read -r cause arguments; do
    # shellcheck disable=SC2086
    expect 2 "$hone" check $arguments
    has stderr "$cause"
    lacks stdout .
  done <<'CASES'
no routine "shemv"|shemv
hemv has none of these precisions|gemv hemv --precision s
--cases: "0" is no|--cases 0
--seed: "-1" is no|--seed -1
--memory: "host" is none|--memory host
--timeout: "never"|--timeout never
no solver "map:tiled"|--pin map:tiled
its own sizes|sgemm 64
the solvers are .*gemm:tiled|--solver fastest
its own routines|gemm --solver tiled
CASES
}

# The simulator's compiler can be told to get a kernel wrong, and its memory is small.
test_a_failure_comes_with_a_command_that_repeats_it() {
  command -v oclgrind >/dev/null || return 0
  local broken=(env -u HONE_DEVICE "XDG_CACHE_HOME=$work/cache" oclgrind --global-mem-size 1000000
    --build-options '-Dfabs=')
  expect 4 "${broken[@]}" "$hone" check sasum --cases 4 --huge
  has stdout '^asum +- +[1-4] of 4 WRONG'
  has stdout 'past 2\^31 elements are skipped: it takes two buffers'
  local failure repeat
  failure=$(grep '^sasum n=' "$work/stdout")
  read -ra repeat < <(sed -n 's/^  To repeat it: hone //p' "$work/stdout")
  expect 4 "${broken[@]}" "$hone" "${repeat[@]}"
  grep -qxF "$failure" "$work/stdout" || fail "the failure is not repeated"
  expect 4 "${broken[@]}" "$hone" check sasum --cases 4 --huge --json
  is_json hone-check '.failures > 0 and .huge.steps == [] and .huge.skipped != null' \
    ".routines[0].first_failure | .message == \"$failure\" and .command == \"hone ${repeat[*]}\""
}

# The driver drops the launches of the CPU's panel kernels.
test_a_wrong_factorisation_fails() {
  local broken=(env "LD_PRELOAD=$build/tests/libfaulty_driver.so ${LD_PRELOAD:-}"
    FAULT_WRONG=-DWIDEST=) family
  for family in potrf getrf geqrf; do
    expect 0 "$hone" check "s$family" --cases 1 --pin "$family:columns"
    expect 4 "${broken[@]}" "$hone" check "s$family" --cases 1 --pin "$family:columns"
    has stdout "^s$family .*problem 0"
  done
}

test_a_hung_driver_fails_its_case() {
  local hung=(env "LD_PRELOAD=$build/tests/libfaulty_driver.so ${LD_PRELOAD:-}" FAULT_HANG=-D
    timeout 60 "$hone" check saxpy --timeout 0.5)
  expect 4 "${hung[@]}" --cases 1
  has stdout '^saxpy .*no answer within 0.5 s'
  expect 1 "${hung[@]}" --cases 1000 --timeout 0.001
  has stderr 'the driver has hung [0-9]+ times in a row'
}

run_tests
