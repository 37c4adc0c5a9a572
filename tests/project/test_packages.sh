#!/usr/bin/env bash
# CPack's packages, unpacked in an empty folder, multiply matrices and replace nothing of the system's.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/ports/clients.sh
source "$(dirname "$0")/../ports/clients.sh"
version=$(configured CMAKE_PROJECT_VERSION)

# Told that the build is Ninja's, CPack does not run make first, under the other tests' feet.
expect 0 "$(configured CMAKE_CPACK_COMMAND)" --config "$build/CPackConfig.cmake" -B "$work/packages" \
  -D CPACK_CMAKE_GENERATOR=Ninja

# Whatever is named after BLAS or CLBlast lies where no loader, compiler or CMake looks unasked.
replaces_nothing() {
  expect 0 find "$1" \( -iname '*clblast*' -o -name 'libblas*' \) -printf '%P\n'
  has stdout '^lib/hone/libblas\.so\.3$'
  sed -Ei '/^(lib|include|share\/doc)\/hone\//d' "$work/stdout"
  lacks stdout .
}

test_the_tarball() {
  local prefix
  expect 0 tar -xf "$work/packages/hone-$version"-*.tar.gz -C "$work"
  prefix=$(echo "$work/hone-$version"-*)
  replaces_nothing "$prefix"
  expect 0 "$prefix/bin/hone" --version
  multiplies_by_pkg_config "$prefix" hone
}

test_the_deb() {
  command -v dpkg-shlibdeps >/dev/null && command -v file >/dev/null || return 0
  local deb usr=$work/root/usr
  deb=$(echo "$work/packages/hone_$version"_*.deb)
  expect 0 dpkg-deb --field "$deb"
  has stdout '^Depends: .*opencl-dev.*libc6 '
  has stdout '^Recommends: .*opencl-icd'
  lacks stdout '^(Provides|Replaces|Conflicts|Breaks):'
  expect 0 dpkg-deb --info "$deb" shlibs triggers postinst
  has stdout '^libhone [0-9]+ hone '
  has stdout '^activate-noawait ldconfig$'
  lacks stdout 'blas|alternatives'

  expect 0 dpkg-deb --extract "$deb" "$work/root"
  replaces_nothing "$usr"
  expect 0 ls "$usr"/share/{doc/hone/copyright,man/man1/hone.1.gz,bash-completion/completions/hone}
  expect 0 cat "$usr/lib/pkgconfig/hone.pc"
  has stdout '^prefix=/usr$'
  lacks stdout rpath
  configure_client "find_package(Hone REQUIRED)" -DCMAKE_PREFIX_PATH="$usr"
  client_multiplies
}

run_tests
