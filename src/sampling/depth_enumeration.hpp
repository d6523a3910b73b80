#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "puzzle/tile_classes.hpp"
#include "search/board_set.hpp"
#include "slidebase/error.hpp"
#include "slidebase/table.hpp"

/// Enumeration of all boards in a depth range.
namespace slidebase {

/// The maximum number of boards that a breadth-first enumeration stores.
inline constexpr std::uint64_t kMaxBfsBoards = 1 << 22;

/// The boards in a depth range, found by breadth-first search from the goal.
class BfsEnumerator {
 public:
  /// Returns nullopt if more than `max_boards` boards are within `depth_range.max`.
  static std::optional<BfsEnumerator> try_enumerate(const Board& goal, Metric metric,
                                                    DepthRange depth_range,
                                                    const ExecutionContext& context,
                                                    std::uint64_t max_boards = kMaxBfsBoards);

  /// Returns the number of boards at each depth up to `max_depth`. Throws ErrorCode::limit if
  /// storing the boards would exceed `context.max_memory_bytes`.
  static std::vector<std::uint64_t> count_by_depth(const Board& goal, Metric metric, int max_depth,
                                                   const ExecutionContext& context);

  std::uint64_t size() const { return boards_.size() - first_id_; }
  Board operator[](std::uint64_t i) const;

 private:
  explicit BfsEnumerator(const Board& goal);

  /// Adds the next level. Returns false as soon as more than `max_boards` boards are stored.
  bool expand_level(Metric metric, const ExecutionContext& context, std::uint64_t max_boards);
  BoardSet::Id get_frontier_size() const { return boards_.size() - expanded_count_; }

  TileClasses classes_;
  BoardSet boards_;            // Stores tile classes, unless the goal has distinct tiles.
  BoardSet::Id first_id_ = 0;  // The first board in the depth range.
  BoardSet::Id expanded_count_ = 0;
};

/// Returns the ErrorCode::limit for a BFS to `max_depth` whose memory holds only `max_boards`.
Error make_bfs_memory_error(std::uint64_t max_boards, int max_depth, std::string_view option);

/// Returns the number of boards in `depth_range`, from the table's histogram.
std::uint64_t count_boards_in_range(const Table& table, DepthRange depth_range);

/// Returns true if a full scan of `table` takes at most minutes.
bool can_scan(const Table& table);

/// Calls `visit` with blocks of the indices of the boards in `depth_range`. Uses the table's stored
/// list of deepest states if that covers the range, and otherwise scans the table.
void for_each_index_block(const Table& table, DepthRange depth_range,
                          const ExecutionContext& context,
                          const std::function<void(std::span<const std::uint64_t>)>& visit);

/// Calls `visit` with blocks of the boards in `depth_range`, found by the fastest method. Throws
/// ErrorCode::limit if no method is feasible.
void for_each_board_block(const Table& table, DepthRange depth_range,
                          const ExecutionContext& context,
                          const std::function<void(BoardSpan)>& visit);

}  // namespace slidebase
