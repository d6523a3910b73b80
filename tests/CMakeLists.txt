set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_package(Catch2 REQUIRED)

add_library(test_support STATIC support/fixtures.cpp support/main.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC slidebase::slidebase slidebase::api slidebase::records Catch2::Catch2)
target_compile_definitions(test_support PUBLIC SLIDEBASE_SOURCE="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PUBLIC -O1)
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(unit_tests
  api/execute_test.cpp api/option_registry_test.cpp
  c/api_test.cpp
  cache/store_test.cpp cache/table_selection_policy_test.cpp
  generate/distributed_test.cpp generate/generate_test.cpp
  parse/parse_test.cpp
  puzzle/board_test.cpp
  ranking/ranking_test.cpp
  sampling/scramble_test.cpp
  search/iteration_test.cpp search/search_test.cpp
  solver/deep_search_test.cpp solver/graded_moves_test.cpp solver/rule_variants_test.cpp solver/solver_test.cpp
  solver/timeout_test.cpp
  stream/column_mapper_test.cpp stream/grammar_test.cpp stream/malformed_input_test.cpp stream/reader_test.cpp
  suboptimal/suboptimal_test.cpp
  table/corruption_test.cpp table/fixed_size_frames_test.cpp table/lookup_test.cpp
  util/util_test.cpp
  table/table_reader_test.cpp verify/verify_test.cpp)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_sources(unit_tests PRIVATE util/cgroup_test.cpp generate/largest_tables_test.cpp)
endif()
if(UNIX)
  target_sources(unit_tests PRIVATE cache/posix_files_test.cpp)
endif()
add_executable(allocation_tests cache/allocation_test.cpp)
target_link_libraries(unit_tests PRIVATE test_support slidebase_c_objects slidebase_zstd)
target_link_libraries(allocation_tests PRIVATE test_support)
set_target_properties(test_support unit_tests allocation_tests PROPERTIES SLIDEBASE_INTERNAL ON)
# Small unity batches compile in parallel, and an edit recompiles only one batch. File-private names
# must therefore be unique across the test files.
set_target_properties(unit_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 5)

# The subset that runs under emulators: tests that depend on the processor or the operating system.
add_executable(smoke_tests EXCLUDE_FROM_ALL
  util/util_test.cpp c/api_test.cpp ranking/ranking_test.cpp cache/store_test.cpp table/fixed_size_frames_test.cpp)
target_link_libraries(smoke_tests PRIVATE test_support slidebase_c_objects slidebase_zstd)
set_target_properties(smoke_tests PROPERTIES SLIDEBASE_INTERNAL ON)

# The client programs that embedding/test_agreement.py runs.
enable_language(C)
add_executable(ask_c embedding/ask.c)
add_executable(ask_cpp embedding/ask.cpp)
target_link_libraries(ask_c PRIVATE slidebase::c_static)
target_link_libraries(ask_cpp PRIVATE slidebase::api)
set_target_properties(ask_cpp PROPERTIES SLIDEBASE_INTERNAL ON)

# Each test has one label: the name of the part of scripts/test that runs the test.
if(NOT CMAKE_CROSSCOMPILING)
  include(Catch)
  # Catch2 2 exits with status 0 when a name matches no test case.
  set(fail_if_unmatched FAIL_REGULAR_EXPRESSION "No test cases matched")
  catch_discover_tests(unit_tests TEST_SPEC "~[large]" PROPERTIES LABELS core ${fail_if_unmatched})
  catch_discover_tests(unit_tests TEST_SPEC "[large]" PROPERTIES LABELS large ${fail_if_unmatched})
  catch_discover_tests(allocation_tests PROPERTIES LABELS core ${fail_if_unmatched})
endif()

find_program(PYTHON python3 REQUIRED)
function(slidebase_add_cli_tests label)
  foreach(name ${ARGN})
    add_test(NAME ${name} COMMAND ${PYTHON} -m unittest cli.test_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    # COST makes CTest schedule these long-running tests first.
    set_tests_properties(${name} PROPERTIES LABELS ${label} COST 10 ENVIRONMENT SLIDEBASE_BUILD=${PROJECT_BINARY_DIR})
  endforeach()
endfunction()
slidebase_add_cli_tests(core classroom commands docs policy signature)
slidebase_add_cli_tests(faults faults)
