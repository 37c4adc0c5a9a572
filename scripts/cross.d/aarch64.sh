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
  # The compiler has its own headers of the C library, which need not be of the same release.
  find "$sysroot.draft/usr/include" -mindepth 1 -maxdepth 1 ! -name CL ! -name 'jansson*' \
    -exec rm -r {} +
  mv "$sysroot.draft" "$sysroot"
fi
build_and_install --toolchain "$root/cmake/toolchains/aarch64.cmake"

# A program under QEMU can start only this machine's programs. So those that start themselves as
# workers find these in the PATH, and PoCL finds a linker for its kernels.
hone=$prefix/bin/hone
tests=$build/tests/ports
stand_in hone qemu-aarch64 "$hone"
stand_in test_system_processes qemu-aarch64 "$tests/test_system_processes"
stand_in ld "$gnu-ld" "-L$(dirname "$("$gnu-gcc" -print-libgcc-file-name)")"

ulimit -c 0
rm -rf "$store/cache"
emulate() {
  PATH=$tools:$PATH COMPILER_PATH=$tools QEMU_LD_PREFIX=$sysroot QEMU_CPU=neoverse-n1 \
    QEMU_SET_ENV=LD_LIBRARY_PATH=$sysroot/usr/lib/$gnu OCL_ICD_VENDORS=$sysroot/etc/OpenCL/vendors \
    XDG_CACHE_HOME=$store/cache XDG_DATA_HOME=$probes/data timeout 600 qemu-aarch64 "$@"
}

try passed "$tests/test_system_files"
try passed "$tests/test_system_processes"
try aarch64 "$hone" devices
try verified "$tests/clblast_gemm"
try '1 of 1 cases are right' "$hone" check ddot --cases 1
