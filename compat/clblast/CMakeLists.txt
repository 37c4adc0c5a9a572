# Stands in for CLBlast. It lies in a folder of its own, so that no program loads it unasked.
add_library(hone_clblast SHARED cache.c call.c entry_points.c override.c registry.c status.c)
target_compile_definitions(hone_clblast PRIVATE HONE_BUILDING_CLBLAST)
target_include_directories(hone_clblast INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/..")
target_link_libraries(hone_clblast PRIVATE hone Threads::Threads)

if(APPLE)
  set(parent_folder "@loader_path/..")
else()
  set(parent_folder "$ORIGIN/..")
  # Unloading would lose the registry, and with it the contexts that its handles retain.
  target_link_options(hone_clblast PRIVATE "LINKER:-z,nodelete")
endif()
set_target_properties(
  hone_clblast PROPERTIES OUTPUT_NAME clblast SOVERSION 1 INSTALL_RPATH "${parent_folder}"
                          BUILD_WITH_INSTALL_RPATH ON
                          LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/hone")

install(TARGETS hone_clblast LIBRARY DESTINATION lib/hone ARCHIVE DESTINATION lib/hone
                             RUNTIME DESTINATION lib/hone)
install(FILES clblast_c.h DESTINATION include/hone)
