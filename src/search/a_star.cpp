#include "search/algorithms.hpp"
#include "search/search_tree.hpp"

namespace slidebase {
namespace {

/// Returns h for `child`: incrementally in this overload, and from scratch in the next.
int compute_child_h(const ManhattanConflictHeuristic& heuristic,
                    const ManhattanConflictHeuristic::State& parent, int parent_blank,
                    const Board& child) {
  return heuristic.compute_successor_h(parent, child.get_blank_cell(), parent_blank);
}

int compute_child_h(const AbstractionHeuristic& heuristic, const AbstractionHeuristic::State&, int,
                    const Board& child) {
  return AbstractionHeuristic::get_h(heuristic.make_state(child));
}

}  // namespace

// The heuristics are consistent, so a node's g is optimal when the node is expanded.
template <class HeuristicT>
SolveResult run_a_star(const Board& start, const HeuristicT& heuristic, Metric metric,
                       SearchBudget& budget) {
  const Board& goal = heuristic.get_goal();
  if (!start.is_solvable_to(goal)) return {};  // SearchStatus::unsolvable.
  using Id = SearchTree::Id;
  // An open-list entry and a g-value. A vector takes 3 times its size while it doubles.
  constexpr std::size_t kExtraBytesPerNode = 3 * (sizeof(Id) + sizeof(std::uint16_t));
  SearchTree tree(start, metric, budget.get_memory_limit(), kExtraBytesPerNode);
  std::vector<std::uint16_t> g_values{0};

  // The open list is a bucket queue indexed by f. Buckets are LIFO, which favors deeper nodes.
  std::array<std::vector<Id>, kMaxSearchDepth + 1> open;
  int f = HeuristicT::get_h(heuristic.make_state(start));
  if (f <= kMaxSearchDepth) open[f].push_back(0);  // The root's ID.

  for (; f <= kMaxSearchDepth; ++f) {
    budget.set_lower_bound(f);
    while (!open[f].empty()) {
      const Id id = open[f].back();
      open[f].pop_back();
      const Board board = tree.get_boards()[id];
      const typename HeuristicT::State state = heuristic.make_state(board);
      const int h = HeuristicT::get_h(state);
      if (g_values[id] + h != f) continue;  // Stale entry: g has decreased since the push.
      if (h == 0) return {{SearchStatus::solved, f}, tree.get_path_from_root(board)};

      const auto child_g = static_cast<std::uint16_t>(g_values[id] + 1);
      bool is_within_limits = !tree.is_full();
      tree.for_each_child(id, [&](const Board& child, MultiTileMove move) {
        is_within_limits &= budget.consume_nodes(1);
        const auto [child_id, is_new] = tree.insert(child, move);
        if (is_new) g_values.push_back(UINT16_MAX);  // Infinity.
        if (g_values[child_id] <= child_g) return;
        g_values[child_id] = child_g;
        tree.set_parent_move(child_id, move);
        const int child_f =
            child_g + compute_child_h(heuristic, state, board.get_blank_cell(), child);
        if (child_f <= kMaxSearchDepth) open[child_f].push_back(child_id);
      });
      if (is_within_limits) continue;
      return {make_unknown_result(round_up_to_parity(f, start, goal, metric),
                                  tree.is_full() ? StopReason::memory : StopReason::time),
              {}};
    }
  }
  return {make_unknown_result(round_up_to_parity(f, start, goal, metric), StopReason::length), {}};
}

template SolveResult run_a_star(const Board&, const ManhattanConflictHeuristic&, Metric,
                                SearchBudget&);
template SolveResult run_a_star(const Board&, const AbstractionHeuristic&, Metric, SearchBudget&);

}  // namespace slidebase
