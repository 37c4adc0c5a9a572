# What each system needs from the compiler and the linker. Sets system_libraries.
if(WIN32)
  add_compile_definitions(WIN32_LEAN_AND_MEAN NOMINMAX _USE_MATH_DEFINES)
  set(system_libraries advapi32)
else()
  add_compile_definitions(_XOPEN_SOURCE=700)
  find_package(Threads REQUIRED)
  set(system_libraries Threads::Threads m)
endif()

if(MINGW)
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1) # C99's printf
  # No DLL of the compiler's is needed at run time, and programs get the stack that Linux gives.
  add_link_options(-static LINKER:--stack,8388608)
elseif(MSVC)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
  add_compile_options($<$<COMPILE_LANG_AND_ID:C,MSVC>:/experimental:c11atomics>)
elseif(APPLE)
  # _XOPEN_SOURCE alone hides flock and much else there.
  add_compile_definitions(_DARWIN_C_SOURCE CL_SILENCE_DEPRECATION)
endif()
