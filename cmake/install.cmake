# The layout under the prefix is the same on every system, and holds no absolute path, so that an
# installed tree can be moved.
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/Hone)

install(TARGETS hone EXPORT HoneTargets LIBRARY DESTINATION lib ARCHIVE DESTINATION lib
                                        RUNTIME DESTINATION bin)
install(FILES include/hone.h include/hone_blas.h DESTINATION include)
if(HONE_BUILD_CLI)
  install(TARGETS hone_program RUNTIME DESTINATION bin)
endif()

configure_file(cmake/hone.pc.in hone.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/hone.pc" DESTINATION lib/pkgconfig)

write_basic_package_version_file("${PROJECT_BINARY_DIR}/HoneConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES cmake/HoneConfig.cmake "${PROJECT_BINARY_DIR}/HoneConfigVersion.cmake"
        DESTINATION ${package_folder})
install(EXPORT HoneTargets NAMESPACE Hone:: DESTINATION ${package_folder})
