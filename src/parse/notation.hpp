#pragma once

#include "slidebase/text.hpp"
#include "util/errors.hpp"

namespace slidebase {

/// Indexed by to_index(Move).
inline constexpr std::array<std::string_view, 4> kMoveNames{"up", "down", "left", "right"};

/// Throws ErrorCode::bad_input if `notation` names moves by tile and `board` has duplicate tiles.
inline void require_unambiguous_notation(const Board& board, Notation notation) {
  if (notation == Notation::tiles && board.has_duplicates())
    throw_bad_input(
        "the notation tiles is ambiguous with duplicate tiles; use directions, such as letters");
}

}  // namespace slidebase
