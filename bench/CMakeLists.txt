set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

add_executable(baseline baseline.cpp)
target_compile_options(baseline PRIVATE -march=native)
add_executable(empty empty.c)
add_executable(measure measure.cpp)
add_executable(embedding embedding.cpp)
target_link_libraries(embedding PRIVATE slidebase::slidebase slidebase::c)
