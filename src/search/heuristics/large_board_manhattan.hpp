#pragma once

#include <algorithm>
#include <vector>

#include "search/heuristics/successor.hpp"
#include "search/inline_path.hpp"
#include "search/single_tile_move_generator.hpp"
#include "slidebase/board.hpp"

namespace slidebase {

/// The Manhattan distance for boards too large to copy into each node. A state stores its path from
/// the root, and identifies a tile by undoing that path. successor.hpp describes the interface.
class LargeBoardManhattan {
 public:
  struct State {
    const Board* root;
    InlinePath moves;
    int h_value;
  };

  struct StateUpdate {
    Move move;
    int h_value;
  };
  struct Scratch {};
  using Successor = BasicSuccessor<State, StateUpdate>;
  using MoveGenerator = SingleTileMoveGenerator;

  static constexpr std::size_t kBatchSize = 1;

  explicit LargeBoardManhattan(const Board& goal)
      : goal_(goal), goal_cell_by_tile_(goal.compute_cells_by_tile()) {}

  const Board& get_goal() const { return goal_; }

  /// `board` must outlive the returned state and its descendants.
  State make_state(const Board& board) const {
    return {&board, /*moves=*/{}, static_cast<int>(board.compute_manhattan_bound(goal_))};
  }
  static int get_h(const State& state) { return state.h_value; }

  void evaluate_successors(std::span<Successor> successors, Scratch&) const {
    for (Successor& successor : successors) {
      successor.update = compute_update(*successor.parent, successor.from_cell, successor.to_cell);
      successor.is_within_bound = successor.update.h_value <= successor.max_h;
    }
  }
  static void apply_successor(State& state, const Successor& successor) {
    state.moves.push_back(successor.update.move);
    state.h_value = successor.update.h_value;
  }

 private:
  StateUpdate compute_update(const State& state, int from_cell, int to_cell) const {
    const Shape shape = goal_.get_shape();
    // Trace the moving tile back to its cell on the root board.
    int root_cell = from_cell;
    for (int i = state.moves.size() - 1, blank = to_cell; i >= 0; --i) {
      const int previous_blank = blank - shape.get_stride(state.moves[i]);
      if (root_cell == previous_blank) root_cell = blank;
      blank = previous_blank;
    }
    const int goal_cell = goal_cell_by_tile_[(*state.root)[root_cell]];
    return {*std::find_if(kMoves.begin(), kMoves.end(),
                          [&](Move move) { return to_cell + shape.get_stride(move) == from_cell; }),
            state.h_value + shape.get_manhattan_distance(to_cell, goal_cell) -
                shape.get_manhattan_distance(from_cell, goal_cell)};
  }

  Board goal_;
  std::vector<int> goal_cell_by_tile_;
};

}  // namespace slidebase
