#!/usr/bin/env bash
# Under `hone run`, LAPACK gives what the program's own library gives, wherever it runs.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"

hone=$build/bin/hone
helpers=$(realpath "$build")/tests/libblas
solver=$helpers/lapack_solver
spectra=$helpers/lapack_spectra
[[ -e $solver ]] || exit 77
unset HONE_DEVICE_MEMORY
export OPENBLAS_NUM_THREADS=1 HONE_OFFLOAD=always HONE_LOG=info
ulimit -c 0

# solves [VARIABLE=VALUE]... [PROGRAM...]
solves() {
  local variables=()
  while [[ ${1-} == *=* ]]; do
    variables+=("$1")
    shift
  done
  expect 0 timeout -s KILL 300 env "${variables[@]}" "$hone" run --report "${@:-$solver}"
}

# ran ROUTINE DEVICE HOST: in all processes together.
ran() {
  has stderr "^  $1 +$2 +$3\$"
}

moved() {
  has stderr "^hone: $1 of [0-9]+ calls ran on the device\$"
}

test_every_routine_runs_on_the_device() {
  solves
  moved 21
  has stderr 'blas: dgetrf: device 2, host 0,'
  has stderr 'blas: total: device 21,'
}

test_complex_adjoints() {
  solves ROUTINES=zunmqr
  ran zunmqr 3 0
}

# The allowance makes the pieces a few columns each, and the larger buffers lie in place.
test_matrices_travel_in_pieces() {
  local routines="dgetrf dpotrf dposv dormqr dorgqr dgels"
  solves HONE_DEVICE_MEMORY=256K ROUTINES="$routines" ORDER=50
  moved 12
  solves HONE_DEVICE_MEMORY=256K ROUTINES="$routines" ORDER=50 OWN_MEMORY=1 \
    LD_PRELOAD="$helpers/libfailing_driver.so"
  moved 12
}

test_each_module_keeps_its_own_library() {
  local modules=("$helpers"/lib{narrow,wide,suffixed,scipy,numpy,narrow}_solver.so)
  solves ROUTINES="dgemm dgesv dgetri" "$helpers/blas_modules" "${modules[@]}"
  moved 18
  solves HONE_OFFLOAD=auto "$helpers/blas_modules" "${modules[@]}"
  ran dgesv 0 6
  expect 0 env HONE_OFFLOAD=auto HONE_LOG= "$hone" run "$helpers/blas_modules" "${modules[@]}"
  lacks stderr .
}

test_the_width_of_integers_is_not_guessed() {
  expect 134 env HONE_OFFLOAD=auto "$hone" run "$helpers/blas_modules" "$helpers"/lib{wide_solver,jumper}.so
  has stderr 'cannot tell whether a call of dpotrf is for .*, whose integers differ in width'
}

test_a_library_may_have_cblas_alone() {
  local client=$helpers/lone_cblas_client
  solves HONE_OFFLOAD=never "$client"
  ran dgemm 0 2
  solves OCL_ICD_VENDORS="$work" "$client"
  ran dgemm 0 2
  # The first call is timed, and is so slow that the second looks for a device.
  solves HONE_OFFLOAD=auto OCL_ICD_VENDORS="$work" "$client"
  has stderr '1 on the host: not known to be faster'
  has stderr '1 on the host: no device'
}

test_children_count_too() {
  # shellcheck disable=SC2016
  solves ROUTINES=dgesv sh -c '"$0" && "$0"' "$solver"
  ran dgesv 2 0
}

test_nan_and_other_rounding_stay_on_the_host() {
  solves FLAW=rounding
  moved 0
  solves FLAW=nan ROUTINES="dgetrf dpotrf dgeqrf dgetrs"
  ran dgetrf 0 2
  ran dgetrs 0 2
  ran dpotrf 0 2
  has stderr 'on the host: the result could differ'
}

test_only_lu_finishes_a_singular_matrix_on_the_device() {
  solves FLAW=singular ROUTINES="dgetrf dgetrs dgesv dgetri dpotrf dposv dtrtri"
  ran dgetrf 2 0
  local routine
  for routine in dgetrs dgesv dgetri dpotrf dposv dtrtri; do
    ran $routine 0 '[1-9]'
  done
}

# The library's GETRI, which gets the singular matrix, calls TRTRI.
test_a_librarys_small_inner_calls_stay_with_it() {
  solves FLAW=singular ROUTINES=dgetri
  has stderr '[12] on the host: too small'
}

