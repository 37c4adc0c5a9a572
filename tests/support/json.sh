# shellcheck shell=bash
# For test scripts that read --json, after support.sh.

# is_json FORMAT CONDITION...: standard output is one object of that format, and each of jq's
# conditions holds for it.
# shellcheck disable=SC2154 # support.sh sets it
is_json() {
  local condition
  for condition in ".format == \"$1\" and .version == 1 and .hone_version" "${@:2}"; do
    jq --exit-status --slurp "length == 1 and (.[0] | $condition)" "$work/stdout" >/dev/null ||
      fail "stdout is not one JSON object with $condition"
  done
}
