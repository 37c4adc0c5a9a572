#!/usr/bin/env bash
# A program that works without libblas.so.3 works the same with it: its signals, children, exit and
# arithmetic, its BLAS's extensions, and its integers.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"

ours=$(realpath "$build")/lib/hone
helpers=$(realpath "$build")/tests/libblas
[[ -e $ours/libblas.so.3 && -e $helpers/blas_guest ]] || exit 77
unset HONE_OFFLOAD HONE_HOST_BLAS HONE_DEVICE_MEMORY
export OPENBLAS_NUM_THREADS=1 # its threads would keep neither the rounding mode nor signals away
ulimit -c 0

# guest [VARIABLE=VALUE]... ACTION...: they must succeed without Hone, and then with it.
guest() {
  local variables=()
  while [[ $1 == *=* ]]; do
    variables+=("$1")
    shift
  done
  expect 0 timeout -s KILL 60 "$helpers/blas_guest" "$@"
  expect 0 timeout -s KILL 60 env LD_PRELOAD="$ours/libblas.so.3 $helpers/librude_driver.so" \
    HONE_OFFLOAD=always HONE_LOG=info "${variables[@]}" "$helpers/blas_guest" "$@"
  lacks stdout .
}

ran() {
  has stderr "blas: total: device $1, host $2,"
}

test_the_state_of_the_process_is_the_programs() {
  guest state await_signal childless
  ran 1 0
  guest RUDE=meddle state await_signal
  ran 1 0
}

test_a_program_that_adopts_orphans_has_no_child() {
  guest adopt_orphans gemm childless gemm
  ran 2 0
}

# The driver runs a linker then, and its compiler has static objects.
test_kernels_are_compiled_with_children_ignored_and_at_exit() {
  guest XDG_CACHE_HOME="$work/cold" POCL_CACHE_DIR="$work/cold" gemm_at_exit ignore_children dot
  ran 2 0
}

test_calls_from_destructors() {
  guest HONE_LOG=trace gemm_in_destructor
  has stderr "dgemm .* on the device"
  guest HONE_LOG=trace gemm_in_destructor gemm
}

test_a_driver_that_dies_leaves_the_call_to_the_host() {
  local way
  for way in exit crash; do
    guest RUDE=$way state gemm childless
    ran 0 2
    has stderr "the driver's process has ended"
  done
}

test_signals_arrive_while_the_driver_starts() {
  guest RUDE=slow interrupt
  ran 1 0
  guest RUDE=hang jump_away
  ran 0 2
  guest RUDE=hang gemm_at_exit exit_in_handler
  ran 0 1
}

test_the_driver_ends_with_the_program() {
  guest RUDE=hang RUDE_PID="$work/pid" exit_beside_call
  local tries
  for ((tries = 0; tries < 100; tries++)); do
    grep -qs '^State:.[^Z]' "/proc/$(cat "$work/pid" 2>/dev/null)/status" || return 0
    [[ -s $work/pid ]] || return 0 # the program was gone before the driver started
    sleep 0.1
  done
  fail "the driver's process lives on"
}

test_the_process_ends_with_its_last_thread() {
  guest gemm end_thread
  ran 1 0
}

test_a_call_is_no_point_of_cancellation() {
  guest cancel gemm
  ran 2 0
}

test_the_program_may_close_every_descriptor() {
  guest gemm close_all
  ran 1 1
}

test_other_arithmetic_stays_on_the_host() {
  guest round_outwards overflow gemm
  ran 1 3
  guest flush_to_zero trap
  guest HONE_HOST_BLAS=none round_outwards flush_to_zero
}

# as_without PATH PROGRAM: with that LD_LIBRARY_PATH, it prints the same under Hone in every way.
as_without() {
  local mode way
  expect 0 env LD_LIBRARY_PATH="$1" "$2"
  cat "$work/stdout" "$work/stderr" >"$work/wanted"
  for mode in auto always; do
    for way in LD_LIBRARY_PATH="$ours${1:+:$1}" LD_PRELOAD="$ours/libblas.so.3"; do
      expect 0 env LD_LIBRARY_PATH="$1" "$way" HONE_OFFLOAD=$mode "$2"
      cat "$work/stdout" "$work/stderr" | cmp - "$work/wanted" || fail "the output differs"
    done
  done
}

test_openblas_keeps_its_extensions_flags_and_errors() {
  [[ -e $helpers/blas_extensions ]] || return 0
  as_without "$(configured OPENBLAS_BLAS_DIR)" "$helpers/blas_extensions"
  # The system's own libblas.so.3 may be another.
  ! "$helpers/blas_extensions" &>/dev/null || as_without "" "$helpers/blas_extensions"
}

test_any_blas_keeps_its_extensions_and_conventions() {
  mkdir "$work/odd"
  cp "$helpers/libodd_host.so" "$work/odd/libblas.so.3"
  as_without "$work/odd" "$helpers/odd_client"
  ln -s libblas.so.3 "$work/odd/libblas.so"
  LD_BIND_NOW=1 as_without "$work/odd" "$helpers/odd_client"
}

test_a_linker_script_on_the_path_is_passed_over() {
  mkdir "$work/script"
  printf '/* %80s */\nINPUT(libblas.so.3)\n' '' >"$work/script/libblas.so"
  expect 0 env LD_LIBRARY_PATH="$ours:$work/script" "$helpers/blas_client" gemm
}

test_a_host_with_wide_integers_is_refused_by_name() {
  [[ -e $helpers/wide_client ]] || return 0
  expect 0 env LD_LIBRARY_PATH="$ours" HONE_HOST_BLAS="$(configured WIDE_OPENBLAS_LIBRARY)" \
    "$helpers/blas_client" gemm
  has stderr "is ignored: its integers have 64 bits"
}

test_wide_integers() {
  [[ -e $helpers/wide_client ]] || return 0
  local mode preloaded=(env LD_PRELOAD="$ours/libblas.so.3" HONE_LOG=)
  expect 0 "$helpers/blas_modules" "$helpers"/lib{narrow,wide,narrow,wide}_module.so
  for mode in auto always; do
    expect 0 "${preloaded[@]}" HONE_OFFLOAD=$mode "$helpers/wide_client"
    expect 0 "${preloaded[@]}" HONE_OFFLOAD=$mode "$helpers/blas_modules" \
      "$helpers"/lib{narrow,wide,narrow,wide}_module.so
  done
  expect 0 "${preloaded[@]}" HONE_HOST_BLAS=libopenblas.so.0 "$helpers/wide_client"
  expect 0 "${preloaded[@]}" HONE_OFFLOAD=always HONE_LOG=info "$helpers/wide_client"
  has stderr "dgemm: device 2, host 0"
}

run_tests
