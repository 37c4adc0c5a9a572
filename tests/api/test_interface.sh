#!/usr/bin/env bash
# What a release offered stays: symbols, enum values, the layout of structs, and tuning files.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
tests=$(dirname "$0")/..
[[ $(uname) == Linux && $(getconf LONG_BIT) == 64 ]] || exit 77

test_the_interface_is_as_recorded() {
  expect 0 "$tests/../scripts/list-interface" "$build"
  mv "$work/stdout" "$work/present"
  grep -Fvxf "$work/present" "$tests/data/interface.txt" >"$work/stdout" &&
    fail "these are gone or changed, which breaks compiled programs"
  grep -Fvxf "$tests/data/interface.txt" "$work/present" >"$work/stdout" &&
    fail "these are new; to keep them for good: scripts/list-interface >tests/data/interface.txt"
  return 0
}

test_the_library_loads_with_an_opencl_1_2_loader() {
  expect 0 nm -D --undefined-only "$build/lib/libhone.so"
  has stdout clSetKernelArg
  lacks stdout 'SVM|INTEL|@OPENCL_[2-9]'
}

test_the_first_releases_tuning_file_is_used() {
  local -x XDG_DATA_HOME=$work/data
  expect 0 "$build/bin/hone" db add "$tests/data/release-0.1.tuning"
  expect 0 "$build/bin/hone" db check
  expect 0 "$build/bin/hone" db show 'H100 80GB HBM3' --precision s
  has stdout 'your tuning'
}

test_the_first_releases_exact_shapes_and_failures_open_whole() {
  local -x XDG_DATA_HOME=$work/exact
  local fixture=$tests/data/release-0.1-exact.tuning
  expect 0 "$build/bin/hone" db add "$fixture"
  cmp "$fixture" "$XDG_DATA_HOME"/hone/*.tuning || fail "the file is not saved as it was"
  expect 0 "$build/bin/hone" db check "$fixture"
  lacks stdout unknown
  # By the file's name: this machine's CPU may have the same name, and another architecture.
  expect 0 "$build/bin/hone" db show "$(basename "$XDG_DATA_HOME"/hone/*.tuning .tuning)" --routine saxpy
  has stdout '^saxpy 5000 +your tuning of this exact shape'
}

run_tests
