# shellcheck shell=bash disable=SC2154
# For scripts/cross. Zig's compiler comes with the headers of macOS's C library. Apple's OpenCL is
# not to be had, so Khronos's headers and a library of empty functions stand in for it.
need "Python" python3-venv python3 -c 'import ensurepip'
install_missing
if [[ ! -x $store/zig/bin/python-zig ]]; then
  quietly python3 -m venv "$store/zig"
  quietly "$store/zig/bin/pip" install ziglang==0.14.1
fi
zig=$("$store/zig/bin/python" -c 'import ziglang; print(ziglang.__path__[0])')/zig
export ZIG_GLOBAL_CACHE_DIR=$store/cache ZIG_LOCAL_CACHE_DIR=$store/cache
stand_in cc "$zig" cc -target aarch64-macos
stand_in c++ "$zig" c++ -target aarch64-macos
stand_in ar "$zig" ar
stand_in ranlib "$zig" ranlib
stand_in sw_vers printf '13.0%.0s' # CMake uses run paths only if this says that macOS has them

if [[ ! -f $sysroot/lib/libOpenCL.dylib ]]; then
  mkdir -p "$sysroot"/{include/OpenCL,lib}
  cp -r /usr/include/CL "$sysroot/include"
  echo '#include <CL/opencl.h>' | tee "$sysroot"/include/OpenCL/{cl,opencl}.h >/dev/null
  opencl_functions | sed 's/.*/void &(void) {}/' >"$probes/opencl.c"
  quietly "$tools/cc" -shared "$probes/opencl.c" -o "$sysroot/lib/libOpenCL.dylib"
fi

jansson=$(jansson_from_source)
PATH=$PATH:$tools build_and_install -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 \
  -DCMAKE_SYSTEM_VERSION=22.0.0 --toolchain "$root/cmake/toolchains/find_in_root.cmake" \
  "-DCMAKE_C_COMPILER=$tools/cc" "-DCMAKE_CXX_COMPILER=$tools/c++" "-DCMAKE_AR=$tools/ar" \
  "-DCMAKE_RANLIB=$tools/ranlib" -DCMAKE_INSTALL_NAME_TOOL=true "$jansson"
