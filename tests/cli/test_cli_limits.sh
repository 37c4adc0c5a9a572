#!/usr/bin/env bash
# The commands on inputs near their limits. Each takes a second or two of the processor's time, and
# would take minutes if its cost grew with the square of the input. No device is present.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
mkdir "$work/no-drivers"
export OCL_ICD_VENDORS=$work/no-drivers XDG_DATA_HOME=$work/data
hone=(bash -c 'ulimit -t 20 -v 1000000 && exec "$@"' - "$build/bin/hone")
mine=$XDG_DATA_HOME/hone

# tuning_file NAME SECTIONS STATEMENT: awk's statement prints section i.
tuning_file() {
  printf 'hone-tuning 1\nvendor toy\nkind gpu\narchitecture t1\ndevice %s\n' "$1"
  awk "BEGIN { for (i = 1; i <= $2; i++) { $3 } }"
}

test_db_show_with_the_most_shapes() {
  rm -rf "$mine"
  mkdir -p "$mine"
  tuning_file Spinner 16384 'printf "[map s exact]\nproblem saxpy %d\n%s 1 blocks@1\n", i, i % 2 ? "*" : ""' \
    >"$mine/toy-gpu-t1-spinner.tuning"
  expect 0 "${hone[@]}" db show spinner
  [[ $(grep -c '^saxpy .*your tuning of this exact shape' "$work/stdout") == 8192 ]] ||
    fail "not every winner is shown"
  [[ $(grep -c '^saxpy ' "$work/stdout") == 16384 ]] || fail "not every shape is shown"
}

test_db_add_with_one_section_in_many_parts() {
  tuning_file Spinner 16384 'print "[map s large]"; for (j = 0; j < 4; j++) printf "crash a@1 b=%d-%d\n", i, j' \
    >"$work/parts"
  expect 0 "${hone[@]}" db add --folder "$work/db" "$work/parts"
  has stdout ': 65536 rows and 0 defaults changed'
}

test_a_folder_of_many_short_sections() {
  rm -rf "$mine"
  mkdir -p "$mine"
  tuning_file Spinner 16384 'printf "[a b c%d]\n", i' | tee "$mine"/{10..99}.tuning >/dev/null
  expect 0 "${hone[@]}" db show spinner -r saxpy
  has stderr '18.tuning and the files after it are skipped: .* 131072 sections'
  rm -rf "$mine"
}

# saved_results PROBLEM: a row for each i up to 65536, of the problem that awk's expression gives.
saved_results() {
  echo '{"format": "hone-bench", "version": 1, "date": "", "libraries": [{"library": "Hone"}],
    "device": {"name": "", "platform": "", "driver": "", "bytes_per_second": 0}, "results": ['
  awk -v timings='[{"library": "Hone", "outcome": "right", "seconds": 1}]' \
    'BEGIN { for (i = 0; i < 65536; i++)
      printf "%s{\"problem\": \"%s\", \"timings\": %s}\n", i ? "," : "", '"$1"', timings }'
  echo ']}'
}

test_bench_with_the_most_rows() {
  saved_results '"sgemm " int(i / 4 + 1) " " i % 4 + 1 " 7"' >"$work/sweeps.json"
  saved_results '"sdot " (i < 3 ? i + 1 : 65539 - i)' >"$work/falling.json"
  expect 0 "${hone[@]}" bench --from "$work/sweeps.json" --from "$work/falling.json" --report -
  has stdout '>131072 of 131072<'
  [[ $(grep -c '^<svg xmlns' "$work/stdout") == 16385 ]] || fail "other plots were drawn"
}

test_json_of_empty_values_is_refused_in_little_memory() {
  { echo '[' && head -c 30000000 < <(yes '{},{},{},{},{},{},{},{},{},{},{},{},{},') && echo '{}]'; } >"$work/hollow.json"
  expect 1 "${hone[@]}" db import "$work/hollow.json"
  has stderr 'hollow.json:[0-9]+: too many values'
  expect 1 "${hone[@]}" bench --from "$work/hollow.json"
  has stderr 'hollow.json:[0-9]+: too many values'
}

test_an_endless_input_is_refused() {
  expect 1 "${hone[@]}" bench --from - < <(yes ' ')
  has stderr 'standard input is too large: the limit is 256 MiB'
  expect 1 "${hone[@]}" db add - < <(yes '#')
  has stderr 'the limit is 32 MiB'
}

run_tests
