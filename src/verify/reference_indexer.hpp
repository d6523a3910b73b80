#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "ranking/pattern_indexer.hpp"
#include "util/cpu.hpp"

namespace slidebase {

/// A reference implementation of the state graph: a move unranks the state, slides a tile and ranks
/// the result from scratch. Deliberately independent of RankDelta and of the generator's bit
/// shuffles, so that verification does not share their bugs.
class ReferenceIndexer {
 public:
  struct StateId {
    std::uint32_t configuration;  ///< Occupied cells, blank's region and parity: PatternIndexer.
    std::uint64_t offset;         ///< The index within the configuration: rank / 2.

    bool operator==(const StateId&) const = default;
  };

  explicit ReferenceIndexer(const PatternIndexer& indexer) : indexer_(indexer) {}

  const PatternIndexer& get_pattern_indexer() const { return indexer_; }
  StateId get_goal_state() const { return {indexer_.get_goal_configuration(), /*offset=*/0}; }
  std::uint64_t to_index(StateId state) const {
    return state.configuration * indexer_.get_states_per_configuration() + state.offset;
  }
  StateId to_state(std::uint64_t index) const {
    return {static_cast<std::uint32_t>(index / indexer_.get_states_per_configuration()),
            index % indexer_.get_states_per_configuration()};
  }

  /// Calls visit(neighbor_index) for each state that is one tile move from `state`.
  template <class Visitor>
  SLIDEBASE_KERNEL void for_each_neighbor(StateId state, const Visitor& visit) const {
    const auto [tile_mask, region_mask] = indexer_.get_region(state.configuration);
    const PackedPermutation permutation = decode_permutation(state);
    const auto count_before = [](CellMask mask, int scan_index) {
      return std::popcount(mask & ((CellMask{1} << scan_index) - 1));
    };
    for (CellMask blanks = region_mask; blanks != 0; blanks &= blanks - 1) {
      const int blank = std::countr_zero(blanks);
      for (const Move move : kMoves) {
        const int tile_cell = indexer_.get_scan_order().get_neighbor(blank, move);
        if (tile_cell < 0 || !contains_cell(tile_mask, tile_cell)) continue;
        const CellMask next_mask = tile_mask ^ (CellMask{1} << tile_cell) ^ (CellMask{1} << blank);
        PackedPermutation other_tiles = permutation;
        const PackedPermutation tile = remove_tile(other_tiles, count_before(tile_mask, tile_cell));
        const PackedPermutation moved =
            insert_tile(other_tiles, tile, count_before(next_mask, blank));
        visit(to_index(rank_state(moved, next_mask, tile_cell)));
      }
    }
  }

 private:
  /// The pattern tiles in scan order, four bits each, numbered from 1.
  using PackedPermutation = std::uint64_t;

  SLIDEBASE_KERNEL PackedPermutation decode_permutation(StateId state) const {
    const int tile_count = indexer_.get_tile_count();
    std::array<unsigned, kMaxSmallCells> digits;
    std::uint64_t quotient = state.offset;
    unsigned digit_sum = indexer_.get_permutation_parity(state.configuration);
#pragma GCC unroll 16
    for (unsigned radix = 3; radix < kMaxSmallCells; ++radix) {
      digit_sum += digits[radix] = static_cast<unsigned>(quotient % radix);
      quotient /= radix;
    }
    // `offset` omits the radix-2 Lehmer digit, which the permutation's parity determines.
    digits[2] = digit_sum % 2;
    digits[1] = 0;

    PackedPermutation unused_tiles = 0x0FEDCBA987654321;  // Tiles 1 to 15 in ascending order.
    PackedPermutation permutation = 0;
    for (int i = 0; i < tile_count; ++i)
      permutation |= remove_tile(unused_tiles, static_cast<int>(digits[tile_count - i])) << 4 * i;
    return permutation;
  }

  SLIDEBASE_KERNEL static PackedPermutation get_prefix(PackedPermutation permutation,
                                                       int position) {
    return permutation & ((PackedPermutation{1} << 4 * position) - 1);
  }
  /// Removes and returns the tile at `position`.
  SLIDEBASE_KERNEL static PackedPermutation remove_tile(PackedPermutation& permutation,
                                                        int position) {
    const PackedPermutation suffix = permutation >> 4 * position;
    permutation = get_prefix(permutation, position) | suffix >> 4 << 4 * position;
    return suffix & 15;
  }
  SLIDEBASE_KERNEL static PackedPermutation insert_tile(PackedPermutation permutation,
                                                        PackedPermutation tile, int position) {
    const PackedPermutation suffix = permutation >> 4 * position << 4 | tile;
    return get_prefix(permutation, position) | suffix << 4 * position;
  }

  /// Returns the state whose tiles occupy `tile_mask`, with the blank at scan index `blank`.
  SLIDEBASE_KERNEL StateId rank_state(PackedPermutation permutation, CellMask tile_mask,
                                      int blank) const {
    std::uint64_t rank = 0;
    unsigned inversions = 0;
    // A bit for each tile that has not been ranked yet.
    unsigned remaining = ~1U;
    for (int suffix_length = indexer_.get_tile_count() - 1; suffix_length > 0;
         --suffix_length, permutation >>= 4) {
      const unsigned tile = 1U << (permutation & 15);
      remaining ^= tile;
      const auto digit = static_cast<unsigned>(std::popcount(remaining & (tile - 1)));
      rank += digit * kFactorials[suffix_length];
      inversions += digit;
    }
    return {indexer_.find_configuration(tile_mask, blank, inversions % 2), rank / 2};
  }

  const PatternIndexer& indexer_;
};

}  // namespace slidebase
