#!/usr/bin/env bash
# Rules that hold for the source: no layer reaches upwards, none gets past the fault layer that the
# tests put beneath them all, and kernels keep to OpenCL C.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
root=$(dirname "$0")/../..
include='^ *# *include *["<](\.\./)*(src/)?'

# grep exits with 1 if it finds nothing, and with 2 if a folder is missing.
test_a_layer_includes_only_those_below_it() {
  local above='cli|compat' layer
  for layer in src/api backends src/lapack src/plan src/tuning src/runtime src/device src/base; do
    expect 1 grep -rnE "$include($above)/" "$root/$layer"
    above+="|${layer#src/}"
    [[ $layer != backends ]] || above+="|$(cd "$root/backends" && echo */ | sed 's|/ |\||g; s|/$||')"
  done
}

# A vendor's folder can then be added, or taken away, by itself.
test_nothing_includes_a_vendors_back_end() {
  local vendor
  for vendor in mobile nvidia intel; do
    expect 1 grep -rnE "$include$vendor/" "$root"/{src,kernels,cli,backends} \
      --exclude-dir="$vendor" --exclude=quirks.cl
  done
}

test_the_clients_include_only_the_public_headers_and_the_mutex() {
  local clients=("$root/compat" "$root/examples")
  [[ ! -d $root/python ]] || clients+=("$root/python")
  expect 0 grep -rnIE "$include(cli|api|lapack|plan|tuning|runtime|device|base)/" "${clients[@]}"
  mv "$work/stdout" "$work/includes"
  expect 1 grep -vF '"base/system/mutex.h"' "$work/includes"
}

# OpenCL C has none. The compilers that the other tests use take them, and NVIDIA's 550 does not.
test_no_kernel_has_a_variadic_macro() {
  expect 1 grep -rnE '# *define +\w+\([^)]*\.\.\.' "$root"/{kernels,backends} --include='*.cl'
}

# Otherwise test_faults would never fail the function.
test_the_fault_layer_has_every_function_that_can_fail() {
  [[ $(uname) == Linux ]] || return 0
  local name names
  expect 0 nm -D --undefined-only "$build"/lib/{libhone.so,hone/*.so}
  names=$(grep -oE '\b(cl[A-Z]\w*|pthread_create|[a-z_]*alloc|\w*memalign|strn?dup|scandir|opendir|v?asprintf)\b' \
    "$work/stdout")
  for name in $names; do
    grep -Eq "^[A-Z]+\\(${name}[,)]" "$root/tests/faults/layer.c" ||
      fail "add $name to tests/faults/layer.c, and to tests/mock if it is OpenCL's"
  done
}

run_tests
