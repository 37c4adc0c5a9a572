# CPack runs this on the staged tree, to give the .deb's documents the form that Debian expects.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
  file(REMOVE "${share}/doc/hone/LICENSE")
  file(WRITE "${share}/doc/hone/copyright"
       "Copyright ${CPACK_PACKAGE_VENDOR}\n\nHone is under the Apache License, version 2.0, "
       "whose text is in\n/usr/share/common-licenses/Apache-2.0.\n")
  file(GLOB pages "${share}/man/man1/*.1")
  if(pages)
    execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
  endif()
endif()
