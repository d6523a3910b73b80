#include "search/algorithms.hpp"
#include "search/search_tree.hpp"

namespace slidebase {
namespace {

/// One direction of a breadth-first search. The nodes from `frontier_start` on are unexpanded.
struct SearchDirection {
  SearchTree tree;
  SearchTree::Id frontier_start = 0;

  SearchTree::Id get_frontier_size() const { return tree.get_boards().size() - frontier_start; }

  /// Expands the frontier by one level, or until a new board satisfies `is_target`, and stores that
  /// board in `target`. Returns the limit that was exceeded, if any.
  template <class IsTarget>
  StopReason expand_level(SearchBudget& budget, const IsTarget& is_target,
                          std::optional<Board>& target) {
    for (const auto frontier_end = tree.get_boards().size();
         frontier_start < frontier_end && !target; ++frontier_start) {
      bool is_within_limits = !tree.is_full();
      tree.for_each_child(frontier_start, [&](const Board& child, MultiTileMove move) {
        is_within_limits &= budget.consume_nodes(1);
        if (tree.insert(child, move).is_new && is_target(child)) target = child;
      });
      if (!is_within_limits) return tree.is_full() ? StopReason::memory : StopReason::time;
    }
    return StopReason::none;
  }
};

}  // namespace

SolveResult run_bfs(const Board& start, const Board& goal, Metric metric, SearchBudget& budget) {
  if (!start.is_solvable_to(goal)) return {};  // SearchStatus::unsolvable.
  if (start.matches_goal(goal)) return {{SearchStatus::solved, /*distance=*/0}, /*moves=*/{}};
  SearchDirection direction{SearchTree(start, metric, budget.get_memory_limit())};
  const auto is_goal = [&](const Board& board) { return board.matches_goal(goal); };
  std::optional<Board> target;
  for (int length = 1;; ++length) {
    budget.set_lower_bound(length);
    const StopReason reason = direction.expand_level(budget, is_goal, target);
    if (reason != StopReason::none)
      return {make_unknown_result(round_up_to_parity(length, start, goal, metric), reason), {}};
    if (target) return {{SearchStatus::solved, length}, direction.tree.get_path_from_root(*target)};
  }
}

// Both trees contain complete, disjoint levels, so the first shared board is on a shortest path.
SolveResult run_bidirectional_bfs(const Board& start, const Board& goal, Metric metric,
                                  SearchBudget& budget) {
  if (!start.is_solvable_to(goal)) return {};  // SearchStatus::unsolvable.
  if (start == goal) return {{SearchStatus::solved, /*distance=*/0}, /*moves=*/{}};
  SearchDirection forward{SearchTree(start, metric, budget.get_memory_limit() / 2)};
  SearchDirection backward{SearchTree(goal, metric, budget.get_memory_limit() / 2)};
  std::optional<Board> target;
  for (int length = 1;; ++length) {
    budget.set_lower_bound(length);
    const bool is_forward = forward.get_frontier_size() <= backward.get_frontier_size();
    SearchDirection& direction = is_forward ? forward : backward;
    const BoardSet& opposite_boards = (is_forward ? backward : forward).tree.get_boards();
    const auto is_shared = [&](const Board& board) { return opposite_boards.find(board); };
    const StopReason reason = direction.expand_level(budget, is_shared, target);
    if (reason != StopReason::none)
      return {make_unknown_result(round_up_to_parity(length, start, goal, metric), reason), {}};
    if (!target) continue;
    MoveSequence path = forward.tree.get_path_from_root(*target);
    path.append(backward.tree.get_path_to_root(*target));
    return {{SearchStatus::solved, length}, path};
  }
}

}  // namespace slidebase
