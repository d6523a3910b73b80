# Compiler settings for this project. They do not propagate to a project that embeds slidebase.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD ${SLIDEBASE_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(MSVC)
  # MSVC ignores GCC's attributes and pragmas, which are only hints, and would warn about each.
  add_compile_options(/utf-8 /bigobj /Zc:preprocessor /wd4068 /wd5030)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -ffunction-sections -fdata-sections
                      -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
  add_compile_definitions(_FILE_OFFSET_BITS=64)
endif()
if(WIN32)
  add_compile_definitions(NOMINMAX= WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # In a unity build, GCC treats each source as a header.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict) # GCC 12 sees overlaps in std::string that cannot happen.
  endif()
  if(WIN32)
    # GCC spills vectors to a stack that it hasn't aligned (its bug 54412). It needs binutils 2.38.
    add_compile_options(-Wa,-muse-unaligned-vector-move,-mbig-obj)
  endif()
endif()
if(MINGW)
  add_link_options(-static) # Avoids a dependency on the compiler's DLLs.
endif()
if(SLIDEBASE_NPM)
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
  # Emscripten turns inlining off with -Oz, which makes C++ both slower and larger.
  add_compile_options(-flto -Oz -sINLINING_LIMIT=0 -fno-rtti -mbulk-memory -msign-ext -mnontrapping-fptoint)
  # The module is a closed program with one thread, and it never exits.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fwhole-program-vtables;-fvirtual-function-elimination>"
                      -fno-threadsafe-statics -fno-c++-static-destructors)
  add_link_options(-flto -Oz)
endif()
if(SLIDEBASE_WERROR)
  add_compile_options($<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
endif()
if(SLIDEBASE_SANITIZE)
  add_compile_options(-fsanitize=${SLIDEBASE_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${SLIDEBASE_SANITIZE})
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

# The standard headers are parsed once, with slidebase_util. Only GCC lets libraries whose options
# differ share the result, and MinGW's then emits false warnings.
function(slidebase_share_standard_headers library)
  if(WIN32 OR NOT (SLIDEBASE_UNITY AND PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID STREQUAL GNU))
    return()
  elseif(library STREQUAL slidebase_util)
    target_precompile_headers(${library} PRIVATE <algorithm> <atomic> <chrono> <cmath> <filesystem> <functional>
                              <memory> <mutex> <numeric> <optional> <span> <string> <thread> <variant> <vector>)
  else()
    target_precompile_headers(${library} REUSE_FROM slidebase_util)
  endif()
endfunction()
