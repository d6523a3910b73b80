#include "render/diagram.hpp"

#include <algorithm>

#include "util/errors.hpp"

namespace slidebase {
namespace {

bool is_utf8_lead_byte(char byte) { return (byte & 0xC0) != 0x80; }

}  // namespace

bool BoardSnapshot::has_tile_moved(int cell) const {
  const Shape shape = board.get_shape();
  // The moved tiles lie on the line segment between the blank's previous and current cells.
  return board[cell] != 0 && board.get_blank_cell() >= 0 &&
         shape.get_manhattan_distance(previous_blank, cell) +
                 shape.get_manhattan_distance(cell, board.get_blank_cell()) ==
             shape.get_manhattan_distance(previous_blank, board.get_blank_cell());
}

std::string format_move_caption(std::size_t move_number, const Board& board, MultiTileMove move,
                                MoveFormat move_format) {
  std::string caption = str_cat(move_number, ". ");
  append_move(caption, board, move, move_format);
  return caption;
}

std::vector<BoardSnapshot> make_snapshots(const Board& start, const MoveSequence& moves,
                                          MoveFormat move_format) {
  std::vector<BoardSnapshot> snapshots{{start, "start", start.get_blank_cell()}};
  moves.for_each_move(move_format.metric, [&](MultiTileMove move) {
    const Board& board = snapshots.back().board;
    BoardSnapshot snapshot{board, format_move_caption(snapshots.size(), board, move, move_format),
                           board.get_blank_cell()};
    snapshot.board.slide_tiles(move);
    snapshots.push_back(std::move(snapshot));
    return true;  // Continues the iteration.
  });
  return snapshots;
}

void require_drawable(std::int64_t cell_count) {
  if (cell_count <= kMaxDrawnCells) return;
  throw_error(ErrorCode::limit, "too many cells to draw: expected at most ",
              format_thousands(kMaxDrawnCells), ", found ", format_thousands(cell_count));
}

void require_drawable(std::span<const BoardDiagram> diagrams) {
  if (diagrams.empty()) throw_bad_input("no board to draw");
  std::int64_t cell_count = 0;
  // Each single-tile move counts as one cell. Strips and animations apply stricter counts.
  for (const BoardDiagram& diagram : diagrams)
    cell_count +=
        diagram.board.get_shape().get_cell_count() + (diagram.moves ? diagram.moves->size() : 0);
  require_drawable(cell_count);
}

std::string replace_control_chars(std::string_view text) {
  std::string sanitized(text);
  std::replace_if(
      sanitized.begin(), sanitized.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; },
      ' ');
  return sanitized;
}

std::string format_diagram_label(const BoardDiagram& diagram, std::size_t index) {
  return str_cat(index + 1, diagram.title.empty() ? "." : ". ",
                 replace_control_chars(diagram.title));
}

std::string format_legend(MoveFormat move_format) {
  if (move_format.notation == Notation::tiles) return "Moves name the tile to slide.";
  if (move_format.direction == Direction::tile) return "Moves say where a tile goes.";
  return "Moves say where the blank goes.";
}

std::size_t count_code_points(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), is_utf8_lead_byte));
}

std::string truncate_with_ellipsis(std::string_view text, std::size_t max_length) {
  if (count_code_points(text) <= max_length) return std::string(text);
  std::size_t end = 0;
  // Advances `end` to the first byte of code point number `max_length`, counting from 1.
  for (std::size_t length = 0; !is_utf8_lead_byte(text[end]) || ++length < max_length;) ++end;
  return str_cat(text.substr(0, end), "…");
}

}  // namespace slidebase
