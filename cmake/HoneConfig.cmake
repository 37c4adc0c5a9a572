# Defines the targets Hone::hone and Hone::hone_static, which bring OpenCL's headers and loader.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/HoneTargets.cmake")
