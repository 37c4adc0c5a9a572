#!/usr/bin/env bash
# The C examples run, and the results that they verify are right.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
examples=$build/examples

test_first_gemm() {
  expect 0 "$examples/first_gemm"
  has stdout '^58 64$'
  has stdout '^139 154$'
}

test_conjugate_gradients() {
  expect 0 "$examples/conjugate_gradients"
  has stdout '^verified: .* after [1-5]0 iterations'
}

test_solve_systems() {
  expect 0 "$examples/solve_systems"
  has stdout '^system 1234 is singular: its pivot 8 is zero$'
  has stdout '^verified: 9999 of 10000'
  has stdout '^the device spent [0-9.]*[1-9][0-9.]* ms'
}

# The mock driver computes nothing.
test_they_notice_a_wrong_result() {
  local name
  for name in conjugate_gradients solve_systems; do
    expect 1 env -u HONE_DEVICE OCL_ICD_VENDORS="$build/tests/vendors" "$examples/$name"
    lacks stdout verified
  done
}

test_without_a_device_they_say_so() {
  local name
  for name in first_gemm demo conjugate_gradients solve_systems; do
    expect 1 env HONE_DEVICE="no such device" "$examples/$name"
    has stderr "no device matches"
  done
}

run_tests
