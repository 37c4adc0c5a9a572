#!/usr/bin/env bash
# Compiles, with clang and ptxas, a sample of the NVIDIA kernels that hone check would run, and of
# those that each GPU gets by default.
# HONE_TEST_ALL=1 compiles them all, which takes minutes.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
command -v clang >/dev/null && command -v ptxas >/dev/null || exit 77
root=$(dirname "$0")/../..
sample=$([[ ${HONE_TEST_ALL:-} ]] && echo 1 || echo 53)

# The sample always has one kernel of each of these kinds.
rare_kinds=(
  '^few_mma .*-DSKEWED=1 .*-DTF32=0' '^few_mma .*-DSKEWED=0 .*-DTF32=1'
  '^few_mma .*-DB_TYPE=2 .*-DINPUT=6'
  '^gemm_mma .*-DGATHERED=1' '^gemm_mma .*-DGATHERED=2' '^gemm_mma .*-DLISTED=2'
  '^gemm_wgmma .*-DGATHERED=1' '^gemm_wgmma .*-DGATHERED=2' '^gemm_wgmma .*-DINPUT=1[12]'
)

# parse FILE: has clang parse the variants that it lists. That is quick, so it can take many.
parse() {
  local front_end=(clang -cc1 -x cl -cl-std=CL1.2 -triple nvptx64-nvidia-nvcl -target-cpu sm_80 -w
    -I "$root/kernels" -I "$root/backends" -I "$(clang -print-resource-dir)/include")
  mkdir "$work/sources"
  awk -v folder="$work/sources" '{
    file = folder "/" NR ".cl"
    for (i = 2; i <= NF; i++)
      if (sub(/^-D/, "", $i) && sub(/=/, " ", $i))
        print "#define", $i > file
    print "#include \"nvidia/" $1 ".cl\"" > file
    close(file)
  }' "$1"
  expect 0 "${front_end[@]}" -emit-pch -o "$work/built-ins.pch" -include opencl-c.h \
    "$root/tests/backends/ptx_builtins.cl"
  expect 0 "${front_end[@]}" -fsyntax-only -include-pch "$work/built-ins.pch" "$work"/sources/*.cl
  echo "$(wc -l <"$1") kernels parse."
}

# assemble TARGET KERNEL OPTION...
assemble() {
  local target=$1 cap defines
  shift
  mapfile -t defines < <(printf '%s\n' "$@" | grep -- ^-D)
  cap=$(grep -oP -- '-cl-nv\K-maxrregcount=\d+' <<<"$*" || true)
  expect 0 clang -x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -march=sm_80 -O2 -S -w \
    -cl-no-stdinc -include opencl-c.h -include "$root/tests/backends/ptx_builtins.cl" -I "$root/kernels" \
    -I "$root/backends" "${defines[@]}" \
    -o "$work/first.ptx" "$root/backends/nvidia/$1.cl"
  # What backends/nvidia/retarget.c does, and what the driver's compiler adds.
  local directives
  directives=$(sed -n 's|.*//directive ||p' "$work/first.ptx")
  [[ $cap ]] || directives+=" .reqntid $(grep -oP 'GROUP_SIZE=\K\d+' <<<"$*")"
  sed -E -e "s/^\.version.*/.version 8.7/; s/^\.target.*/.target $target/; s|//sm_90a ||" \
    -e "/\.entry/,/^\{/ { /^\.(reqntid|maxntid)/d; s/^\{/$directives {/ }" \
    "$work/first.ptx" >"$work/kernel.ptx"
  expect 0 ptxas -v -arch="$target" ${cap:+"$cap"} -o "$work/kernel.cubin" "$work/kernel.ptx"
  last_command+=" (from $*)"
  lacks stderr 'Performance Loss|ignored'
}

test_kernels_assemble() {
  HONE_LOG=info expect 0 "$build/tests/test_nvidia_solvers"
  sed -En 's/.* compiled (gemm_(wg)?mma|few_mma) in .* ms: [^D]*(-D.*)/\1 \3/p' "$work/stderr" |
    awk '!seen[$0]++' >"$work/all"
  # The first of each kernel with each set of types.
  awk -v sample="$sample" '{ key = $1; for (i = 2; i <= NF; i++) if ($i ~ /^-D(COMPUTE|INPUT|[AB]_TYPE)=/) key = key $i }
    sample == 1 || !seen[key]++' "$work/all" >"$work/types"
  parse "$work/types"
  local kind
  {
    awk -v sample="$sample" '(NR - 1) % sample == 0' "$work/all"
    for kind in "${rare_kinds[@]}"; do
      grep -Em 1 -- "$kind" "$work/all" || fail "no case compiles /$kind/"
    done
  } | awk '!seen[$0]++' >"$work/variants"
  has variants '^gemm_wgmma .*A_BY_THREADS=0 -DB_BY_THREADS=0'
  has variants '^gemm_wgmma .*_BY_THREADS=1'
  has variants '^gemm_mma .*TALL_FP64=0'
  has variants '^gemm_mma .*TALL_FP64=1'
  local words
  while read -ra words; do
    assemble "$([[ ${words[*]} == *TALL_FP64=0* ]] && echo sm_86 || echo sm_90a)" "${words[@]}"
  done <"$work/variants"
  echo "$(wc -l <"$work/variants") kernels assemble."
}

# ptxas refuses more than 48 KB of static local memory for each of these.
test_default_kernels_fit_other_gpus_and_do_not_spill() {
  local target words
  for target in sm_80 sm_86 sm_89 sm_100 sm_120; do
    ptxas --help | grep -c "'$target'" >/dev/null || continue
    expect 0 "$build/tests/list_kernels" nvidia "$target" "$work"
    has stdout '^gemm_mma .*TILE_M=128 -DTILE_N=128'
    grep ^gemm_mma "$work/stdout" | awk -v sample="$sample" -v first="${target#sm_}" \
      '(NR + first) % (2 * sample - 1) == 0 || (/TILE_M=128 -DTILE_N=128/ && !large++)' >"$work/variants"
    while read -ra words; do
      assemble "$target" "${words[@]}"
      lacks stderr '\b[1-9][0-9]* bytes spill'
    done <"$work/variants"
    echo "$(wc -l <"$work/variants") kernels assemble for $target."
  done
}

run_tests
