#include "ranking/pattern_indexer.hpp"

namespace slidebase {

PatternIndexer::PatternIndexer(std::shared_ptr<const ZeroRegionIndex> regions, int goal_blank,
                               CellMask pattern_mask)
    : regions_(std::move(regions)),
      pattern_mask_(pattern_mask),
      is_complete_(get_tile_count() == get_scan_order().get_cell_count() - 1),
      states_per_configuration_(kFactorials[get_tile_count()] / 2),
      goal_configuration_(find_configuration(pattern_mask, goal_blank, /*parity=*/0)),
      goal_cell_parity_(regions_->get_cell_parity(get_region_index(goal_configuration_))) {
  for (int blank = 0; is_complete_ && blank < get_scan_order().get_cell_count(); ++blank) {
    solvable_parities_ |= CellMask{get_solvable_parity(get_scan_order(), blank, goal_blank)}
                          << blank;
  }
}

std::vector<PatternIndexer> make_pattern_indexers(const Board& goal,
                                                  std::span<const CellMask> pattern_masks) {
  const ScanOrder scan_order(goal.get_shape());
  const CellMask all_tiles = get_tile_mask(goal);
  if (pattern_masks.empty()) pattern_masks = {&all_tiles, 1};
  std::array<std::shared_ptr<const ZeroRegionIndex>, kMaxSmallCells> regions_by_tile_count;
  std::vector<PatternIndexer> indexers;
  for (const CellMask pattern_mask : pattern_masks) {
    std::shared_ptr<const ZeroRegionIndex>& regions =
        regions_by_tile_count[std::popcount(pattern_mask)];
    if (!regions)
      regions = std::make_shared<const ZeroRegionIndex>(scan_order, std::popcount(pattern_mask));
    indexers.emplace_back(regions, scan_order.to_scan_index(goal.get_blank_cell()), pattern_mask);
  }
  return indexers;
}

CellMask get_tile_mask(const Board& goal) {
  const ScanOrder scan_order(goal.get_shape());
  const CellMask blank_mask = CellMask{1} << scan_order.to_scan_index(goal.get_blank_cell());
  return scan_order.get_full_mask() ^ blank_mask;
}

}  // namespace slidebase
