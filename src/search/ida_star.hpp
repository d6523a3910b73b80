#pragma once

#include <functional>
#include <optional>

#include "search/algorithms.hpp"
#include "search/transposition_table.hpp"

/// The part of IDA* (Korf, 1985) that is independent of the heuristic, and so is compiled once.
namespace slidebase {

struct IterationConfig {
  int f_bound;
  /// The tree is split at the least depth that has this many nodes, or else at `f_bound` - 1.
  std::size_t min_subtree_count = 1;
  TranspositionTable* transpositions = nullptr;
};

/// The search tree of one board, with the heuristic's type erased.
class SearchSpace {
 public:
  /// Both callbacks return false to stop the search.
  using SolutionCallback = std::function<bool(const MoveSequence&)>;
  using NodeCallback = std::function<bool(std::uint64_t node_count)>;

  virtual ~SearchSpace() = default;

  virtual int get_root_h() const = 0;
  virtual bool supports_transpositions() const = 0;
  /// Allows later iterations to omit every optimal solution except the first.
  virtual void enable_move_pruning() = 0;
  /// If the heuristic has alternative PDB lookups, selects those that generate the fewest nodes
  /// within `f_bound`, which must be below the distance. A trial stops soon after `max_nodes`. A
  /// *lookup* is one partition of the tiles into patterns, under one symmetry of the goal.
  virtual void select_lookups(int f_bound, std::uint64_t max_nodes, const SearchBudget& budget) = 0;

  /// Splits the tree into subtrees, indexed in move order, and returns their number. A goal node
  /// above the split depth is a subtree too. Adds the generated nodes to `budget`.
  virtual std::size_t begin_iteration(const IterationConfig& config, unsigned thread_count,
                                      SearchBudget& budget) = 0;
  /// Returns the number of generated nodes not yet reported to `on_nodes`. Calls with different
  /// values of `thread_index` may run concurrently.
  virtual std::uint64_t search_subtree(std::size_t subtree_index, unsigned thread_index,
                                       const SolutionCallback& on_solution,
                                       const NodeCallback& on_nodes) = 0;
};

/// Returns nullopt if no solution is within `config.f_bound`, and `unknown` if `budget` runs out.
/// The split is independent of the thread count, and so are the solutions and, without a
/// transposition table, the node count.
std::optional<SearchStatus> run_iteration(SearchSpace& space, const IterationConfig& config,
                                          const SearchRequest& request, SearchBudget& budget);

/// Runs iterations with an increasing f-bound. `start` is the root of `space`, and must be
/// solvable.
DistanceResult run_ida_star(SearchSpace& space, const Board& start, const Board& goal,
                            const SearchRequest& request, SearchBudget& budget);

}  // namespace slidebase
