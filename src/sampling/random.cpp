#include "sampling/random.hpp"

#include <numeric>

#include "puzzle/tile_classes.hpp"
#include "sampling/goal_blank.hpp"

namespace slidebase {
namespace {

std::uint64_t generate_seed() {
  std::random_device device;
  return std::uint64_t{device()} << 32 | device();
}

}  // namespace

Random::Random(std::optional<std::uint64_t> seed) : engine_(seed ? *seed : generate_seed()) {}

Board Random::sample_board(const Board& goal, bool is_solvable) {
  if (!goal.has_distinct_tiles()) return sample_arrangement(goal, is_solvable);
  std::vector<int> tiles(goal.get_shape().get_cell_count());
  std::iota(tiles.begin(), tiles.end(), 0);
  shuffle_prefix(std::span(tiles), tiles.size() - 1);
  Board board(goal.get_shape(), tiles);
  if (board.is_solvable_to(goal) == is_solvable) return board;
  // Swapping two tiles is a bijection between the solvable and the unsolvable boards.
  const std::size_t first = board.get_blank_cell() < 2 ? 2 : 0;  // Avoids the blank's cell.
  std::swap(tiles[first], tiles[first + 1]);
  return {goal.get_shape(), tiles};
}

Board Random::sample_arrangement(const Board& goal, bool is_solvable) {
  // Only the last goal state is needed, and all of them would take memory quadratic in the cells.
  const TileClasses classes(pin_goal_blank(goal, [](int) { return true; }));
  const Board solved_board = classes.to_board(classes.enumerate_goal_states().back());
  std::vector<int> tiles(goal.get_shape().get_cell_count());
  for (int cell = 0; cell < std::ssize(tiles); ++cell) tiles[cell] = solved_board[cell];
  for (;;) {
    shuffle_prefix(std::span(tiles), tiles.size() - 1);
    const Board board = Board::make_with_duplicates(goal.get_shape(), tiles);
    if (board.is_solvable_to(goal) == is_solvable) return classes.fix_parity(board);
  }
}

}  // namespace slidebase
