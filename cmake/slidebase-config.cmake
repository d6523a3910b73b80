include(CMakeFindDependencyMacro)
if(NOT EMSCRIPTEN)
  find_dependency(Threads)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/slidebase-targets.cmake)

# Unless zstd was built with slidebase, it may be anywhere on this machine's CMAKE_PREFIX_PATH.
get_target_property(slidebase_zstd_kind slidebase::zstd TYPE)
if(slidebase_zstd_kind STREQUAL INTERFACE_LIBRARY)
  find_library(SLIDEBASE_ZSTD_LIBRARY NAMES zstd zstd_static REQUIRED)
  set_property(TARGET slidebase::zstd PROPERTY INTERFACE_LINK_LIBRARIES ${SLIDEBASE_ZSTD_LIBRARY})
endif()
