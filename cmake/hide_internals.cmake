# Makes the ELF archive ARCHIVE one object whose only global names are the API's, so that Hone's
# inner names cannot clash with a program's. Where the tools cannot, the archive stays as it is.
# Run as: cmake -DARCHIVE=path -DLINKER=ld -DOBJCOPY=objcopy -DAR=ar -P hide_internals.cmake
cmake_minimum_required(VERSION 3.16)

macro(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE reason)
  if(failed)
    file(REMOVE_RECURSE "${drafts}")
    message(STATUS "The static library keeps its inner names, which start with hn_: ${reason}")
    return()
  endif()
endmacro()

set(drafts "${ARCHIVE}.drafts")
file(REMOVE_RECURSE "${drafts}")
file(MAKE_DIRECTORY "${drafts}")
# Without its groups, the compiler's helpers in the object are not exchanged for a program's.
run("${LINKER}" -r --force-group-allocation --whole-archive "${ARCHIVE}" -o "${drafts}/hone.o")
run("${OBJCOPY}" --localize-hidden "${drafts}/hone.o")
run("${AR}" rcs "${drafts}/merged.a" "${drafts}/hone.o")
file(RENAME "${drafts}/merged.a" "${ARCHIVE}")
file(REMOVE_RECURSE "${drafts}")
