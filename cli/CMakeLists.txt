# The tests link everything but main.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.c")
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/main.c")
add_library(hone_cli STATIC ${sources})
target_include_directories(hone_cli PUBLIC .)
target_link_libraries(hone_cli PUBLIC hone_internal hone_jansson ${CMAKE_DL_LIBS})

add_executable(hone_program main.c)
target_link_libraries(hone_program PRIVATE hone_cli)
set_target_properties(hone_program PROPERTIES OUTPUT_NAME hone
                                              RUNTIME_OUTPUT_DIRECTORY "${program_folder}")
if(TARGET hone_run)
  add_dependencies(hone_program hone_run)
endif()
if(WIN32)
  target_sources(hone_program PRIVATE system/hone.rc)
endif()

if(HONE_INSTALL)
  add_subdirectory(manual)
endif()
