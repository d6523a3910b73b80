#include "ranking/zero_region_index.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <random>

namespace slidebase {
namespace {

/// Returns the next greater mask with the same population count (Gosper's hack).
CellMask get_next_combination(CellMask mask) {
  const CellMask carried = mask + (mask & -mask);
  return carried | (mask ^ carried) >> 2 >> std::countr_zero(mask);
}

/// Calls visit(region_mask) for each connected component of the cells outside `tile_mask`.
template <class Visitor>
void for_each_region(const ScanOrder& scan_order, CellMask tile_mask, const Visitor& visit) {
  for (CellMask unvisited = scan_order.get_full_mask() ^ tile_mask; unvisited != 0;) {
    const CellMask region = scan_order.flood_fill(unvisited, std::countr_zero(unvisited));
    unvisited ^= region;
    visit(region);
  }
}

/// Returns the size of the placement array. Searches access the array randomly, so the 15- and
/// 16-cell arrays get a huge page to avoid TLB misses.
std::uint64_t get_placement_bytes(const ScanOrder& scan_order, int tile_count) {
  if (!scan_order.is_small()) {
    return std::llround(compute_binomial(scan_order.get_cell_count(), tile_count)) *
           sizeof(ZeroRegionIndex::LargePlacement);
  }
  return scan_order.get_cell_count() > kMaxSingleHostCells
             ? PageBuffer::kHugePageBytes
             : sizeof(ZeroRegionIndex::SmallPlacement) << scan_order.get_cell_count();
}

}  // namespace

double compute_binomial(int n, int k) {
  double result = 1;
  for (int i = 0; i < k; ++i) result = result * (n - i) / (i + 1);
  return result;
}

ZeroRegionIndex::ZeroRegionIndex(const ScanOrder& scan_order, int tile_count)
    : scan_order_(scan_order),
      tile_count_(tile_count),
      placements_(get_placement_bytes(scan_order, tile_count)) {
  if (!scan_order.is_small()) build_rank_offsets();
  const auto placement_count = static_cast<std::size_t>(
      std::llround(compute_binomial(scan_order.get_cell_count(), tile_count)));
  regions_.reserve(placement_count * 3 / 2);  // An estimate: 1.5 regions per placement.
  CellMask free_mask = scan_order.get_full_mask() >> tile_count;
  for (std::size_t i = 0; i < placement_count; ++i, free_mask = get_next_combination(free_mask))
    add_placement(scan_order.get_full_mask() ^ free_mask);
}

double ZeroRegionIndex::estimate_region_count(const ScanOrder& scan_order, int tile_count) {
  constexpr int kSampleCount = 200;
  constexpr double kMargin = 1.15;
  if (tile_count == scan_order.get_cell_count() - 1) return scan_order.get_cell_count();
  std::minstd_rand engine(1);  // NOLINT(cert-*,bugprone-random-*): must be deterministic.
  int region_count = 0;
  for (int i = 0; i < kSampleCount; ++i) {
    CellMask tile_mask = 0;
    while (std::popcount(tile_mask) < tile_count)
      tile_mask |= CellMask{1} << engine() % scan_order.get_cell_count();
    for_each_region(scan_order, tile_mask, [&](CellMask) { ++region_count; });
  }
  return compute_binomial(scan_order.get_cell_count(), tile_count) * region_count / kSampleCount *
         kMargin;
}

// Tabulates the combinatorial number system: the i-th lowest tile, at scan index p, adds C(p, i).
void ZeroRegionIndex::build_rank_offsets() {
  for (int slice_start = 0; slice_start < scan_order_.get_cell_count();
       slice_start += kSliceCells) {
    for (int tiles_before = 0; tiles_before < kRowsPerSlice; ++tiles_before) {
      const std::size_t row_start = rank_offsets_.size();
      rank_offsets_.resize(row_start + (1U << kSliceCells));
      if (tiles_before > slice_start) continue;  // More tiles than cells: the row is unused.
      for (int bit = 0; bit < kSliceCells; ++bit) {
        // The term of a tile on `bit`, by the number of tiles on the slice's lower bits.
        std::array<std::uint32_t, kSliceCells> terms{};
        for (int i = 0; i <= bit && tiles_before + i + 1 < kRowsPerSlice; ++i) {
          terms[i] = static_cast<std::uint32_t>(
              std::llround(compute_binomial(slice_start + bit, tiles_before + i + 1)));
        }
        for (unsigned lower_bits = 0; lower_bits < 1U << bit; ++lower_bits)
          rank_offsets_[row_start + (1U << bit) + lower_bits] =
              rank_offsets_[row_start + lower_bits] + terms[std::popcount(lower_bits)];
      }
    }
  }
}

void ZeroRegionIndex::add_placement(CellMask tile_mask) {
  const std::uint32_t first_index = size();
  for_each_region(scan_order_, tile_mask,
                  [&](CellMask free_mask) { regions_.push_back({tile_mask, free_mask}); });
  cell_parities_.resize(
      size(),
      static_cast<std::uint8_t>(count_mask_cells(tile_mask & scan_order_.get_odd_cell_mask()) % 2));

  if (scan_order_.is_small()) {
    std::uint64_t packed = std::uint64_t{first_index} << SmallPlacement::kFirstRegionShift;
    for (std::uint32_t region_index = first_index + 1; region_index < size(); ++region_index) {
      for (CellMask cells = regions_[region_index].region_mask; cells != 0; cells &= cells - 1) {
        packed |= std::uint64_t{region_index - first_index} << 3 * std::countr_zero(cells);
      }
    }
    placements_.data_as<SmallPlacement>()[tile_mask].packed_ = packed;
    return;
  }
  std::uint32_t largest_index = first_index;
  for (std::uint32_t region_index = first_index + 1; region_index < size(); ++region_index) {
    if (count_mask_cells(regions_[region_index].region_mask) >
        count_mask_cells(regions_[largest_index].region_mask))
      largest_index = region_index;
  }
  // With one or two regions, other_index is first + last - largest.
  const std::uint32_t other_index = size() - first_index > 2
                                        ? first_index + kManyRegionsFlag
                                        : first_index + size() - 1 - largest_index;
  placements_.data_as<LargePlacement>()[make_lookup().compute_combination_rank(
      tile_mask, scan_order_.get_cell_count())] = {regions_[largest_index].region_mask,
                                                   largest_index, other_index};
}

}  // namespace slidebase
