#!/usr/bin/env bash
# A device's profile, from hone tune through the database's commands.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/support/json.sh
source "$(dirname "$0")/../support/json.sh"
hone=$build/bin/hone

export POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$work}/pocl/kcache}
export XDG_DATA_HOME=$work/data XDG_CACHE_HOME=$work/cache
faulty=(env "LD_PRELOAD=$build/tests/libfaulty_driver.so ${LD_PRELOAD:-}")

test_a_measured_profile_is_part_of_the_database() {
  expect 0 "$hone" tune --profile --json
  is_json hone-tune-profile '.profile | .measured and .operations_per_second.fp32 > 0'
  local profile
  profile=$(jq -c .profile "$work/stdout")
  expect 0 "$hone" devices --json
  is_json hone-devices ".devices[] | select(.default) | .profile == $profile"
  expect 0 "$hone" db export "$work/mine.tuning"
  expect 0 "$hone" db check "$work/mine.tuning"
  has stdout 'rows: 1 measured'

  rm -rf "$XDG_DATA_HOME"
  expect 0 "$hone" db show -r saxpy --json
  is_json hone-db-show ".profile != $profile"
  expect 0 "$hone" db add "$work/mine.tuning"
  expect 0 "$hone" db show -r saxpy --json
  is_json hone-db-show ".profile == $profile"
  expect 0 "$hone" devices
  has stdout '^ +profile +measured'

  sed 's/^\* [0-9.]*,/* 0.001,/' "$work/mine.tuning" >"$work/absurd.tuning"
  expect 1 "$hone" db check "$work/absurd.tuning"
  has stderr 'times that a device could have'
}

test_a_crash_or_a_hang_saves_nothing() {
  rm -rf "$XDG_DATA_HOME"
  expect 1 "${faulty[@]}" FAULT_CRASH=-D "$hone" tune --profile
  has stderr 'the profile was not measured'
  expect 1 timeout 25 "${faulty[@]}" FAULT_HANG=-D "$hone" tune --profile --budget 1s
  has stderr 'did not end within'
  ! compgen -G "$XDG_DATA_HOME/hone/*.tuning" >/dev/null || fail "a file was saved"
}

test_it_takes_no_routine() {
  expect 2 "$hone" tune --profile gemm
  has stderr 'takes no routine'
}

run_tests
