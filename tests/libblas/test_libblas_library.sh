#!/usr/bin/env bash
# libblas.so.3 as a program meets it: its symbols and variables, the host BLAS, forks and failures.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"

ours=$build/lib/hone
helpers=$build/tests/libblas
reference=$(configured NETLIB_BLAS_DIR)/libblas.so.3
[[ -e $ours/libblas.so.3 && -e $reference ]] || exit 77
unset HONE_OFFLOAD HONE_HOST_BLAS HONE_DEVICE_MEMORY
mkdir "$work/no-drivers"

# client [VARIABLE=VALUE]... ACTION...
client() {
  local variables=()
  while [[ $1 == *=* ]]; do
    variables+=("$1")
    shift
  done
  env LD_LIBRARY_PATH="$ours" HONE_LOG=info "${variables[@]}" "$helpers/blas_client" "$@"
}

# On a device that holds a quarter of the matrices.
cramped_client() {
  client HONE_OFFLOAD=always HONE_DEVICE_MEMORY=256K LD_PRELOAD="$helpers/libfailing_driver.so" "$@"
}

ran() {
  has stderr "blas: total: device $1, host $2,"
}

test_exports_the_symbols_of_the_reference_with_gemmt_and_gemmtr() {
  expect 0 comm -23 <(symbols "$ours/libblas.so.3") <(symbols "$reference")
  sed -Ei '/^([sdcz]gemmtr?_|cblas_[sdcz]gemmtr?|hone_blas_drop_in)$/d' "$work/stdout"
  lacks stdout .
  (($(symbols "$ours/libblas.so.3" | wc -l) == 324 + 16 + 1)) || fail "there are not 341 symbols"
}

test_a_layer_includes_only_those_below_it() {
  local source above='worker|drop_in|run' layer
  source=$(dirname "$0")/../../compat/blas
  for layer in entry dispatch remote host common; do
    expect 1 grep -rnE "#include \"($above)/" "$source/$layer"
    above+="|$layer"
  done
  expect 1 grep -rnE '#include "(drop_in|run|entry|dispatch|remote|host)/' "$source/worker"
}

test_gemmt_runs_on_the_device_and_on_a_host_that_lacks_it() {
  expect 0 cramped_client gemmt
  ran 4 0
  expect 0 client HONE_HOST_BLAS="$reference" gemmt
  ran 0 4
}

test_prints_nothing_unasked() {
  expect 0 client HONE_LOG= HONE_OFFLOAD=always gemm dot flags
  lacks stderr .
}

test_modes() {
  expect 0 client HONE_OFFLOAD=always HONE_LOG=trace gemm trsm gemv dot
  ran 4 0
  has stderr "dgemm 211 x 211 x 211 on the device"
  for mode in never auto ""; do
    expect 0 client HONE_OFFLOAD=$mode gemm trsm gemv dot flags
    ran 0 4
    lacks stderr "takes device"
  done
}

test_bad_variables_are_named_and_ignored() {
  local setting
  for setting in HONE_OFFLOAD=sometimes HONE_DEVICE_MEMORY={1,-4G,lots,8Q,99999999999999G} \
    HONE_HOST_BLAS={"$work/absent.so",libm.so.6,libblas.so.3,"$ours/libblas.so.3"}; do
    expect 0 client HONE_LOG= "$setting" gemm
    has stderr "$setting is ignored: ."
  done
}

test_the_host_blas_is_the_one_named() {
  expect 0 client HONE_HOST_BLAS="$reference" gemm dot
  has stderr "the host BLAS is $reference"
  ran 0 2
}

test_the_host_blas_is_the_next_on_the_path_that_is_not_hone() {
  cp -a "$build/lib" "$work/copy"
  expect 0 client LD_LIBRARY_PATH="$ours:$work/copy/hone:${reference%/*}" gemm
  has stderr "the host BLAS is $reference"
  ran 0 1
}

test_the_device_does_what_the_host_blas_lacks() {
  expect 0 client HONE_HOST_BLAS="$helpers/libodd_host.so" dot trsm
  ran 1 1
  expect 0 client HONE_HOST_BLAS=none HONE_OFFLOAD=never gemm dot
  ran 2 0
}

test_preloading() {
  local bound=(env LD_PRELOAD="$ours/libblas.so.3" HONE_LOG=info)
  expect 0 "${bound[@]}" HONE_OFFLOAD=always "$helpers/bound_blas_client" gemm dot
  ran 2 0
  expect 0 "${bound[@]}" "$helpers/bound_blas_client" gemm dot
  ran 0 2
  has stderr "the host BLAS is .*/$(basename "$(configured CBLAS_LIBRARY)")"
  expect 0 client LD_LIBRARY_PATH= LD_PRELOAD="$ours/libblas.so.3" gemm dot
  ran 0 2
}

test_with_no_host_errors_are_printed_and_the_program_goes_on() {
  expect 0 client HONE_HOST_BLAS=none errors gemm
  has stderr "On entry to DGEMV parameter number  8 had an illegal value"
  has stderr "On entry to cblas_dgemm parameter number  9 had an illegal value"
}

test_without_its_worker_the_host_does_everything() {
  mkdir "$work/alone"
  cp "$ours/libblas.so.3" "$work/alone"
  expect 0 client LD_LIBRARY_PATH="$work/alone" HONE_OFFLOAD=always gemm
  ran 0 1
  has stderr "cannot start $work/alone/hone-blas-worker: No such file"
}

