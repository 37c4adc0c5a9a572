# shellcheck shell=bash disable=SC2154
# For scripts/cross. Debian's packages for arm64 are unpacked in the sysroot, and never installed.
gnu=aarch64-linux-gnu
need "a compiler for aarch64" "g++-$gnu libc6-dev-arm64-cross" has_program "$gnu-g++"
need "QEMU" qemu-user has_program qemu-aarch64
install_missing

if [[ ! -d $sysroot ]]; then
  say "Unpacking PoCL and Jansson for arm64"
  own_apt deb install --download-only --no-install-recommends \
    pocl-opencl-icd ocl-icd-opencl-dev libjansson-dev
  rm -rf "$sysroot.draft"
  mkdir "$sysroot.draft"
  printf '%s\0' "$store"/apt/archives/*.deb |
    xargs -0 --max-procs="$cores" -I{} dpkg-deb --extract {} "$sysroot.draft"
  mv "$sysroot.draft" "$sysroot"
fi
build_and_install --toolchain "$root/cmake/toolchains/aarch64.cmake"

# A program under QEMU can start only this machine's programs, and finds these in the PATH: one for
# each that starts itself as a worker, and the linker that PoCL needs.
programs=("$prefix/bin/hone" "$build/tests/ports/test_system_processes")
for program in "${programs[@]}"; do
  printf '#!/usr/bin/env bash\nexec qemu-aarch64 %q "$@"\n' "$program" >"$probes/${program##*/}"
  chmod +x "$probes/${program##*/}"
done
emulate() {
  PATH=$probes:$PATH QEMU_LD_PREFIX=$sysroot QEMU_CPU=neoverse-n1 \
    OCL_ICD_VENDORS=$sysroot/etc/OpenCL/vendors XDG_CACHE_HOME=$store/cache \
    XDG_DATA_HOME=$probes/data timeout 600 qemu-aarch64 "$@"
}

try . "$build/tests/ports/test_system_files"
try . "$build/tests/ports/test_system_processes"
try '\(default\)' "$prefix/bin/hone" devices
try verified "$build/tests/ports/clblast_gemm"
