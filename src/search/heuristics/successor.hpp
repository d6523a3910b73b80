#pragma once

#include <array>
#include <span>

#include "util/cpu.hpp"

/// IDA* is a template over a heuristic class, which must provide:
///
///     State, make_state(board), get_h(state)    the data in a node, and its h-value
///     StateUpdate, Successor                    the change by one move; a BasicSuccessor
///     Scratch                                   per-thread working memory
///     evaluate_successors(successors, scratch)  sets `is_within_bound` and `update`
///     apply_successor(state, successor)         applies a successor that is within the bound
///     get_goal()                                the goal board
///     MoveGenerator                             SingleTileMoveGenerator or MultiTileMoveGenerator
///     kBatchSize                                the number of nodes to expand at once
namespace slidebase {

/// A move from `parent` that IDA* passes to the heuristic for evaluation.
template <class State, class StateUpdate>
struct BasicSuccessor {
  const State* parent;
  int from_cell;         ///< The blank's cell after the move.
  int to_cell;           ///< The blank's cell before the move.
  int max_h;             ///< The largest h-value that keeps f within the bound.
  bool is_within_bound;  ///< Output.
  StateUpdate update;    ///< Output; complete only if `is_within_bound`.
};

/// Sets `is_within_bound` of each successor to test(successor), and returns the part of `buffer`
/// that lists those that passed. Branchless, because the results are unpredictable.
template <class Successor, std::size_t Capacity, class Test>
SLIDEBASE_KERNEL std::span<Successor*> filter_successors(std::span<Successor> successors,
                                                         std::array<Successor*, Capacity>& buffer,
                                                         const Test& test) {
  std::size_t count = 0;
  for (Successor& successor : successors) {
    successor.is_within_bound = test(successor);
    buffer[count] = &successor;
    count += successor.is_within_bound ? 1 : 0;
  }
  return {buffer.data(), count};
}

}  // namespace slidebase
