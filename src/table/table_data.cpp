#include "table/table_data.hpp"

#include <algorithm>
#include <numeric>

namespace slidebase {

TableData::TableData(std::unique_ptr<const TableFile> file, const ExecutionContext& context)
    : file_(std::move(file)), frame_cache_(*file_, context), info_{file_->get_header()} {
  const TableHeader& header = file_->get_header();
  info_.name = file_->get_name();
  info_.file_bytes = header.file_bytes;
  std::uint64_t array_bytes = 0;
  for (const std::vector<std::uint64_t>& counts : header.depth_counts) {
    const std::uint64_t state_count =
        std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
    info_.state_count += state_count;
    info_.radius = std::max(info_.radius, static_cast<int>(counts.size()) - 1);
    array_bytes += get_array_bytes(header.encoding, state_count);
  }
  info_.index_count = info_.state_count;
  if (header.is_mod3()) {
    mod3_indexer_ = std::make_unique<const StateIndexer>(header.get_indexed_goal());
    info_.index_count = mod3_indexer_->get_index_count();
    array_bytes = get_array_bytes(header.encoding, info_.index_count);
    // With a partial goal and no interchangeable tiles, half of the indices may be unsolvable.
    const bool may_be_half_solvable =
        !header.get_indexed_goal().has_distinct_tiles() &&
        !TileClasses(header.get_indexed_goal()).has_interchangeable_tiles();
    if (!may_be_half_solvable || info_.state_count != info_.index_count / 2)
      require_state_count(/*array_index=*/0, info_.index_count);
  }
  if (header.is_complete()) info_.state_counts = header.depth_counts[0];
  info_.min_stored_depth = info_.radius + 1 - static_cast<int>(header.deepest_indices.size());
  if (array_bytes != frame_cache_.size())
    file_->throw_corruption("the array size does not match the state count");
}

std::span<const std::uint64_t> TableData::get_deepest_indices(int depth) const {
  if (depth < info_.min_stored_depth || depth > info_.radius) return {};
  return file_->get_header().deepest_indices[info_.radius - depth];
}

void TableData::require_state_count(std::size_t array_index, std::uint64_t state_count) const {
  const std::vector<std::uint64_t>& counts = file_->get_header().depth_counts[array_index];
  if (std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) != state_count) {
    file_->throw_corruption("invalid state counts per depth");
  }
}

void TableData::throw_mismatch(Shape shape) const {
  throw_error(ErrorCode::mismatch, info_.name, " is for ",
              file_->get_header().goal.get_shape().str(), " boards, not ", shape.str());
}

void TableData::throw_mismatch(const Board& goal) const {
  const Board& table_goal = file_->get_header().goal;
  if (table_goal.get_shape() != goal.get_shape()) throw_mismatch(goal.get_shape());
  if (!table_goal.has_distinct_tiles() || !goal.has_distinct_tiles())
    throw_error(ErrorCode::mismatch, info_.name, " is for goals like ", table_goal.str(),
                ", not for ", goal.str());
  throw_error(ErrorCode::mismatch, info_.name, " is for goals with the same blank cell as ",
              table_goal.str(), ", not for ", goal.str());
}

PatternDatabase::Impl::Impl(std::unique_ptr<const TableFile> file, const ExecutionContext& context)
    : TableData(std::move(file), context) {
  const TableHeader& header = get_file().get_header();
  for (const CellMask pattern_mask : header.patterns) {
    // A ZeroRegionIndex is large, so reject a corrupt header before allocating the index.
    const int tile_count = std::popcount(pattern_mask);
    const double min_state_count =
        compute_binomial(header.goal.get_shape().get_cell_count(), tile_count) *
        static_cast<double>(kFactorials[tile_count]);
    if (min_state_count > static_cast<double>(get_info().state_count))
      get_file().throw_corruption("invalid state counts per depth");
  }
  if (header.abstract_goal) return;  // A `colours` table has no patterns.
  std::array<std::shared_ptr<const RankDeltaTable>, kMaxPatternTiles + 1> deltas_by_tile_count;
  std::uint64_t byte_offset = 0;
  for (const PatternIndexer& indexer : make_pattern_indexers(header.goal, header.patterns)) {
    require_state_count(patterns_.size(), indexer.get_state_count());
    std::shared_ptr<const RankDeltaTable>& rank_deltas =
        deltas_by_tile_count[indexer.get_tile_count()];
    if (!rank_deltas)
      rank_deltas = std::make_shared<const RankDeltaTable>(indexer.get_scan_order(),
                                                           indexer.get_tile_count());
    patterns_.push_back({indexer, rank_deltas, byte_offset});
    byte_offset += get_array_bytes(header.encoding, indexer.get_state_count());
  }
  for (std::size_t first = 0; first < patterns_.size(); first += partitions_.back().size()) {
    const std::size_t pattern_count =
        get_first_partition(std::span(header.patterns).subspan(first)).size();
    partitions_.emplace_back(&patterns_[first], pattern_count);
  }
}

Table::Impl::Impl(std::unique_ptr<const TableFile> file, const ExecutionContext& context)
    : TableData(std::move(file), context),
      reader_(get_info().is_mod3() ? make_mod3_table_reader(*this)
                                   : make_permutation_table_reader(*this)) {}

}  // namespace slidebase
