# libslidebase, shared and static. Each contains all core objects, so it needs no other slidebase library.
list(TRANSFORM slidebase_core REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE core_objects)

add_library(slidebase_c_objects OBJECT result_buffer.cpp slidebase.cpp solver.cpp)
target_link_libraries(slidebase_c_objects PRIVATE slidebase::api)
set_target_properties(slidebase_c_objects PROPERTIES SLIDEBASE_INTERNAL ON)
target_include_directories(slidebase_c_objects INTERFACE .)
target_compile_definitions(slidebase_c_objects PRIVATE SLIDEBASE_VERSION="${PROJECT_VERSION}")

function(slidebase_add_c_library name library_type)
  add_library(slidebase_${name} ${library_type} $<TARGET_OBJECTS:slidebase_c_objects> ${core_objects})
  add_library(slidebase::${name} ALIAS slidebase_${name})
  target_link_libraries(slidebase_${name} PRIVATE slidebase_zstd slidebase_runtime)
  target_include_directories(slidebase_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(slidebase_${name} PROPERTIES
    OUTPUT_NAME slidebase EXPORT_NAME ${name} LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endfunction()

slidebase_add_c_library(c_static STATIC)
# A C-only project does not link the C++ runtime implicitly, so c_static lists it.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES} "")
list(REMOVE_DUPLICATES cxx_runtime)
list(FILTER cxx_runtime EXCLUDE REGEX "^gcc")
set(slidebase_cxx_runtime ${cxx_runtime} PARENT_SCOPE)
list(TRANSFORM cxx_runtime REPLACE ".+" "$<$<LINK_LANGUAGE:C>:\\0>")
target_link_libraries(slidebase_c_static INTERFACE ${cxx_runtime})

if(EMSCRIPTEN) # Emscripten has no shared libraries.
  slidebase_add_c_library(c STATIC)
  set_target_properties(slidebase_c PROPERTIES OUTPUT_NAME slidebase_c)
  target_link_libraries(slidebase_c INTERFACE slidebase_runtime)
else()
  slidebase_add_c_library(c SHARED)
endif()
if(WIN32)
  # Exports come from a .def file: with dllexport, every program that links c_static would export them too.
  file(STRINGS slidebase.h functions REGEX "^SLIDEBASE_API ")
  string(REGEX MATCHALL "slidebase_[a-z_]+\\(" functions "${functions}")
  list(JOIN functions "\n" exports)
  string(REPLACE "(" "" exports "${exports}")
  file(CONFIGURE OUTPUT slidebase.def CONTENT "EXPORTS\n${exports}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS slidebase.h)
  target_sources(slidebase_c PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/slidebase.def)
  set_target_properties(slidebase_c PROPERTIES PREFIX "")
endif()
if(MSVC) # slidebase.lib is the DLL's import library.
  set_target_properties(slidebase_c_static PROPERTIES OUTPUT_NAME slidebase_static)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux OR MINGW)
  target_link_options(slidebase_c PRIVATE LINKER:--gc-sections)
endif()
