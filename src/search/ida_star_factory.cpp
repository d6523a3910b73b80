#include "search/algorithms.hpp"
#include "search/heuristics/multi_tile_heuristic.hpp"
#include "search/search_space_impl.hpp"

namespace slidebase {
namespace {

template <class HeuristicT>
IdaStarFunction bind_heuristic(HeuristicT heuristic) {
  return [heuristic = std::move(heuristic)](const Board& board, const SearchRequest& request,
                                            SearchBudget& budget) {
    if (!board.is_solvable_to(heuristic.get_goal())) return DistanceResult{};  // Unsolvable.
    SearchSpaceImpl<HeuristicT> space(board, heuristic, request);
    return run_ida_star(space, board, heuristic.get_goal(), request, budget);
  };
}

/// Returns the Manhattan bound without searching. For the multi-tile metric, duplicate tiles or
/// wildcards above kMaxPackedCells, which no heuristic class supports.
IdaStarFunction make_bound_only_search(const Board& goal, Metric metric) {
  return [=](const Board& board, const SearchRequest& request, SearchBudget&) -> DistanceResult {
    if (!board.is_solvable_to(goal)) return {};
    const auto lower_bound = static_cast<int>(board.compute_manhattan_bound(goal, metric));
    if (lower_bound > 0)
      return make_unknown_result(round_up_to_parity(lower_bound, board, goal, metric),
                                 StopReason::size);
    request.on_solution({});
    return {SearchStatus::solved, /*distance=*/0};
  };
}

}  // namespace

IdaStarFunction make_ida_star(const Board& goal, Metric metric, Heuristic kind) {
  if (!has_standard_rules(goal, metric)) {
    if (!goal.get_shape().is_packed()) return make_bound_only_search(goal, metric);
    return bind_heuristic(AbstractionHeuristic(goal, metric, /*table=*/nullptr, /*context=*/{}));
  }
  if (!goal.get_shape().is_packed()) return bind_heuristic(LargeBoardManhattan(goal));
  return bind_heuristic(ManhattanConflictHeuristic(goal, kind));
}

IdaStarFunction make_ida_star(const Board& goal, const PatternDatabase& pdb,
                              const ExecutionContext& context) {
  if (pdb.get_info().encoding == Encoding::colours) {  // The table of a domain abstraction.
    if (MultiTileHeuristic16::supports_table(pdb, goal))
      return bind_heuristic(MultiTileHeuristic16(pdb, goal, context));
    return bind_heuristic(AbstractionHeuristic(goal, pdb.get_info().metric, &pdb, context));
  }
  if (!goal.has_distinct_tiles()) return make_duplicate_tile_search(goal, pdb, context);
  if (PdbHeuristic16::supports_table(pdb))
    return bind_heuristic(PdbHeuristic16(pdb, goal, context));
  if (PdbHeuristic26::supports_table(pdb))
    return bind_heuristic(PdbHeuristic26(pdb, goal, context));
  return bind_heuristic(PdbHeuristic64(pdb, goal, context));
}

}  // namespace slidebase
