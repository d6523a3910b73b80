#include "slidebase/board.hpp"

#include <algorithm>
#include <cstdlib>

#include "puzzle/permutation.hpp"
#include "puzzle/symmetry.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// Throws ErrorCode::bad_input, explaining why `tiles`, of the correct size, is not a permutation.
template <class Integer>
[[noreturn]] void throw_invalid_permutation(Shape shape, std::span<const Integer> tiles) {
  const auto format_tile = [](int tile) {
    return tile == 0 ? "the blank" : str_cat("tile ", tile);
  };
  const auto is_in_range = [&](int tile) { return tile >= 0 && tile < shape.get_cell_count(); };
  std::vector<int> tile_counts(tiles.size());
  for (const int tile : tiles) {
    if (is_in_range(tile)) ++tile_counts[tile];
  }
  const auto missing_tile =
      static_cast<int>(std::find(tile_counts.begin(), tile_counts.end(), 0) - tile_counts.begin());
  if (const auto invalid_tile = std::find_if_not(tiles.begin(), tiles.end(), is_in_range);
      invalid_tile != tiles.end()) {
    throw_bad_input("a ", shape.str(), " board has no tile ", *invalid_tile, ": expected 1 to ",
                    shape.get_cell_count() - 1, ", and ", format_tile(missing_tile), " is missing");
  }
  const int duplicate_tile =
      *std::find_if(tiles.begin(), tiles.end(), [&](int tile) { return tile_counts[tile] > 1; });
  throw_bad_input(
      format_tile(duplicate_tile), " appears ",
      tile_counts[duplicate_tile] == 2 ? "twice" : str_cat(tile_counts[duplicate_tile], " times"),
      ", and ", format_tile(missing_tile), " is missing");
}

/// Copies `tiles` to `out`. Returns the blank's cell, or 0 if there is no blank.
template <class Integer, class Stored>
int copy_tiles(std::span<const Integer> tiles, Stored* out) {
  std::size_t blank_cell = 0;
  for (std::size_t cell = 0; cell < tiles.size(); ++cell) {
    out[cell] = static_cast<Stored>(tiles[cell]);
    blank_cell = tiles[cell] == 0 ? cell : blank_cell;
  }
  return static_cast<int>(blank_cell);
}

}  // namespace

Shape::Shape(int row_count, int column_count) : row_count_(row_count), column_count_(column_count) {
  if (row_count < 2 || column_count < 2) {
    throw_bad_input("a board needs at least 2 rows and 2 columns, not ", row_count, "x",
                    column_count);
  }
  if (std::int64_t{row_count} * column_count > kMaxCells) {
    throw_bad_input("a board may have at most ", format_thousands(kMaxCells), " cells, not ",
                    row_count, "x", column_count);
  }
}

int Shape::get_manhattan_distance(int from_cell, int to_cell) const {
  return std::abs(from_cell / column_count_ - to_cell / column_count_) +
         std::abs(from_cell % column_count_ - to_cell % column_count_);
}

std::string Shape::str() const { return str_cat(row_count_, "x", column_count_); }

Board::Board(Shape shape, std::span<const Tile> tiles) : shape_(shape) {
  assign_permutation(tiles);
}
Board::Board(Shape shape, std::span<const int> tiles) : shape_(shape) { assign_permutation(tiles); }

void Board::require_cell_count(std::size_t cell_count) const {
  if (cell_count == static_cast<std::size_t>(shape_.get_cell_count())) return;
  throw_bad_input("a ", shape_.str(), " board has ", shape_.get_cell_count(), " cells, not ",
                  cell_count);
}

template <class Integer>
void Board::assign_permutation(std::span<const Integer> tiles) {
  require_cell_count(tiles.size());
  if (!is_tile_permutation(tiles, [](int tile) { return tile; }))
    throw_invalid_permutation(shape_, tiles);
  store_tiles(tiles);
}

template <class Integer>
void Board::store_tiles(std::span<const Integer> tiles) {
  if (!shape_.is_packed()) unpacked_tiles_.resize(tiles.size());
  const int blank_cell = unpacked_tiles_.empty() ? copy_tiles(tiles, packed_tiles_.data())
                                                 : copy_tiles(tiles, unpacked_tiles_.data());
  blank_row_ = blank_cell / shape_.get_column_count();
  // Row 0 and column -1 make get_blank_cell() return -1 for a goal without a blank.
  blank_column_ = tiles[blank_cell] == 0 ? blank_cell % shape_.get_column_count() : -1;
}

// Instantiated for board_goals.cpp.
template void Board::store_tiles(std::span<const int>);

Board Board::first(Shape shape) { return make_ordered_goal(shape, /*blank_cell=*/0); }
Board Board::last(Shape shape) { return make_ordered_goal(shape, shape.get_cell_count() - 1); }

Board Board::snail(Shape shape) {
  constexpr std::array kClockwise{Move::right, Move::down, Move::left, Move::up};
  std::vector<int> tiles(shape.get_cell_count());
  std::size_t direction_index = 0;
  for (int tile = 1, cell = 0; tile < shape.get_cell_count(); ++tile) {
    tiles[cell] = tile;
    const int next_cell = shape.get_neighbor(cell, kClockwise[direction_index]);
    if (next_cell < 0 || tiles[next_cell] != 0)
      direction_index = (direction_index + 1) % kClockwise.size();
    cell = shape.get_neighbor(cell, kClockwise[direction_index]);
  }
  return {shape, tiles};
}

