// Search for goals with few interchangeable tiles, where additive PDBs are far stronger than a
// domain abstraction. Each assignment of those tiles to goal cells yields a board of distinct
// tiles, and each solution of the original board solves exactly one assignment.

#include <algorithm>

#include "puzzle/symmetry.hpp"
#include "search/algorithms.hpp"

namespace slidebase {
namespace {

constexpr double kMaxAssignments = 6'000;

struct TileAssignment {
  Board board;
  int f_bound;  // A lower bound on the distance of `board`.
};

/// Returns every assignment of the tiles of `board` that is solvable to `distinct_goal`.
std::vector<TileAssignment> enumerate_assignments(const Board& board, const TileClasses& classes,
                                                  const Board& distinct_goal) {
  const int cell_count = distinct_goal.get_shape().get_cell_count();
  std::vector<std::vector<int>> labels(classes.get_class_count() + 1);
  for (int cell = 0; cell < cell_count; ++cell)
    labels[classes.get_cell_class(cell)].push_back(distinct_goal[cell]);
  // With any_of(), this is an odometer: a class that wraps around carries into the next class.
  const auto advance_labels = [](std::vector<int>& class_labels) {
    return std::next_permutation(class_labels.begin(), class_labels.end());
  };
  std::vector<TileAssignment> assignments;
  std::vector<int> tiles(cell_count);
  do {
    std::vector<std::size_t> used_counts(labels.size());
    for (int cell = 0; cell < cell_count; ++cell) {
      const int tile_class = classes.get_tile_class(board[cell]);
      tiles[cell] = labels[tile_class][used_counts[tile_class]++];
    }
    const Board labeled(distinct_goal.get_shape(), tiles);
    if (labeled.is_solvable_to(distinct_goal))
      assignments.push_back(
          {labeled, static_cast<int>(labeled.compute_manhattan_bound(distinct_goal))});
  } while (std::any_of(labels.begin(), labels.end(), advance_labels));
  return assignments;
}

/// Compares two sequences of equal length lexicographically by `order`.
bool precedes_in_move_order(const MoveSequence& lhs, const MoveSequence& rhs, MoveOrder order) {
  for (int i = 0; i < lhs.size(); ++i) {
    if (lhs[i] == rhs[i]) continue;
    return std::find(order.begin(), order.end(), lhs[i]) <
           std::find(order.begin(), order.end(), rhs[i]);
  }
  return false;
}

/// Deepens all `assignments` in lockstep, and reports the shortest solutions in move order.
DistanceResult search_assignments(std::vector<TileAssignment> assignments,
                                  const IdaStarFunction& ida_star, const SearchRequest& request,
                                  SearchBudget& budget) {
  std::vector<MoveSequence> paths;
  SearchRequest subrequest = request;
  subrequest.on_solution = [&](const MoveSequence& path) {
    paths.push_back(path);
    return request.find_all;
  };
  const auto has_lower_f = [](const TileAssignment& lhs, const TileAssignment& rhs) {
    return lhs.f_bound < rhs.f_bound;
  };
  while (paths.empty()) {
    const int f_bound =
        std::min_element(assignments.begin(), assignments.end(), has_lower_f)->f_bound;
    if (f_bound > std::min(request.depth_range.max, kMaxSearchDepth))
      return make_unknown_result(f_bound, StopReason::length);
    subrequest.depth_range = {f_bound, f_bound};
    for (TileAssignment& assignment : assignments) {
      if (assignment.f_bound > f_bound) continue;
      const DistanceResult result = ida_star(assignment.board, subrequest, budget);
      // Without a proof that the distance exceeds f_bound, `unknown` means that `budget` ran out.
      if (result.status == SearchStatus::unknown && result.distance <= f_bound) return result;
      assignment.f_bound = result.distance;
    }
  }
  std::sort(paths.begin(), paths.end(), [&](const MoveSequence& lhs, const MoveSequence& rhs) {
    return precedes_in_move_order(lhs, rhs, request.move_order);
  });
  for (const MoveSequence& path : paths) {
    if (!request.on_solution(path)) break;
  }
  return {SearchStatus::solved, paths[0].size()};
}

}  // namespace

bool has_few_tile_assignments(const Board& goal, Metric metric) {
  // Additive PDBs require the single-tile metric, and a goal that specifies the blank.
  if (goal.has_distinct_tiles() || !has_fixed_length_parity(goal, metric)) return false;
  const TileClasses classes(goal);
  double assignment_count = 1;
  for (int tile_class = 1; tile_class <= classes.get_class_count(); ++tile_class) {
    for (int factor = 2;
         factor <= classes.get_class_size(tile_class) && assignment_count <= kMaxAssignments;
         ++factor)
      assignment_count *= factor;
  }
  return assignment_count <= kMaxAssignments;
}

IdaStarFunction make_duplicate_tile_search(const Board& goal, const PatternDatabase& pdb,
                                           const ExecutionContext& context) {
  const Board distinct_goal = make_ordered_goal(goal.get_shape(), goal.get_blank_cell());
  return [distinct_goal, classes = TileClasses(goal),
          ida_star = make_ida_star(distinct_goal, pdb, context)](
             const Board& board, const SearchRequest& request, SearchBudget& budget) {
    return search_assignments(enumerate_assignments(board, classes, distinct_goal), ida_star,
                              request, budget);
  };
}

}  // namespace slidebase
