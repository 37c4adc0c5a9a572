set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(backends "${PROJECT_SOURCE_DIR}/backends")

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.cl" "${backends}/*.cl")
add_custom_command(
  OUTPUT "${generated}/kernel_sources.c" "${generated}/kernel_sources.h"
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
          "-DOUTPUT=${generated}/kernel_sources" -P "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake"
  DEPENDS ${kernels} "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake"
  COMMENT "Embedding the kernels"
  VERBATIM)

set(HONE_DB_DIR "${PROJECT_SOURCE_DIR}/db" CACHE PATH "The folder of tuning files to compile in")
file(GLOB tunings CONFIGURE_DEPENDS "${HONE_DB_DIR}/*.tuning")
# The list is a dependency too, so that a file which leaves the folder leaves the library.
file(GENERATE OUTPUT "${generated}/shipped_files.txt" CONTENT "${tunings}")
add_custom_command(
  OUTPUT "${generated}/shipped_files.c"
  COMMAND "${CMAKE_COMMAND}" "-DLIST=${generated}/shipped_files.txt"
          "-DOUTPUT=${generated}/shipped_files.c" -P "${PROJECT_SOURCE_DIR}/cmake/embed_db.cmake"
  DEPENDS ${tunings} "${generated}/shipped_files.txt" "${PROJECT_SOURCE_DIR}/cmake/embed_db.cmake"
  COMMENT "Embedding the tuning database"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.c" "${backends}/*.c")
list(APPEND sources "${generated}/kernel_sources.c" "${generated}/shipped_files.c")
add_library(hone_objects OBJECT ${sources})
target_include_directories(hone_objects PUBLIC "${PROJECT_SOURCE_DIR}/include" . "${backends}"
                                               "${generated}")
target_link_libraries(hone_objects PUBLIC OpenCL::OpenCL ${system_libraries})
hone_shorten_calls(hone_objects)

# The command line and the tests reach below the public API, so they link this archive.
add_library(hone_internal STATIC EXCLUDE_FROM_ALL)
target_link_libraries(hone_internal PUBLIC hone_objects)

if(can_optimise_as_whole)
  # From objects of its own, since an archive of such objects would suit this compiler alone.
  add_library(hone SHARED ${sources})
  add_dependencies(hone hone_objects) # so that the two do not generate the same files at once
  target_include_directories(hone PRIVATE . "${backends}" "${generated}")
  set_target_properties(hone PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  hone_shorten_calls(hone)
  hone_optimise_as_whole(hone)
else()
  add_library(hone SHARED $<TARGET_OBJECTS:hone_objects>)
endif()
add_library(hone_static STATIC $<TARGET_OBJECTS:hone_objects>)
foreach(library hone hone_static)
  add_library(Hone::${library} ALIAS ${library})
  target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                               "$<INSTALL_INTERFACE:include>")
  target_link_libraries(${library} PUBLIC OpenCL::OpenCL PRIVATE ${system_libraries})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME hone
                                              LIBRARY_OUTPUT_DIRECTORY "${library_folder}"
                                              ARCHIVE_OUTPUT_DIRECTORY "${library_folder}")
endforeach()
set_target_properties(hone PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
include("${PROJECT_SOURCE_DIR}/cmake/exports.cmake")
