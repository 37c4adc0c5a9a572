# Stands in for the system's BLAS. It lies in a folder of its own, so that no program loads it
# unasked. docs/blas.md describes the layers, and how the loader is led to the host BLAS.
set(folder "${library_folder}/hone")
set(worker_name hone-blas-worker)
set(run_name libhone-run.so)

function(hone_blas_objects target)
  list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${target} OBJECT ${sources})
  target_include_directories(${target} PUBLIC . "${PROJECT_SOURCE_DIR}/include")
  target_include_directories(${target} SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
  target_compile_definitions(${target} PUBLIC _GNU_SOURCE WORKER_NAME="${worker_name}"
                                              RUN_LIBRARY_NAME="${run_name}")
  target_link_libraries(${target} PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)
  hone_shorten_calls(${target})
endfunction()

hone_blas_objects(hone_blas_common common)
hone_blas_objects(hone_blas_library host remote dispatch entry)
hone_blas_objects(hone_blas_drop_in drop_in)
hone_blas_objects(hone_blas_run run)
hone_blas_objects(hone_blas_server worker)

add_executable(hone_blas_worker worker/main.c)
target_link_libraries(hone_blas_worker PRIVATE hone_blas_server hone_blas_common
                      $<IF:$<BOOL:${SKBUILD}>,hone_static,hone>) # a wheel has no libhone.so
set_target_properties(
  hone_blas_worker PROPERTIES OUTPUT_NAME ${worker_name} INSTALL_RPATH "$ORIGIN/.."
                              BUILD_WITH_INSTALL_RPATH ON RUNTIME_OUTPUT_DIRECTORY "${folder}")

# It has no soname. With one, a preloaded copy would keep a program's own libblas.so.3 from loading.
# Unloading would take the code from under its handlers for a fork.
add_library(hone_blas SHARED)
target_link_libraries(hone_blas PRIVATE hone_blas_drop_in hone_blas_library hone_blas_common)
target_link_options(hone_blas PRIVATE "LINKER:-z,nodelete" "LINKER:--auxiliary=libhone-next-blas.so")
set_target_properties(hone_blas PROPERTIES OUTPUT_NAME blas SUFFIX .so.3 NO_SONAME ON
                                           SKIP_BUILD_RPATH ON LIBRARY_OUTPUT_DIRECTORY "${folder}")

# What `hone run` preloads. It is alone in its folder, which may have to go on the loader's path.
set(run_symbols "${CMAKE_CURRENT_SOURCE_DIR}/run/symbols.map")
add_library(hone_run MODULE)
target_link_libraries(hone_run PRIVATE hone_blas_run hone_blas_library hone_blas_common)
target_link_options(hone_run PRIVATE "LINKER:--version-script=${run_symbols}")
set_target_properties(hone_run PROPERTIES OUTPUT_NAME ${run_name} PREFIX "" SUFFIX ""
                      LINK_DEPENDS "${run_symbols}" SKIP_BUILD_RPATH ON LIBRARY_OUTPUT_DIRECTORY "${folder}/run")
add_dependencies(hone_run hone_blas_worker)

# Three libraries with no code lead the loader on to the host BLAS, so that a program finds there
# whatever Hone lacks. hone_next_blas is found only when this folder is on the loader's path, and
# needs hone_path_blas, which so comes after Hone. That asks for a libblas.so, since the name
# libblas.so.3 is taken, and does without one that is a linker script. It gets one further along the
# path, or else hone_system_blas, which asks for the system's libblas.so.3 if there is one.
set(empty "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
file(GENERATE OUTPUT "${empty}" CONTENT "typedef int nothing;\n")
add_library(hone_system_blas SHARED "${empty}")
set(system_folder /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
if(NOT CMAKE_LIBRARY_ARCHITECTURE AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND EXISTS /usr/lib64)
  set(system_folder /usr/lib64)
endif()
target_link_options(hone_system_blas PRIVATE "LINKER:--auxiliary=${system_folder}/libblas.so.3")
set_target_properties(hone_system_blas PROPERTIES OUTPUT_NAME blas LIBRARY_OUTPUT_DIRECTORY "${folder}/system")

add_library(hone_path_blas SHARED "${empty}")
target_link_options(hone_path_blas PRIVATE "LINKER:--auxiliary=libblas.so" "LINKER:--enable-new-dtags")
set_target_properties(hone_path_blas PROPERTIES OUTPUT_NAME hone-path-blas INSTALL_RPATH "$ORIGIN"
                      BUILD_WITH_INSTALL_RPATH ON LIBRARY_OUTPUT_DIRECTORY "${folder}/system")

add_library(hone_next_blas SHARED "${empty}")
target_link_libraries(hone_next_blas PRIVATE hone_path_blas)
target_link_options(hone_next_blas PRIVATE "LINKER:--no-as-needed" "LINKER:--enable-new-dtags")
set_target_properties(hone_next_blas PROPERTIES OUTPUT_NAME hone-next-blas INSTALL_RPATH "$ORIGIN/system"
                      BUILD_WITH_INSTALL_RPATH ON LIBRARY_OUTPUT_DIRECTORY "${folder}")
add_dependencies(hone_blas hone_blas_worker hone_next_blas hone_system_blas)

if(HONE_INSTALL)
  install(TARGETS hone_blas hone_blas_worker hone_next_blas LIBRARY DESTINATION lib/hone RUNTIME DESTINATION lib/hone)
  install(TARGETS hone_run LIBRARY DESTINATION lib/hone/run)
  install(TARGETS hone_path_blas hone_system_blas LIBRARY DESTINATION lib/hone/system)
endif()
