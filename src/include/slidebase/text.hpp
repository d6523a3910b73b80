#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "slidebase/attempt.hpp"
#include "slidebase/error.hpp"

/// Text I/O for boards, goals and moves. Invalid or ambiguous input throws ErrorCode::bad_input.
namespace slidebase {

inline constexpr std::size_t kMaxLineBytes = 1 << 28;
inline constexpr int kMaxAttemptMoves = 200'000'000;

/// Parses rows by columns: "4x3".
Shape parse_shape(std::string_view text);

/// Information about a board that is available before its text is parsed.
struct ShapeConstraints {
  /// Every board must have this shape.
  std::optional<Shape> required_shape = {};
  /// Used if the text has this many cells and does not indicate a shape.
  std::optional<Shape> default_shape = {};
  /// Whether duplicate tiles are valid, as they are if the goal has duplicates.
  bool allows_duplicates = false;
};

/// Parses one board in any format: "867254301", "8 6 7/2 5 4/3 _ 1", a printed list or a grid.
Board parse_board(std::string_view text, const ShapeConstraints& constraints = {});

/// Builds a board from row-major `tiles`, in which the blank is 0, -1 or the cell count.
/// `row_count` is 0 if unknown.
Board make_board(std::span<const int> tiles, int row_count = 0,
                 const ShapeConstraints& constraints = {});

/// A user's goal specification: the name `last`, `first`, `snail`, `row` or `fringe`, which applies
/// to any shape, or a board that may contain duplicates and wildcards.
class GoalSpec {
 public:
  /// The default goal is `last`.
  GoalSpec() = default;
  explicit GoalSpec(const Board& board);
  /// Specifies `board` for its own shape, and `last` for any other shape.
  static GoalSpec make_with_fallback(const Board& board);
  static GoalSpec parse(std::string_view text);

  /// Returns the shape if the specification determines it.
  std::optional<Shape> get_shape() const {
    return board_ && has_explicit_shape_ ? std::optional(board_->get_shape()) : std::nullopt;
  }
  /// Returns `constraints` extended by this goal's shape and duplicate tiles.
  ShapeConstraints refine_constraints(ShapeConstraints constraints) const;
  /// Returns the goal for `shape`. Throws ErrorCode::bad_input if `shape` is incompatible.
  Board to_board(Shape shape) const;

  bool operator==(const GoalSpec&) const = default;

 private:
  Board (*make_named_goal_)(Shape) = Board::last;  // Used if board_ does not apply; may be null.
  std::optional<Board> board_;
  bool has_explicit_shape_ = true;  // If false, board_ applies to any shape of its cell count.
};

/// A predefined goal.
struct NamedGoal {
  std::string_view name;
  Board (*make_goal)(Shape);
  bool is_fully_specified = true;  ///< False if the goal can contain wildcards.
};
inline constexpr std::array<NamedGoal, 5> kNamedGoals{{
    {"last", Board::last},
    {"first", Board::first},
    {"snail", Board::snail},
    {"row", Board::row, /*is_fully_specified=*/false},
    {"fringe", Board::fringe, /*is_fully_specified=*/false},
}};

/// Whether a written direction is that of the blank or of the sliding tile.
enum class Direction : std::uint8_t { blank, tile };

enum class Notation : std::uint8_t {
  letters,  ///< ullddr
  counts,   ///< UL2D2R
  words,    ///< up left left
  tiles,    ///< 5 1 4
};

Direction parse_direction(std::string_view name);
Notation parse_notation(std::string_view name);

struct MoveFormat {
  Notation notation = Notation::letters;
  Direction direction = Direction::blank;
  Metric metric = Metric::single;  ///< In `multi`, only a move's farthest tile is written.
};

/// Appends `moves`, which must be legal from `start`, to `text`.
void append_moves(std::string& text, const Board& start, const MoveSequence& moves,
                  MoveFormat move_format = {});
/// Appends one move in the format of a hint: "l", or "l2" for a move of two tiles.
void append_move(std::string& text, const Board& start, MultiTileMove move,
                 MoveFormat move_format = {});
std::string format_moves(const Board& start, const MoveSequence& moves,
                         MoveFormat move_format = {});

/// Parses moves in any notation and case, bare or as a printed list; or "unsolvable" or "-1".
Attempt parse_attempt(std::string_view text, Direction direction = Direction::blank);
/// Also accepts tiles with directions, such as "5U 8L", which must be consistent with `start`.
/// `move_format.notation` is ignored.
Attempt parse_attempt(std::string_view text, const Board& start, MoveFormat move_format = {});
/// Returns true if `line` could belong to an attempt written with one move per line.
bool is_single_move_line(std::string_view line);
/// Returns true if `line` contains only a comment, and so is not an attempt.
bool is_move_comment_line(std::string_view line);

struct TerminalOptions {
  int width = 80;           ///< In character columns. Rows of boards wrap at this width.
  bool uses_color = false;  ///< Whether to highlight the moved tile with ANSI escape codes.
};

/// Draws `start` and the board after each of `moves`, as lines of text.
std::string draw_solution(const Board& start, const MoveSequence& moves,
                          MoveFormat move_format = {}, TerminalOptions terminal = {});

// Text and SVG rendering. A single diagram is drawn with the board after each of its moves. Several
// diagrams form a worksheet, with their moves as the answer key. The functions throw
// ErrorCode::limit above kMaxDrawnCells.

/// The limit on the total cells of all boards in a drawing. An animated move counts as 100 cells.
inline constexpr std::int64_t kMaxDrawnCells = 2'000'000;

struct BoardDiagram {
  Board board;
  Board goal;
  std::string title = {};  ///< User-supplied UTF-8 text.
  std::optional<MoveSequence> moves = {};
  /// Describes `moves`, or explains their absence: "31 moves, the fewest", "unsolvable".
  std::string caption = {};
  /// Set if the search for `moves` reached a limit.
  std::optional<Error> search_error = {};
};

std::string draw_text(std::span<const BoardDiagram> diagrams, MoveFormat move_format = {},
                      TerminalOptions terminal = {});

/// The start of every SVG document that draw_svg() returns.
inline constexpr std::string_view kSvgPrefix =
    "<svg xmlns='http://www.w3.org/2000/svg' class='slidebase'";

/// Returns a self-contained SVG document: no scripts, fonts or external files, and no ids or styles
/// that affect an enclosing page, except a worksheet's A4 paper size. The text needs no escaping in
/// JSON. `animate` requires exactly one diagram.
std::string draw_svg(std::span<const BoardDiagram> diagrams, MoveFormat move_format = {},
                     bool animate = false);

}  // namespace slidebase
