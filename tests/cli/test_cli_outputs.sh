#!/usr/bin/env bash
# No command overwrites an input, another output or a file's permissions. No device is present.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
data=$(cd "$(dirname "$0")/../data" && pwd)
mkdir "$work/no-drivers"
export OCL_ICD_VENDORS=$work/no-drivers XDG_DATA_HOME=$work/here/data
hone=$(cd "$build" && pwd)/bin/hone
bench=("$hone" bench --from b.json)
tuning=nvidia-gpu-sm_86-example-3000.tuning

# Goes to a folder that holds only b.json and a.tuning.
start_afresh() {
  cd "$work"
  rm -rf here
  mkdir here
  cd here
  umask 022
  cat "$data/bench-1.json" >b.json
  cat "$data/format-1.tuning" >a.tuning
}

list_files() {
  find . -type f -exec cksum {} + | sort
}

# refused CODE MESSAGE COMMAND...: it prints no result, and leaves every file as it was.
refused() {
  local before
  before=$(list_files)
  expect "$1" "${@:3}"
  has stderr "$2"
  lacks stdout .
  [[ $(list_files) == "$before" ]] || fail "a file was changed"
}

has_mode() {
  [[ $(stat -L -c %a "${@:2}" | sort -u) == "$1" ]] || fail "${*:2}: the mode is not $1"
}

test_no_output_is_an_input() {
  start_afresh
  ln -s b.json soft
  ln b.json hard
  ln -s . loop
  local name option
  for name in b.json ./b.json "$PWD/b.json" soft hard loop/b.json; do
    for option in --save --csv --report; do
      refused 2 'would overwrite an input, b.json' "${bench[@]}" "$option" "$name"
    done
  done
  refused 2 'overwrite an input' "${bench[@]}" --plots new --csv new/../b.json
  refused 2 'overwrite an input, standard input' "$hone" bench --from - --csv hard <b.json
  refused 2 'standard output would overwrite' bash -c '"$@" >>hard' - "${bench[@]}" --json
}

test_no_two_outputs_are_one_file() {
  start_afresh
  ln -s z dangling
  echo earlier >old
  ln old hard
  refused 2 'one file' "${bench[@]}" --save z --csv ./z
  refused 2 'one file' "${bench[@]}" --save z --report dangling
  refused 2 'one file' "${bench[@]}" --save old --report hard
  refused 2 'one file' "${bench[@]}" --save z --plots z/
  refused 2 'one file' "${bench[@]}" --plots p --save p/z --csv p//./z
  refused 2 'two outputs' "${bench[@]}" --save - --csv /dev/stdout
  [[ ! -e p && ! -e z ]] || fail "a folder was made"
  expect 0 "${bench[@]}" --save /dev/null --csv /dev/null
}

test_plots_overwrite_no_other_file() {
  start_afresh
  refused 2 'a plot in p could overwrite p/sdot.svg' "${bench[@]}" --plots p --report p/sdot.svg
  expect 0 "${bench[@]}" --plots p --report p/index.html
  ln -sf ../b.json p/sdot.svg
  refused 2 'a plot in p could overwrite an input' "${bench[@]}" --plots p
  ln -sf ../z p/sdot.svg
  refused 2 'a plot in p could overwrite z' "${bench[@]}" --plots p --csv z
}

test_no_output_is_a_tuning_file() {
  start_afresh
  expect 0 "$hone" db add a.tuning
  refused 2 'your tuning results' "${bench[@]}" --save "data/hone/$tuning"
}

test_results_without_a_timing_replace_nothing() {
  start_afresh
  jq '.results = []' "$data/bench-1.json" >b.json
  echo earlier >old
  expect 1 "${bench[@]}" --save old
  has here/old '^earlier$'
}

