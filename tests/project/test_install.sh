#!/usr/bin/env bash
# Installs Hone, moves the tree, and uses it as another project would.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/ports/clients.sh
source "$(dirname "$0")/../ports/clients.sh"
prefix=$work/moved

expect 0 env -u DESTDIR "$cmake" --install "$build" --prefix "$work/installed"
mv "$work/installed" "$prefix"

test_files_have_their_fixed_names() {
  local file
  for file in bin/hone include/hone.h include/hone_blas.h lib/libhone.so lib/pkgconfig/hone.pc \
    lib/cmake/Hone/HoneConfig.cmake lib/hone/libclblast.so lib/hone/libclblast.so.1 \
    lib/hone/libblas.so.3 lib/hone/run/libhone-run.so \
    lib/libhone.so.0 lib/libhone.a lib/pkgconfig/hone-static.pc \
    share/man/man1/hone.1 share/bash-completion/completions/hone share/doc/hone/LICENSE; do
    expect 0 test -f "$prefix/$file"
  done
}

test_the_program_runs() {
  expect 0 "$prefix/bin/hone" devices
  has stdout '\(default\)$'
}

test_the_drop_in_finds_the_library() {
  expect 0 env -u LD_LIBRARY_PATH ldd "$prefix/lib/hone/libclblast.so.1"
  has stdout "libhone\.so.* => $prefix/"
}

test_a_program_for_clblast_builds_when_it_asks() {
  local flags
  mkdir "$work/client"
  cat >"$work/client/main.c" <<'END'
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <clblast_half.h>
int main(void) {
  return CLBLAST_VERSION_MINOR != 7 || CLBlastClearCache() || FloatToHalf(1) != 0x3C00;
}
END
  expect 0 env PKG_CONFIG_PATH="$prefix/lib/hone/pkgconfig" pkg-config --cflags --libs clblast
  read -ra flags <"$work/stdout"
  expect 0 "$cc" -std=c99 -pedantic -Wall -Wextra -Werror \
    "$work/client/main.c" "${flags[@]}" -o "$work/client/main"
  expect 0 env -u LD_LIBRARY_PATH "$work/client/main"
  expect 0 env -u LD_LIBRARY_PATH ldd "$work/client/main"
  has stdout "libclblast\.so\.1 => $prefix/"

  cat >"$work/client/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.16)
project(Client C)
find_package(CLBlast 1.5 REQUIRED)
add_executable(main main.c)
target_link_libraries(main clblast)
END
  expect 0 "$cmake" -S "$work/client" -B "$work/client/build" -DCLBlast_DIR="$prefix/lib/hone/cmake"
  expect 0 "$cmake" --build "$work/client/build"
  expect 0 "$work/client/build/main"
  expect 0 find "$prefix" -iname '*clblast*' -not -path "$prefix/*/hone/*"
  lacks stdout .
}

test_the_library_needs_only_opencl_and_libc() {
  expect 0 readelf --dynamic "$prefix/lib/libhone.so"
  has stdout 'NEEDED.*libOpenCL'
  sed -Ei '/\[(libOpenCL|libc|libm|libpthread|ld-[-a-z0-9_]*)\.so/d' "$work/stdout"
  lacks stdout NEEDED
}

test_the_soname_has_the_major_version() {
  expect 0 readelf --dynamic "$prefix/lib/libhone.so"
  has stdout "SONAME.*\[libhone\.so\.$(configured CMAKE_PROJECT_VERSION_MAJOR)\]"
}

names() {
  nm --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort
}

test_both_libraries_export_the_api_alone() {
  cat "$prefix"/include/hone*.h | sed -nE 's/^HONE_API [^(]*[ *](\w+)\(.*/\1/p' | sort >"$work/api"
  expect 0 diff "$work/api" <(names -D "$prefix/lib/libhone.so")
  expect 0 diff "$work/api" <(names -g "$prefix/lib/libhone.a")
}

test_pkg_config() {
  multiplies_by_pkg_config "$prefix" hone
  needs_libhone "$work/first_gemm" 1
  multiplies_by_pkg_config "$prefix" hone-static
  needs_libhone "$work/first_gemm" 0
}

test_the_headers_are_c99_and_cxx() {
  local header standard
  for header in hone.h hone_blas.h; do
    for standard in c99 c17 c++11 c++20; do
      expect 0 "$cc" -x "${standard%??}" "-std=$standard" -pedantic -Wall -Wextra -Werror \
        -fsyntax-only -I"$prefix/include" - <<<"#include <$header>"
    done
  done
}

test_the_header_leaves_newer_and_older_opencl_usable() {
  cat >"$work/client.c" <<'END'
#include <hone_blas.h>
int main(void) {
#ifndef __APPLE__
  (void)clCreateCommandQueueWithProperties;
#endif
  return clCreateCommandQueue(0, 0, 0, 0) != 0;
}
END
  expect 0 "$cc" -std=c99 -pedantic -Wall -Werror -fsyntax-only \
    -I"$prefix/include" "$work/client.c"
}

test_find_package() {
  configure_client "find_package(Hone $(configured CMAKE_PROJECT_VERSION) REQUIRED)" \
    -DCMAKE_PREFIX_PATH="$prefix"
  client_multiplies
}

test_the_installed_examples_build() {
  expect 0 "$cmake" -S "$prefix/share/doc/hone/examples" -B "$work/examples" -DCMAKE_PREFIX_PATH="$prefix"
  expect 0 "$cmake" --build "$work/examples"
  multiplies "$work/examples/first_gemm"
}

test_without_apt_the_scripts_name_what_to_install() {
  local tool
  mkdir "$work/bare"
  for tool in bash dirname mktemp rm; do
    ln -s "$(command -v "$tool")" "$work/bare/"
  done
  expect 1 env -u CC PATH="$work/bare" "$source/scripts/demo"
  has stderr 'Please install a C compiler, make, CMake, OpenCL'
  expect 1 env -u CC PATH="$work/bare" "$source/scripts/test"
  has stderr 'Please install .*Jansson, cmocka'
}

run_tests
