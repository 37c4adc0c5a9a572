#!/usr/bin/env bash
# The man page, the pages under docs/ and bash's completion, against the program's own options.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
hone=$build/bin/hone
root=$(cd "$(dirname "$0")/../.." && pwd)
page=$build/cli/manual/hone.1

test_the_man_page_is_up_to_date() {
  expect 0 "$hone" internal write-manual
  diff "$root/cli/manual/commands.man" "$work/stdout" ||
    fail "run: $hone internal write-manual >cli/manual/commands.man"
}

test_the_man_page_renders_cleanly() {
  expect 0 cat "$page"
  has stdout "^\.TH HONE 1 [0-9-]+ \"Hone $(configured CMAKE_PROJECT_VERSION)\""
  has stdout '^\.SS hone db export$'
  if command -v mandoc >/dev/null; then
    expect 0 mandoc -T lint -W warning "$page"
  fi
  if command -v groff >/dev/null; then
    expect 0 groff -man -ww -T utf8 -rLL=78n -P -cbou "$page"
    lacks stderr .
    has stdout '^ +-b, --budget TIME$'
  fi
}

test_the_docs_name_every_option() {
  local name command option
  while read -r name command; do
    # shellcheck disable=SC2086
    expect 0 "$hone" internal complete -- $command -
    for option in $(sed '1d; /^--help$/d; /^--json$/d; /^--device$/d' "$work/stdout" | xargs); do
      grep -qwe "$option" "$root/docs/$name.md" || fail "docs/$name.md lacks $option"
    done
  done <<'PAGES'
benchmarking bench
checking check
tuning tune
run run
database contribute
database db show
database db add
PAGES
}

# completes LINE EXPECTED: as bash would call the function, with the cursor at the end of the line.
completes() {
  local COMP_LINE="hone $1" COMPREPLY=() fallback=
  local COMP_POINT=${#COMP_LINE}
  # shellcheck disable=SC2317 # _hone calls it
  compopt() { fallback=$2; }
  _hone "$hone" "${COMP_LINE##*[ =:\"]}"
  [[ $fallback${COMPREPLY[*]} == "$2" ]] || fail "\"$1\" completes to \"$fallback${COMPREPLY[*]}\""
}

test_completion() {
  # shellcheck source=cli/manual/completion.bash
  source "$root/cli/manual/completion.bash"
  expect 0 complete -p hone
  completes '' 'devices run check bench explain tune prepare contribute db'
  completes 'help d' 'devices db'
  completes '--v' '--version'
  completes 'db ' 'show add export import check'
  completes 'contribute --' '--budget --device --json --help'
  completes 'db show --' '--routine --precision --device --json --help'
  completes 'check gemm isa' 'isamax isamin isargmax'
  completes 'check --huge ztrs' 'ztrsv ztrsm ztrsm_strided_batched'
  completes 'check -p s,t' 's,tf32'
  completes 'check --solver gemm:ti' 'tiny tiled'
  completes 'bench --peers=none,c' 'none,cublas none,cusolver none,clblast'
  completes 'bench --pin "pac' 'packed'
  completes 'bench --time=1 sger' 'sger sgeru sgerc'
  completes 'tune --budget ' ''
  completes 'tune gemv_' 'gemv_strided_batched gemv_n gemv_t'
  completes 'bench --csv=' default
  completes 'bench --plots ' dirnames
  completes 'db import a.json ' default
  completes 'run --r' --report
  completes 'run -d 1 _hon' filenames_hone
  completes 'run ls --r' default
  completes 'bnech ' ''
}

run_tests
