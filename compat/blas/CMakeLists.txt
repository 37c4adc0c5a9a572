# Stands in for the system's BLAS. It lies in a folder of its own, so that no program loads it
# unasked.
file(GLOB sources CONFIGURE_DEPENDS "*.c")
add_library(hone_blas SHARED ${sources} "${PROJECT_SOURCE_DIR}/src/base/system/mutex.c")
target_include_directories(hone_blas PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(hone_blas PRIVATE hone Threads::Threads ${CMAKE_DL_LIBS} m)
hone_shorten_calls(hone_blas)

# Unloading would take the code from under its threads.
target_link_options(hone_blas PRIVATE "LINKER:-z,nodelete")
set_target_properties(
  hone_blas PROPERTIES OUTPUT_NAME blas SOVERSION 3 INSTALL_RPATH "$ORIGIN/.."
                       BUILD_WITH_INSTALL_RPATH ON
                       LIBRARY_OUTPUT_DIRECTORY "${library_folder}/hone")

if(HONE_INSTALL)
  install(TARGETS hone_blas LIBRARY DESTINATION lib/hone)
endif()
