#!/usr/bin/env bash
# Runs outside test suites from Debian on libblas.so.3, with every call sent to the device that may go:
#   scripts/blas-suites.sh FOLDER [numpy|scipy|scalapack]...
# FOLDER holds the library: build/lib/hone, or PREFIX/lib/hone. What is missing gets installed.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

[[ -e ${1-}/libblas.so.3 ]] || die "usage: $0 FOLDER [numpy|scipy|scalapack]..."
folder=$(realpath "$1")
shift
(($# > 0)) || set -- numpy scipy scalapack
system=/usr/lib/$("${compiler[@]}" -print-multiarch)
cd "$probes"

# on_device NAME COMMAND...: the output is left in the file `output`. Netlib's LAPACK comes first,
# since OpenBLAS's factorisations call its own kernels.
on_device() {
  local name=$1 device host
  shift
  say "Running $name"
  if ! LD_LIBRARY_PATH=$folder:$system/lapack HONE_OFFLOAD=always HONE_LOG=info "$@" >output 2>log; then
    tail -n 40 output log
    die "$name failed."
  fi
  read -r device host < <(awk '/blas: total:/ { device += $5; host += $7 }
                               END { print device + 0, host + 0 }' log)
  echo "$name: $device calls on the device, $host on the host"
  # The host keeps only calls with aliases, or with numbers near overflow.
  ((device > 10 * host)) || die "The device did not do the work."
}

python_suite() {
  local package=$1
  shift
  need "$package and its tests" "python3-$package python3-pytest python3-hypothesis liblapack3" \
    /usr/bin/python3 -c "import $package, pytest, hypothesis"
  install_missing
  on_device "$package" /usr/bin/python3 -m pytest -q -m 'not slow' -p no:cacheprovider --pyargs "$@"
  tail -n 1 output
}

on_two_ranks() {
  on_device "$(basename "$1")" env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    mpirun --oversubscribe --mca mpi_yield_when_idle 1 -n 2 "$@"
}

# with_two_grids FILE: copies a tester's input, with grids of 1 x 2 and 2 x 1 for its larger ones.
with_two_grids() {
  sed -E -e '/number of process grids/s/^[0-9]+/2/' -e '/values of P$/s/^[0-9 ]+/1 2/' \
    -e '/values of Q$/s/^[0-9 ]+/2 1/' "$1" >"$(basename "$1")"
}

scalapack_suite() {
  local testers=$system/scalapack/openmpi-tests
  need "ScaLAPACK and its tests" "scalapack-mpi-test libscalapack-openmpi-dev liblapack3" \
    test -x "$testers/xdlu" -a -e "$system/libscalapack-openmpi.so"
  need "Open MPI's headers" libopenmpi-dev test -e "$system/openmpi/include/mpi.h"
  install_missing

  with_two_grids "$testers/PBLAS/PDBLAS3TST.dat"
  on_two_ranks "$testers/PBLAS/dpb3tst"
  grep -E '^ *\| +PD' output
  awk '/^ *\| +PD/ { rows++; bad += $5 + $6 } END { exit !rows || bad }' output ||
    die "dpb3tst failed or skipped a test."

  with_two_grids "$testers/LU.dat"
  on_two_ranks "$testers/xdlu"
  grep -E '^ *[0-9]+ tests' output
  (($(grep -cE '^ *0 tests (completed and failed|skipped)' output) == 2)) ||
    die "xdlu failed or skipped a test."

  mpicc -O2 "$root/examples/scalapack/solve.c" -o solve -lscalapack-openmpi -lm
  on_two_ranks ./solve 500 64
  cat output
}

for suite; do
  case $suite in
  numpy) python_suite numpy numpy.linalg ;;
  scipy) python_suite scipy scipy.linalg.tests.test_{blas,fblas,cython_blas} ;;
  scalapack) scalapack_suite ;;
  *) die "There is no suite '$suite'." ;;
  esac
done
