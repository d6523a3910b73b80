#pragma once

#include <cstdint>
#include <vector>

#include "ranking/scan_order.hpp"
#include "util/cpu.hpp"
#include "util/memory.hpp"

namespace slidebase {

/// Returns the binomial coefficient C(n, k), in double precision.
double compute_binomial(int n, int k);

/// Indexes the (placement, zero region) pairs of a zero-aware pattern database. A *placement* is
/// the set of cells that the pattern tiles occupy, and a *zero region* is a connected component of
/// the other cells. Pairs are ordered by the mask of free cells, then by the region's lowest scan
/// index. All patterns with the same tile count can share one index.
class ZeroRegionIndex {
 public:
  struct Region {
    CellMask tile_mask;
    CellMask region_mask;  ///< The cells that the blank can reach without moving a pattern tile.
  };

  /// Maps each free cell of one placement to its region index, for at most 16 cells. Packed into
  /// one word, because search speed depends on how many placements fit in the CPU cache.
  class SmallPlacement {
   public:
    std::uint32_t get_region_index(int scan_index) const {
      return static_cast<std::uint32_t>((packed_ >> kFirstRegionShift) +
                                        (packed_ >> 3 * scan_index & 7));
    }

   private:
    friend class ZeroRegionIndex;
    static constexpr int kFirstRegionShift = 3 * kMaxSmallCells;
    // Three bits per cell for the region's relative index, then the first region's index.
    std::uint64_t packed_ = 0;
  };

  /// A placement on more than 16 cells. The blank is nearly always in the largest region, or in the
  /// only other region.
  struct LargePlacement {
    CellMask largest_mask;
    std::uint32_t largest_index;
    /// The index of the other region or, with three or more regions, the index of the placement's
    /// first region plus kManyRegionsFlag.
    std::uint32_t other_index;
  };

  ZeroRegionIndex(const ScanOrder& scan_order, int tile_count);

  /// Estimates size() without building the index, by random sampling with a safety margin.
  static double estimate_region_count(const ScanOrder& scan_order, int tile_count);

  const ScanOrder& get_scan_order() const { return scan_order_; }
  int get_tile_count() const { return tile_count_; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(regions_.size()); }
  const Region& operator[](std::uint32_t region_index) const { return regions_[region_index]; }
  /// Returns the sum of row + column over the occupied cells, modulo 2. Each tile move flips it.
  unsigned get_cell_parity(std::uint32_t region_index) const {
    return cell_parities_[region_index];
  }

  /// A compile-time bound on the cell count, which specializes Lookup.
  enum class SizeClass : std::uint8_t { up_to_16, up_to_26, up_to_64 };
  static constexpr int kSliceCells = 13;  ///< Placements are ranked in slices of this many cells.
  static constexpr SizeClass get_size_class(int cell_count) {
    if (cell_count <= kMaxSmallCells) return SizeClass::up_to_16;
    return cell_count <= 2 * kSliceCells ? SizeClass::up_to_26 : SizeClass::up_to_64;
  }

  /// A non-owning view that finds a region in two steps, placement index and then region index, so
  /// that a search can prefetch between the steps and overlap cache misses.
  class Lookup {
   public:
    /// Returns the index of the placement `tile_mask`, which is equal for all Lookups of one shape.
    template <SizeClass Size>
    std::uint32_t get_placement_index(CellMask tile_mask) const {
      if (is_small(Size)) return static_cast<std::uint32_t>(tile_mask);
      return compute_combination_rank(tile_mask,
                                      Size == SizeClass::up_to_64 ? cell_count_ : 2 * kSliceCells);
    }

    template <SizeClass Size>
    SLIDEBASE_KERNEL void prefetch(std::uint32_t placement_index) const {
      if (is_small(Size)) {
        prefetch_line(small_placements_ + placement_index);
      } else {
        prefetch_line(large_placements_ + placement_index);
      }
    }

    template <SizeClass Size>
    std::uint32_t get_region_index(std::uint32_t placement_index, unsigned blank) const {
      if (is_small(Size)) return small_placements_[placement_index].get_region_index(blank);
      const auto& [largest_mask, largest_index, other_index] = large_placements_[placement_index];
      // Branchless select, because the blank's region is unpredictable.
      std::uint32_t region_index =
          other_index ^
          ((other_index ^ largest_index) & -static_cast<std::uint32_t>(largest_mask >> blank & 1));
      if (region_index < kManyRegionsFlag) [[likely]]
        return region_index;
      region_index -= kManyRegionsFlag;
      while (!contains_cell(regions_[region_index].region_mask, blank)) ++region_index;
      return region_index;
    }

   private:
    friend class ZeroRegionIndex;

    /// SizeClass::up_to_64 accepts any board, so only that class tests cell_count_ at run time.
    bool is_small(SizeClass size_class) const {
      return size_class == SizeClass::up_to_64 ? cell_count_ <= kMaxSmallCells
                                               : size_class == SizeClass::up_to_16;
    }

    /// Returns the rank of `tile_mask` in the combinatorial number system, with one table lookup
    /// per slice. `cell_count` may be rounded up to a multiple of kSliceCells.
    std::uint32_t compute_combination_rank(CellMask tile_mask, int cell_count) const {
      std::uint32_t rank = 0;
      std::size_t row = 0;
      for (; cell_count > 0; cell_count -= kSliceCells, tile_mask >>= kSliceCells) {
        const CellMask slice =
            cell_count > kSliceCells ? tile_mask & ((1U << kSliceCells) - 1) : tile_mask;
        rank += rank_offsets_[(row << kSliceCells) + slice];
        row += kRowsPerSlice + count_mask_cells(slice);
      }
      return rank;
    }

    int cell_count_ = 0;
    const std::uint32_t* rank_offsets_ = nullptr;
    const SmallPlacement* small_placements_ = nullptr;
    const LargePlacement* large_placements_ = nullptr;
    const Region* regions_ = nullptr;
  };

  Lookup make_lookup() const {
    Lookup lookup;
    lookup.cell_count_ = scan_order_.get_cell_count();
    lookup.rank_offsets_ = rank_offsets_.data();
    lookup.small_placements_ = placements_.data_as<SmallPlacement>();
    lookup.large_placements_ = placements_.data_as<LargePlacement>();
    lookup.regions_ = regions_.data();
    return lookup;
  }

  /// Returns the index of the region that contains the free cell with scan index `blank`.
  std::uint32_t find_region_index(CellMask tile_mask, int blank) const {
    const Lookup lookup = make_lookup();
    return lookup.get_region_index<SizeClass::up_to_64>(
        lookup.get_placement_index<SizeClass::up_to_64>(tile_mask), blank);
  }

 private:
  static constexpr std::uint32_t kManyRegionsFlag = 1U << 31;
  // One row for each count of tiles in the lower slices, from 0 to 8.
  static constexpr int kRowsPerSlice = 9;

  void build_rank_offsets();
  /// Appends the regions of the placement `tile_mask`, and records them for Lookup.
  void add_placement(CellMask tile_mask);

  ScanOrder scan_order_;
  int tile_count_;
  std::vector<Region> regions_;
  std::vector<std::uint8_t> cell_parities_;
  std::vector<std::uint32_t> rank_offsets_;  // By slice, tiles in lower slices, and slice bits.
  PageBuffer placements_;
};

}  // namespace slidebase
