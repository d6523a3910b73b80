#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "slidebase/moves.hpp"

namespace slidebase {

inline constexpr int kMaxCells = 1'000'000;
/// Boards of up to this many cells are *packed*: one byte per tile, with no heap allocation.
inline constexpr int kMaxPackedCells = 100;

/// A tile of a packed board. Tiles are numbered from 1; 0 is the blank.
using Tile = std::uint8_t;

/// Board dimensions: at least 2x2 and at most kMaxCells cells. Cells are row-major indices from 0.
class Shape {
 public:
  /// The default shape is 3x3.
  constexpr Shape() = default;
  /// Throws ErrorCode::bad_input if the dimensions are out of range.
  Shape(int row_count, int column_count);

  int get_row_count() const { return row_count_; }
  int get_column_count() const { return column_count_; }
  int get_cell_count() const { return row_count_ * column_count_; }
  bool is_packed() const { return get_cell_count() <= kMaxPackedCells; }

  /// Returns the cell adjacent to `cell` in the direction `move`, or -1 if that is off the board.
  int get_neighbor(int cell, Move move) const {
    return get_neighbor(cell / column_count_, cell % column_count_, move);
  }
  int get_neighbor(int row, int column, Move move) const {
    row += get_row_delta(move);
    column += get_column_delta(move);
    const bool is_inside = static_cast<unsigned>(row) < static_cast<unsigned>(row_count_) &&
                           static_cast<unsigned>(column) < static_cast<unsigned>(column_count_);
    return is_inside ? row * column_count_ + column : -1;
  }

  /// Returns the change in cell index caused by a legal `move`.
  int get_stride(Move move) const {
    return get_row_delta(move) * column_count_ + get_column_delta(move);
  }

  int get_manhattan_distance(int from_cell, int to_cell) const;

  /// Formats as rows by columns: "4x3".
  std::string str() const;

  bool operator==(const Shape&) const = default;

 private:
  int row_count_ = 3;
  int column_count_ = 3;
};

/// A puzzle state or a goal. A board has *distinct tiles* if every tile occurs exactly once.
/// Duplicate tiles are interchangeable. A *partial* goal has wildcard cells, written `?`, which
/// match any tile that the goal does not specify.
class Board {
 public:
  /// `tiles` is a row-major permutation of 0 to cell count - 1. The constructors and the make_
  /// functions throw ErrorCode::bad_input for invalid tiles.
  Board(Shape shape, std::span<const Tile> tiles);
  Board(Shape shape, std::span<const int> tiles);

  /// Like the constructors, but `tiles` may contain duplicates.
  static Board make_with_duplicates(Shape shape, std::span<const int> tiles);
  /// Allows duplicates and wildcards: a value equal to the cell count is a wildcard. If `tiles` has
  /// no 0, the blank may be on any wildcard cell.
  static Board make_goal(Shape shape, std::span<const int> tiles);

  /// The named goals; on 3x3, 1 2 3/4 5 6/7 8 0, 0 1 2/3 4 5/6 7 8 and 1 2 3/8 0 4/7 6 5.
  static Board last(Shape shape);
  static Board first(Shape shape);
  static Board snail(Shape shape);
  /// Partial goals: `row` specifies the first row of `last`, and `fringe` also its first column.
  static Board row(Shape shape);
  static Board fringe(Shape shape);

  /// Returns true if there are neither duplicates nor wildcards.
  bool has_distinct_tiles() const { return !has_duplicates_ && !is_partial_; }
  bool has_duplicates() const { return has_duplicates_; }
  bool is_partial() const { return is_partial_; }
  /// Returns the value stored in a wildcard cell.
  int get_wildcard_tile() const { return shape_.get_cell_count(); }

  Shape get_shape() const { return shape_; }
  /// Returns the tiles in row-major order, or an empty span if the shape is not packed.
  std::span<const Tile> tiles() const {
    return {packed_tiles_.data(),
            static_cast<std::size_t>(unpacked_tiles_.empty() ? shape_.get_cell_count() : 0)};
  }
  int operator[](int cell) const {
    return unpacked_tiles_.empty() ? packed_tiles_[cell] : unpacked_tiles_[cell];
  }
  /// Returns -1 for a partial goal that does not specify the blank.
  int get_blank_cell() const { return blank_row_ * shape_.get_column_count() + blank_column_; }

  /// Moves the blank one cell. Returns false, leaving the board unchanged, if `move` is illegal.
  bool apply_move(Move move) {
    const int to_cell = shape_.get_neighbor(blank_row_, blank_column_, move);
    if (to_cell < 0 || blank_column_ < 0) return false;
    const int from_cell = get_blank_cell();
    blank_row_ += get_row_delta(move);
    blank_column_ += get_column_delta(move);
    if (unpacked_tiles_.empty()) {
      packed_tiles_[from_cell] = std::exchange(packed_tiles_[to_cell], 0);
    } else {
      std::swap(unpacked_tiles_[from_cell], unpacked_tiles_[to_cell]);
    }
    return true;
  }

  /// Applies `moves` up to the first illegal move, and returns the number applied.
  int apply_moves(const MoveSequence& moves);

