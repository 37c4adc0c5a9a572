# Tests of what differs between systems. scripts/cross runs them on the others, where there is no
# cmocka.
foreach(name system_files system_processes)
  add_executable(test_${name} ${name}.c)
  target_link_libraries(test_${name} PRIVATE hone_cli)
endforeach()
if(WIN32)
  target_sources(test_system_processes PRIVATE "${PROJECT_SOURCE_DIR}/cli/system/hone.rc")
endif()

if(HONE_BUILD_TESTS)
  foreach(name system_files system_processes)
    hone_add_test(test_${name} test_${name})
  endforeach()
endif()

add_executable(clblast_gemm clblast_gemm.c)
target_link_libraries(clblast_gemm PRIVATE hone_clblast hone)
