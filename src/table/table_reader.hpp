#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ranking/permutation_indexer.hpp"
#include "slidebase/results.hpp"

namespace slidebase {

class TableData;

/// The encoding-specific part of Table's queries, selected once when a file is opened. Table has
/// already validated the shapes, indices and output sizes that it passes. Thread-safe.
class TableReader {
 public:
  /// The maximum size of a block of boards. A block's ranks fit in the L1 cache.
  static constexpr std::size_t kBlockSize = 512;

  /// The goal of one query. Copies of a Table share a reader, and may have different goals.
  struct Goal {
    const Board& board;
    const TileLabels& labels;  ///< The result of make_labels(board).
  };

  struct BatchCost {
    int reads_per_board;         ///< The approximate number of entries that one query reads.
    std::size_t boards_per_job;  ///< Enough to amortize starting a thread.
  };

  virtual ~TableReader() = default;

  virtual TileLabels make_labels(const Board& goal) const = 0;

  /// Each of these methods has the contract of the Table method with the same name.
  virtual int distance(Goal goal, std::span<const Tile> tiles) const = 0;
  virtual std::optional<MoveSequence> solve(Goal goal, const Board& board,
                                            MoveOrder order) const = 0;
  virtual CountResult count(Goal goal, const Board& board) const = 0;
  virtual void for_each_solution(Goal goal, const Board& board, MoveOrder order,
                                 const std::function<bool(const MoveSequence&)>& visit) const = 0;
  virtual int count_optimal_prefix_moves(Goal goal, const Board& board,
                                         const MoveSequence& moves) const = 0;
  virtual Board unrank_board(Goal goal, std::uint64_t index) const = 0;
  virtual void filter_by_depth(Goal goal, DepthRange depth_range,
                               std::vector<std::uint64_t>& indices) const = 0;

  /// `needs_moves` is true for solve_block(), and false for the other two block queries.
  virtual BatchCost get_batch_cost(bool needs_moves) const = 0;
  /// Each writes the result for boards[i] to out[i]. `boards` has at most kBlockSize elements.
  virtual void distance_block(Goal goal, BoardSpan boards, int* out) const = 0;
  virtual void solve_block(Goal goal, BoardSpan boards, MoveOrder order,
                           SolveResult* out) const = 0;
  virtual void hint_block(Goal goal, BoardSpan boards, HintResult* out) const = 0;
};

/// Returns the reader for `moves` and `bits`. `data` must outlive the reader.
std::unique_ptr<const TableReader> make_permutation_table_reader(const TableData& data);
/// Returns the reader for `thirds`. `data` must outlive the reader.
std::unique_ptr<const TableReader> make_mod3_table_reader(const TableData& data);

}  // namespace slidebase