// The blank's position is held in locals, because a store to a tile could alias the members.
int Board::apply_moves(const MoveSequence& moves) {
  if (blank_column_ < 0) return 0;  // A goal without a blank has no legal move.
  const auto row_count = static_cast<unsigned>(shape_.get_row_count());
  const auto column_count = static_cast<unsigned>(shape_.get_column_count());
  auto row = static_cast<unsigned>(blank_row_);
  auto column = static_cast<unsigned>(blank_column_);
  const auto apply_all = [&](auto* tiles) {
    int applied_count = 0;
    for (const int size = moves.size(); applied_count < size; ++applied_count) {
      const Move move = moves[applied_count];
      const unsigned next_row = row + get_row_delta(move);
      const unsigned next_column = column + get_column_delta(move);
      // A coordinate of -1 wraps around, so it also fails these unsigned comparisons.
      if (next_row >= row_count || next_column >= column_count) break;
      tiles[row * column_count + column] = tiles[next_row * column_count + next_column];
      row = next_row;
      column = next_column;
    }
    tiles[row * column_count + column] = 0;
    return applied_count;
  };
  const int applied_count =
      unpacked_tiles_.empty() ? apply_all(packed_tiles_.data()) : apply_all(unpacked_tiles_.data());
  blank_row_ = static_cast<int>(row);
  blank_column_ = static_cast<int>(column);
  return applied_count;
}

std::vector<int> Board::compute_cells_by_tile() const {
  std::vector<int> cells(shape_.get_cell_count());
  for (int cell = 0; cell < shape_.get_cell_count(); ++cell) cells[(*this)[cell]] = cell;
  return cells;
}

void Board::append_to(std::string& text) const {
  if (!unpacked_tiles_.empty() || is_partial_) {
    for (int cell = 0; cell < shape_.get_cell_count(); ++cell) {
      if (cell > 0) text += cell % shape_.get_column_count() == 0 ? '/' : ' ';
      if ((*this)[cell] == get_wildcard_tile()) {
        text += '?';
      } else {
        str_append(text, (*this)[cell]);
      }
    }
    return;
  }
  // Fast path: packed tiles have at most two digits. A leading zero is written, then overwritten.
  std::array<char, std::size_t{3} * kMaxPackedCells> buffer;
  char* out = buffer.data();
  const Tile* tile = packed_tiles_.data();
  for (int row = 0; row < shape_.get_row_count(); ++row) {
    for (int column = 0; column < shape_.get_column_count(); ++column, ++tile) {
      *out = static_cast<char>('0' + *tile / 10);
      out += *tile >= 10 ? 1 : 0;
      *out++ = static_cast<char>('0' + *tile % 10);
      *out++ = ' ';
    }
    out[-1] = '/';
  }
  text.append(buffer.data(), static_cast<std::size_t>(out - 1 - buffer.data()));
}

std::string Board::str() const {
  std::string text;
  append_to(text);
  return text;
}

BoardSpan::BoardSpan(Shape shape, std::span<const Tile> tiles, bool allows_duplicates)
    : BoardSpan(shape, tiles.data(), /*boards=*/nullptr, tiles.size() / shape.get_cell_count(),
                allows_duplicates) {
  if (tiles.size() % shape.get_cell_count() != 0) {
    throw_bad_input("tile count for ", shape.str(), " boards: expected a multiple of ",
                    shape.get_cell_count(), ", found ", tiles.size());
  }
}

Board BoardSpan::operator[](std::size_t index) const {
  if (boards_ != nullptr) return boards_[index];
  try {
    if (!allows_duplicates_) return {shape_, std::span(get_tiles(index), shape_.get_cell_count())};
    return Board::make_with_duplicates(shape_,
                                       std::vector<int>(get_tiles(index), get_tiles(index + 1)));
  } catch (const Error& error) {
    throw_bad_input("the board at index ", index_offset_ + index, ": ", error.what());
  }
}

BoardSpan BoardSpan::slice(std::size_t first, std::size_t count) const {
  first = std::min(first, size_);
  BoardSpan result = *this;
  result.size_ = std::min(count, size_ - first);
  result.index_offset_ += first;
  if (boards_ != nullptr) result.boards_ += first;
  // A view of unpacked Boards has no tile buffer to advance.
  if (boards_ == nullptr || shape_.is_packed()) result.tiles_ = get_tiles(first);
  return result;
}

void BoardList::push_back(const Board& board) {
  if (shape_.is_packed()) {
    std::copy(board.tiles().begin(), board.tiles().end(), prepare_append(/*count=*/1));
  } else {
    unpacked_boards_.push_back(board);
  }
  has_duplicates_ |= board.has_duplicates();
  ++size_;
}

Tile* BoardList::prepare_append(std::size_t count) {
  const std::size_t used_size = size_ * shape_.get_cell_count();
  const std::size_t required_size = used_size + count * shape_.get_cell_count();
  if (packed_tiles_.size() < required_size)
    packed_tiles_.resize(std::max(required_size, used_size + used_size / 2));
  return packed_tiles_.data() + used_size;
}

void BoardList::clear(Shape shape) {
  shape_ = shape;
  size_ = 0;
  has_duplicates_ = false;
  unpacked_boards_.clear();
}

}  // namespace slidebase
