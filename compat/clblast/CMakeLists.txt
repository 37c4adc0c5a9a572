# Stands in for CLBlast. It lies in a folder of its own, so that no program loads it unasked.
add_library(hone_clblast SHARED cache.c call.c entry_points.c gemm_list.c parameters.c registry.c
                                status.c "${PROJECT_SOURCE_DIR}/src/base/system/mutex.c")
target_compile_definitions(hone_clblast PRIVATE HONE_BUILDING_CLBLAST)
target_include_directories(
  hone_clblast PRIVATE "${PROJECT_SOURCE_DIR}/src"
  INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/..>" "$<INSTALL_INTERFACE:include/hone>")
target_link_libraries(hone_clblast PUBLIC OpenCL::OpenCL
                                   PRIVATE "$<BUILD_INTERFACE:hone>" ${system_libraries})
hone_shorten_calls(hone_clblast)
hone_optimise_as_whole(hone_clblast)

set(headers clblast_c.h clblast_half.h)
if(CMAKE_CXX_COMPILER_LOADED)
  target_sources(hone_clblast PRIVATE settings.cpp templates.cpp)
  list(APPEND headers clblast.h)
else()
  message(STATUS "No C++ compiler: libclblast will have CLBlast's C interface alone")
endif()

set_target_properties(
  hone_clblast PROPERTIES OUTPUT_NAME clblast SOVERSION 1 EXPORT_NAME clblast
                          BUILD_WITH_INSTALL_RPATH ON
                          LIBRARY_OUTPUT_DIRECTORY "${library_folder}/hone"
                          RUNTIME_OUTPUT_DIRECTORY "${library_folder}/hone")
if(WIN32)
  set_target_properties(hone_clblast PROPERTIES PREFIX "")
elseif(APPLE)
  set_target_properties(hone_clblast PROPERTIES INSTALL_RPATH "@loader_path/..")
else()
  set_target_properties(hone_clblast PROPERTIES INSTALL_RPATH "$ORIGIN/..")
  # Unloading would lose the registry, and with it the contexts that its handles retain.
  target_link_options(hone_clblast PRIVATE "LINKER:-z,nodelete" LINKER:-Bsymbolic-functions)
  target_link_options(hone_clblast PRIVATE
                      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()

if(NOT HONE_INSTALL)
  return()
endif()
# Headers and packages too lie where a build finds them only if it is told to.
install(TARGETS hone_clblast EXPORT CLBlastTargets LIBRARY DESTINATION lib/hone
        ARCHIVE DESTINATION lib/hone RUNTIME DESTINATION lib/hone)
install(FILES ${headers} DESTINATION include/hone)
hone_read_version(clblast_c.h CLBLAST clblast_version)
configure_file(clblast.pc.in clblast.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/clblast.pc" DESTINATION lib/hone/pkgconfig)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(CLBlastConfigVersion.cmake VERSION ${clblast_version}
                                 COMPATIBILITY SameMajorVersion)
install(FILES CLBlastConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/CLBlastConfigVersion.cmake"
        DESTINATION lib/hone/cmake)
install(EXPORT CLBlastTargets DESTINATION lib/hone/cmake)
