#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "slidebase/board.hpp"
#include "slidebase/error.hpp"
#include "slidebase/execution_context.hpp"
#include "slidebase/results.hpp"
#include "slidebase/table_info.hpp"

namespace slidebase {

/// A complete distance table for one goal. Thread-safe; copies are cheap and share loaded data.
/// Each part of the file is validated on first use, so any query may throw ErrorCode::damaged or
/// ErrorCode::io. Querying a board of a different shape, or opening a pattern database, throws
/// ErrorCode::mismatch.
class Table {
 public:
  /// The table retains the thread count and memory limit (by default 512 MiB) of `context`. A table
  /// within the limit is fully loaded once enough queries have been made to amortize the load; a
  /// larger table is read through a cache.
  static Table open(const std::string& path, const ExecutionContext& context = {});
  static Table open(std::unique_ptr<RandomAccessFile> file, const ExecutionContext& context = {});
  static Table from_bytes(std::vector<std::uint8_t> bytes, const ExecutionContext& context = {});

  const TableInfo& get_info() const;
  Shape get_shape() const { return goal_.get_shape(); }
  const Board& get_goal() const { return goal_; }

  /// Returns true if `goal` has the shape and blank cell of get_goal(), and has any duplicate tiles
  /// and wildcards on the same cells.
  bool supports_goal(const Board& goal) const;
  /// Returns a copy that answers for `goal`. Throws ErrorCode::mismatch unless supports_goal(goal).
  Table with_goal(const Board& goal) const;

  /// Loads and validates the whole table now, if it is within the memory limit.
  void preload(const ExecutionContext& context = {}) const;

  /// Returns the length of a shortest solution, or kUnsolvable.
  int distance(const Board& board) const;
  /// Takes row-major `tiles` of the table's shape, which is faster than constructing a Board.
  int distance(std::span<const Tile> tiles) const;
  /// Returns the first shortest solution in `order`, or nullopt if `board` is unsolvable.
  std::optional<MoveSequence> solve(const Board& board, MoveOrder order = {}) const;
  /// Returns the distance of `board`, and the distance after each legal move.
  HintResult hint(const Board& board) const;
  /// Returns the distance of `board`, and the number of its shortest solutions.
  CountResult count(const Board& board) const;
  /// Calls `visit` for every shortest solution in `order`, until `visit` returns false.
  void for_each_solution(const Board& board, MoveOrder order,
                         const std::function<bool(const MoveSequence&)>& visit) const;

  /// Returns the length of the longest prefix of `moves` in which every move reduces the distance.
  /// Requires the encoding `moves` or `bits`.
  int count_optimal_prefix_moves(const Board& board, const MoveSequence& moves) const;

  /// Batch queries, which overlap their CPU cache misses. `out` must have an element per board.
  void distances(BoardSpan boards, std::span<int> out, const ExecutionContext& context = {}) const;
  void solve(BoardSpan boards, std::span<SolveResult> out, MoveOrder order = {},
             const ExecutionContext& context = {}) const;
  void hints(BoardSpan boards, std::span<HintResult> out,
             const ExecutionContext& context = {}) const;

  /// Returns the board with rank `index`, below TableInfo::index_count. See docs/format.md.
  Board unrank_board(std::uint64_t index) const;
  /// Returns the sorted indices of all states at `depth`; empty below TableInfo::min_stored_depth.
  std::span<const std::uint64_t> get_deepest_indices(int depth) const;
  /// Removes from `indices` every board whose distance is outside `depth_range`.
  void filter_by_depth(DepthRange depth_range, std::vector<std::uint64_t>& indices) const;

  /// Returns the array in the `bits` encoding. Throws ErrorCode::mismatch unless the table's
  /// encoding is `bits` or `moves`.
  std::vector<std::uint8_t> export_bits() const;

  /// For internal use.
  class Impl;
  Table(std::shared_ptr<const Impl> impl, const Board& goal);
  const Impl& get_impl() const { return *impl_; }

 private:
  std::shared_ptr<const Impl> impl_;
  Board goal_;
  std::array<std::uint8_t, 16> tile_labels_{};  // Each tile's index in the goal permutation.
};

/// Additive pattern databases (PDBs) or a domain abstraction: distance lower bounds that guide a
/// Solver's search where a complete table is too large. Thread-safe and cheap to copy.
class PatternDatabase {
 public:
  const TableInfo& get_info() const;
  Shape get_shape() const { return get_goal().get_shape(); }
  const Board& get_goal() const;

  /// Returns true if a reflection or rotation maps the shape and blank cell of `goal` to those of
  /// get_goal(). A goal with duplicates or wildcards must have its tile classes on identical cells.
  bool supports_goal(const Board& goal) const;

  /// For internal use.
  class Impl;
  explicit PatternDatabase(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  const Impl& get_impl() const { return *impl_; }

 private:
  std::shared_ptr<const Impl> impl_;
};

/// A complete Table or a PatternDatabase.
class AnyTable {
 public:
  /// See Table::open() for how `context` is used.
  static AnyTable open(const std::string& path, const ExecutionContext& context = {});
  static AnyTable open(std::unique_ptr<RandomAccessFile> file,
                       const ExecutionContext& context = {});
  static AnyTable from_bytes(std::vector<std::uint8_t> bytes, const ExecutionContext& context = {});

  AnyTable(Table table) : table_(std::move(table)) {}
  AnyTable(PatternDatabase table) : table_(std::move(table)) {}

  const TableInfo& get_info() const;
  const Board& get_goal() const;
  /// Throws ErrorCode::mismatch unless the table supports `goal` and, if given, `metric`.
  void require_goal_support(const Board& goal, std::optional<Metric> metric = {}) const;

  /// Throws ErrorCode::mismatch for a pattern database.
  const Table& get_complete_table() const;
  /// Returns null for a complete table.
  const PatternDatabase* get_pattern_database() const {
    return std::get_if<PatternDatabase>(&table_);
  }

 private:
  std::variant<Table, PatternDatabase> table_;
};

}  // namespace slidebase
