#!/usr/bin/env bash
# Compiles, without a GPU, the kernels that db/'s starting points give AMD's and NVIDIA's devices,
# and fails if one spills registers or keeps an array in scratch memory.
#
# Usage: scripts/check-spills.sh [PATTERN]
# PATTERN picks among lines like "gfx906 gemm_tiled -DCOMPUTE=2 ...". It takes minutes without one.
# Needs clang-15, rocm-device-libs and libclc-15 (Debian's names), and ptxas from CUDA.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

export clang=${CLANG:-clang-15} probes
export libclc=${LIBCLC:-/usr/lib/clc/nvptx64--nvidiacl.bc}
export rocm=${ROCM_BITCODE:-/usr/lib/$(uname -m)-linux-gnu/amdgcn/bitcode}

# These take the architecture, the source and its options, and print registers and scratch bytes.
compile_amd() {
  "$clang" -cl-std=CL1.2 -O3 -target amdgcn-amd-amdhsa -mcpu="$1" --rocm-device-lib-path="$rocm" \
    -S -o - "${@:2}" |
    awk '/\.vgpr_count:/ { registers = $2 }
         /\.private_segment_fixed_size:/ { scratch += $2 }
         /\.vgpr_spill_count:/ { scratch += 4 * $2 }
         END { if (registers) print registers, scratch }'
}

# CUDA 13 assembles for nothing older than sm_75, which has the register limit of sm_35 and sm_61.
# libclc has no get_global_offset for it, so another special register stands in.
compile_nvidia() {
  local ptx=$probes/$$.ptx option options=() cap=()
  for option in "${@:2}"; do
    if [[ $option == -cl-nv-maxrregcount=* ]]; then
      cap=("-${option#-cl-nv-}")
    else
      options+=("$option")
    fi
  done
  "$clang" -cl-std=CL1.2 -O3 -target nvptx64-nvidia-nvcl -march=sm_75 \
    -Dget_global_offset=get_group_id \
    -Xclang -mlink-builtin-bitcode -Xclang "$libclc" -S -o "$ptx" "${options[@]}" &&
    ptxas -v -arch=sm_75 "${cap[@]}" -o "$ptx.out" "$ptx" 2>&1 |
    awk '/bytes stack frame/ { scratch += $1 } / Used .* registers/ { print $5, scratch }'
}

# check ARCHITECTURE KERNEL OPTION...
check() {
  local compile=compile_amd verdict=ok registers scratch
  [[ $1 == sm_* ]] && compile=compile_nvidia
  read -r registers scratch < <("$compile" "$1" "$probes/$2.cl" "${@:3}") || verdict=BROKEN
  ((scratch == 0)) || verdict=SPILLS
  echo "$verdict registers=$registers scratch=$scratch $*"
  [[ $verdict == ok ]]
}
export -f compile_amd compile_nvidia check

has_program "$clang" >/dev/null || die "$clang is missing; CLANG names another."
has_program ptxas >/dev/null || die "ptxas is missing; it comes with CUDA."
[[ -f $libclc ]] || die "$libclc is missing: install libclc-15, or set LIBCLC."
[[ -d $rocm ]] || die "$rocm is missing: install rocm-device-libs, or set ROCM_BITCODE."
build_hone -DHONE_BUILD_CLI=ON -DHONE_BUILD_TESTS=ON
cmake --build "$build" --target list_kernels >/dev/null

for file in "$root"/db/{amd,nvidia}-gpu-*.tuning; do
  grep -q '^\* unmeasured' "$file" || continue
  IFS=- read -r vendor _ architecture _ <<<"${file##*/}"
  XDG_DATA_HOME=$probes "$build/tests/list_kernels" "$vendor" "$architecture" "$probes" |
    sed "s/^/$architecture /"
done >"$probes/all"
grep -E -- "${1:-.}" "$probes/all" >"$probes/chosen" || die "No kernel matches."

xargs --max-lines=1 --max-procs="$cores" bash -c 'check "$@"' - <"$probes/chosen" ||
  die "Some kernels spill, or do not compile."
say "None of $(wc -l <"$probes/chosen") kernels spills."
