# Writes OUTPUT, a C file that holds as `hn_shipped_files` the tuning files that LIST names.
# Run as: cmake -DLIST=path -DOUTPUT=path -P embed_db.cmake
cmake_minimum_required(VERSION 3.16)

file(READ "${LIST}" paths)
file(WRITE "${OUTPUT}.draft" "// Generated from db/.\n#include \"tuning/database.h\"\n")
set(table "")
set(index 0)
foreach(path IN LISTS paths)
  get_filename_component(name "${path}" NAME)
  string(REGEX REPLACE "[^A-Za-z0-9_.-]" "_" name "${name}")
  # Bytes, since C limits the length of a string literal, and so that no text becomes code.
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(APPEND "${OUTPUT}.draft" "static const unsigned char text_${index}[] = {${bytes}0};\n")
  string(APPEND table "{\"db/${name}\", (const char *)text_${index}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(APPEND "${OUTPUT}.draft" "const hn_shipped_file hn_shipped_files[] = {\n${table}{NULL, NULL}};\n")
file(RENAME "${OUTPUT}.draft" "${OUTPUT}")
