find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(JANSSON_LIBRARY jansson)
if(NOT JANSSON_INCLUDE_DIR OR NOT JANSSON_LIBRARY)
  message(FATAL_ERROR "The hone program needs Jansson (libjansson-dev on Debian and Ubuntu). "
                      "To build the libraries alone, pass -DHONE_BUILD_CLI=OFF.")
endif()

# The tests link everything but main.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.c")
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/main.c")
add_library(hone_cli STATIC ${sources})
target_include_directories(hone_cli PUBLIC .)
target_include_directories(hone_cli SYSTEM PUBLIC "${JANSSON_INCLUDE_DIR}")
target_link_libraries(hone_cli PUBLIC hone_internal "${JANSSON_LIBRARY}" ${CMAKE_DL_LIBS})

add_executable(hone_program main.c)
target_link_libraries(hone_program PRIVATE hone_cli)
set_target_properties(hone_program PROPERTIES OUTPUT_NAME hone
                                              RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_subdirectory(manual)
