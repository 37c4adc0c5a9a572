#!/usr/bin/env bash
# What hone bench makes of saved results. The figures are made up, and no device is present.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/support/json.sh
source "$(dirname "$0")/../support/json.sh"
saved=$(dirname "$0")/../data/bench-1.json
mkdir "$work/no-drivers"
bench=(env "OCL_ICD_VENDORS=$work/no-drivers" "$build/bin/hone" bench)

test_only_right_results_count() {
  expect 0 "${bench[@]}" --from "$saved" --report "$work/page.html"
  has stdout '^sgemm 1000 10 1000 nn +- +1.00 ms +20.0 +4.08 +4.00x'
  has stdout '^sgemm 1000 20 1000 nn .* WRONG RESULT$'
  has stdout '^sgemm 1000 40 1000 nn .* results differ$'
  has stdout 'geometric mean 2.00x over 3 problems; lowest 0.50x, at sdot 1000$'
  has page.html '>3 of 6<'
  has page.html '<title>Hone, sgemm 1000 40 1000 nn: 80.0 GFLOP/s'
  lacks page.html '<title>Hone, sgemm 1000 20 1000 nn'
  lacks page.html 'Peer, sgemm 1000 40 1000 nn'
}

test_the_page_stands_alone_and_escapes_names() {
  expect 0 "${bench[@]}" --from "$saved" --report -
  has stdout '<h1>Hone on =Made-up &#60;script&#62;&#34;GPU&#34;, \?é &#38; co</h1>'
  lacks stdout '<(script|i|u|q|em|s|img)>|<b>platform'
  lacks stdout 'href|src=|url\(|@import'
  lacks stdout '^device'
}

test_each_plot_is_a_file_in_the_folder() {
  expect 0 "${bench[@]}" --from "$saved" --plots "$work/plots"
  expect 0 env LC_ALL=C ls "$work/plots"
  diff "$work/stdout" - <<'END' || fail "other plots were drawn"
daxpy.svg
saxpy.svg
sdot.svg
sgemm-1000-N-1000-nn.svg
versus-----em-Peer.svg
END
  cat "$work"/plots/* >"$work/all"
  lacks all '<(script|q|em)>|\b(nan|inf)\b'
  has plots/saxpy.svg 'memory bandwidth, 100 GB/s'
  has plots/daxpy.svg 'no result that passed'
  expect 0 "${bench[@]}" --from "$saved" --plots "$work/plots"
  has stderr 'nothing was timed for .*daxpy.svg'
}

test_csv_quotes_names_and_starts_no_formula() {
  expect 0 "${bench[@]}" --from "$saved" --csv -
  has stdout "^sdot 1000,sdot,1000,1,1,1,\"'=Made-up <script>\"\"GPU\"\", .*\",Hone,,,right,2e-06,1,4.002,$"
  has stdout '^daxpy 1000,.*,failed,,,,$'
}

test_json_goes_beside_files_and_may_have_a_byte_order_mark() {
  { printf '\xef\xbb\xbf' && cat "$saved"; } >"$work/marked.json"
  expect 0 "${bench[@]}" --from "$work/marked.json" --json --save "$work/again.json"
  is_json hone-bench '.results | length == 6'
  cmp "$work/stdout" "$work/again.json" || fail "--json and --save differ"
}

test_a_later_file_wins() {
  sed 's/8e-6/6e-6/; s/sdot 1000/sdot 2000/' "$saved" >"$work/later.json"
  expect 0 "${bench[@]}" --from "$saved" --from "$work/later.json"
  has stdout '^saxpy 1000 .* 3.00x'
  has stdout '^sdot 1000 '
  has stdout '^sdot 2000 '
}

# refused SED_SCRIPT MESSAGE: the saved results, so changed, write nothing.
refused() {
  sed "$1" "$saved" >"$work/bad.json"
  expect 1 "${bench[@]}" --from "$saved" --from "$work/bad.json" --report "$work/unwritten"
  has stderr "bad.json.*$2"
  [[ ! -e $work/unwritten ]] || fail "a report was written"
}

test_bad_files_are_refused() {
  refused '20,99d' ':[0-9]+: '
  refused 's/hone-bench/other/' 'not written by'
  refused 's/"version": 1/"version": 2/' 'newer Hone'
  refused 's/Made-up/Another/' 'an earlier file'
  refused 's/8e-6/0/' 'results\[4\]: timings\[1\]: 0 seconds'
  refused 's/sdot/sdut/' 'results\[3\]: "sdut" names no problem'
  refused 's/"differs"/"fine"/' '"fine" is no outcome'
  refused 's/1e11/-1/' 'no bandwidth'
  refused 's/"<i>1"/null/' '"driver" must be given, as a string'
  refused $'s/Made-up/\xe9/' 'save it as UTF-8'
  iconv -f UTF-8 -t UTF-16 "$saved" >"$work/wide.json"
  expect 1 "${bench[@]}" --from "$work/wide.json"
  has stderr 'wide.json:1: .*UTF-16.*save it as UTF-8'
}

test_json_from_other_tools_reads_the_same() {
  expect 0 "${bench[@]}" --from "$saved" --csv "$work/clean.csv"
  sed 's/"version": 1/&.0/; s/8e-6/"&"/; s/"outcome": "failed"/&, "seconds": null, "pin": null/' \
    "$saved" | tr '\n' '\r' >"$work/other.json"
  expect 0 "${bench[@]}" --from - --csv - <"$work/other.json"
  cmp "$work/stdout" "$work/clean.csv" || fail "the results differ"
}

test_peers_of_like_names_have_a_plot_each() {
  jq '(.libraries, .results[].timings) |= . + map(select(.library | endswith("Peer")).library = "--/<EM>peer")' \
    "$saved" >"$work/twins.json"
  expect 0 "${bench[@]}" --from "$work/twins.json" --plots "$work/twins"
  has twins/versus-----em-Peer.svg 'em&#62;Peer'
  has twins/versus-----EM-peer_2.svg 'EM&#62;peer'
}

test_a_long_name_is_cut_between_characters() {
  sed "s|\.\./<em>Peer|x$(printf 'é%.0s' {1..300})|; s/Made-up/\\\\uffff\\\\u009b/" "$saved" >"$work/long.json"
  expect 0 "${bench[@]}" --from "$work/long.json" --report "$work/page.html"
  expect 0 iconv -f UTF-8 -t UTF-8 "$work/page.html"
  has page.html '>versus x(é){31}<'
  has page.html '<h1>Hone on =\?{5} '
}

test_bad_usage() {
  expect 2 "${bench[@]}" --from "$saved" saxpy 1000
  has stderr 'measures nothing'
  expect 2 "${bench[@]}" --from "$saved" --save - --csv -
  has stderr 'two outputs'
  expect 2 "${bench[@]}" --from "$saved" --csv - --json
  has stderr 'takes standard output'
  expect 1 "${bench[@]}" --from "$work"
  has stderr 'cannot read'
}

test_the_first_releases_benchmark_opens_whole() {
  local fixture kept='del(.hone_version)'
  fixture=$(dirname "$saved")/release-0.1-bench.json
  expect 0 "${bench[@]}" --from "$fixture" --json
  [[ $(jq -S "$kept" "$work/stdout") == "$(jq -S "$kept" "$fixture")" ]] || fail "something is lost"
}

run_tests
