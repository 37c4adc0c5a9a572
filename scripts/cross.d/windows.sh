# shellcheck shell=bash disable=SC2154
# For scripts/cross. Wine's opencl.dll passes each call on to this machine's driver.
mingw=x86_64-w64-mingw32
need "mingw-w64" g++-mingw-w64-x86-64-win32 has_program "$mingw-g++"
need "Wine" "wine wine64" has_program wine
need "pkg-config" pkg-config has_program pkg-config
need "clang-tidy" clang-tidy has_program clang-tidy
install_missing
ensure_device

mkdir -p "$sysroot"/{include,lib}
cp -rup /usr/include/CL "$sysroot/include"
if [[ ! -f $sysroot/lib/libOpenCL.a ]]; then
  { echo EXPORTS && opencl_functions; } >"$probes/OpenCL.def"
  "$mingw-dlltool" --dllname OpenCL.dll --def "$probes/OpenCL.def" --output-lib "$sysroot/lib/libOpenCL.a"
fi
jansson=$(jansson_from_source)
build_and_install --toolchain "$root/cmake/toolchains/windows.cmake" "$jansson"

say "Running clang-tidy on the code for Windows"
grep -rlZ --include='*.c' '^#ifdef _WIN32' "$root"/{src,cli,tests/ports} |
  tidy -p "$build" "--extra-arg=--target=$mingw"

say "Checking what the DLLs export and need"
# table FILE PATTERN: the last words of the lines of its headers that match.
table() {
  "$mingw-objdump" -p "$1" | awk -v pattern="$2" '$0 ~ pattern { print $NF }' | sort
}
exported='^\t\\[ *[0-9]+\\] [A-Za-z_][A-Za-z0-9_]*$'
diff <(table "$prefix/bin/hone.dll" "$exported") \
  <(awk '/^libhone/ { print $2 }' "$root/tests/data/interface.txt" | sort)
diff <(table "$prefix/lib/hone/clblast.dll" "$exported" | grep -v ^_ZN7clblast) \
  <(awk '/^libclblast.* CLBlast/ { print $2 }' "$root/tests/data/interface.txt" | sort)
for file in "$prefix"/{bin/hone.exe,bin/hone.dll,lib/hone/clblast.dll}; do
  if table "$file" 'DLL Name:' | grep -Eiv '^(advapi32|kernel32|msvcrt|opencl|hone)\.dll$'; then
    die "$file needs a DLL that Windows lacks."
  fi
done

export WINEPREFIX=$store/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export WINEPATH="Z:$prefix/lib/hone" POCL_CACHE_DIR=$store/pocl LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY
emulate() {
  timeout 300 wine "$@"
}
trap 'wineserver --kill || true; rm -rf "$probes"' EXIT
mkdir -p "$WINEPREFIX"
wineserver --persistent
quietly emulate wineboot --init
folders=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Local/hone
rm -rf "$folders"

hone=$prefix/bin/hone.exe
try passed "$build/bin/test_system_files.exe"
try passed "$build/bin/test_system_processes.exe"
try '\(default\)' "$hone" devices
try verified "$build/bin/demo.exe"
try verified "$build/bin/clblast_gemm.exe"
read -ra flags < <(PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig pkg-config --cflags --libs hone-static)
"$mingw-gcc" "$root/examples/first_gemm.c" "-I$sysroot/include" "-L$sysroot/lib" "${flags[@]}" \
  -o "$probes/static_gemm.exe"
try '^139 154' "$probes/static_gemm.exe"
try '^Prepared 2 kernels' "$hone" prepare saxpy 1000 daxpy 1000
compgen -G "$folders/cache/*.bin" >/dev/null || die "No compiled kernel is in $folders/cache."
try '6 of 6 cases are right' "$hone" check sgemm dtrsv caxpy --cases 2
try '^saxpy 1000 ' "$hone" bench saxpy 1000 --peers none
try 'The results are in' "$hone" tune saxpy --budget 20s
try ': ok' "$hone" db check
