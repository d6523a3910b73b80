#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "ranking/lehmer_code.hpp"
#include "ranking/rank_delta.hpp"
#include "ranking/zero_region_index.hpp"
#include "util/cpu.hpp"

namespace slidebase {

/// Probes pattern databases for a batch of moves. A database stores only bit 1 of each distance
/// (Clausecker and Reinefeld, 2019), so a search keeps the exact distance in each node, and that
/// bit tells whether a move increased or decreased it. Entries are grouped by *configuration*: the
/// pattern's occupied cells, the free region that contains the blank, and the permutation's parity.
/// A *scan index* is a cell's position in the database's cell order.
///
/// The data is a structure of arrays, processed in short loops: the arithmetic loops vectorize, and
/// the loops that read tables overlap their cache misses.
template <int MaxCells>
class PdbProbeBatch {
 public:
  using Mask = std::conditional_t<(MaxCells > 32), CellMask, std::uint32_t>;

  static constexpr std::size_t kCapacity = 256;
  static constexpr ZeroRegionIndex::SizeClass kSizeClass =
      ZeroRegionIndex::get_size_class(MaxCells);

  /// The abstract state of one pattern.
  struct PatternState {
    Mask occupied;
    std::uint32_t packed_state;  ///< Rank in bits 0-15, distance in 16-30, parity in 31.
  };

  /// The tables needed to probe one pattern.
  struct alignas(64) PatternDescriptor {
    ZeroRegionIndex::Lookup regions;
    const RankDelta* rank_deltas;
    const std::uint8_t* entries;
    std::uint32_t states_per_configuration;
    std::uint32_t state_index;  ///< The index of the PatternState in the caller's array.
  };

  static PatternState make_pattern_state(CellMask occupied, PermutationRank permutation,
                                         int distance) {
    return {static_cast<Mask>(occupied), static_cast<std::uint32_t>(permutation.rank) |
                                             permutation.parity << kParityShift |
                                             distance << kDistanceShift};
  }

  /// Sets probe `i` to move one tile of `state`. `from_bit` and `to_bit` are 1 << scan index.
  SLIDEBASE_KERNEL void set_probe(std::size_t i, const PatternDescriptor& descriptor,
                                  const PatternState& state, Mask from_bit, Mask to_bit) {
    descriptors_[i] = &descriptor;
    occupied_[i] = state.occupied;
    packed_states_[i] = state.packed_state;
    from_bits_[i] = from_bit;
    to_bits_[i] = to_bit;
  }

  /// Executes the first `count` probes.
  SLIDEBASE_KERNEL void run(std::size_t count) {
    if (count == 0) return;
    // Pad to whole vectors, so that no loop needs a scalar tail. The padding's results are unused.
    const std::size_t padded_count = (count + kSimdLanes - 1) / kSimdLanes * kSimdLanes;
    for (std::size_t i = 0; i < padded_count; ++i) move_tile(i);

    // A placement index is the same for all patterns of one shape, so any descriptor computes it.
    const ZeroRegionIndex::Lookup regions = descriptors_[0]->regions;
    for (std::size_t i = 0; i < count; ++i) {
      combination_ranks_[i] = regions.template get_placement_index<kSizeClass>(occupied_[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      descriptors_[i]->regions.template prefetch<kSizeClass>(combination_ranks_[i]);
      const std::uint32_t rank = packed_states_[i] & kRankMask;
      packed_states_[i] +=
          static_cast<std::uint32_t>(descriptors_[i]->rank_deltas[delta_indices_[i]](rank)) - rank;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const PatternDescriptor& descriptor = *descriptors_[i];
      const std::uint64_t configuration = descriptor.regions.template get_region_index<kSizeClass>(
                                              combination_ranks_[i], blank_indices_[i]) *
                                              2 +
                                          (packed_states_[i] >> kParityShift);
      const std::uint64_t index =
          configuration * descriptor.states_per_configuration + (packed_states_[i] & kRankMask) / 2;
      entry_addresses_[i] = descriptor.entries + index / 8;
      bit_indices_[i] = static_cast<std::uint32_t>(index);
      prefetch_line(entry_addresses_[i]);
    }
    for (std::size_t i = 0; i < count; ++i) entry_bytes_[i] = *entry_addresses_[i];
    // The distance decreased if the stored bit differs from bit 1 of (old distance + 1).
    for (std::size_t i = 0; i < padded_count; ++i) {
      h_decreases_[i] =
          (entry_bytes_[i] << 1 >> bit_indices_[i] % 8 ^ packed_states_[i] >> kDistanceShift) & 2;
      packed_states_[i] -= h_decreases_[i] << kDistanceShift;
    }
  }

  /// The results of run(): the state after the move, and the change in distance, which is 1 or -1.
  PatternState get_pattern_state(std::size_t i) const { return {occupied_[i], packed_states_[i]}; }
  int get_h_delta(std::size_t i) const { return 1 - static_cast<int>(h_decreases_[i]); }
  const PatternDescriptor& get_descriptor(std::size_t i) const { return *descriptors_[i]; }

 private:
  static constexpr std::size_t kSimdLanes = 16;
  static constexpr std::uint32_t kRankMask = 0xFFFF;
  static constexpr int kDistanceShift = 16;
  static constexpr int kParityShift = 31;

  template <class Item>
  struct alignas(64) Column : std::array<Item, kCapacity> {};

  /// Updates everything in probe `i` except the rank, assuming that the distance increases by 1.
  SLIDEBASE_KERNEL void move_tile(std::size_t i) {
    const std::uint32_t old_position = count_mask_cells(occupied_[i] & (from_bits_[i] - 1));
    occupied_[i] ^= from_bits_[i] ^ to_bits_[i];
    const std::uint32_t new_position = count_mask_cells(occupied_[i] & (to_bits_[i] - 1));
    delta_indices_[i] = old_position * kMaxSmallCells + new_position;
    blank_indices_[i] = count_mask_cells(from_bits_[i] - 1);
    // The parity flips if the tile passes an odd number of pattern tiles.
    packed_states_[i] += ((old_position ^ new_position) << kParityShift) + (1U << kDistanceShift);
  }

  Column<const PatternDescriptor*> descriptors_;
  Column<Mask> occupied_{};
  Column<Mask> from_bits_{};
  Column<Mask> to_bits_{};
  Column<std::uint32_t> packed_states_{};
  Column<std::uint32_t> delta_indices_;
  Column<std::uint32_t> blank_indices_;
  Column<std::uint32_t> combination_ranks_;
  Column<const std::uint8_t*> entry_addresses_;
  Column<std::uint32_t> bit_indices_{};
  Column<std::uint32_t> entry_bytes_{};
  Column<std::uint32_t> h_decreases_;  // 0 or 2, to subtract from (old distance + 1).
};

}  // namespace slidebase
