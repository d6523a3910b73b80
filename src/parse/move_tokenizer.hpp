#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "parse/notation.hpp"
#include "util/enum_names.hpp"

/// Tokenizes a move list into directions and numbers. attempt_parser.cpp interprets the tokens.
namespace slidebase {

inline constexpr std::uint8_t kNoMoveIndex = 4;

inline constexpr auto kMoveIndexByLetter = [] {
  std::array<std::uint8_t, 256> moves{};
  for (std::size_t c = 0; c < moves.size(); ++c) {
    moves[c] = static_cast<std::uint8_t>(std::min<std::size_t>(
        std::string_view("udlr").find(to_lower(static_cast<char>(c))), kNoMoveIndex));
  }
  return moves;
}();

/// Returns the index in kMoveNames of u, d, l or r, in either case; otherwise kNoMoveIndex.
inline std::uint8_t parse_move_letter(char c) {
  return kMoveIndexByLetter[static_cast<unsigned char>(c)];
}

/// A direction or a number.
struct MoveToken {
  std::uint8_t move_index = kNoMoveIndex;
  bool is_attached = false;        ///< Directly adjacent to the previous token.
  bool has_ordinal_mark = false;   ///< Followed by . or ) or :.
  bool has_count_suffix = false;   ///< Followed by a line break, : or "moves".
  bool is_labeled_count = false;   ///< As in "2 moves" or "1 move".
  bool follows_delimiter = false;  ///< Separated from the previous token by more than spaces.
  int number = 0;

  bool is_number() const { return move_index == kNoMoveIndex; }
};

using MoveTokens = std::vector<MoveToken>;

/// Removes // comments from `text`, and converts arrows and Unicode punctuation to ASCII.
std::string normalize_moves(std::string_view text);

/// Tokenizes the output of normalize_moves(). Throws ErrorCode::bad_input for unrecognized text.
MoveTokens tokenize_moves(std::string_view remaining);

}  // namespace slidebase
