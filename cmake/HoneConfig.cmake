# Defines the targets Hone::hone and Hone::hone_static, which bring OpenCL's headers and loader.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
if(NOT WIN32)
  find_dependency(Threads)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/HoneTargets.cmake")
