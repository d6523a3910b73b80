find_package(CLI11 2.1 REQUIRED)

add_library(slidebase_cli STATIC arguments.cpp output.cpp program.cpp progress_bar.cpp)
if(WIN32)
  set(os_source os/windows.cpp)
  target_link_libraries(slidebase_cli PRIVATE shell32)
else()
  set(os_source os/posix.cpp)
endif()
target_sources(slidebase_cli PRIVATE ${os_source})
set_source_files_properties(${os_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(slidebase_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(slidebase_cli PUBLIC slidebase::slidebase slidebase::api slidebase::records PRIVATE CLI11::CLI11)
target_compile_definitions(slidebase_cli PRIVATE
  SLIDEBASE_VERSION="${PROJECT_VERSION}"
  SLIDEBASE_INSTALLED_TABLES="${CMAKE_INSTALL_PREFIX}/share/slidebase")
set_target_properties(slidebase_cli PROPERTIES SLIDEBASE_INTERNAL ON)
slidebase_share_standard_headers(slidebase_cli)
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)

# Link statically if possible: loading shared libraries takes longer than a query.
if((SLIDEBASE_ZSTD_STATIC OR SLIDEBASE_ZSTD_SOURCE) AND NOT (SLIDEBASE_SANITIZE OR APPLE OR MSVC))
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static SLIDEBASE_LINKS_STATICALLY)
endif()

# Adds the executable `name`, built from the remaining arguments.
function(slidebase_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE slidebase_cli)
  set_target_properties(${name} PROPERTIES SLIDEBASE_INTERNAL ON)
  # The programs only parse options and print, so -O2 suffices and compiles faster.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O2>)
  if(SLIDEBASE_LINKS_STATICALLY)
    set_target_properties(${name} PROPERTIES SLIDEBASE_STATIC_ZSTD ON)
    target_link_options(${name} PRIVATE -static LINKER:--gc-sections)
  endif()
endfunction()
