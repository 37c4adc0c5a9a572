#!/usr/bin/env bash
# Where Jansson is neither installed nor to be had, CMake says what to do. scripts/cross builds it.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"

# refused URL REASON
refused() {
  expect 1 "$(configured CMAKE_COMMAND)" -S "$(configured CMAKE_HOME_DIRECTORY)" -B "$work/build" \
    -DJANSSON_LIBRARY= "-DHONE_JANSSON_URL=$1"
  tr -s '\n ' ' ' <"$work/stderr" >"$work/stdout"
  has stdout "$2.*libjansson-dev.*-DHONE_BUILD_CLI=OFF"
}

test_no_archive_is_used_unless_it_is_the_pinned_one() {
  echo "not Jansson" >"$work/other.tar.gz"
  refused "file://$work/other.tar.gz" 'has the SHA-256'
  refused "file://$work/absent.tar.gz" 'cannot be fetched'
  refused "" 'HONE_JANSSON_URL is empty'
}

run_tests
