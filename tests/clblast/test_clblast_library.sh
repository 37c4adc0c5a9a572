#!/usr/bin/env bash
# libclblast.so.1 exports what its header declares and nothing else, and can be moved with libhone.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
[[ $(uname) == Linux ]] || exit 77
ours=$(symbols "$build/lib/hone/libclblast.so.1")

test_the_c_symbols_are_those_of_the_header() {
  local header
  header=$(dirname "$0")/../../compat/clblast/clblast_c.h
  expect 0 diff <(grep -oE '^HONE_CLBLAST_API CLBlast\w+' "$header" | cut -d' ' -f2 | sort) \
    <(grep -v '^_ZN7clblast' <<<"$ours")
}

# Where CLBlast is installed, each of its functions that returns a status has the same mangled name.
test_the_mangled_names_are_clblasts() {
  local theirs public
  theirs=$("${CC:-cc}" -print-file-name=libclblast.so.1)
  [[ -f $theirs && $ours == *_ZN7clblast* ]] || return 0
  public='^_ZN7clblast(.*EENS_10StatusCodeE|[0-9]+((Clear|Fill)Cache|(Override|Retrieve)Parameters)E)'
  expect 0 diff <(symbols "$theirs" | grep -E "$public" | grep -Ev "TunerAPI|ErrorCode") \
    <(grep '^_ZN7clblast' <<<"$ours")
}

test_a_moved_copy_gets_all_it_needs_from_the_libhone_beside_it() {
  cp -a "$build/lib" "$work/moved"
  expect 0 env -u LD_LIBRARY_PATH ldd -r "$work/moved/hone/libclblast.so"
  has stdout '/moved/hone/\.\./libhone\.so'
  lacks stdout undefined
  lacks stderr undefined
}

run_tests
