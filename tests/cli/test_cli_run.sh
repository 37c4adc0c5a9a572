#!/usr/bin/env bash
# hone run as a command. tests/libblas has what it does to a program's calls.
# shellcheck disable=SC2016 # the shells that it runs expand these
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
build=$(realpath "$build")
hone=$build/bin/hone
library=$build/lib/hone/run/libhone-run.so
unset LD_PRELOAD
ulimit -c 0

test_what_follows_the_program_is_its_own() {
  expect 0 "$hone" run printf '%s|' --help -h --report -- '' 'a b'
  has stdout '^--help\|-h\|--report\|--\|\|a b\|$'
  lacks stderr .
  expect 0 "$hone" run --device 7 -- sh -c 'echo "$HONE_DEVICE"'
  has stdout '^7$'
  expect 2 "$hone" run
  expect 2 "$hone" run --reprot true
  has stderr 'Did you mean'
}

test_input_and_the_exit_status_pass() {
  local option
  for option in -- --report; do
    expect 42 "$hone" run $option sh -c 'read -r code; exit "$code"' <<<42
    expect 0 python3 -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' \
      "$hone" run $option sh -c 'kill -ABRT $$'
    has stdout '^-6$'
  done
}

test_signals_reach_the_program() {
  local option signal code
  for option in -- --report; do
    for signal in TERM USR1; do
      mkfifo "$work/ready"
      "$hone" run $option sh -c 'trap "exit 9" "$1"; echo >"$0"; while sleep 0.05; do :; done' \
        "$work/ready" $signal 2>/dev/null &
      read -r <"$work/ready"
      kill -$signal $!
      code=0
      wait $! || code=$?
      ((code == 9)) || fail "SIG$signal gave $code"
      rm "$work/ready"
    done
  done
}

test_the_program_inherits_nothing_more() {
  local show=(sh -c 'grep -E "^Sig(Blk|Ign)" /proc/self/status; ls /proc/self/fd')
  expect 0 "${show[@]}"
  mv "$work/stdout" "$work/wanted"
  expect 0 "$hone" run --report "${show[@]}"
  cmp "$work/stdout" "$work/wanted" || fail "its signals or descriptors differ"
}

test_programs_that_cannot_start() {
  local option
  echo true >"$work/text"
  echo '#!/nonesuch' >"$work/script"
  chmod +x "$work/script"
  for option in -- --report; do
    expect 127 "$hone" run $option nonesuch
    has stderr 'there is no program "nonesuch"'
    expect 126 "$hone" run $option "$work/text"
    has stderr 'Permission denied'
    expect 126 "$hone" run $option "$work/script"
    has stderr 'its interpreter is missing'
    lacks stderr 'nothing ran'
  done
}

test_the_users_preloads_stay() {
  expect 0 env LD_PRELOAD=libm.so.6 "$hone" run "$hone" run sh -c 'echo "$LD_PRELOAD"'
  [[ $(<"$work/stdout") == "$library:libm.so.6" ]] || fail "LD_PRELOAD is wrong"
}

install_in() {
  mkdir -p "$1/bin" "$1/lib/hone/run"
  cp "$hone" "$1/bin"
  cp "$library" "$1/lib/hone/run"
}

test_awkward_prefixes() {
  install_in "$work/a b"
  expect 0 "$work/a b/bin/hone" run cat /proc/self/maps
  has stdout '/a b/lib/hone/run/libhone-run\.so$'
  lacks stderr .
  install_in "$work/a:b"
  expect 1 "$work/a:b/bin/hone" run true
  has stderr "that path has a ':' in it"
  rm -r "$work/a b/lib"
  expect 1 "$work/a b/bin/hone" run true
  has stderr 'cannot read .*libhone-run\.so'
}

test_the_report_tells_why_it_saw_nothing() {
  expect 0 "$hone" run --report sh -c true
  has stderr 'nothing ran on the device: no call'
  if "$(configured CMAKE_C_COMPILER)" -static -x c - -o "$work/static" <<<'int main(void) { return 0; }'; then
    expect 0 env PATH="$work" "$hone" run --report static
    has stderr 'static is linked statically'
  fi
  cp "$(type -P true)" "$work/true"
  if chown 65534 "$work/true" 2>/dev/null; then
    chmod u+s "$work/true"
    expect 0 "$hone" run --report "$work/true"
    has stderr 'true is set-user-ID'
  fi
}

run_tests
