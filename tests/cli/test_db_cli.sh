#!/usr/bin/env bash
# hone db as a user meets it.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/support/json.sh
source "$(dirname "$0")/../support/json.sh"
hone=$build/bin/hone
root=$(cd "$(dirname "$0")/../.." && pwd)
export XDG_DATA_HOME=$work/data
mine=$XDG_DATA_HOME/hone

# results NAME RESULT...: a made-up GPU's file, with results for groups of 32, 64, 128 and 256.
results() {
  printf 'hone-tuning 1\nvendor toy\nkind gpu\narchitecture t1\ndevice %s\n' "$1"
  printf '[map s large]\ndriver 1\nproblem saxpy 4096\n'
  local threads=32 result
  for result in "${@:2}"; do
    echo "$result $blocks threads=$threads"
    threads=$((threads * 2))
  done
}

# tuner_json FAMILY PARAMETERS...: what a CLBlast tuner writes, with the last the fastest.
tuner_json() {
  printf '{"kernel_family": "%s", "precision": "32", "clblast_device_architecture": "SM6.1",
    "device": "GeForce GTX 1060", "device_vendor": "NVIDIA Corporation", "device_type": "GPU",
    "results": [{"time": -1, "parameters": {}}' "$1"
  local time=9 parameters
  for parameters in "${@:2}"; do
    printf ', {"time": %d, "parameters": {%s}}' $((time--)) \
      "$(sed -E 's/([A-Z0-9_]+)=/"\1": /g; s/([0-9]) /\1, /g' <<<"$parameters")"
  done
  echo ']}'
}

# The solver of AXPY at its present version, as an import writes it.
tuner_json xaxpy 'WGS=64 VW=1 WPT=1' >"$work/tuner.json"
expect 0 "$hone" db import "$work/tuner.json"
blocks=$(grep -Eom1 'blocks@[0-9]+' "$work/stdout")

test_usage() {
  expect 2 "$hone" db remove
  expect 2 "$hone" db add
  expect 2 "$hone" db add --folder '' x
  expect 2 "$hone" db check --device 0
  expect 2 "$hone" db show --routine fft
  expect 2 "$hone" db show --device 0 H100
  expect 3 "$hone" db show --device 63
}

test_add_tells_what_changed() {
  results A '* 10' 11 20 >"$work/a"
  results B 200 110 '* 100' >"$work/b"
  expect 0 "$hone" db add --folder "$work/db" "$work/a"
  has stdout '^\+ \* 10.000 +blocks@.* threads=32$'
  has stdout 'toy-gpu-t1-a.tuning: 3 rows and 3 defaults changed$'
  expect 0 "$hone" db add --folder "$work/db" "$work/b"
  has stdout '^default of toy t1 gpus for map s large$'
  has stdout '^default of toy gpus for map s large$'
  has stdout '^default of all gpus for map s large$'
  has stdout '^- blocks threads=32 '
  has stdout '^\+ blocks threads=64 '
  expect 0 "$hone" db add --folder "$work/db" "$work/b"
  has stdout ': 0 rows and 0 defaults changed$'
  expect 0 "$hone" db add --folder "$work/db" <(sed '1a note first' "$work/b")
  expect 0 "$hone" db add --folder "$work/db" <(sed '1a note second' "$work/b")
  has stdout '^- first$'
  expect 0 "$hone" db check "$work/db"
}

test_damage_is_named_and_kept() {
  rm -rf "$mine"
  mkdir -p "$mine"
  results A '* 10' oops | tee "$work/damaged" >"$mine/toy-gpu-t1-a.tuning"
  results A '* 10' >"$work/a"
  expect 1 "$hone" db add "$work/a"
  has stderr 'toy-gpu-t1-a.tuning:10: "oops"'
  expect 0 cmp "$work/damaged" "$mine/toy-gpu-t1-a.tuning"
  expect 0 "$hone" db show
  has stderr 'toy-gpu-t1-a.tuning:10: .*skipped'
  expect 1 "$hone" db check
  expect 1 "$hone" db add "$work/absent"
  has stderr 'cannot read .*absent'
}

test_check_finds_faults() {
  expect 0 "$hone" db check "$root/db"
  mkdir "$work/faulty"
  results A '* 10' - | sed 's/saxpy/ddot/; s/=32/=33/' >"$work/faulty/a.tuning"
  expect 1 "$hone" db check "$work/faulty"
  has stderr 'is named toy-gpu-t1-a.tuning'
  has stderr 'a.tuning:6: a problem is not of \[map s large\]'
  has stderr 'a.tuning:9: threads is "33"'
  has stderr 'a.tuning:10: the row has no time'
  expect 1 "$hone" db check "$work/absent"
}

test_show_explains_an_absent_device() {
  rm -rf "$mine"
  expect 0 "$hone" db show --routine axpy --precision s "Radeon RX 7900 XTX"
  has stdout '^architecture +gfx1100$'
  has stdout '^not present'
  has stdout '^map s large '
  lacks stdout '^(gemm|map d) '
  expect 0 "$hone" db show --routine dsyrk "Radeon RX 7900 XTX"
  has stdout '^gemm d large '
  lacks stdout '^(gemm s|map d) '
  expect 0 "$hone" db show sgemm
  has stderr '"sgemm" names no device'
  results "Spinner One" 11 '* 10' | sed 's/@[0-9]*/@0/' >"$work/a"
  expect 0 "$hone" db add "$work/a"
  expect 0 "$hone" db show spinner
  has stdout '^yours +toy .* 2 stale$'
  has stdout '^map s large +your tuning of this device; stale'
  has stdout '^map d large .*borrowed from single'
  results "Spinner Two" '* 10' >"$work/b"
  expect 0 "$hone" db add "$work/b"
  expect 3 "$hone" db show spinner
  has stderr 'fits both'
}

test_the_library_runs_what_was_added() {
  rm -rf "$mine"
  expect 0 "$hone" db show
  {
    echo 'hone-tuning 1'
    grep -E '^(vendor|kind|architecture|device) ' "$work/stdout"
    printf '[map s large]\n%s\nproblem saxpy 9\n' "$(grep '^driver ' "$work/stdout")"
    echo "* 5 $blocks threads=1 vector=2 work=8"
  } >"$work/present"
  expect 0 "$hone" db add "$work/present"
  expect 0 "$hone" explain saxpy 50000000
  has stdout 'threads=1 vector=2 work=8'
  has stdout 'your tuning of this device$'
}

test_a_factorisations_results_are_kept_and_used() {
  rm -rf "$mine"
  expect 0 "$hone" db show --routine gels
  has stdout '^geqrf z batched '
  lacks stdout '^(geqrf h|getrf) '
  {
    echo 'hone-tuning 1'
    grep -E '^(vendor|kind|architecture|device) ' "$work/stdout"
    printf '[getrf s batched]\n%s\n' "$(grep '^driver ' "$work/stdout")"
    echo 'problem sgetrf 24 24 batch=512'
    echo '* 5 columns@1 panel=48 block=96'
  } >"$work/present"
  expect 0 "$hone" db check "$work/present"
  expect 0 "$hone" db add "$work/present"
  expect 0 "$hone" db export
  has stdout '^\[getrf s batched\]$'
  expect 0 "$hone" explain sgetrf 8 8 batch=100
  has stdout '^parameters +panel=48 block=96$'
}

test_export_trims() {
  rm -rf "$mine"
  expect 1 "$hone" db export --device spinner
  has stderr 'hone tune'
  {
    results Spinner '* 10' 11 12 13
    printf "%s $blocks threads=%s\n" 14 '64 work=8' 99 '256 vector=4'
    printf '[map s exact]\ndriver 1\nproblem saxpy 777\n* 1 blocks@1\n'
  } >"$work/a"
  expect 0 "$hone" db add "$work/a"
  expect 0 "$hone" db export --device spinner "$work/exported"
  expect 0 "$hone" db check "$work/exported"
  expect 1 "$hone" db export --device spinner "$work/exported"
  expect 0 "$hone" db export --device spinner -
  cmp "$work/stdout" "$work/exported"
  has stdout '^\* 10.000'
  has stdout '13.000'
  has stdout '99.000' # a preset, however slow
  lacks stdout '14.000|777'
}

test_import_has_a_counterpart_for_every_family() {
  rm -rf "$mine"
  local family parameters expected
  while IFS='|' read -r family parameters expected; do
    tuner_json "$family" "$parameters" >"$work/tuner.json"
    expect 0 "$hone" db import "$work/tuner.json"
    has stdout "^\+ +imported +$expected"
    has stdout 'nvidia-gpu-sm_61-geforce-gtx-1060.tuning: .* 0 defaults changed'
  done <<'END'
xgemm_1|MWG=128 NWG=64 KWG=16 KREG=1 MDIMC=16 NDIMC=16 VWM=4|tiled@.* tile_m=128 tile_n=64 tile_k=8 work_m=8 work_n=4 vector=4
xgemm_direct_2|WGD=32 MDIMCD=8 NDIMCD=16 VWMD=2|tiled@.* tile_m=32 tile_n=32 tile_k=16 work_m=4 work_n=2
xconvgemm|WGD=16 MDIMCD=8 NDIMCD=8 VWMD=1|tiled@.* tile_m=16
xaxpy|WGS=2048 VW=2 WPT=4|blocks@.* threads=1024 vector=2 work=4
xdot_1|WGS1=128|tree@.* threads=128
xgemv|WGS1=64 WPT1=2|columns@.* threads_m=64 threads_n=1 vector=1 work=2
xgemv_fast|WGS2=32 VW2=2 WPT2=4|columns@.* threads_m=32 threads_n=1 vector=2 work=2
xgemv_fast_rot|WGS3=32 VW3=4 WPT3=32|dots@.* threads_m=8 threads_n=4 vector=4
xger|WGS1=64 WGS2=2 WPT=2|sweep@.* threads_m=64 threads_n=2
copy|COPY_DIMX=16 COPY_DIMY=8 COPY_VW=4 COPY_WPT=2|sweep@.* threads_m=16 threads_n=8 vector=4
pad|PAD_DIMX=32 PAD_DIMY=8 PAD_WPTX=2 PAD_WPTY=1|sweep@.* threads_m=32 threads_n=8 vector=1 work_m=2
transpose|TRA_DIM=8 TRA_WPT=4 TRA_PAD=0 TRA_SHUFFLE=1|tiles@.* tile=32 work=16 pad=0 shuffle=1
padtranspose|PADTRA_TILE=8 PADTRA_WPT=2 PADTRA_PAD=1|tiles@.* tile=16 work=4 pad=1
END
  expect 0 "$hone" db check
  expect 0 "$hone" db show "GeForce GTX 1060"
  lacks stdout 'your tuning'
}

test_import_has_a_counterpart_on_a_cpu_too() {
  rm -rf "$mine"
  local family parameters section expected
  while IFS='|' read -r family parameters section expected; do
    tuner_json "$family" "$parameters" | sed 's/"GPU"/"CPU"/; s/GeForce GTX 1060/Toy/' >"$work/tuner.json"
    expect 0 "$hone" db import "$work/tuner.json"
    has stdout "^\[$section\]"
    has stdout "^\+ +imported +$expected"
  done <<'END'
xgemm_1|MWG=64 NWG=32 KWG=16 MDIMC=8 NDIMC=8 VWM=4|gemm s large|packed@.* vector=4 tile_vectors=2 tile_n=4
xgemm_direct_1|WGD=32 MDIMCD=8 NDIMCD=16 VWMD=2|gemm s small|packed@.* vector=2 tile_vectors=2 tile_n=2
xconvgemm|WGD=32 MDIMCD=8 NDIMCD=8 VWMD=4|gemm s batched|packed@.* vector=4 tile_vectors=1 tile_n=4
xaxpy|WGS=2048 VW=8 WPT=2|map s large|stream@.* width=2
xdot_1|WGS1=32|reduce s large|stream@.* work=4
xdot_2|WGS2=16|reduce s large|stream@.* work=2
xgemv|WGS1=256 WPT1=4|gemv_n s large|strips@.* width=1 .*strip=4
xgemv_fast|WGS2=256 VW2=8 WPT2=8|gemv_n s large|strips@.* strip=8
xgemv_fast_rot|WGS3=128 VW3=4 WPT3=32|gemv_t s large|strips@.* strip=16
xger|WGS1=256 WGS2=2 WPT=4|rank s large|strips@.* strip=4
copy|COPY_DIMX=16 COPY_DIMY=8 COPY_VW=16 COPY_WPT=2|copy s large|stream@.* width=2
pad|PAD_DIMX=32 PAD_DIMY=8 PAD_WPTX=2 PAD_WPTY=1|copy s large|stream@.* width=1
transpose|TRA_DIM=8 TRA_WPT=16 TRA_PAD=0 TRA_SHUFFLE=1|transpose s large|cached@.* tile=128 lines=16
padtranspose|PADTRA_TILE=8 PADTRA_WPT=4 PADTRA_PAD=1|transpose s large|cached@.* tile=32 lines=4
END
  expect 0 "$hone" db check
}

test_files_are_read_as_editors_and_scripts_save_them() {
  rm -rf "$mine"
  results A '* 10' 11 >"$work/a"
  expect 0 "$hone" db add --folder "$work/clean" "$work/a"
  expect 0 "$hone" db add --folder "$work/other" - < <(printf '\xef\xbb\xbf' && tr '\n' '\r' <"$work/a")
  cmp "$work"/{clean,other}/toy-gpu-t1-a.tuning || fail "the files differ"
  tuner_json xdot_1 WGS1=64 | sed 's/"32"/32/; s/: 64/&.0/; s/: 9/: "9"/' >"$work/tuner.json"
  expect 0 "$hone" db import "$work/tuner.json"
  has stdout 'threads=64'
}

test_utf16_is_named_as_the_cause() {
  local encoding
  for encoding in UTF-16 UTF-16BE; do
    results A '* 10' | iconv -t "$encoding" >"$work/wide"
    expect 1 "$hone" db check "$work/wide"
    has stderr 'wide:1: .*UTF-16.*save it as UTF-8'
    tuner_json xdot_1 WGS1=64 | iconv -t "$encoding" >"$work/wide"
    expect 1 "$hone" db import "$work/wide"
    has stderr 'wide:1: .*UTF-16.*save it as UTF-8'
  done
}

test_import_saves_for_every_device_or_for_none() {
  rm -rf "$mine"
  mkdir -p "$mine"
  tuner_json xdot_1 WGS1=64 | tee "$work/first.json" | sed 's/1060/1070/' >"$work/second.json"
  echo damaged >"$mine/nvidia-gpu-sm_61-geforce-gtx-1070.tuning"
  expect 1 "$hone" db import "$work/first.json" "$work/second.json"
  expect 1 test -e "$mine/nvidia-gpu-sm_61-geforce-gtx-1060.tuning"
}

test_import_takes_the_best_or_nothing() {
  rm -rf "$mine"
  tuner_json xdot_1 WGS1=32 WGS1=64 WGS1=128 WGS1=256 >"$work/good.json"
  tuner_json invert INTERNAL_BLOCK_SIZE=16 >"$work/invert.json"
  head -c 200 "$work/good.json" >"$work/short.json"
  echo '[]' >"$work/other.json"
  expect 1 "$hone" db import "$work/good.json" "$work/short.json"
  has stderr 'short.json:3: not JSON'
  expect 1 "$hone" db import "$work/other.json"
  has stderr 'not from a CLBlast tuner'
  expect 1 "$hone" db import "$work/invert.json"
  expect 3 "$hone" db import --device mistyped "$work/good.json"
  expect 1 test -e "$mine"
  expect 0 "$hone" db import "$work/good.json" "$work/invert.json"
  has stderr 'invert.json: skipped'
  has stdout 'threads=256'
  lacks stdout 'threads=32'
}

test_every_subcommand_prints_json() {
  rm -rf "$mine"
  results Spinner '* 10' 11 >"$work/a"
  expect 0 "$hone" db add --json "$work/a"
  is_json hone-db-add '.files[0] | .identity.name == "Spinner" and (.rows | length) == 2' \
    '.files[0].rows[0] | .section == "map s large" and .before == null and (.after | test("=32"))' \
    'any(.files[0].defaults[]; .group == "toy gpus" and .case.family == "map")'

  expect 0 "$hone" db show spinner --json -r saxpy
  is_json hone-db-show '.identity.vendor == "toy" and .device == null' \
    '[.files[] | select(.source == "yours").rows.measured] == [2]' \
    'all(.choices[].case; .family == "map" and .precision == "s")' \
    'any(.choices[]; .case.class == "large" and (.parameters | test("^blocks threads=32 ")))'

  expect 0 "$hone" db export -d spinner --json
  is_json hone-db-export '.sections == 1 and .path == null and (.text | startswith("hone-tuning 1\n"))'

  tuner_json xdot_1 WGS1=64 >"$work/tuner.json"
  expect 0 "$hone" db import --json "$work/tuner.json"
  is_json hone-db-import '.files[0] | .identity.architecture == "sm_61" and .rows != []'

  expect 1 "$hone" db check --json "$work/a" "$work/not-utf-8-"$'\xff'
  is_json hone-db-check '.faults == 1 and .files[0].faults == [] and .files[0].rows.measured == 2' \
    '.files[1] | (.path | endswith("8-?")) and (.faults[0] | test("cannot read")) and .rows == null'
}

run_tests
