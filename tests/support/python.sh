# shellcheck shell=bash
# What tests/python/test_python.sh and scripts/check-python share.

has_python() {
  python3 - <<'END'
import ensurepip, os, sys, sysconfig
os.stat(sysconfig.get_path("include") + "/Python.h")
sys.exit(sys.version_info < (3, 10))
END
}

# make_venv FOLDER PACKAGE...: makes the environment, or adds what an earlier one lacks. Python compiles
# the few modules that it imports.
make_venv() {
  local folder=$1
  shift
  "$folder/bin/python" -m pip --version >/dev/null 2>&1 || python3 -m venv --clear "$folder" || return
  (($# == 0)) || pip_in "$folder" install --retries 2 --no-compile "$@"
}

pip_in() {
  "$1/bin/python" -m pip --quiet --disable-pip-version-check "${@:2}"
}