test_bad_arguments_and_queries_are_the_librarys() {
  expect 0 env FLAW=bad_size "$solver"
  mv "$work/stdout" "$work/wanted"
  solves FLAW=bad_size
  has stdout 'DGETRF'
  cmp "$work/stdout" "$work/wanted" || fail "the errors differ"
  lacks stderr 'local rank'
  solves FLAW=query ROUTINES="dgetri dgeqrf dormqr dorgqr dgels"
  lacks stderr 'local rank'
}

test_a_matrix_that_is_too_large_stays_on_the_host() {
  solves HONE_DEVICE_MEMORY=256K ROUTINES=dgesv ORDER=200
  ran dgesv 0 1
  has stderr '1 on the host: too large'
}

test_a_failure_loses_nothing() {
  local function after
  while read -r function after; do
    solves ROUTINES=dgesv HONE_DEVICE_MEMORY=256K OWN_MEMORY=1 FAIL_IN="$function" \
      FAIL_AFTER="$after" LD_PRELOAD="$helpers/libfailing_driver.so"
    ran dgesv 0 1
    has stderr 'no device could run them'
  done <<'FAULTS'
clCreateBuffer 1
clEnqueueWriteBuffer 3
clEnqueueNDRangeKernel 1
kernel 0
clEnqueueReadBuffer 0
clEnqueueReadBuffer 8
FAULTS
  solves ROUTINES=dgesv RUDE=crash LD_PRELOAD="$helpers/librude_driver.so"
  has stderr "^hone: the driver's process has ended"
  solves ROUTINES=dgesv OCL_ICD_VENDORS="$work"
  ran dgesv 0 1
}

test_eigenvalues_and_singular_values_run_on_the_device() {
  solves "$spectra"
  moved 102
  ran zheevd 4 0
  has stderr 'blas: dgesdd: device 20, host 0,'
  solves ROUTINES="zheevd dgesdd" "$helpers/blas_modules" "$helpers/libnumpy_spectra.so"
  moved 24
}

test_spectra_that_could_differ_are_the_librarys() {
  local flaw
  for flaw in nan overlap query bad_job; do
    solves FLAW=$flaw ROUTINES="dsyevd zheevd dgesdd" "$spectra"
    lacks stderr 'blas: .(syevd|heevd|gesdd): device [1-9]'
  done
  # U is not used with JOBZ = N, nor with O unless the matrix is wide.
  solves FLAW=short_u ROUTINES=dgesdd "$spectra"
  ran dgesdd 8 0
}

# Without vectors, the operands alone would fit.
test_an_eigenproblems_workspace_counts_as_memory() {
  solves HONE_DEVICE_MEMORY=256K ROUTINES=zheev ORDER=100 "$spectra"
  ran zheev 0 2
  has stderr '2 on the host: too large'
}

test_a_failure_leaves_the_matrix_that_vectors_would_replace() {
  solves ROUTINES=dsyev OWN_MEMORY=1 FAIL_IN=clEnqueueReadBuffer FAIL_AFTER=4 \
    LD_PRELOAD="$helpers/libfailing_driver.so" "$spectra"
  ran dsyev 1 1
}

test_the_report_tells_why_calls_stayed() {
  solves HONE_OFFLOAD=auto ROUTINES=dgesv
  has stderr '1 on the host: too small'
  solves HONE_OFFLOAD=auto ROUTINES=dgesv ORDER=400
  has stderr '1 on the host: not known to be faster'
  lacks stderr 'local rank'
  solves HONE_OFFLOAD=never ROUTINES=dgesv
  has stderr '1 on the host: HONE_OFFLOAD is never'
}

test_a_program_finds_no_name_that_its_libraries_lack() {
  solves "$helpers/blas_prober"
  lacks stdout .
}

# It is loaded too late for its references to be cleared.
test_a_modules_weak_references_can_be_called() {
  local prober=("$helpers/blas_modules" "$helpers/libprober_module.so")
  solves "${prober[@]}"
  has stdout '^product 12$'
  has stdout '^solution 3, info 0$'
  has stdout '^workspaces 261 and 53, info 0$'
  lacks stdout found
  solves OCL_ICD_VENDORS="$work" "${prober[@]}"
  has stdout '^product 12$'
  has stdout '^solution 6, info -1$'
}

test_the_process_stays_the_programs() {
  solves LD_PRELOAD="$helpers/librude_driver.so" "$helpers/blas_guest" state await_signal childless
  ran dgemm 1 0
}

run_tests
