#pragma once

#include <optional>

#include "cache/table_selection_policy.hpp"
#include "search/search_budget.hpp"

namespace slidebase {

/// Tightens an upper bound on the distance with suboptimal solutions of increasing effort, while
/// IDA* raises the lower bound. When the bounds meet, the last and largest iteration is skipped.
/// An *effort* is a level of Options::effort, which determines the width of a beam search.
///
/// The efforts scheduled at each length depend only on the board and the goal, so the solution is
/// deterministic: that of the lowest scheduled effort that is optimal, or else that of IDA*.
class UpperBoundSearch {
 public:
  /// All arguments must outlive this object.
  UpperBoundSearch(const Board& board, const Board& goal, Tables& tables,
                   const ExecutionContext& context, SearchBudget& budget);

  /// Runs the efforts scheduled for `length`, and returns true if the best solution has that
  /// length.
  bool try_find_solution(int length);
  const std::optional<MoveSequence>& get_best_solution() const { return best_solution_; }

 private:
  using NodeCountPrediction = TableSelectionPolicy::NodeCountPrediction;

  /// Returns zeros, which schedule no effort, if the small PDB is unavailable.
  NodeCountPrediction predict_node_counts() const;
  void run_efforts_up_to(int effort);

  const Board& board_;
  const Board& goal_;
  Tables& tables_;
  const ExecutionContext& context_;
  SearchBudget& budget_;
  std::optional<NodeCountPrediction> prediction_;
  int next_effort_;
  std::optional<MoveSequence> best_solution_;
};

}  // namespace slidebase
