# The man page and the shell's completion.
#
# The program writes commands.man, which is kept in the source so that a build for another system
# need not run it. test_cli_manual fails when it is out of date.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS commands.man)
file(READ commands.man commands)
string(STRIP "${commands}" commands)
string(TIMESTAMP date "%Y-%m-%d" UTC) # or that of SOURCE_DATE_EPOCH
configure_file(hone.1.in hone.1 @ONLY)

install(FILES "${CMAKE_CURRENT_BINARY_DIR}/hone.1" DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME hone)
