#!/usr/bin/env bash
# Compiles, with clang and ptxas, a sample of the NVIDIA kernels that hone check would run.
# HONE_TEST_ALL=1 compiles them all, which takes minutes.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/support/support.sh"
command -v clang >/dev/null && command -v ptxas >/dev/null || exit 77
root=$(dirname "$0")/..
sample=$([[ ${HONE_TEST_ALL:-} ]] && echo 1 || echo 31)

# assemble KERNEL DEFINE...
assemble() {
  local target=sm_90a edits=()
  if [[ $* == *TALL_FP64=0* ]]; then
    # Outside OpenCL's driver, only sm_90a may declare more than 48 KB of local memory.
    target=sm_80
    edits=(-e 's/(\.shared .*pool)\[[0-9]+\]/\1[49152]/')
  fi
  expect 0 clang -x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -march=sm_80 -O2 -S -w \
    -cl-no-stdinc -include opencl-c.h -include "$root/tests/ptx/builtins.cl" -I "$root/kernels" "${@:2}" \
    -o "$work/first.ptx" "$root/kernels/nvidia/$1.cl"
  # What src/runtime/retarget.c does, and what the driver's compiler adds.
  local group_size directives
  group_size=$(grep -oP 'GROUP_SIZE=\K\d+' <<<"$*")
  directives=".reqntid $group_size $(sed -n 's|.*//directive ||p' "$work/first.ptx")"
  sed -E -e "s/^\.version.*/.version 8.3/; s/^\.target.*/.target $target/; s|//sm_90a ||" \
    -e "/\.entry/,/^\{/ { /^\.(reqntid|maxntid)/d; s/^\{/$directives {/ }" "${edits[@]}" \
    "$work/first.ptx" >"$work/kernel.ptx"
  expect 0 ptxas -v -arch="$target" -o "$work/kernel.cubin" "$work/kernel.ptx"
  last_command+=" (from $*)"
  lacks stderr 'Performance Loss|ignored'
}

test_kernels_assemble() {
  HONE_LOG=info expect 0 "$build/tests/test_nvidia_solvers"
  sed -En 's/.* compiled (gemm_(wg)?mma) in .* ms: [^D]*(-D.*)/\1 \3/p' "$work/stderr" |
    awk -v sample="$sample" '!seen[$0]++ && count++ % sample == 0' >"$work/variants"
  has variants '^gemm_wgmma .*A_BY_THREADS=0 -DB_BY_THREADS=0'
  has variants '^gemm_wgmma .*_BY_THREADS=1'
  has variants '^gemm_mma .*TALL_FP64=0'
  has variants '^gemm_mma .*TALL_FP64=1'
  local words
  while read -ra words; do
    assemble "${words[@]}"
  done <"$work/variants"
  echo "$(wc -l <"$work/variants") kernels assemble."
}

run_tests
