#!/usr/bin/env bash
# hone bench, beside real peers and beside one that is wrong.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/support/support.sh"
hone=$build/bin/hone
figures=' +[0-9.]+ (s|ms|us) +([0-9.]+|-) +[0-9.]+'
ratio=' +[0-9.]+x \( *[0-9.]+ (s|ms|us)\)'

# Unequal sizes, so that a peer that is given them in the wrong order disagrees.
problems=("sgemm 33 20 47 tn" "sgemm 9 12 7 nt batch=3" "sgemv 37 21" "sgemv 37 21 t" "sger 37 21"
  "strsm 37 21" "saxpy 1001" "sdot 1001" "somatcopy 37 21" "somatcopy 37 21 t")

test_every_family_agrees_with_openblas() {
  local problem
  expect 0 "$hone" bench --peers openblas "${problems[@]}" "cdot 1001"
  has stdout '^device +[^ ]'
  has stdout '^peer +OpenBLAS'
  for problem in "${problems[@]}"; do
    has stdout "^$problem$figures$ratio$"
  done
}

test_a_routine_that_the_peer_lacks_leaves_a_gap() {
  expect 0 "$hone" bench --peers openblas haxpy 1001
  has stdout "^haxpy 1001$figures +-$"
}

test_clblast_where_it_is_installed() {
  if ! "$hone" bench --peers clblast saxpy 1001 >"$work/stdout" 2>"$work/stderr"; then
    has stderr 'cannot compare with CLBlast: (libclblast.so.1 cannot be loaded|.*drop-in)'
    return
  fi
  has stdout "^saxpy 1001$figures$ratio$"
}

test_the_drop_in_is_not_taken_for_clblast() {
  expect 1 env LD_LIBRARY_PATH="$build/lib/hone" "$hone" bench --peers clblast saxpy 1001
  has stderr "Hone's own drop-in"
  expect 0 env LD_LIBRARY_PATH="$build/lib/hone" "$hone" bench saxpy 1001
  has stderr "leaving out CLBlast"
  lacks stdout CLBlast
}

test_one_wrong_element_is_a_failure() {
  cat >"$work/wrong.c" <<'END'
void saxpy_(const int *n, const float *alpha, const float *x, const int *incx, float *y) {
  for (int i = 0; i < *n - 1; i++)
    y[i] += *alpha * x[i * *incx];
}
END
  expect 0 "$(configured CMAKE_C_COMPILER)" -shared -fPIC "$work/wrong.c" -o "$work/libopenblas.so.0"
  expect 1 env LD_LIBRARY_PATH="$work" "$hone" bench --peers openblas saxpy 1001 saxpy 2000003
  has stdout "^saxpy 1001$figures +results differ$"
  has stdout "^saxpy 2000003$figures +results differ$"
  has stderr "saxpy 1001: the result differs from OpenBLAS's"
}

test_pins_are_timed_where_they_apply() {
  expect 0 "$hone" explain sgemm 33 20 47 tn
  local solver parameters
  solver=$(sed -n 's/^solver  *//p' "$work/stdout")
  parameters=$(sed -n 's/^parameters  *//p' "$work/stdout")
  expect 0 "$hone" bench --peers none --pin "$solver $parameters" --pin "${solver^^} $parameters" \
    sgemm 33 20 47 tn saxpy 1001
  has stdout "^  pinned$figures  $solver $parameters$"
  lacks stdout '^peer'
  [[ $(grep -c '^  pinned' "$work/stdout") == 2 ]] || fail "each pin must have one row"

  expect 2 "$hone" bench --pin "$solver no_such_parameter=1" saxpy 1001 sgemm 33 20 47
  has stderr '--pin .*: .*no_such_parameter'
}

test_the_run_goes_on_after_a_problem_too_large() {
  expect 1 "$hone" bench --peers none saxpy 9000000000000 saxpy 1001
  has stderr 'saxpy 9000000000000: an operand needs [0-9]+ MiB'
  has stdout "^saxpy 1001$figures$"
}

run_tests
