#pragma once

#include <array>
#include <bit>
#include <cstddef>

#include "ranking/scan_order.hpp"

/// Helpers for path extraction that are common to all encodings.
namespace slidebase {

/// Runs `query_count` path extractions round-robin, up to 48 at a time, so that each prefetch
/// completes before its query's next step. A *lookup* is the state of one active query.
/// extractor.start(query_index, lookup) and extractor.step(lookup) return true while steps remain.
template <class Extractor>
void interleave_lookups(const Extractor& extractor, std::size_t query_count) {
  std::array<typename Extractor::LookupState, 48> lookups;
  std::size_t active_count = 0;
  for (std::size_t next_query = 0; next_query < query_count || active_count > 0;) {
    for (; next_query < query_count && active_count < lookups.size(); ++next_query) {
      if (extractor.start(next_query, lookups[active_count])) ++active_count;
    }
    for (std::size_t i = 0; i < active_count; ++i) {
      if (!extractor.step(lookups[i])) lookups[i] = lookups[--active_count];
    }
  }
}

/// Precomputed masks of candidate moves. Bit i represents order[i], so the lowest set bit is the
/// first candidate in the move order.
class MoveMaskTable {
 public:
  MoveMaskTable(const ScanOrder& scan_order, MoveOrder order, Metric metric) : order_(order) {
    for (std::size_t i = 0; i < kMoves.size(); ++i) {
      for (const Move previous : kMoves) {
        if (can_follow_move(previous, order[i], metric))
          successor_masks_[to_index(previous)] |= 1U << i;
      }
      for (int blank = 0; blank < scan_order.get_cell_count(); ++blank) {
        if (scan_order.get_neighbor(blank, order[i]) >= 0) legal_masks_[blank] |= 1U << i;
      }
    }
  }

  unsigned get_legal_moves(int blank) const { return legal_masks_[blank]; }
  /// Returns the legal moves that can follow `previous` on a shortest path.
  unsigned get_moves_after(Move previous, int blank) const {
    return legal_masks_[blank] & successor_masks_[to_index(previous)];
  }
  Move get_first_move(unsigned mask) const { return order_[std::countr_zero(mask)]; }
  static unsigned remove_first_move(unsigned mask) { return mask & (mask - 1); }

 private:
  MoveOrder order_;
  std::array<std::uint8_t, kMaxIndexedCells> legal_masks_{};
  std::array<std::uint8_t, 4> successor_masks_{};
};

}  // namespace slidebase
