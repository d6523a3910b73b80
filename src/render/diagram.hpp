#pragma once

#include <string>
#include <vector>

#include "slidebase/text.hpp"

/// Helpers shared by the text and SVG renderers.
namespace slidebase {

/// One board of a drawn solution.
struct BoardSnapshot {
  Board board;
  std::string caption;
  int previous_blank;  ///< The blank's cell before the last move; its current cell if none.

  /// Returns true if the last move slid the tile that is now on `cell`.
  bool has_tile_moved(int cell) const;
};

/// Formats a caption such as "3. up". `board` is the state before `move`.
std::string format_move_caption(std::size_t move_number, const Board& board, MultiTileMove move,
                                MoveFormat move_format);
/// Returns snapshots of `start` and of the board after each move.
std::vector<BoardSnapshot> make_snapshots(const Board& start, const MoveSequence& moves,
                                          MoveFormat move_format);

/// Throws ErrorCode::limit above kMaxDrawnCells, and ErrorCode::bad_input if `diagrams` is empty.
void require_drawable(std::int64_t cell_count);
void require_drawable(std::span<const BoardDiagram> diagrams);

/// Formats a label such as "3. Ann" from the 0-based `index` and the sanitized title.
std::string format_diagram_label(const BoardDiagram& diagram, std::size_t index);
/// Replaces ASCII control characters with spaces.
std::string replace_control_chars(std::string_view text);
/// Returns a sentence that explains `move_format`, such as "Moves say where the blank goes."
std::string format_legend(MoveFormat move_format);

/// `text` is UTF-8.
std::size_t count_code_points(std::string_view text);
/// Limits `text` to `max_length` code points, including the ellipsis that marks a truncation.
std::string truncate_with_ellipsis(std::string_view text, std::size_t max_length);

}  // namespace slidebase
