# Defines hone_jansson: the system's Jansson, or else a pinned release that is built here.
option(HONE_STATIC_JANSSON "Link Jansson into the hone program" OFF)
set(HONE_JANSSON_URL "https://github.com/akheron/jansson/archive/v2.14.tar.gz"
    CACHE STRING "Where to get Jansson 2.14 if none is installed; empty forbids downloading")
set(jansson_sha256 c739578bf6b764aa0752db9a2fdadcfe921c78f1228c7ec0bb47fa804c55d17b)

function(hone_lack_jansson reason)
  message(FATAL_ERROR "The hone program needs Jansson, which is not installed, and ${reason}. "
                      "Install it (libjansson-dev on Debian and Ubuntu), or pass "
                      "-DHONE_BUILD_CLI=OFF to build the libraries alone.")
endfunction()

# Not FetchContent, whose failure on a machine with no network would bury the advice above.
function(hone_fetch_jansson folder)
  if(NOT HONE_JANSSON_URL)
    hone_lack_jansson("HONE_JANSSON_URL is empty")
  endif()
  message(STATUS "Jansson is not installed: fetching ${HONE_JANSSON_URL}")
  set(archive "${folder}/jansson.tar.gz")
  file(DOWNLOAD "${HONE_JANSSON_URL}" "${archive}" STATUS status TIMEOUT 60 TLS_VERIFY ON)
  list(POP_FRONT status code)
  if(NOT code EQUAL 0)
    hone_lack_jansson("${HONE_JANSSON_URL} cannot be fetched: ${status}")
  endif()
  file(SHA256 "${archive}" found)
  if(NOT found STREQUAL jansson_sha256)
    hone_lack_jansson("${HONE_JANSSON_URL} has the SHA-256 ${found}, not ${jansson_sha256}")
  endif()
  execute_process(COMMAND "${CMAKE_COMMAND}" -E tar xzf "${archive}" WORKING_DIRECTORY "${folder}")
endfunction()

function(hone_build_jansson)
  set(folder "${PROJECT_BINARY_DIR}/jansson")
  set(source "${folder}/jansson-2.14")
  if(NOT EXISTS "${source}/CMakeLists.txt")
    hone_fetch_jansson("${folder}")
  endif()
  set(CMAKE_POLICY_VERSION_MINIMUM 3.10) # CMake 4 refuses the version that Jansson names
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # its options yield to the variables below
  set(JANSSON_BUILD_DOCS OFF)
  set(JANSSON_EXAMPLES OFF)
  set(JANSSON_INSTALL OFF)
  set(JANSSON_WITHOUT_TESTS ON)
  set(CMAKE_REQUIRED_QUIET ON)
  add_subdirectory("${source}" "${folder}/build" EXCLUDE_FROM_ALL)
  target_include_directories(hone_jansson SYSTEM INTERFACE "${folder}/build/include")
  target_link_libraries(hone_jansson INTERFACE jansson)
  set(HONE_JANSSON_LICENSE "${source}/LICENSE" CACHE FILEPATH "Jansson's licence" FORCE)
endfunction()

add_library(hone_jansson INTERFACE)
find_path(JANSSON_INCLUDE_DIR jansson.h)
if(HONE_STATIC_JANSSON)
  find_library(JANSSON_STATIC_LIBRARY libjansson.a)
  set(jansson_library "${JANSSON_STATIC_LIBRARY}")
else()
  find_library(JANSSON_LIBRARY jansson)
  set(jansson_library "${JANSSON_LIBRARY}")
endif()

if(JANSSON_INCLUDE_DIR AND jansson_library)
  target_include_directories(hone_jansson SYSTEM INTERFACE "${JANSSON_INCLUDE_DIR}")
  target_link_libraries(hone_jansson INTERFACE "${jansson_library}")
  if(HONE_STATIC_JANSSON) # a program that holds Jansson's code must come with its licence
    find_file(HONE_JANSSON_LICENSE NAMES copyright LICENSE PATHS "${JANSSON_INCLUDE_DIR}/../share"
              PATH_SUFFIXES doc/libjansson-dev licenses/jansson jansson NO_DEFAULT_PATH
              NO_CMAKE_FIND_ROOT_PATH DOC "Jansson's licence")
  endif()
else()
  hone_build_jansson()
endif()
