#!/usr/bin/env bash
# Runs outside programs and test suites under `hone run`, with every call on the device that may go:
#   scripts/run-suites.sh HONE [lapack|eigen|numpy|hpl|r|octave|conda]...
# HONE is the program: build/bin/hone, or PREFIX/bin/hone. What Debian or PyPI has gets installed.
# For LAPACK's tests, PRECISIONS narrows "s d c z". In the suite `lapack`, SIZES replaces Debian's
# "0 1 2 3 5 10 50".
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

[[ -f ${1-} && -x $1 ]] || die "usage: $0 HONE [lapack|eigen|numpy|hpl|r|octave|conda]..."
hone=$(realpath "$1")
shift
(($# > 0)) || set -- lapack eigen numpy hpl r octave conda
system=/usr/lib/$("${compiler[@]}" -print-multiarch)
testers=$system/lapack
cd "$probes"

# on_device NAME ROUTINES COMMAND...: each of the routines must have run there. The output is left
# in the file `output`.
on_device() {
  local name=$1 routines=$2 routine
  shift 2
  say "Running $name"
  if ! HONE_OFFLOAD=always HONE_LOG=info "$hone" run "$@" >output 2>log; then
    tail -n 40 output log
    die "$name failed."
  fi
  ! grep -E 'the device (cannot|is not used)' log || die "The device failed."
  awk '/blas: [a-z0-9]+: device/ { device[$3] += $5; host[$3] += $7 }
       END { for (name in device) print name, "device", device[name] ", host", host[name] }' log |
    sort >counts
  for routine in $routines total; do
    grep -E "^$routine: device [1-9]" counts || die "The device did not run $routine."
  done
}

# lapack_tester PROGRAM ROUTINES PATHS: runs it on the file `input`, which has that many paths.
lapack_tester() {
  # The testers check the error exits and the block sizes of Netlib's own library.
  on_device "$1" "$2" env LD_LIBRARY_PATH="$testers" "$testers/$1" <input
  grep -E 'passed the threshold' output || true
  ! grep -iE 'fail|\*\*\*|error (code|message)|returned info' output || die "$1 failed a test."
  (($(grep -c 'passed the threshold' output) == $3)) || die "$1 skipped a path."
}

install_testers() {
  need "LAPACK's testers" "liblapack-test liblapack3" test -x "$testers/xlintstd"
  install_missing
}

lapack_suite() {
  local p q sizes
  install_testers
  read -ra sizes <<<"${SIZES-}"
  for p in ${PRECISIONS:-s d c z}; do
    sed -E '17,${/^.(GE|PO|QR|LS) /!d}' "$testers/${p}test.in" >input
    ((${#sizes[@]} == 0)) || sed -i -e "2c${#sizes[@]}" -e "3c${sizes[*]}" \
      -e "4c${#sizes[@]}" -e "5c${sizes[*]}" input
    [[ $p == [sd] ]] && q=or || q=un
    lapack_tester "xlintst$p" "$(echo "$p"{ge,po}{trf,trs,tri,sv} "$p"{geqrf,"$q"{m,g}qr,gels})" 6
  done
}

# Few of Debian's sizes are beyond the kernel for small matrices, so each input runs again with larger
# ones. The testers have room for bands up to order 66.
eigen_suite() {
  local p q sizes drivers_only='/test the LAPACK routines/s/^T/F/'
  install_testers
  for p in ${PRECISIONS:-s d c z}; do
    [[ $p == [sd] ]] && q=sy || q=he
    for sizes in '' $'2c2\n3c33 66'; do
      sed -e "$drivers_only" -e "$sizes" "$testers/sep.in" >input
      lapack_tester "xeigtst$p" "$p${q}ev $p${q}evd" 5
    done
    for sizes in '' $'2c2\n3c66 33\n4c33 66'; do
      sed -e "$drivers_only" -e "$sizes" "$testers/svd.in" >input
      lapack_tester "xeigtst$p" "${p}gesvd ${p}gesdd" 5
    done
  done
}

numpy_suite() {
  need "Python" python3-venv python3 -c 'import ensurepip'
  install_missing
  python3 -m venv wheels
  wheels/bin/pip install --quiet --only-binary :all: numpy pytest hypothesis
  on_device "numpy.linalg from PyPI" "$(echo {d,z}{gemm,gesv,getrf,potrf,geqrf,gesdd} dorgqr zungqr dsyevd zheevd)" \
    wheels/bin/python -m pytest -q -m 'not slow' -p no:cacheprovider --pyargs numpy.linalg
  tail -n 1 output
}

conda_suite() {
  has_program micromamba >/dev/null || die "The suite needs micromamba."
  micromamba create --quiet --yes --prefix "$PWD/conda" --channel conda-forge numpy >/dev/null
  on_device "NumPy from conda-forge" "dgemm dgesv dpotrf dgeqrf" conda/bin/python -c '
import numpy as np
a = np.random.default_rng(0).random((300, 300))
a = a @ a.T.copy() + 300 * np.eye(300)
root, (q, r) = np.linalg.cholesky(a), np.linalg.qr(a)
assert np.allclose(np.linalg.solve(a, a), np.eye(300))
assert np.allclose(root @ root.T, a) and np.allclose(q @ r, a)'
}

hpl_suite() {
  need "HPC Challenge" hpcc has_program hpcc
  install_missing
  sed -E -e '/ Ns$/s/^[0-9]+/600/' -e '/ [PQ]s$/s/^[0-9]+/1/' \
    /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
  on_device hpcc "dgemm dtrsm" hpcc
  grep -E '^\|\|Ax-b.*PASSED' hpccoutf.txt || die "HPL failed."
  grep -x Success=1 hpccoutf.txt || die "hpcc failed."
}

r_suite() {
  need R r-base-core has_program Rscript
  install_missing
  on_device R "dgemm dgesv dgetrf dpotrf dpotri dgesdd" Rscript -e '
set.seed(1); n <- 300; x <- matrix(runif(n * n), n); a <- x %*% t(x) + n * diag(n)
same <- function(left, right) stopifnot(isTRUE(all.equal(left, right)))
same(a %*% solve(a, x), x); same(crossprod(chol(a)), a); same(chol2inv(chol(a)) %*% a, diag(n))
same(c(determinant(a)[["modulus"]]), 2 * sum(log(diag(chol(a)))))
with(svd(x), same(u %*% (d * t(v)), x))'
}

octave_suite() {
  need Octave octave has_program octave-cli
  install_missing
  on_device Octave "dgemm dgetrf dgetrs dgetri dpotrf dgeqrf dorgqr dsyev dgesvd" \
    octave-cli --norc --eval '
n = 300; x = rand(n) + n * eye(n); a = x * transpose(x); [q, r] = qr(x); [l, u, p] = lu(x); c = chol(a);
assert(q * r, x, 1e-9); assert(l * u, p * x, 1e-9); assert(transpose(c) * c, a, 1e-7);
assert(x * (x \ a), a, 1e-7); assert(inv(x) * x, eye(n), 1e-9);
[v, d] = eig(a); [u, s, w] = svd(x); assert(a * v, v * d, 1e-7); assert(x * w, u * s, 1e-9);'
}

for suite; do
  declare -F "${suite}_suite" >/dev/null || die "There is no suite '$suite'."
  "${suite}_suite"
done
