# slidebase.wasm exports the C API. It uses no Emscripten JavaScript: runtime.ts supplies its imports.

add_executable(slidebase_wasm host.cpp ../c/result_buffer.cpp ../c/slidebase.cpp ../c/solver.cpp)
target_include_directories(slidebase_wasm PRIVATE ../c)
target_link_libraries(slidebase_wasm PRIVATE slidebase::api)
set_target_properties(slidebase_wasm PROPERTIES OUTPUT_NAME slidebase SUFFIX .wasm SLIDEBASE_INTERNAL ON)

set(throw_system_error _ZNSt3__220__throw_system_errorEiPKc) # host.cpp replaces it.
target_compile_definitions(slidebase_wasm PRIVATE SLIDEBASE_VERSION="${PROJECT_VERSION}"
                           SLIDEBASE_REPLACED="__wrap_${throw_system_error}")

set(exports last_error open_memory with_goal close parse distance solve
            solver_create solver_close solver_table ask json)
list(JOIN exports ",_slidebase_" exports)
# The extra Binaryen passes save 2 KB of download.
target_link_options(slidebase_wasm PRIVATE --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
                    -sMALLOC=emmalloc -sFILESYSTEM=0 -sTOTAL_STACK=1MB -sINITIAL_MEMORY=4MB
                    -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0
                    -sEXPORTED_FUNCTIONS=_malloc,_free,_watch_progress,_slidebase_${exports}
                    -Wl,--wrap=${throw_system_error}
                    -sBINARYEN_EXTRA_PASSES=--low-memory-unused,--zero-filled-memory,-Oz,-Oz,-Oz,-Oz)

# Only these files are compiled with inlining. All other files are optimized for minimum size.
set(hot_sources search/ida_star_factory.cpp suboptimal/beam_search.cpp)
list(TRANSFORM hot_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
set_source_files_properties(${hot_sources} DIRECTORY ${PROJECT_SOURCE_DIR}/src PROPERTIES COMPILE_OPTIONS "-Os;-sINLINING_LIMIT=0")

install(TARGETS slidebase_wasm DESTINATION .)
slidebase_notices(licences xxhash zstd emscripten) # Emscripten's notice covers its musl and libc++.
