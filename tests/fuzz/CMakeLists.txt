# Coverage guides the fuzzers through the code that reads their input. The search and generator loops
# have no instrumentation, which would slow the sanitizer tests that share this build.
foreach(library parse stream table verify)
  target_compile_options(slidebase_${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

foreach(name board moves records table)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE slidebase::slidebase slidebase::records)
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer-no-link)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_include_directories(fuzz_${name} PRIVATE ..)
  set_target_properties(fuzz_${name} PROPERTIES SLIDEBASE_INTERNAL ON)
endforeach()
