#!/usr/bin/env bash
# hone tune as a user meets it, on a sound driver and on a faulty one.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/support/json.sh
source "$(dirname "$0")/../support/json.sh"
hone=$build/bin/hone

# The tuner compiles into a folder of its own; this lets PoCL keep its work from case to case.
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$work}/pocl/kcache}
export XDG_DATA_HOME=$work/data XDG_CACHE_HOME=$work/cache
problem='saxpy 4099'
echo "$problem" >"$work/workload"
# One problem is soon done with, and a run that is to be stopped must not end first.
printf 'saxpy %d\n' {4099..4158} >"$work/long-workload"

faulty=(env "LD_PRELOAD=$build/tests/libfaulty_driver.so ${LD_PRELOAD:-}")
tuner=
trap '[[ -z $tuner ]] || kill "$tuner" 2>/dev/null; rm -rf "$work"' EXIT

results() {
  cat "$XDG_DATA_HOME"/hone/*.tuning 2>/dev/null || true
}

timed_rows() {
  results | grep -E '^  [0-9]' || true
}

# The solver and parameters that the library would run.
choice() {
  "$hone" explain "$problem" | sed -n 's/^\(solver\|parameters\)  *//p' | paste -sd' '
}

# await WHAT COMMAND...
await() {
  local tries
  for ((tries = 0; tries < 1800; tries++)); do
    "${@:2}" && return
    sleep 0.1
  done
  fail "$1 did not happen"
}

has_rows() {
  (($(timed_rows | wc -l) >= $1))
}

is_gone() {
  ! ps -o stat= -p "$1" | grep -qv Z
}

# start COMMAND...: runs a tuner beside the test, as $tuner.
start() {
  last_command=$*
  "$@" >"$work/stdout" 2>"$work/stderr" &
  tuner=$!
}

interrupt() {
  local code=0
  kill -INT "$tuner"
  wait "$tuner" || code=$?
  tuner=
  ((code == 130)) || fail "the exit code is $code, not 130"
  has stderr 'interrupted'
}

has_no_temporary_folder() {
  ! compgen -G "$XDG_CACHE_HOME/hone/hone-tune-*" >/dev/null || fail "a temporary folder is left"
}

# refused CODE MESSAGE ARGUMENT...
refused() {
  expect "$1" "$hone" tune "${@:3}"
  has stderr "$2"
  lacks stdout .
}

test_bad_input_names_the_cause() {
  refused 2 '"qgemm" is neither' qgemm
  refused 2 'incomplete' sgemm 512 512 512 strsm
  refused 2 'soon' --budget soon
  refused 2 '--jobs: "0"' --jobs 0
  refused 2 'needs one problem' --exhaustive blocks
  refused 2 'no parameter "tile"' -w "$work/workload" --exhaustive 'blocks tile=4'
  refused 2 'work is "3"' -w "$work/workload" --exhaustive 'blocks work=1,3'
  refused 1 'none of the problems' -w "$work/workload" gemm
  refused 1 'cannot read .*absent' -w "$work/absent"
  refused 3 'no-such-device' --device no-such-device
  printf 'sgemm 8 8 8\nsgemm 8 8\n' >"$work/bad"
  refused 1 'bad:2: .*incomplete' -w "$work/bad"
}

test_faults_are_results_and_the_run_goes_on() {
  rm -rf "$XDG_DATA_HOME"
  expect 0 "${faulty[@]}" FAULT_CRASH='-DVECTOR=2 ' FAULT_WRONG='-DVECTOR=4 ' \
    FAULT_COMPILE_ERROR='-DVECTOR=16 ' "$hone" tune -w "$work/workload" \
    --exhaustive 'blocks threads=1 vector=*'
  has stdout '^crash .* vector=2 '
  has stdout '^wrong .* vector=4 '
  has stdout '^compile-error .* vector=16 '
  has stdout '^[0-9.]+ .* vector=1 '
  has stdout '^[0-9.]+ .* vector=8 '
  has stderr 'vector=2 .*Segmentation fault'
  [[ -z $(results) ]] || fail "--exhaustive saved results"
  has_no_temporary_folder
}

test_a_killed_worker_is_no_crash_unless_it_recurs() {
  local run=(FAULT_KILL='-DVECTOR=1 ' "$hone" tune -w "$work/workload"
    --exhaustive 'blocks threads=1 vector=1,8')
  expect 0 "${faulty[@]}" "FAULT_KILL_ONCE=$work/killed" "${run[@]}"
  [[ -e $work/killed ]] || fail "no worker was killed"
  has stdout '^[0-9.]+ .* vector=1 '
  expect 0 "${faulty[@]}" "${run[@]}" --json
  is_json hone-tune-exhaustive '.points == 2 and .failures.crash == 1' \
    'any(.results[]; .outcome == "crash" and (.parameters | test(" vector=1 ")))' \
    'any(.results[]; .outcome == "timed" and .seconds > 0)'
}

test_a_hang_ends_at_its_deadline() {
  expect 0 "${faulty[@]}" FAULT_HANG='-DVECTOR=1 ' "$hone" tune -w "$work/workload" -j 1 \
    --exhaustive 'blocks threads=1 vector=1,8'
  has stdout '^hang .* vector=1 '
  has stdout '^[0-9.]+ .* vector=8 '
}

