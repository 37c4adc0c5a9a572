#!/usr/bin/env bash
# Netlib's 24 testers, from Debian's libblas-test, on the device and then on two host BLASes.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"

ours=$(realpath "$build")/lib/hone
testers=$(configured NETLIB_BLAS_DIR)
[[ -e $ours/libblas.so.3 && -x $testers/xblat1s ]] || exit 77
cd "$work"
# For calls this small, PoCL is much quicker without threads of its own.
export LD_LIBRARY_PATH=$ours POCL_DEVICES=${POCL_DEVICES:-basic}

# run_tester NAME INPUT LAST_WORDS [REPORT]: they exit with 0 whatever they find.
run_tester() {
  expect 0 "$testers/$1" <"$2"
  [[ -z ${4-} ]] || cat "$4" >>"$work/stdout"
  has stdout "$3"
  lacks stdout 'FAIL|FATAL|SUSPECT|\*\*\*\*\*|ABANDON'
  if [[ $HONE_OFFLOAD == always ]]; then
    has stderr 'total: device [1-9][0-9]*, host 0,'
    echo "$1 $(grep -o 'total: .*' "$work/stderr")"
  fi
}

run_testers() {
  local p level
  for p in s d c z; do
    run_tester "xblat1$p" /dev/null PASS
    run_tester "x${p}cblat1" /dev/null PASS
    for level in 2 3; do
      run_tester "xblat$level$p" "$testers/${p}blat$level.in" 'END OF TESTS' "${p}blat$level.out"
      run_tester "x${p}cblat$level" "$testers/${p}in$level" 'END OF TESTS'
    done
  done
}

HONE_LOG=info HONE_OFFLOAD=always run_testers
HONE_LOG='' HONE_OFFLOAD=auto run_testers
HONE_LOG='' HONE_OFFLOAD=auto HONE_HOST_BLAS=$testers/libblas.so.3 run_testers
