# shellcheck shell=bash
# What every test script needs. Its first argument is the build folder. A second one names the only
# test to run.

build=${1:?give the build folder}
only=${2:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
last_command=

fail() {
  printf 'FAILED: %s\ncommand: %s\n' "$*" "$last_command"
  tail -n 40 "$work/stdout" "$work/stderr"
  exit 1
}

# expect CODE COMMAND...: runs the command, and keeps its output for the functions below.
expect() {
  local wanted=$1 code=0
  shift
  last_command=$*
  "$@" >"$work/stdout" 2>"$work/stderr" || code=$?
  ((code == wanted)) || fail "the exit code is $code, not $wanted"
}

# These take stdout or stderr, and an extended regular expression.
has() {
  grep -Eq -- "$2" "$work/$1" || fail "$1 lacks /$2/"
}

lacks() {
  ! grep -Eq -- "$2" "$work/$1" || fail "$1 has /$2/"
}

# The value of a variable in the build's CMake cache.
configured() {
  sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

# What a shared library exports, sorted.
symbols() {
  nm -D --defined-only "$1" | awk '{print $3}' | sort
}

# Runs every function whose name starts with test_.
run_tests() {
  local name
  for name in ${only:-$(compgen -A function test_)}; do
    echo "$name"
    "$name"
  done
}