test_what_cannot_be_written_is_refused_first() {
  start_afresh
  echo earlier >old
  chmod 444 old
  ln -s circle circle
  refused 1 'old: it is read-only' "${bench[@]}" --save new --csv old
  refused 1 'cannot write absent/z' "${bench[@]}" --save new --csv absent/z
  refused 1 'not a regular file' "${bench[@]}" --save new --csv .
  refused 1 'cannot write circle' "${bench[@]}" --save new --csv circle
  expect 0 "$hone" db add --folder db "$data/format-1.tuning"
  chmod 444 "db/$tuning"
  echo 'crash other@1' >>a.tuning
  refused 1 'read-only' "$hone" db add --folder db a.tuning
}

test_a_full_disk_leaves_the_earlier_file() {
  start_afresh
  echo earlier >old
  ln -s old link
  expect 1 bash -c 'ulimit -f 2 && exec "$@" >/dev/null' - "${bench[@]}" --report link
  has stderr 'cannot write old'
  [[ $(<old) == earlier && $(echo ./*) == './a.tuning ./b.json ./link ./old' ]] ||
    fail "a file was changed or left"
}

test_a_link_stays_and_its_target_is_written() {
  start_afresh
  mkdir db kept
  ln -s ../kept/target "db/$tuning"
  ln -s kept/target.csv link.csv
  head -n 5 a.tuning >kept/target
  expect 0 "${bench[@]}" --csv link.csv
  expect 0 "$hone" db add --folder db a.tuning
  has here/kept/target.csv '^problem,routine,'
  has here/kept/target '^\[gemm s large\]'
  [[ -L link.csv && -L db/$tuning ]] || fail "a link was replaced"
}

test_streams_are_written_through() {
  start_afresh
  expect 0 "${bench[@]}" --csv plain
  mkfifo pipe
  cat pipe >piped &
  expect 0 "${bench[@]}" --csv pipe
  wait $!
  [[ -p pipe ]] || fail "the pipe was replaced"
  cmp plain piped || fail "the pipe got another text"
  echo earlier | tee first >second
  "${bench[@]}" --csv /dev/stdout >>first
  expect 0 "${bench[@]}" --csv /dev/fd/3 3>>second
  cmp first <(echo earlier && cat plain) || fail "standard output got another text"
  cmp first second || fail "an open file got another text"
}

test_new_files_obey_the_umask() {
  local mask file folder
  while read -r mask file folder; do
    start_afresh
    umask "$mask"
    expect 0 "${bench[@]}" --save out.json --csv out.csv --report out.html --plots p/q
    expect 0 "$hone" db add --folder db a.tuning
    expect 0 "$hone" db add a.tuning
    expect 0 "$hone" db export --device 'Example 3000' out.tuning
    has_mode "$file" out.* p/q/* {db,data/hone}/"$tuning"
    has_mode "$folder" p p/q db
    has_mode 700 data/hone
  done <<'END'
077 600 700
027 640 750
002 664 775
END
}

test_a_replaced_file_keeps_its_mode_and_owner() {
  start_afresh
  mkdir db
  echo earlier >out.csv
  head -n 5 a.tuning >"db/$tuning"
  chmod 660 out.csv "db/$tuning"
  chown 65534:65534 out.csv 2>/dev/null || true # only root can give a file away
  local owner
  owner=$(stat -c %u:%g out.csv)
  expect 0 "${bench[@]}" --csv out.csv
  expect 0 "$hone" db add --folder db a.tuning
  has here/out.csv '^problem,'
  has_mode 660 out.csv "db/$tuning"
  [[ $(stat -c %u:%g out.csv) == "$owner" ]] || fail "the owner was changed"
}

test_a_merge_keeps_comments_and_needs_a_change_to_write() {
  start_afresh
  mkdir db
  sed 's/^\*/# checked\n&/; s/  */ /g' a.tuning >"db/$tuning"
  cp "db/$tuning" before
  expect 0 "$hone" db add --folder db a.tuning
  expect 0 "$hone" db add --folder db "./db/$tuning"
  cmp before "db/$tuning" || fail "the file was rewritten"
  echo 'crash other@1' >>a.tuning
  expect 0 "$hone" db add --folder db a.tuning
  has "here/db/$tuning" 'other@1'
  [[ $(grep -c '^# checked' "db/$tuning") == $(grep -c '^\*' a.tuning) ]] || fail "a comment is lost"
}

run_tests
