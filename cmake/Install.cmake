# cmake --install, and CPack's .deb and .tar.gz. Nothing installed names its own prefix.

include(CMakePackageConfigHelpers)

set(libraries ${slidebase_core} slidebase_all slidebase_zstd slidebase_c slidebase_c_static)
if(SLIDEBASE_PROGRAMS)
  list(APPEND libraries slidebase_records)
  install(TARGETS slidebase slidebase-gen)
  install(FILES docs/man/slidebase.1 docs/man/slidebase-gen.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
install(TARGETS ${libraries} EXPORT slidebase-targets)
install(DIRECTORY src/include/slidebase TYPE INCLUDE)
install(FILES bindings/c/slidebase.h TYPE INCLUDE)
install(DIRECTORY data/ DESTINATION share/slidebase FILES_MATCHING PATTERN *.slide.zst)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN man EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/slidebase)
install(EXPORT slidebase-targets NAMESPACE slidebase:: DESTINATION ${package_folder})
write_basic_package_version_file(slidebase-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/slidebase-config.cmake ${PROJECT_BINARY_DIR}/slidebase-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(bindings/c/slidebase.pc.in slidebase.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/slidebase.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The slidebase authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libzstd-dev)
include(CPack)