  /// Like apply_move(), for a move of any number of tiles.
  bool slide_tiles(MultiTileMove move) {
    if (move.tile_count > 0 && (blank_column_ < 0 || get_moved_tile(move) == 0)) return false;
    for (int i = 0; i < move.tile_count; ++i) apply_move(move.direction);
    return true;
  }

  /// Returns the tile farthest from the blank that `move` would slide, or 0 if `move` is illegal.
  int get_moved_tile(MultiTileMove move) const {
    const int cell = shape_.get_neighbor(
        blank_row_ + get_row_delta(move.direction) * (move.tile_count - 1),
        blank_column_ + get_column_delta(move.direction) * (move.tile_count - 1), move.direction);
    return cell < 0 ? 0 : (*this)[cell];
  }

  /// Returns true if the shapes are equal and every non-wildcard cell of `goal` has its tile.
  bool matches_goal(const Board& goal) const;
  /// Throws ErrorCode::bad_input, listing the differences, unless this board has the tile counts
  /// that `goal` requires. The shapes must be equal.
  void require_goal_tiles(const Board& goal) const;
  /// Returns true if `goal` is reachable. Uses permutation parity, and no table or search.
  bool is_solvable_to(const Board& goal) const;

  /// Returns the inverse permutation: the cell of each tile. Requires distinct tiles.
  std::vector<int> compute_cells_by_tile() const;
  /// Returns the Manhattan-distance lower bound on the number of moves to `goal` in `metric`.
  std::int64_t compute_manhattan_bound(const Board& goal, Metric metric = Metric::single) const;

  /// Formats as "8 6 7/2 5 4/3 0 1".
  std::string str() const;
  void append_to(std::string& text) const;

  bool operator==(const Board&) const = default;

 private:
  Board(Shape shape, std::span<const int> tiles, bool is_goal);

  void require_cell_count(std::size_t cell_count) const;
  template <class Integer>
  void assign_permutation(std::span<const Integer> tiles);
  template <class Integer>
  void store_tiles(std::span<const Integer> tiles);

  Shape shape_;
  int blank_row_ = 0;
  int blank_column_ = 0;
  std::array<Tile, kMaxPackedCells> packed_tiles_{};
  bool has_duplicates_ = false;
  bool is_partial_ = false;
  std::vector<int> unpacked_tiles_;
};

/// A non-owning view of boards of one shape. Packed tiles are not validated on construction; the
/// functions that read them do so.
class BoardSpan {
 public:
  /// `tiles` holds consecutive packed boards. Throws ErrorCode::bad_input unless its size is a
  /// multiple of the cell count.
  BoardSpan(Shape shape, std::span<const Tile> tiles, bool allows_duplicates = false);
  explicit BoardSpan(const Board& board)
      : BoardSpan(board.get_shape(), board.tiles().data(), &board, /*size=*/1,
                  !board.has_distinct_tiles()) {}

  Shape get_shape() const { return shape_; }
  std::size_t size() const { return size_; }
  bool allows_duplicates() const { return allows_duplicates_; }
  /// Returns the tiles of the board at `index`. Requires a packed shape.
  const Tile* get_tiles(std::size_t index = 0) const {
    return tiles_ + index * shape_.get_cell_count();
  }

  /// Throws ErrorCode::bad_input, reporting `index`, if the tiles there are not a valid board.
  Board operator[](std::size_t index) const;

  /// Returns at most `count` boards, starting at index `first`.
  BoardSpan slice(std::size_t first, std::size_t count) const;

 private:
  friend class BoardList;

  BoardSpan(Shape shape, const Tile* tiles, const Board* boards, std::size_t size,
            bool allows_duplicates)
      : shape_(shape),
        tiles_(tiles),
        boards_(boards),
        size_(size),
        allows_duplicates_(allows_duplicates) {}

  Shape shape_;
  const Tile* tiles_;
  const Board* boards_;  // Null if the view has only packed tiles.
  std::size_t size_;
  bool allows_duplicates_;
  std::size_t index_offset_ = 0;  // Of a slice in the original span, for error messages.
};

/// A growable list of boards of one shape, stored as packed tiles if the shape is packed.
class BoardList {
 public:
  explicit BoardList(Shape shape = {}) : shape_(shape) {}

  Shape get_shape() const { return shape_; }
  std::size_t size() const { return size_; }
  /// The span is valid until the list is modified.
  BoardSpan view() const {
    return {shape_, packed_tiles_.data(),
            unpacked_boards_.empty() ? nullptr : unpacked_boards_.data(), size_, has_duplicates_};
  }

  /// `board` must have the list's shape.
  void push_back(const Board& board);
  /// Returns a buffer for `count` more packed boards. After writing to the buffer, pass the number
  /// of boards written to commit_append().
  Tile* prepare_append(std::size_t count);
  void commit_append(std::size_t count) { size_ += count; }
  /// Removes all boards and sets the shape, retaining the allocated capacity.
  void clear(Shape shape);

 private:
  Shape shape_;
  std::size_t size_ = 0;
  bool has_duplicates_ = false;
  std::vector<Tile> packed_tiles_;
  std::vector<Board> unpacked_boards_;
};

}  // namespace slidebase
