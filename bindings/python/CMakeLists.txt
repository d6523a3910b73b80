find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
# nanobind's version file accepts only a request within its own major version, so none is passed.
find_package(nanobind CONFIG REQUIRED)
if(nanobind_VERSION VERSION_LESS 2.5)
  message(FATAL_ERROR "slidebase needs nanobind 2.5 or later, but found ${nanobind_VERSION}.")
endif()

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS convert.cpp data_frame.cpp module.cpp queries.cpp)
target_link_libraries(_core PRIVATE slidebase::api)
set_target_properties(_core PROPERTIES SLIDEBASE_INTERNAL ON)
target_compile_definitions(_core PRIVATE SLIDEBASE_VERSION="${PROJECT_VERSION}")
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Debian's static zstd isn't position-independent, but links if its symbols stay hidden.
  set_target_properties(_core PROPERTIES SLIDEBASE_STATIC_ZSTD ON)
  target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
endif()

install(TARGETS _core DESTINATION slidebase)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/data DESTINATION slidebase FILES_MATCHING PATTERN *.slide.zst)

# nanobind's license is in its package metadata, and robin-map's is the first comment of each header.
file(GLOB_RECURSE notice ${nanobind_DIR}/../../nanobind-*.dist-info/LICENSE)
set(SLIDEBASE_NOTICE_nanobind ${notice} CACHE FILEPATH "")
file(READ ${nanobind_DIR}/../ext/robin_map/include/tsl/robin_map.h header)
string(FIND "${header}" "*/" comment_end)
string(SUBSTRING "${header}" 0 ${comment_end} notice)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/robin-map.txt "${notice}")
set(SLIDEBASE_NOTICE_robin-map ${CMAKE_CURRENT_BINARY_DIR}/robin-map.txt CACHE FILEPATH "")
slidebase_notices(${SKBUILD_METADATA_DIR}/licenses xxhash zstd nanobind robin-map)
