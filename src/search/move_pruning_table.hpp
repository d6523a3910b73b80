#pragma once

#include <cstdint>
#include <vector>

#include "slidebase/moves.hpp"

namespace slidebase {

/// Duplicate pruning (Taylor and Korf, 1993). A move sequence is redundant if a shorter sequence,
/// or an equally long one earlier in move order, has the same effect within the same bounding box.
/// The first optimal solution contains no redundant sequence, so pruning preserves that solution.
class MovePruningTable {
 public:
  /// The most recent moves, two bits each, with the newest in the lowest bits.
  using History = std::uint32_t;

  /// The number of previous moves that a lookup considers.
  static constexpr int kHistoryLength = 7;

  /// Returns the table for `order`, which is built on first use. Thread-safe.
  static const MovePruningTable& get_instance(MoveOrder order);

  /// Returns a mask indexed by to_index(move). `history` needs at least kHistoryLength moves.
  unsigned get_redundant_moves(History history) const {
    return redundant_moves_[history % kHistoryCount];
  }

  explicit MovePruningTable(MoveOrder order);

 private:
  static constexpr History kHistoryCount = History{1} << 2 * kHistoryLength;

  std::vector<std::uint8_t> redundant_moves_;
};

}  // namespace slidebase
