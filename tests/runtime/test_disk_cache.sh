#!/usr/bin/env bash
# Compiled kernels are kept between processes, and nothing in the cache can spoil a result.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# The driver's own cache stays shared, so that compiling again is quick. On PoCL only preparing
# stores a kernel.
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pocl/kcache}
export XDG_CACHE_HOME=$work/cache HONE_LOG=info

# run_saxpy compiled|loaded
run_saxpy() {
  expect 0 "$build/bin/hone" check saxpy --cases 1
  has stderr "^hone: $1 (cpu_)?map"
  (($(grep -Ec '^hone: (compiled|loaded) (cpu_)?map' "$work/stderr") == 1)) || fail "two kernels were built"
}

prepare_saxpy() {
  expect 0 "$build/bin/hone" prepare --workload "$work/calls"
}

fill_cache() {
  rm -rf "$XDG_CACHE_HOME"
  HONE_RECORD=$work/calls run_saxpy compiled
  prepare_saxpy
  entry=$(echo "$XDG_CACHE_HOME"/hone/*.bin)
  [[ -s $entry ]] || fail "no one entry was written"
}

test_the_next_process_loads() {
  fill_cache
  run_saxpy loaded
}

test_a_damaged_entry_is_compiled_again() {
  fill_cache
  printf 'damage' | dd of="$entry" bs=1 seek=100 conv=notrunc status=none
  run_saxpy compiled
  has stderr 'is damaged'
  for size in 0 200; do
    truncate -s "$size" "$entry"
    run_saxpy compiled
  done
  prepare_saxpy
  run_saxpy loaded
}

test_a_folder_that_others_can_write_is_not_used() {
  fill_cache
  chmod go+w "$XDG_CACHE_HOME/hone"
  run_saxpy compiled
}

test_a_cache_that_cannot_be_made_is_no_error() {
  rm -rf "$XDG_CACHE_HOME"
  touch "$XDG_CACHE_HOME"
  POCL_KERNEL_CACHE=0 run_saxpy compiled
  has stderr 'not kept'
}

run_tests
