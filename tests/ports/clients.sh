# shellcheck shell=bash disable=SC2154
# Programs that use Hone as another project would, for the tests of each way to get it.
cmake=$(configured CMAKE_COMMAND)
cc=$(configured CMAKE_C_COMPILER)
source=$(configured CMAKE_HOME_DIRECTORY)
project=$work/project

# multiplies PROGRAM: a build of first_gemm.c starts with no help, and prints the right product.
multiplies() {
  expect 0 env -u LD_LIBRARY_PATH "$1"
  has stdout '^58 64$'
  has stdout '^139 154$'
}

# needs_libhone PROGRAM 0|1
needs_libhone() {
  expect 0 test "$(readelf --dynamic "$1" | grep -c 'NEEDED.*libhone')" = "$2"
}

# multiplies_by_pkg_config PREFIX PACKAGE
multiplies_by_pkg_config() {
  local flags
  expect 0 env PKG_CONFIG_PATH="$1/lib/pkgconfig" pkg-config --cflags --libs "$2"
  read -ra flags <"$work/stdout"
  expect 0 "$cc" -Wall -Wextra -Werror "$source/examples/first_gemm.c" "${flags[@]}" -o "$work/first_gemm"
  multiplies "$work/first_gemm"
}

# configure_client LINES [CMAKE_OPTION]...: a project in C++ alone, which gets Hone by those lines.
configure_client() {
  mkdir -p "$project"
  cp "$source/examples/first_gemm.c" "$project/main.cpp"
  cat >"$project/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.16)
project(Client CXX)
$1
add_executable(shared main.cpp)
target_link_libraries(shared PRIVATE Hone::hone)
add_executable(static main.cpp)
target_link_libraries(static PRIVATE Hone::hone_static)
END
  expect 0 "$cmake" -S "$project" -B "$project/build" "${@:2}"
}

client_multiplies() {
  expect 0 "$cmake" --build "$project/build"
  multiplies "$project/build/shared"
  needs_libhone "$project/build/shared" 1
  multiplies "$project/build/static"
  needs_libhone "$project/build/static" 0
}
