#!/usr/bin/env bash
# No kernel gives a name of OpenCL C, in any version or extension, to something of its own. Drivers
# declare built-ins in different ways, some as macros, so what one allows another refuses.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
command -v clang >/dev/null || exit 77
export LC_ALL=C

# Reserved, and of no use to a kernel in OpenCL C 1.2.
reserved='pipe|generic|uniform|complex|imaginary|quad[0-9]*|bool[0-9]+|u?longlong[0-9]*'
reserved+='|(float|double)[0-9]+x[0-9]+|read_only|write_only|read_write'
reserved+='|(image[123]d\w*|sampler|event|queue|ndrange|clk_event|reserve_id)_t'
# Clang knows these without its header.
unlisted=(vec_step to_global to_local to_private enqueue_kernel read_pipe write_pipe)

without_comments() {
  sed -E 's/"([^"\\]|\\.)*"//g; s|//.*||' "$@"
}

without_comments "$(clang -print-resource-dir)"/include/opencl-c*.h >"$work/header"
{
  printf '%s\n' "${unlisted[@]}"
  grep -oP '(__ovld|__cnfn|__purefn|__conv|^int|#define) +\K[a-z]\w*(?= ?\()' "$work/header"
  grep -A1 -P '__(ovld|cnfn|purefn|conv)$' "$work/header" | grep -oP '^[a-z]\w*(?=\()'
} >"$work/functions"
grep -oP '#define +\K\w+' "$work/header" >"$work/macros"

# Prints the names that these files misuse.
misuses() {
  without_comments "$@" >"$work/code"
  {
    grep -owE -- "$reserved" "$work/code" || true
    # Anything but a call. Conversions, loads and stores are also named to be pasted to a width.
    grep -oP '\b(?!as_|convert_|vload|vstore)[a-z]\w*\b(?!\()' "$work/code" |
      grep -xFf "$work/functions" || true
    grep -oP '\b(INLINE|APART|KERNEL|static)\b[^(=]*?\K\w+(?=\()|#define +\K\w+' "$work/code" |
      grep -xF -f "$work/functions" -f "$work/macros" || true
  } | sort -u
}

test_each_kind_of_misuse_is_found() {
  local line
  for line in 'INLINE void cross(int a) {' 'APART global uint *select(void) {' 'KERNEL shuffle(int n) {' \
    '  int line, step;' 'INLINE int f(long length) {' '  t.dot = 0;' '#define M_PI 3' \
    '#define mix(a) a' '  bool imaginary;' '  int work_group_all = 0;' '  int pipe;'; do
    echo "$line" >"$work/sample.cl"
    expect 0 misuses "$work/sample.cl"
    last_command=$line
    has stdout .
  done
}

test_no_kernel_misuses_a_name() {
  local kernels
  mapfile -t kernels < <(find "$(dirname "$0")"/../../{kernels,backends} -name '*.cl')
  ((${#kernels[@]} > 0)) || fail "there are no kernels"
  expect 0 misuses "${kernels[@]}"
  lacks stdout .
}

run_tests
