# Defines the target Hone::hone, which brings OpenCL's headers and loader with it.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
include("${CMAKE_CURRENT_LIST_DIR}/HoneTargets.cmake")
