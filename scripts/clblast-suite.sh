#!/usr/bin/env bash
# Runs CLBlast's own test programs on Hone's libclblast.so.1, and on CLBlast itself wherever Hone
# does not pass every case. It fails if Hone passes fewer. Debian has them as clblast-tests.
#
# Usage: scripts/clblast-suite.sh FOLDER [ROUTINE]...     such as: build/lib/hone xgemm xtrsm
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

ours=$(realpath "${1:?give the folder that holds libclblast.so.1}")/libclblast.so.1
shift
logs=${LOGS:-$(mktemp -d)}
mkdir -p "$logs"

# counts LOG: the cases passed, skipped and failed. A program that ended early has failed one more.
counts() {
  awk '/Starting tests for/ { open++ }
       /test\(s\) passed|All tests skipped/ { open-- }
       /test\(s\) (passed|skipped|failed)/ { gsub(/\033\[[0-9;]*m/, ""); total[$3] += $1 }
       END { print total["passed"] + 0, total["skipped"] + 0, total["failed"] + (open > 0) }' "$1"
}

# The programs take their own helpers from CLBlast, which would also supply any routine that Hone
# lacks. So the loader's record must show that every routine came from Hone.
run_on_hone() {
  local program=$1 log=$2 theirs bindings
  theirs=$(env -u LD_LIBRARY_PATH ldd "$program" | awk '$1 == "libclblast.so.1" { print $3 }')
  env -u LD_LIBRARY_PATH LD_PRELOAD="$ours $theirs" LD_BIND_NOW=1 LD_DEBUG=bindings \
    LD_DEBUG_OUTPUT="$log.loader" "$program" -q >"$log" 2>&1 || true
  bindings=$(cat "$log".loader.* | grep -F "binding file $program " |
    grep -E '_ZN7clblast(.*EENS_10StatusCodeE|18OverrideParameters)' || true)
  rm "$log".loader.*
  [[ -n $bindings ]] || die "$program bound no routine; see $log"
  ! grep -vF " to $ours " <<<"$bindings" || die "$program took those routines from CLBlast"
}

[[ -f $ours ]] || die "there is no $ours"
programs=("${@/#/clblast_test_}")
(($#)) || mapfile -t programs < <(compgen -c clblast_test_x | sort -u)
((${#programs[@]})) || die "CLBlast's test programs are not on the PATH: install clblast-tests"

echo "Cases passed / skipped / failed. Logs are in $logs."
printf '%-22s %-22s %s\n' program Hone CLBlast
total=0 behind=0
for name in "${programs[@]}"; do
  program=$(command -v "$name") || die "there is no program $name"
  routine=${name#clblast_test_}
  run_on_hone "$program" "$logs/$routine.hone"
  read -r passed skipped failed < <(counts "$logs/$routine.hone")
  total=$((total + passed))
  baseline="not needed"
  if ((passed == 0 || skipped + failed > 0)); then
    env -u LD_LIBRARY_PATH "$program" -q >"$logs/$routine.clblast" 2>&1 || true
    baseline=$(counts "$logs/$routine.clblast")
    ((passed > 0 && passed >= ${baseline%% *})) || behind=$((behind + 1))
    baseline=${baseline// / \/ }
  fi
  printf '%-22s %-22s %s\n' "$routine" "$passed / $skipped / $failed" "$baseline"
done
echo "Hone passed $total cases, and fewer than CLBlast in $behind of ${#programs[@]} programs."
((behind == 0))
