#pragma once

#include "ranking/state_indexer.hpp"
#include "slidebase/results.hpp"
#include "table/frame_cache.hpp"
#include "util/cpu.hpp"

namespace slidebase {

/// The entry of a state that cannot reach the goal. Other entries are the distance modulo 3.
inline constexpr unsigned kMod3Unreachable = 3;

/// Returns the two-bit entry `index` of the packed array `bytes`.
template <class ByteArray>
SLIDEBASE_KERNEL unsigned read_mod3_entry(const ByteArray& bytes, std::uint64_t index) {
  return bytes[index / 4] >> index % 4 * 2 & 3U;
}

/// Returns (entry - 1) mod 3, the entry of a neighbor that is one move closer to the goal.
constexpr unsigned decrement_mod3(unsigned entry) { return entry == 0 ? 2 : entry - 1; }

/// Returns the change in distance (-1, 0 or 1) between neighbors with entries `from` and `to`.
constexpr int get_mod3_delta(unsigned from, unsigned to) {
  // Two-bit fields of delta + 1, indexed by to - from + 3.
  constexpr unsigned kDeltas = 0b01'00'10'01'00'10'01;
  return static_cast<int>(kDeltas >> 2 * (3 + to - from) & 3) - 1;
}

/// Solves boards for one goal from a table of distances modulo 3 (Breyer and Korf, 2010), in
/// either metric. Neighbors' distances differ by at most 1, so the entries identify the closer
/// neighbors. Paths are limited to the table's radius, even if the entries are corrupt.
class Mod3Reader {
 public:
  Mod3Reader(const TableFile& file, const FrameCache& frame_cache, const StateIndexer& indexer,
             const Board& goal);

  const StateIndexer::GoalView& get_indexer() const { return indexer_; }
  Metric get_metric() const { return file_.get_header().metric; }
  int get_max_tiles_per_move() const { return max_tiles_per_move_; }
  unsigned read_entry(std::uint64_t index) const {
    return index == StateIndexer::kNoIndex ? kMod3Unreachable : read_mod3_entry(bytes_, index);
  }

  /// Both overloads throw ErrorCode::bad_input if a board does not have the goal's tiles.
  void solve(BoardSpan boards, MoveOrder order, SolveResult* out) const;
  SolveResult solve(const Board& board, MoveOrder order = {}) const;

  [[noreturn]] void throw_corruption() const { file_.throw_inconsistent_entries(); }

 private:
  class PathExtractor;

  const TableFile& file_;
  FrameCache::Reader bytes_;
  StateIndexer::GoalView indexer_;
  const Board& goal_ = indexer_.get_tile_classes().get_goal();
  int radius_;
  int max_tiles_per_move_;  // 1, or for Metric::multi more than any row or column has.
};

}  // namespace slidebase
