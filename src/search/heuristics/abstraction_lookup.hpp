#pragma once

#include <array>
#include <vector>

#include "table/table_data.hpp"
#include "util/cpu.hpp"

namespace slidebase {

/// Reads lower bounds from the table of a domain abstraction, which maps tile classes to fewer
/// colors. The table stores distances modulo 3 (Breyer and Korf, 2010), so a search keeps the exact
/// distance in each node and updates it from the successor's entry. The table reads the cells in
/// *lines* parallel to the shorter side; a *scan index* is a position in that order.
class AbstractionLookup {
 public:
  /// Maps a board to the table's abstract state under one symmetry.
  struct Projection {
    std::array<std::uint8_t, kMaxIndexedCells> scan_indices;  ///< Indexed by cell.
    std::array<std::uint8_t, kMaxIndexedCells> colors;        ///< Indexed by tile class.
  };

  /// The multiset rank of an abstract state, and its distance.
  struct AbstractDistance {
    std::uint32_t rank;
    std::int16_t distance;
    std::uint16_t distance_mod3;
  };

  /// Loads the entire table.
  AbstractionLookup(const PatternDatabase& table, const ExecutionContext& context);

  const MultisetIndexer& get_indexer() const { return *indexer_; }
  /// Returns one projection per symmetry that maps the goal of `classes` onto the table's goal.
  std::vector<Projection> make_projections(const TileClasses& classes) const;

  /// Computes an exact distance by descending to the goal. `blank_index` is a scan index.
  AbstractDistance probe_root(std::uint32_t rank, int blank_index) const;

  /// Returns the distance of the state (`rank`, `blank_index`), which is a neighbor of `parent`.
  SLIDEBASE_KERNEL AbstractDistance probe_successor(const AbstractDistance& parent,
                                                    std::uint32_t rank, int blank_index) const {
    const unsigned entry = read_mod3_entry(entries_, indexer_->get_index(rank, blank_index));
    return {
        rank,
        static_cast<std::int16_t>(parent.distance + get_mod3_delta(parent.distance_mod3, entry)),
        static_cast<std::uint16_t>(entry)};
  }

  /// Returns true if moving the blank within the line that starts at scan index `line_start`
  /// reaches a state closer to the goal than `abstract`. Requires lines of at most 4 cells.
  SLIDEBASE_KERNEL bool has_closer_state_in_line(const AbstractDistance& abstract,
                                                 int line_start) const {
    constexpr unsigned kLowBits = 0b01'01'01'01;
    const unsigned line_length = indexer_->get_scan_order().get_line_length();
    const std::uint64_t first_index = indexer_->get_index(abstract.rank, line_start);
    const std::uint64_t last_index = first_index + line_length - 1;
    const unsigned bytes = entries_[first_index / 4] | entries_[last_index / 4] << 8;
    // XOR with (distance - 1) mod 3 in every 2-bit field: a zero field is a closer state.
    const unsigned differences =
        bytes >> first_index % 4 * 2 ^ (abstract.distance_mod3 + 2U) % 3 * kLowBits;
    return (~(differences | differences >> 1) & kLowBits >> 2 * (4 - line_length)) != 0;
  }

  SLIDEBASE_KERNEL void prefetch(std::uint32_t rank, int blank_index) const {
    prefetch_line(entries_ + indexer_->get_index(rank, blank_index) / 4);
  }

 private:
  PatternDatabase table_;
  const MultisetIndexer* indexer_;
  const std::uint8_t* entries_;  // Four 2-bit entries per byte.
};

}  // namespace slidebase
