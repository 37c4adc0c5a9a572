#!/usr/bin/env bash
# Builds the wheel, installs it, and runs tests/python from an empty folder.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/support/python.sh
source "$(dirname "$0")/../support/python.sh"
root=$(configured CMAKE_HOME_DIRECTORY)
folder=$(realpath "$build")/python
venv=$folder/venv

skip() {
  echo "Skipped: $*"
  exit 77
}

[[ $(configured CMAKE_C_FLAGS) != *-fsanitize* ]] || skip "the wheel is not built with the sanitizer"
has_python 2>/dev/null || skip "it needs Python 3.10, with venv and headers (python3-venv, python3-dev)"
make_venv "$venv" 'scikit-build-core>=1.0' numpy pyopencl ml_dtypes pytest scipy \
  scikit-learn matplotlib gguf huggingface_hub safetensors 'tokenizers>=1' ||
  skip "pip cannot install NumPy, PyOpenCL and the rest"

# The build folder is kept, so that a second run compiles only what has changed. Optimising would
# double the time, and scripts/check-python tries the wheel that users get.
expect 0 pip_in "$venv" wheel --no-deps --no-build-isolation --wheel-dir "$work" \
  --config-settings "build-dir=$folder/wheel" --config-settings cmake.build-type=None \
  --config-settings "cmake.define.HONE_WERROR=$(configured HONE_WERROR)" "$root"
expect 0 pip_in "$venv" install --no-deps --force-reinstall "$work"/honeblas-*-abi3-*.whl

mkdir "$work/empty"
cd "$work/empty"
PYTHONDONTWRITEBYTECODE='' PYTHONPYCACHEPREFIX=$folder/bytecode \
  "$venv/bin/python" -m pytest --quiet -p no:cacheprovider "$root/tests/python"
