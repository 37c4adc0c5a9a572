# shellcheck shell=bash
# What the scripts and .ci/run share: installing what is missing, and building.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
store=$root/build-drivers
targets=(all)
cores=$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
read -ra compiler <<<"${CC:-cc}"
probes=$(mktemp -d)
trap 'rm -rf "$probes"' EXIT

missing_packages=()
missing_names=()

say() {
  printf '==> %s\n' "$*" >&2
}

die() {
  say "$@"
  exit 1
}

has_program() {
  local name
  for name; do command -v "$name" || return; done
}

# has_library HEADER NAME: whether a program can include the one and link the other.
has_library() {
  printf '#include <%s>\nint main(void) { return 0; }\n' "$1" >"$probes/library.c"
  "${compiler[@]}" "$probes/library.c" -o "$probes/library" "-l$2"
}

has_device() {
  "${compiler[@]}" "$root/scripts/has_device.c" -o "$probes/has_device" -lOpenCL &&
    "$probes/has_device"
}

# need NAME PACKAGES TEST...: notes Debian's PACKAGES for install_missing, unless TEST succeeds.
need() {
  local name=$1 packages
  read -ra packages <<<"$2"
  shift 2
  if ! "$@" >/dev/null 2>&1; then
    missing_names+=("$name")
    missing_packages+=("${packages[@]}")
  fi
}

# sudo asks for a password only where somebody can answer.
as_root() {
  if ((EUID == 0)); then
    "$@"
  elif ! has_program sudo >/dev/null; then
    say "Installing takes root, and there is no sudo."
    return 1
  elif [[ -t 0 ]]; then
    sudo "$@"
  else
    sudo -n "$@"
  fi
}

apt_get() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=120 "$@" >/dev/null
}

# Installs what `need` has noted. Where it cannot, it names what to install, and fails.
install_missing() {
  ((${#missing_packages[@]} > 0)) || return 0
  local packages=("${missing_packages[@]}") names
  printf -v names '%s, ' "${missing_names[@]}"
  missing_packages=()
  missing_names=()
  if has_program apt-get >/dev/null; then
    say "Installing ${names%, } (apt-get install ${packages[*]})"
    # One source that is out of reach fails the update, and the others may still serve.
    apt_get update || true
    apt_get install --no-install-recommends "${packages[@]}" && return
  fi
  say "Please install ${names%, }. Debian's and Ubuntu's packages are: ${packages[*]}"
  return 1
}

need_library_tools() {
  need "a C compiler" "gcc libc6-dev" has_library math.h m
  need "make" make has_program make
  need "CMake" cmake has_program cmake
  need "OpenCL's headers and loader" ocl-icd-opencl-dev has_library CL/cl.h OpenCL
}

need_program_tools() {
  need "Jansson" libjansson-dev has_library jansson.h jansson
}

need_test_tools() {
  need "cmocka" libcmocka-dev has_library stddef.h cmocka
  need "a C++ compiler" g++ has_program "${CXX:-c++}"
  need "OpenBLAS" libopenblas-dev has_library stddef.h openblas
  need "Oclgrind" oclgrind has_program oclgrind
  if has_program apt-get >/dev/null; then # elsewhere the tests that need them are skipped
    need "Debian's packaging tools" "dpkg-dev file" has_program dpkg-shlibdeps file
    need "Python" "python3-venv python3-dev" python3 -c \
      'import ensurepip, os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")'
    need "Netlib's BLAS and its testers" "libblas3 libblas-test" compgen -G '/usr/lib/*/blas/xblat1s'
    need "OpenBLAS with 64-bit integers" libopenblas64-0 compgen -G '/usr/lib/*/libopenblas64.so.0'
  fi
  need "git" git has_program git
  need "jq" jq has_program jq
  need "pkg-config" pkg-config has_program pkg-config
}

# Needs the library's tools.
ensure_device() {
  has_device >/dev/null 2>&1 && return
  say "There is no OpenCL device. A GPU needs its vendor's OpenCL driver; PoCL runs on the CPU."
  need "PoCL" pocl-opencl-icd false
  install_missing || exit
  has_device || die "There is still no OpenCL device${OCL_ICD_VENDORS:+ with OCL_ICD_VENDORS=$OCL_ICD_VENDORS}."
}

# install_driver NAME PACKAGE: from conda-forge into $store, so that no other program meets it.
install_driver() {
  [[ -d $store/$1/etc/OpenCL/vendors ]] && return
  has_program micromamba >/dev/null || die "$1 comes from conda-forge: please install micromamba."
  say "Installing $2 in $store/$1"
  micromamba create --quiet --yes --prefix "$store/$1" --override-channels -c conda-forge "$2"
}

# quietly COMMAND...: shows what it printed only if it fails, and then stops the script.
quietly() {
  "$@" >"$probes/log" 2>&1 && return
  cat "$probes/log" >&2
  die "This failed: $*"
}

# build_hone [CMAKE_OPTION]...: builds $targets in $build.
build_hone() {
  say "Building in $build"
  quietly cmake -S "$root" -B "$build" "$@"
  quietly cmake --build "$build" --parallel "$cores" --target "${targets[@]}"
}

# tidy OPTION...: runs clang-tidy on the files that standard input names, each ending in a zero.
tidy() {
  xargs -0 --max-args=1 --max-procs="$cores" clang-tidy --quiet "$@" 2>&1 |
    sed -E '/^[0-9]+ warnings? generated\.$/d'
}

# Installs what building and running the tests takes.
prepare_tests() {
  need_library_tools
  need_program_tools
  need_test_tools
  install_missing
  ensure_device
}

# build_instrumented FLAGS [CMAKE_OPTION]...: builds tests for a sanitizer, and quickly.
build_instrumented() {
  local options="-Og -g1 -fno-omit-frame-pointer $1"
  # No C++ is fuzzed, and its compiler may be GCC, which lacks libFuzzer.
  build_hone -DCMAKE_BUILD_TYPE=None -DHONE_BUILD_TESTS=ON "-DHONE_TEST_CACHE=$root/build/tests/cache" \
    "-DCMAKE_C_FLAGS=$options" "-DCMAKE_CXX_FLAGS=${options/fuzzer-no-link,/}" "${@:2}"
}

# Older sanitizers cannot place their memory under the address randomisation of newer kernels.
with_fixed_addresses() {
  if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

# Oclgrind would spend a fifth of its time giving memory back to the system and asking for it again.
with_roomy_heap() {
  MALLOC_TRIM_THRESHOLD_=$((1 << 30)) MALLOC_TOP_PAD_=$((64 << 20)) \
    MALLOC_MMAP_THRESHOLD_=$((32 << 20)) "$@"
}
