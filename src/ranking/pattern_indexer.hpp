#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "ranking/lehmer_code.hpp"
#include "ranking/zero_region_index.hpp"

namespace slidebase {

/// An edge between configurations: one move of a pattern tile.
struct Transition {
  std::uint32_t target_configuration;
  std::uint8_t from_position;  ///< The tile's position in the permutation before the move.
  std::uint8_t to_position;
  Move move;  ///< The direction in which the blank moves.
};

/// Indexes the states of a zero-aware pattern database (Clausecker and Reinefeld, 2019), or of a
/// complete table, which is the pattern of all tiles:
///
///     index = configuration * (tile_count! / 2) + rank / 2
///
/// `rank` is the rank of the pattern tiles' permutation in scan order. A *configuration* is the
/// rest of the state: the occupied cells, the blank's zero region and the permutation's parity. In
/// a complete table the blank's scan index determines all three, and is the configuration.
class PatternIndexer {
 public:
  /// `pattern_mask` is the goal cells of the pattern tiles, and `goal_blank` the scan index of the
  /// goal's blank. A partial pattern must omit at least two tiles, so that every state is
  /// reachable.
  PatternIndexer(std::shared_ptr<const ZeroRegionIndex> regions, int goal_blank,
                 CellMask pattern_mask);

  const ZeroRegionIndex& get_regions() const { return *regions_; }
  const ScanOrder& get_scan_order() const { return regions_->get_scan_order(); }
  CellMask get_pattern_mask() const { return pattern_mask_; }
  int get_tile_count() const { return regions_->get_tile_count(); }
  bool is_complete() const { return is_complete_; }

  std::uint32_t get_configuration_count() const {
    return regions_->size() * (is_complete_ ? 1 : 2);
  }
  std::uint64_t get_states_per_configuration() const { return states_per_configuration_; }
  std::uint64_t get_state_count() const {
    return get_configuration_count() * states_per_configuration_;
  }
  /// The goal is the state with rank 0 in this configuration.
  std::uint32_t get_goal_configuration() const { return goal_configuration_; }

  std::uint32_t get_region_index(std::uint32_t configuration) const {
    return is_complete_ ? configuration : configuration / 2;
  }
  const ZeroRegionIndex::Region& get_region(std::uint32_t configuration) const {
    return (*regions_)[get_region_index(configuration)];
  }
  unsigned get_permutation_parity(std::uint32_t configuration) const {
    return (is_complete_ ? solvable_parities_ >> configuration : configuration) & 1;
  }
  /// Returns the distance modulo 2, which is equal for all states of `configuration`.
  unsigned get_distance_parity(std::uint32_t configuration) const {
    return regions_->get_cell_parity(get_region_index(configuration)) ^ goal_cell_parity_;
  }

  std::uint32_t find_configuration(CellMask tile_mask, int blank, unsigned parity) const {
    return is_complete_ ? blank : regions_->find_region_index(tile_mask, blank) * 2 + parity;
  }

  /// Calls visit(transition) for each transition from `configuration`, ordered by the blank's scan
  /// index and then by move (up, down, left, right).
  template <class Visitor>
  void for_each_transition(std::uint32_t configuration, const Visitor& visit) const {
    const auto [tile_mask, region_mask] = get_region(configuration);
    for (CellMask blanks = region_mask & get_scan_order().get_neighbor_mask(tile_mask); blanks != 0;
         blanks &= blanks - 1) {
      const int blank = std::countr_zero(blanks);
      for (const Move move : kMoves) {
        const int tile_cell = get_scan_order().get_neighbor(blank, move);
        if (tile_cell < 0 || !contains_cell(tile_mask, tile_cell)) continue;
        const CellMask next_mask = tile_mask ^ (CellMask{1} << tile_cell) ^ (CellMask{1} << blank);
        const auto from = static_cast<std::uint8_t>(count_cells_before(tile_mask, tile_cell));
        const auto to = static_cast<std::uint8_t>(count_cells_before(next_mask, blank));
        // Each tile that the moving tile passes is one transposition.
        const unsigned parity = (get_permutation_parity(configuration) ^ from ^ to) & 1U;
        visit(Transition{find_configuration(next_mask, tile_cell, parity), from, to, move});
      }
    }
  }

 private:
  std::shared_ptr<const ZeroRegionIndex> regions_;
  CellMask pattern_mask_;
  bool is_complete_;
  std::uint64_t states_per_configuration_;
  std::uint32_t goal_configuration_;
  unsigned goal_cell_parity_;
  CellMask solvable_parities_ = 0;  // Complete tables only: a bit per configuration.
};

/// Returns one indexer per mask or, without masks, the one indexer of the complete table. Patterns
/// with equal tile counts share a ZeroRegionIndex.
std::vector<PatternIndexer> make_pattern_indexers(const Board& goal,
                                                  std::span<const CellMask> pattern_masks = {});

/// Returns the goal cells of all tiles, which is the pattern mask of a complete table.
CellMask get_tile_mask(const Board& goal);

/// Returns the permutation parity of solvable boards whose blank is at scan index `blank`. Each
/// move between lines is line length - 1 transpositions.
inline unsigned get_solvable_parity(const ScanOrder& scan_order, int blank, int goal_blank) {
  return (scan_order.get_line_length() - 1) *
         (blank / scan_order.get_line_length() + goal_blank / scan_order.get_line_length()) % 2;
}

/// Returns bit 1 of `distance`, which the one-bit encodings store. It distinguishes a closer
/// neighbor from a farther neighbor, because their distances differ by 2.
constexpr unsigned get_distance_bit1(int distance) {
  return static_cast<unsigned>(distance) >> 1 & 1;
}

}  // namespace slidebase