test_without_a_device_the_host_does_everything() {
  local absent
  for absent in OCL_ICD_VENDORS="$work/no-drivers" HONE_DEVICE="no such device"; do
    expect 0 client HONE_OFFLOAD=always "$absent" gemm dot
    ran 0 2
    has stderr "the device is not used from here on: no"
  done
}

test_with_neither_it_stops_and_says_why() {
  ulimit -c 0
  expect 134 client HONE_LOG= HONE_HOST_BLAS=none HONE_DEVICE="no such device" gemm
  has stderr "cannot compute dgemm: .*no device matches"
}

test_a_child_uses_the_host_and_its_parent_the_device() {
  expect 0 client HONE_OFFLOAD=always gemm fork gemm
  ran 0 1
  ran 2 0
}

test_large_copies() {
  expect 0 client HONE_OFFLOAD=always outer fork outer
  ran 2 0
  expect 0 cramped_client OWN_MEMORY=1 HONE_DEVICE_MEMORY=64M outer trsm
  ran 2 0
}

test_threads_share_the_device() {
  expect 0 cramped_client threads
  ran 4 0
}

test_matrices_four_times_the_memory_allowed() {
  expect 0 cramped_client gemm trsm gemv gemm
  ran 3 1
  local held
  held=$(sed -n 's/^held //p' "$work/stderr" | tail -n 1)
  ((held > 0 && held <= 256 * 1024)) || fail "the library held $held bytes"
}

# survives VARIABLE=VALUE FUNCTION:CALLS...: each function fails once so many calls have passed.
survives() {
  local place action
  for place in "${@:2}"; do
    for action in gemm trsm; do
      expect 0 cramped_client "$1" FAIL_IN="${place%:*}" FAIL_AFTER="${place#*:}" $action $action
      ran 0 2
      has stderr "the device is not used from here on|cannot run"
    done
  done
}

test_no_failure_loses_a_result() {
  survives HONE_LOG=info clCreateCommandQueue:{0,2} clCreateBuffer:{0,9} \
    {clEnqueueNDRangeKernel,kernel}:{0,70}
  survives OWN_MEMORY=1 clEnqueueWriteBuffer:{0,70} clEnqueueReadBuffer:{0,1,20}
}

# Whole tiles of a device that shares the host's memory are mapped, and never copied by the driver.
test_tiles_are_in_place_where_memory_is_shared() {
  expect 0 cramped_client gemm
  grep -q "shares the host's memory" "$work/stderr" || return 0
  local function
  for function in clEnqueueWriteBuffer clEnqueueReadBuffer; do
    expect 0 cramped_client HONE_DEVICE_MEMORY=8M FAIL_IN=$function gemm trsm
    ran 2 0
  done
  survives HONE_LOG=info clEnqueueMapBuffer:{0,3,70}
  expect 0 cramped_client FAIL_IN=host_pointer gemm trsm
  ran 2 0
}

test_no_crash_loses_a_result() {
  local action
  ulimit -c 0
  for action in gemm trsm gemmt; do
    expect 0 cramped_client OWN_MEMORY=1 FAIL_IN=clEnqueueReadBuffer FAIL_AFTER=5 FAIL_WITH=1 $action
    has stderr "the driver's process has ended"
    expect 0 cramped_client FAIL_IN=clEnqueueNDRangeKernel FAIL_AFTER=40 FAIL_WITH=1 $action
    has stderr "the driver's process has ended"
  done
}

test_a_full_device_is_asked_for_less() {
  local full=(OWN_MEMORY=1 HONE_DEVICE_MEMORY=64M FAIL_IN=clCreateBuffer FAIL_WITH=-4)
  expect 0 cramped_client "${full[@]}" FAIL_COUNT=2 gemm
  has stderr "operands may now take 16384 KiB"
  ran 1 0
  expect 0 cramped_client "${full[@]}" gemm
  has stderr "operands may now take 256 KiB"
  ran 0 1
}

test_no_rank_takes_a_device_that_cannot_run_hone() {
  # The client finds the result wrong, since the mock computes nothing.
  expect 1 client HONE_OFFLOAD=always MOCK_OLD_DEVICE=1 "OCL_ICD_VENDORS=$build/tests/vendors" dot
  has stderr "local rank 0 takes device 0 of 1 alike: Mock GPU"
}

test_each_rank_takes_a_device() {
  local two=(HONE_OFFLOAD=always POCL_DEVICES="basic basic") variable
  expect 0 client "${two[@]}" dot
  grep -q "alike: basic" "$work/stderr" || return 0 # the device is not PoCL's
  for variable in OMPI_COMM_WORLD_LOCAL_RANK MPI_LOCALRANKID SLURM_LOCALID; do
    expect 0 client "${two[@]}" $variable=3 dot
    has stderr "local rank 3 takes device 1 of 2"
  done
  expect 0 client "${two[@]}" SLURM_LOCALID=1 OMPI_COMM_WORLD_LOCAL_RANK=2 dot
  has stderr "local rank 2 takes device 0 of 2"
  expect 0 client "${two[@]}" SLURM_LOCALID=1 HONE_DEVICE=0 dot
  has stderr "local rank 1 takes device 0 of 1"
}

run_tests
