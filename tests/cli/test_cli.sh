#!/usr/bin/env bash
# The hone program as a user meets it: help, bad usage, terminals and explain.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/support/json.sh
source "$(dirname "$0")/../support/json.sh"
hone=$build/bin/hone

# has_help WORD...: so has each command under it.
has_help() {
  local command
  expect 2 "$hone" "$@" --no-such-option
  has stderr 'no option "--no-such-option"'
  has stderr "^Try \"hone ?$* --help\""
  lacks stdout .
  expect 0 "$hone" help "$@"
  cp "$work/stdout" "$work/help"
  expect 0 "$hone" "$@" --help
  cmp -s "$work/stdout" "$work/help" || fail "\"hone help\" gives another text"
  has stdout "^Usage: hone $*"
  has stdout '^Examples:'
  has stdout '^Commands:|^      --json |^Usage: hone run ' # whose output is its program's
  lacks stdout '.{80}'
  lacks stderr .
  for command in $(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' "$work/help" | xargs); do
    has_help "$@" "$command"
    helped=$((helped + 1))
  done
}

test_every_command_has_help() {
  helped=0
  has_help
  ((helped >= 11)) || fail "the help lists only $helped commands"
  expect 0 "$hone" tune --budget never --no-such-option -h
  has stdout '^Usage: hone tune'
}

test_version() {
  expect 0 "$hone" --version
  has stdout "^hone $(configured CMAKE_PROJECT_VERSION)$"
}

# refused MESSAGE ARGUMENT...
refused() {
  expect 2 "$hone" "${@:2}"
  has stderr "$1"
  lacks stdout .
}

test_bad_usage_names_the_cause() {
  refused '^Usage: hone'
  refused '^Usage: hone db' db
  refused 'no command "frobnicate"' frobnicate --help
  lacks stderr 'Did you mean'
  refused '--device goes after the command' --device 0 bench
  refused '"0" is one operand too many' devices 0
  refused 'write "hone db add FILE"' db add
  refused '--json takes no value' devices --json=yes
  refused '--budget needs a value' tune --budget --json
  refused '--device needs a value' check --device=
  refused '"-x" names no problem' explain -- -x
  refused 'write --save out.json' bench --json out.json
  refused 'no option "-x"' explain -x
  refused '--device needs a value' explain sgemm 8 8 8 --device
  refused 'name a problem' explain
  refused '"qgemm" names no problem' explain qgemm 8 8 8
  refused 'x must be real' explain crotm 8
  refused 'only the precisions s, d, c and z' explain hpotrf 8
  refused 'only the precisions s, d, c and z' bench hgetrs
  refused 'incomplete.*sgemm M N K' explain sgemm 8 8
  refused '"0" does not fit' explain sgemm 8 0 8
  refused '"sdot" starts a second' explain saxpy 8 sdot 8
  refused 'over 2\^44 elements' bench sgemm 99999999999 99999999999 1
  refused '"mkl" is no peer' bench --peers openblas,mkl saxpy 8
  refused '^hone: "\?\[2J" does not fit' explain saxpy $'\033[2J'
  refused 'no_such_solver' bench --pin no_such_solver saxpy 8
}

test_a_typo_gets_a_suggestion() {
  local suggestion words
  while IFS='|' read -r suggestion words; do
    eval "refused '^Did you mean $suggestion\?$' $words"
  done <<'CASES'
"bench"|bnech
"bench"|benchmark
"devices"|Devices
"--version"|version
"hone db export"|export
"show"|db shwo
"--precision"|check --percision=s
"--precision"|check --prec s
"--device"|explain -device 0 saxpy 8
"single"|tune -p d,sigle
"isamax"|check isamaxx
"sgemm" or "symm"|check sgmm
"ztrmm"|tune gemm,ztrmmm
"transpose"|db show -r transopse
"sgemm"|bench saxpy 8 sgmm 8..16
"hdot", "sdot", "ddot", "cdot" or "zdot"|explain dot 8
"tiled"|check --solver tilde
"gemm:tiled"|bench --pin gem:tiled
"tile_m"|check --pin 'tiled tile_n=8 tilem=8'
"blocks"|tune saxpy 8 --exhaustive block
"openblas"|bench --peers none,openbals
CASES
}

# on_terminal COMMAND...: all that it writes is left in stdout.
on_terminal() {
  expect "$1" env -u NO_COLOR TERM=xterm SHELL="$BASH" script -qec "$(printf '%q ' "${@:2}")" /dev/null </dev/null
}

test_colour_and_progress_are_for_terminals() {
  local escape=$'\033' check=("$hone" check saxpy --cases 2)
  expect 0 "${check[@]}"
  lacks stdout "$escape"
  lacks stderr .
  script --version >/dev/null 2>&1 || return 0
  on_terminal 0 "${check[@]}"
  has stdout "$escape\[32m +2 ok"
  has stdout '1 of 2 cases, 0 wrong'
  on_terminal 0 env NO_COLOR=1 "${check[@]}"
  lacks stdout "$escape\[[0-9]+m"
  has stdout '1 of 2 cases, 0 wrong'
  on_terminal 0 env TERM=dumb "${check[@]}"
  lacks stdout "$escape"
  on_terminal 2 "$hone" bnech
  has stdout "$escape\[31mhone:"
}

test_a_full_disk_is_a_failure() {
  [[ -w /dev/full ]] || return 0
  # shellcheck disable=SC2016 # the inner shell expands it
  expect 1 bash -c '"$0" --help >/dev/full' "$hone"
  has stderr 'cannot write the output'
}

test_other_kernels_are_tried_when_the_assembler_refuses_one() {
  expect 1 env "LD_PRELOAD=$build/tests/libfaulty_driver.so ${LD_PRELOAD:-}" HONE_LOG=warning \
    FAULT_ASSEMBLER_ERROR=-D "$hone" explain saxpy 8
  (($(grep -c '^hone: the kernel map does not compile' "$work/stderr") > 1)) ||
    fail "only one kernel was tried"
}

test_explain() {
  expect 0 "$hone" explain sgemm 4096 4096 4096
  has stdout '^problem +sgemm 4096 4096 4096 nn$'
  has stdout '^family +gemm$'
  has stdout '^class +large$'
  has stdout '^solver +[a-z0-9_]+$'
  has stdout '^parameters +[a-z_]+=[0-9]+'
  has stdout '^origin +[a-z]'
  lacks stderr .
  cp "$work/stdout" "$work/unquoted"
  expect 0 "$hone" explain "SGEMM 4096,4096,4096 NN"
  cmp -s "$work/stdout" "$work/unquoted" || fail "another spelling must explain the same"
  expect 0 "$hone" explain isamax 1000
  has stdout '^problem +isamax 1000$'
  has stdout '^  for +sdot 1000 \(reduce, small\)$'
  expect 0 "$hone" explain sgemm 4096 1 4096
  has stdout '^family +gemv_n$'
  has stdout '^step 1: [a-z_]*gemv[a-z_]*, [0-9]+ work-groups? of [0-9]+'
  expect 0 "$hone" explain srotg
  has stdout '^solver +none$'
  has stdout '^step 1: rotg, 1 work-group of 1$'
}

test_explain_folds_long_repeats() {
  expect 0 "$hone" explain stbsv 1000000 3000
  has stdout '^step 1, [0-9]+, [0-9]+ and [0-9]+ more: '
  (($(grep -c '^step' "$work/stdout") < 100)) || fail "the steps are not folded"
  expect 0 "$hone" explain --json stbsv 1000000 3000
  # shellcheck disable=SC2016 # a variable of jq's
  is_json hone-explain '[.steps[].launches[].step] | length as $n | $n > 100 and sort == [range(1; $n + 1)]'
}

test_explain_sums_up_a_factorisation_by_kernel() {
  expect 0 "$hone" explain sgetrf 4096 4096
  has stdout '^family +getrf$'
  has stdout '^steps +[0-9]{3,}, summed up by kernel'
  has stdout '^  for +sgemm .*, and smaller problems$'
  (($(wc -l <"$work/stdout") < 60)) || fail "the explanation is too long to read"
  expect 0 "$hone" explain --json sgetrf 4096 4096
  # shellcheck disable=SC2016 # a variable of jq's
  is_json hone-explain '.steps | length > 24' \
    '[.steps[].launches[].step] | length as $n | sort == [range(1; $n + 1)]'
}

test_explain_as_json() {
  expect 0 "$hone" explain --json saxpy 1000
  # shellcheck disable=SC2016 # a variable of jq's
  is_json hone-explain '.problem == "saxpy 1000" and .family == "map" and .class == "small"' \
    '.solver as $solver | .parameters | startswith($solver + " ")' \
    '.device.name != "" and .origin != "" and (.passed_over | type) == "array"' \
    '.parameters == .steps[0].parameters and .steps[0].launches[0].work_groups > 0'
}

run_tests
