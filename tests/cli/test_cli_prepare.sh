#!/usr/bin/env bash
# hone prepare
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
hone=$build/bin/hone
export XDG_CACHE_HOME=$work/cache OCL_ICD_VENDORS=$build/tests/vendors
unset HONE_DEVICE OCL_ICD_FILENAMES

test_each_kernel_is_compiled_once_and_then_never() {
  rm -rf "$XDG_CACHE_HOME"
  printf '\xEF\xBB\xBF# mine\r\nhgemm 768 1..300+1 768 beta=1\r\nSTRSM,3000,2000\r\n' >"$work/calls"
  expect 0 env HONE_LOG=info "$hone" prepare -j 3 -w "$work/calls" sdot 1e6
  local count
  count=$(grep -c '^hone: compiled' "$work/stderr")
  has stdout "^Prepared $count kernels for 302 problems on .*: $count compiled, 0 from the cache"
  [[ -z $(grep '^hone: compiled' "$work/stderr" | sed 's/ in [0-9]* ms//' | sort | uniq -d) ]] ||
    fail "a kernel was compiled twice"

  expect 0 "$hone" prepare --json -w - <"$work/calls"
  has stdout '"format": "hone-prepare"'
  has stdout '"compiled": 0'
  expect 0 env HONE_LOG=info "$hone" explain hgemm 768 77 768 beta=1
  has stderr '^hone: loaded'
  ! grep -q '^hone: compiled' "$work/stderr" || fail "a prepared call compiled a kernel"
}

test_a_problem_that_cannot_run_is_named_and_the_rest_are_prepared() {
  rm -rf "$XDG_CACHE_HOME"
  expect 1 "$hone" prepare i8gemv 8 8 saxpy 100
  has stderr 'i8gemv 8 8 is not prepared: A is int8'
  has stdout '1 compiled'
  expect 1 env MOCK_BUILD_LOG='no such luck' "$hone" prepare sdot 100
  has stderr 'sdot 100 is not prepared: .*no such luck'
}

test_a_crash_of_the_compiler_is_reported() {
  rm -rf "$XDG_CACHE_HOME"
  expect 1 env MOCK_CRASH=1 "$hone" prepare -j 1 saxpy 100 daxpy 100
  has stderr 'daxpy 100 is not prepared: the process that compiled the kernel map ended'
}

test_bad_requests_are_refused() {
  expect 2 "$hone" prepare
  has stderr 'name a problem'
  expect 2 "$hone" prepare sgemm 8 8
  has stderr 'incomplete'
  expect 2 "$hone" prepare -j 0 saxpy 8
  expect 1 "$hone" prepare -w "$work/absent"
  has stderr 'cannot read .*absent'
  expect 3 "$hone" prepare -d 'no such device' saxpy 8
  expect 1 env XDG_CACHE_HOME=/dev/null "$hone" prepare saxpy 8
  has stderr 'cannot be kept: cannot make the folder'
}

run_tests
