# The layout under the prefix is the same on every system, and holds no absolute path but /usr, so
# that an installed tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS hone hone_static EXPORT HoneTargets LIBRARY DESTINATION lib ARCHIVE DESTINATION lib
                                                    RUNTIME DESTINATION bin)
install(FILES include/hone.h include/hone_blas.h DESTINATION include)

set(doc_folder share/doc/hone)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION ${doc_folder})
install(DIRECTORY docs examples DESTINATION ${doc_folder}
        REGEX "/examples/(build[^/]*|__pycache__)$" EXCLUDE)

if(HONE_BUILD_CLI)
  install(TARGETS hone_program RUNTIME DESTINATION bin)
  if(HONE_JANSSON_LICENSE)
    install(FILES "${HONE_JANSSON_LICENSE}" DESTINATION ${doc_folder} RENAME LICENSE.jansson)
  endif()
endif()

set(package_folder lib/cmake/Hone)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/HoneConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES cmake/HoneConfig.cmake "${PROJECT_BINARY_DIR}/HoneConfigVersion.cmake"
        DESTINATION ${package_folder})
install(EXPORT HoneTargets NAMESPACE Hone:: DESTINATION ${package_folder})

# Writes hone.pc and hone-static.pc in pkgconfig/KIND.
function(hone_write_pkg_config kind pc_prefix run_path)
  set(pc_libraries "-L\${libdir} ${run_path} -lhone ${pc_opencl}")
  configure_file(cmake/hone.pc.in pkgconfig/${kind}/hone.pc @ONLY)
  # With both libraries in one folder, a linker takes -lhone for the shared one.
  set(pc_libraries "\${libdir}/libhone.a ${pc_opencl} ${pc_system_libraries}")
  configure_file(cmake/hone.pc.in pkgconfig/${kind}/hone-static.pc @ONLY)
endfunction()

# Outside /usr a program gets a run path, and so starts without LD_LIBRARY_PATH or ldconfig. The
# prefix is known only when installing.
hone_write_pkg_config(movable "\${pcfiledir}/../.." "${pc_run_path}")
hone_write_pkg_config(system /usr "")
install(CODE [[
  set(hone_pc_kind movable)
  if(CMAKE_INSTALL_PREFIX MATCHES "^/usr$" OR CPACK_GENERATOR STREQUAL "DEB")
    set(hone_pc_kind system)
  endif()]])
install(DIRECTORY "${PROJECT_BINARY_DIR}/pkgconfig/\${hone_pc_kind}/" DESTINATION lib/pkgconfig)
