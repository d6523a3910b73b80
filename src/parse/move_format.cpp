#include <algorithm>
#include <charconv>

#include "parse/notation.hpp"
#include "slidebase/text.hpp"
#include "util/enum_names.hpp"

namespace slidebase {
namespace {

/// Returns the XOR mask that converts between the blank's move index and the written move index.
std::uint8_t get_direction_mask(Direction direction) {
  return direction == Direction::tile ? 1 : 0;  // Opposite moves differ in bit 0.
}

/// Writes `number` in decimal, and returns the end of the output.
char* write_number(char* out, int number) {
  constexpr int kMaxDigits = 7;  // A tile or a repeat count is at most kMaxCells.
  if (number >= 10) return std::to_chars(out, out + kMaxDigits, number).ptr;
  *out = static_cast<char>('0' + number);
  return out + 1;
}

}  // namespace

Direction parse_direction(std::string_view name) {
  return static_cast<Direction>(
      parse_enum("direction", name, std::array<std::string_view, 2>{"blank", "tile"}));
}

Notation parse_notation(std::string_view name) {
  constexpr std::array<std::string_view, 4> kNames{"letters", "counts", "words", "tiles"};
  return static_cast<Notation>(parse_enum("notation", name, kNames));
}

void append_move(std::string& text, const Board& start, MultiTileMove move,
                 MoveFormat move_format) {
  require_unambiguous_notation(start, move_format.notation);
  const std::size_t move_index =
      to_index(move.direction) ^ get_direction_mask(move_format.direction);
  switch (move_format.notation) {
    case Notation::letters: text += "udlr"[move_index]; break;
    case Notation::counts: text += "UDLR"[move_index]; break;
    case Notation::words: text += kMoveNames[move_index]; break;
    case Notation::tiles: return str_append(text, start.get_moved_tile(move));
  }
  if (move.tile_count > 1) str_append(text, move.tile_count);
}

void append_moves(std::string& text, const Board& start, const MoveSequence& moves,
                  MoveFormat move_format) {
  require_unambiguous_notation(start, move_format.notation);
  if (moves.empty()) return;
  constexpr std::size_t kMaxBytesPerMove = 8;  // Fits a word or a tile number, and a space.
  const std::size_t old_size = text.size();
  const bool is_spaced =
      move_format.notation == Notation::words || move_format.notation == Notation::tiles;
  text.resize(old_size + moves.get_letter_buffer_size() * (is_spaced ? kMaxBytesPerMove : 1));
  char* out = text.data() + old_size;
  const auto get_move_index = [&](int step) {
    return to_index(moves[step]) ^ get_direction_mask(move_format.direction);
  };
  switch (move_format.notation) {
    case Notation::letters:
      if (move_format.direction == Direction::blank) {
        out = moves.write_letters(out);
      } else {
        for (int step = 0; step < moves.size(); ++step) *out++ = "udlr"[get_move_index(step)];
      }
      break;
    case Notation::counts:
      for (int step = 0, end = 0; step < moves.size(); step = end) {
        while (end < moves.size() && moves[end] == moves[step]) ++end;
        *out++ = "UDLR"[get_move_index(step)];
        if (end - step > 1) out = write_number(out, end - step);
      }
      break;
    case Notation::words:
      for (int step = 0; step < moves.size(); ++step) {
        // Copy a fixed-size padded word, and advance past the word and one space.
        std::copy_n(&"up      down    left    right   "[kMaxBytesPerMove * get_move_index(step)],
                    kMaxBytesPerMove, out);
        out += kMoveNames[get_move_index(step)].size() + 1;
      }
      break;
    case Notation::tiles:
      Board board = start;
      moves.for_each_move(move_format.metric, [&](MultiTileMove move) {
        for (int tile = 1; tile < move.tile_count; ++tile) board.apply_move(move.direction);
        out = write_number(out, board.get_moved_tile(move.direction));
        *out++ = ' ';
        board.apply_move(move.direction);
        return true;
      });
  }
  text.resize(static_cast<std::size_t>(out - text.data()) - (is_spaced ? 1 : 0));
}

std::string format_moves(const Board& start, const MoveSequence& moves, MoveFormat move_format) {
  std::string text;
  append_moves(text, start, moves, move_format);
  return text;
}

}  // namespace slidebase
