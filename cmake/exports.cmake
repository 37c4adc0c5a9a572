# Has the targets hone and hone_static show the API, and as little else as the system allows.
if(WIN32)
  # Exports that were marked in the code would also leave a program that links the static library.
  file(GLOB headers "${PROJECT_SOURCE_DIR}/include/*.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(exports EXPORTS)
  foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCHALL "\nHONE_API [^(]*" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *\n]" "")
    list(APPEND exports ${declarations})
  endforeach()
  list(JOIN exports "\n" exports)
  file(GENERATE OUTPUT "${generated}/hone.def" CONTENT "${exports}\n")
  target_sources(hone PRIVATE "${generated}/hone.def")
  set_target_properties(hone PROPERTIES PREFIX "")
  set_target_properties(hone_static PROPERTIES PREFIX lib) # hone.lib is the DLL's
elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(hone PRIVATE LINKER:-Bsymbolic-functions)
  add_custom_command(
    TARGET hone_static POST_BUILD
    COMMAND "${CMAKE_COMMAND}" "-DARCHIVE=$<TARGET_FILE:hone_static>" "-DLINKER=${CMAKE_LINKER}"
            "-DOBJCOPY=${CMAKE_OBJCOPY}" "-DAR=${CMAKE_AR}"
            -P "${PROJECT_SOURCE_DIR}/cmake/hide_internals.cmake"
    VERBATIM)
endif()
