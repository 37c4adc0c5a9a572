#!/usr/bin/env bash
# The manual's C and C++ samples compile, and its links lead somewhere.
#
# A sample with a main function is compiled as it stands. Any other is the body of a function, in
# which the names of tests/data/sample_names.h are declared.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
root=$(cd "$(dirname "$0")/../.." && pwd)
pages=("$root"/*.md "$root"/docs/*.md)

# Writes each sample to a file in $work/samples, and fails on C that is not marked as a sample.
extract_samples() {
  awk -v folder="$work/samples" '
    function write_sample(file) {
      file = folder "/" ++count "." suffix
      place = "#line " first " \"" FILENAME "\""
      if (whole ~ /int main *\(/)
        print place "\n" whole >file
      else
        print includes "#include \"sample_names.h\"\nvoid sample(void) {\n" place "\n" body "}" >file
      close(file)
    }
    /^ *```/ {
      if (suffix) write_sample()
      suffix = fenced ? "" : /```c$/ ? "c" : /```(cpp|c\+\+)$/ ? "cpp" : ""
      fenced = !fenced; first = FNR + 1; whole = includes = body = ""
      next
    }
    suffix {
      whole = whole $0 "\n"
      if (/^ *#include/) { includes = includes $0 "\n"; $0 = "" }
      body = body $0 "\n"
      next
    }
    (fenced || /^    /) && /hone_[a-z0-9_]+\(.*\);/ {
      print FILENAME ":" FNR ": C belongs in a block marked c" >"/dev/stderr"
      stray = 1
    }
    END { exit stray }' "$@"
}

compile_samples() {
  local sample compiler status=0
  rm -rf "$work/samples" && mkdir "$work/samples"
  extract_samples "$@" || status=1
  for sample in "$work"/samples/*; do
    compiler=("$(configured CMAKE_C_COMPILER)" -std=c99)
    [[ $sample == *.c ]] || compiler=("$(configured CMAKE_CXX_COMPILER)" -std=c++11)
    [[ -f $sample && -x ${compiler[0]} ]] || continue
    "${compiler[@]}" -fsyntax-only -Wall -Wextra -Wpedantic -Werror -Wno-unused \
      -I"$root/include" -I"$root/compat/clblast" -I"$root/tests/data" \
      -I"$(configured OpenCL_INCLUDE_DIR)" "$sample" && echo compiled || status=1
  done
  return $status
}

prose() {
  awk '/^ *```/ { fenced = !fenced; next } !fenced' "$1"
}

# As GitHub makes them of a page's headings.
anchors() {
  prose "$1" | sed -nE 's/^#+ +//p' | tr '[:upper:]' '[:lower:]' |
    sed -E 's/[^[:alnum:] _-]//g; s/ /-/g' | awk '{ print $0 (seen[$0]++ ? "-" seen[$0] - 1 : "") }'
}

follow_links() {
  local page link file status=0
  for page; do
    while read -r link; do
      file=${page%/*}/${link%%#*}
      [[ $link != \#* ]] || file=$page
      if [[ -e $file ]] && { [[ $link != *#* ]] || grep -qxF -- "${link#*#}" <(anchors "$file"); }; then
        echo followed
      else
        echo "$page: $link leads nowhere" >&2
        status=1
      fi
    done < <(prose "$page" | sed -E "s/\`[^\`]*\`//g" | grep -oE '\]\([^) ]+\)' |
      sed -E 's/^..//; s/.$//; /^[a-z]+:/d')
  done
  return $status
}

test_the_samples_compile() {
  expect 0 compile_samples "${pages[@]}"
  has stdout compiled
}

test_the_links_lead_somewhere() {
  expect 0 follow_links "${pages[@]}"
  has stdout followed
}

test_the_readme_leads_to_every_page() {
  local page
  for page in "$root"/docs/*.md; do
    expect 0 grep -F "(docs/${page##*/}" "$root/README.md"
  done
}

test_faults_are_found() {
  cat >"$work/page.md" <<'PAGE'
# A title
[good](#a-title), [bad](page.md#another), [worse](absent.md)
```c
hone_destroy(hone, 1);
```
    hone_destroy(hone);
PAGE
  expect 1 compile_samples "$work/page.md"
  has stderr 'page.md:4:.*too many arguments'
  has stderr 'page.md:6: C belongs'
  expect 1 follow_links "$work/page.md"
  has stderr 'page.md#another leads nowhere'
  has stderr 'absent.md leads nowhere'
  lacks stderr a-title
}

run_tests
