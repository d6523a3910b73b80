# The programs look for these in ../share/slidebase, in a build tree as in an installed one.
foreach(table 3x3-blank4-bits 3x3-blank4-moves 3x3-blank8-bits 3x3-blank8-moves)
  configure_file(${table}.slide.zst ${PROJECT_BINARY_DIR}/share/slidebase/${table}.slide.zst COPYONLY)
endforeach()
