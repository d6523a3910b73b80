# One library for each directory. A directory's headers are included through generated stubs, which
# are on the include path of only that library and its users, so a layering violation fails to compile.
# The sources after ALONE stay out of a unity build: hot loops, which the compiler would inline less
# in a large file, and code that not every program should link.
function(slidebase_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;ALONE;USES")
  list(APPEND arg_SOURCES ${arg_ALONE})
  list(TRANSFORM arg_SOURCES PREPEND ${name}/)
  list(TRANSFORM arg_ALONE PREPEND ${name}/)
  list(TRANSFORM arg_USES PREPEND slidebase_)
  set_source_files_properties(${arg_ALONE} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(stub_directory ${CMAKE_CURRENT_BINARY_DIR}/stubs/${name})
  file(GLOB_RECURSE header_paths RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${name}/*.hpp)
  foreach(header ${header_paths})
    file(CONFIGURE OUTPUT ${stub_directory}/${header} CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${header}\"\n")
  endforeach()

  add_library(slidebase_${name} STATIC ${arg_SOURCES})
  add_library(slidebase::${name} ALIAS slidebase_${name})
  set_target_properties(slidebase_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(slidebase_${name} PUBLIC cxx_std_20)
  target_link_libraries(slidebase_${name} PUBLIC ${arg_USES})
  target_include_directories(slidebase_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    $<BUILD_INTERFACE:$<$<BOOL:$<TARGET_PROPERTY:SLIDEBASE_INTERNAL>>:${stub_directory}>>)
  set_target_properties(slidebase_${name} PROPERTIES SLIDEBASE_INTERNAL ON)
  slidebase_share_standard_headers(slidebase_${name})
  set(slidebase_libraries ${slidebase_libraries} slidebase_${name} PARENT_SCOPE)
endfunction()

if(WIN32)
  set(os_sources os/windows.cpp)
elseif(APPLE)
  set(os_sources os/posix.cpp os/macos.cpp)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(os_sources os/posix.cpp os/linux.cpp)
else()
  set(os_sources os/posix.cpp os/other.cpp)
endif()

slidebase_library(util USES runtime SOURCES
  cpu.cpp memory.cpp parallel.cpp string_format.cpp
  ALONE ${os_sources})
slidebase_library(puzzle USES util SOURCES
  attempt.cpp board.cpp board_goals.cpp moves.cpp symmetry.cpp tile_classes.cpp)
slidebase_library(parse USES puzzle SOURCES
  attempt_parser.cpp blank_detection.cpp board_classifier.cpp board_parser.cpp cell_tokenizer.cpp characters.cpp
  column_mapper.cpp goal_parser.cpp grid_error_recovery.cpp grid_parser.cpp line_classifier.cpp line_splitter.cpp
  move_format.cpp move_tokenizer.cpp multi_line_lookahead.cpp multi_line_parser.cpp parsed_line.cpp)
slidebase_library(render USES parse SOURCES
  diagram.cpp svg_canvas.cpp svg_renderer.cpp svg_worksheet.cpp text_renderer.cpp)

# The public target slidebase::text provides both parsing and rendering.
add_library(slidebase_text INTERFACE)
add_library(slidebase::text ALIAS slidebase_text)
set_target_properties(slidebase_text PROPERTIES EXPORT_NAME text)
target_link_libraries(slidebase_text INTERFACE slidebase_parse slidebase_render)

slidebase_library(ranking USES puzzle SOURCES
  lehmer_code.cpp multiset_indexer.cpp pattern_indexer.cpp permutation_indexer.cpp permutation_indexer_simd.cpp
  rank_delta.cpp scan_order.cpp state_indexer.cpp zero_region_index.cpp)
slidebase_library(table USES ranking SOURCES
  any_table.cpp checksum.cpp format.cpp frame_cache.cpp header_sections.cpp mod3_reader.cpp mod3_table_reader.cpp
  permutation_table_reader.cpp random_access_file.cpp solution_cache.cpp table.cpp table_data.cpp table_file.cpp
  ALONE path_extraction.cpp)
slidebase_library(generate USES table SOURCES
  abstraction.cpp bitset_transitions.cpp data_frames.cpp distributed.cpp generate.cpp multi_tile_frontier.cpp
  multiset_bfs.cpp partitions.cpp recipe.cpp shard.cpp sparse_frontier.cpp table_writer.cpp
  ALONE chunk.cpp retrograde_bfs.cpp zstd_compressor.cpp)
slidebase_library(search USES table SOURCES
  a_star.cpp bfs.cpp board_set.cpp duplicate_tile_search.cpp heuristics/abstraction_heuristic.cpp
  heuristics/abstraction_lookup.cpp heuristics/manhattan_conflict_heuristic.cpp heuristics/multi_tile_heuristic.cpp
  heuristics/pdb_heuristic.cpp ida_star.cpp move_pruning_table.cpp multi_tile_move_generator.cpp
  single_tile_move_generator.cpp transposition_table.cpp
  ALONE ida_star_factory.cpp)
slidebase_library(suboptimal USES search SOURCES
  constructive_solver.cpp labeling.cpp padded_board.cpp reduction.cpp
  ALONE beam_search.cpp)
slidebase_library(cache USES generate suboptimal SOURCES
  atomic_file.cpp file_names.cpp generate_file.cpp store.cpp svg_file.cpp table_selection_policy.cpp tables.cpp)
slidebase_library(sampling USES search cache text SOURCES
  depth_enumeration.cpp guided_random_walk.cpp random.cpp scramble.cpp)
slidebase_library(solver USES suboptimal cache text sampling SOURCES
  backend_provider.cpp batch_queries.cpp batch_scheduler.cpp compare.cpp derived_queries.cpp diagrams.cpp grade.cpp
  options.cpp search_backend.cpp shorten.cpp solver.cpp solver_backend.cpp suboptimal_solver.cpp table_backend.cpp
  table_queries.cpp upper_bound_search.cpp)
slidebase_library(api USES solver SOURCES
  board_groups.cpp error_hints.cpp execute.cpp result_writer.cpp serialize.cpp
  ALONE option_registry.cpp)
slidebase_library(verify USES table SOURCES
  neighbor_check.cpp reference_bfs.cpp verify.cpp)

# The cache has no hot loops, and compiles faster at -O2.
target_compile_options(slidebase_cache PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O2>)
# GCC 12 can crash on a precompiled header that was built at another optimization level.
set_target_properties(slidebase_cache PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

target_link_libraries(slidebase_table PRIVATE slidebase_zstd)
target_link_libraries(slidebase_generate PRIVATE slidebase_zstd)
target_include_directories(slidebase_table SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/xxhash)

set(slidebase_core ${slidebase_libraries} PARENT_SCOPE)

# Streams of boards need a JSON library, so they are built only with the programs.
if(SLIDEBASE_PROGRAMS)
  find_package(nlohmann_json 3.9 REQUIRED)
  slidebase_library(stream USES text SOURCES
    attempt_format.cpp batch_builder.cpp board_reader.cpp csv_parser.cpp fixed_format_parser.cpp header_detector.cpp
    json.cpp list_splitter.cpp)
  add_library(slidebase::records ALIAS slidebase_stream)
  set_target_properties(slidebase_stream PROPERTIES EXPORT_NAME records)
  target_link_libraries(slidebase_stream PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
endif()

add_library(slidebase_all INTERFACE)
add_library(slidebase::slidebase ALIAS slidebase_all)
set_target_properties(slidebase_all PROPERTIES EXPORT_NAME slidebase)
target_link_libraries(slidebase_all INTERFACE slidebase_solver slidebase_cache slidebase_text slidebase_verify)