# unseat_incumbent FAULT WORKLOAD: starts a tuner with the library's present kernel given a fault.
unseat_incumbent() {
  rm -rf "$XDG_DATA_HOME"
  incumbent=$(choice)
  [[ $incumbent =~ (vector|width)=[0-9]+ ]] || fail "$incumbent has no vectors"
  start "${faulty[@]}" "$1=-D${BASH_REMATCH[0]^^} " "$hone" tune -w "$work/$2" -b 10m
}

test_the_library_uses_the_winner() {
  unseat_incumbent FAULT_SLOW workload
  wait "$tuner" || fail "the run failed"
  tuner=
  has stdout "^$problem +[0-9]+ +[0-9.]+ +[0-9.]+ +GB/s +[0-9.]+x"
  has stdout '1 became faster'
  lacks stderr ' left, '
  has_no_temporary_folder
  local winner
  winner=$(results | sed -n 's/^\* *[0-9.]* *\([a-z]*\)@[0-9]*/\1/p')
  [[ $winner != "$incumbent" && $(choice) == "$winner" ]] || fail "the library runs $(choice)"

  expect 0 "$hone" tune "$problem" --budget 4s --json
  is_json hone-tune '.cases == 1 and (.interrupted | not) and (.path | endswith(".tuning"))' \
    ".results[0] | .case.problem == \"$problem\" and .parameters == \"$(choice)\"" \
    '.results[0] | .unit == "bytes_per_second" and .after >= .before and .before > 0'
}

test_few_columns_are_timed_and_their_results_are_shown() {
  rm -rf "$XDG_DATA_HOME"
  expect 0 "$hone" tune q4_kxhgemm 67 2 512 tn --exhaustive 'streams rows=1,2' --json
  is_json hone-tune-exhaustive '.problem == "q4_kxhgemm_few 67 2 512 tn"' \
    '[.results[].outcome] == ["timed", "timed"]'
  expect 0 "$hone" db show -r gemm_few -p h
  has stdout '^gemm_few q4_0xh skinny '
  lacks stdout 'q4_0xs'
  refused 2 'no whole number of its blocks of 256' q4_kxhgemm 67 2 96 tn
  refused 1 'nothing is left' d gemm_few
}

test_a_killed_run_is_resumed() {
  unseat_incumbent FAULT_WRONG long-workload
  await "measuring" has_rows 2
  local workers worker before
  workers=$(pgrep -P "$tuner")
  kill -KILL "$tuner"
  wait "$tuner" 2>/dev/null || true
  for worker in $workers; do
    await "a worker's end" is_gone "$worker"
  done
  before=$(results | grep -E '^  [0-9a-z]')
  grep -q '^  wrong ' <<<"$before" || fail "the wrong result is not recorded"

  start "$hone" tune -w "$work/long-workload" --budget 10m
  await "more measuring" has_rows $(($(timed_rows | wc -l) + 2))
  interrupt
  # A repeated measurement would have changed its row.
  ! grep -qFvxf <(results | sed 's/^\*/ /') <<<"$before" || fail "a row was lost or measured again"
  has_no_temporary_folder
}

test_a_damaged_file_is_left_alone() {
  rm -rf "$XDG_DATA_HOME"
  start "$hone" tune -w "$work/long-workload"
  await "a file" compgen -G "$XDG_DATA_HOME/hone/*.tuning" >/dev/null
  interrupt
  local file
  file=$(echo "$XDG_DATA_HOME"/hone/*.tuning)
  echo 'hone-tuning 99' >"$file"
  refused 1 "$(basename "$file"):1" -w "$work/workload"
  [[ $(results) == 'hone-tuning 99' ]] || fail "the file was changed"
}

# The limit is on the processor's time, of which comparing each line with all others took more.
test_the_longest_workload_is_soon_measured() {
  rm -rf "$XDG_DATA_HOME"
  seq -f 'saxpy %.0f' 65536 >"$work/longest-workload"
  start bash -c 'ulimit -t 6 && exec "$@"' - "$hone" tune -w "$work/longest-workload"
  await "measuring" eval "has_rows 1 || is_gone $tuner"
  has_rows 1 || fail "nothing was measured"
  interrupt
}

test_results_that_could_not_be_saved_are_not_measured() {
  rm -rf "$XDG_DATA_HOME"
  expect 0 "$hone" db show -r saxpy
  { echo 'hone-tuning 1' && grep -E '^(vendor|kind|architecture|device) ' "$work/stdout"; } >"$work/header"
  expect 0 "$hone" db add "$work/header"
  chmod a-w "$XDG_DATA_HOME"/hone/*.tuning
  refused 1 'tuning: it is read-only' -w "$work/workload"
  lacks stderr Tuning
  rm -rf "$XDG_DATA_HOME"
}

test_timeout_ends_a_run_in_good_order() {
  rm -rf "$XDG_DATA_HOME"
  expect 130 timeout --preserve-status 4 "$hone" tune --json
  has stderr 'interrupted'
  is_json hone-tune '.interrupted and .cases > 100'
  has_no_temporary_folder
}

test_the_budget_ends_a_run_that_hangs() {
  rm -rf "$XDG_DATA_HOME"
  expect 1 timeout 25 "${faulty[@]}" FAULT_HANG=-D "$hone" tune --budget 2s
  has stderr 'within the budget'
  has_no_temporary_folder
}

run_tests
