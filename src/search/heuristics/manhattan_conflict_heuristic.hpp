#pragma once

#include <array>
#include <cstdint>

#include "search/heuristics/successor.hpp"
#include "search/single_tile_move_generator.hpp"
#include "slidebase/board.hpp"
#include "slidebase/options.hpp"

namespace slidebase {

/// The heuristics that need no table, on a packed board: misplaced tiles, Manhattan distance, or
/// Manhattan distance with linear conflicts. successor.hpp describes the interface.
class ManhattanConflictHeuristic {
 public:
  struct State {
    /// The goal cell of the tile on each cell, or kNoTile for the blank.
    std::array<std::uint8_t, kMaxPackedCells> goal_cells;
    int h_value;
  };

  struct StateUpdate {
    int h_value;
  };
  struct Scratch {};
  using Successor = BasicSuccessor<State, StateUpdate>;
  using MoveGenerator = SingleTileMoveGenerator;

  static constexpr std::size_t kBatchSize = 1;

  ManhattanConflictHeuristic(const Board& goal, Heuristic kind);

  const Board& get_goal() const { return goal_; }

  State make_state(const Board& board) const;
  static int get_h(const State& state) { return state.h_value; }
  /// Returns h after the tile on `from_cell` slides to the blank on `to_cell`.
  int compute_successor_h(const State& state, int from_cell, int to_cell) const;

  void evaluate_successors(std::span<Successor> successors, Scratch&) const {
    for (Successor& successor : successors) {
      successor.update.h_value =
          compute_successor_h(*successor.parent, successor.from_cell, successor.to_cell);
      successor.is_within_bound = successor.update.h_value <= successor.max_h;
    }
  }
  static void apply_successor(State& state, const Successor& successor) {
    state.goal_cells[successor.to_cell] =
        std::exchange(state.goal_cells[successor.from_cell], kNoTile);
    state.h_value = successor.update.h_value;
  }

 private:
  static constexpr std::uint8_t kNoTile = kMaxPackedCells;
  enum Axis : std::uint8_t { kRow, kColumn };

  int get_tile_cost(int goal_cell, int cell) const;
  /// Returns the linear conflict penalty of one row or column, as if `changed_cell` contained the
  /// tile of `changed_goal_cell`. A `changed_cell` of -1 evaluates `state` unchanged.
  int compute_conflict_cost(const State& state, Axis axis, int line, int changed_cell,
                            int changed_goal_cell) const;

  Board goal_;
  Heuristic kind_;
  std::array<std::uint8_t, kMaxPackedCells> goal_cell_by_tile_{};
  /// The row and the column of each cell. Those of kNoTile match no line.
  std::array<std::array<std::uint8_t, kMaxPackedCells + 1>, 2> coordinates_{};
};

}  // namespace slidebase
