#!/usr/bin/env bash
# Another project builds Hone from a git URL, and gets the library and nothing else.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/ports/clients.sh
source "$(dirname "$0")/../ports/clients.sh"
unset CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS CXXFLAGS "${!GIT_@}"

# A repository of its own, since the source may have changes, or be no checkout. It lacks all that
# the library does not need.
repository=$work/repository
mkdir "$repository"
cp -r "$source"/{CMakeLists.txt,backends,cmake,db,include,kernels,src} "$repository"
export GIT_CONFIG_GLOBAL=/dev/null
expect 0 git -C "$repository" init --initial-branch=main
expect 0 git -C "$repository" add .
expect 0 git -C "$repository" -c user.name=test -c user.email= commit --message=Hone

configure_client "include(FetchContent)
FetchContent_Declare(hone GIT_REPOSITORY file://$repository GIT_TAG main)
FetchContent_MakeAvailable(hone)" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON

test_both_libraries_multiply() {
  client_multiplies
}

test_the_projects_settings_stay_its_own() {
  expect 0 cat "$project/build/CMakeCache.txt"
  has stdout '^CMAKE_BUILD_TYPE:STRING=$'
  lacks stdout 'JANSSON|CMOCKA|^CPACK'
  expect 0 grep '"command".*main\.cpp' "$project/build/compile_commands.json"
  lacks stdout ' -(W|O|f|D|std)'
}

test_nothing_is_installed() {
  expect 0 env -u DESTDIR "$cmake" --install "$project/build" --prefix "$work/prefix"
  expect 1 test -e "$work/prefix"
}

run_tests
