#include "search/heuristics/pdb_heuristic.hpp"

#include "puzzle/symmetry.hpp"

namespace slidebase {

PdbLookupSet::PdbLookupSet(const PatternDatabase& pdb, const Board& goal,
                           const ExecutionContext& context)
    : entries_(pdb.get_impl().get_frame_cache().load_all(context)), table_(pdb), goal_(goal) {
  const ScanOrder scan_order(pdb.get_shape());
  const int cell_count = scan_order.get_cell_count();
  for (int cell = 0; cell < cell_count; ++cell)
    goal_cell_by_tile_[goal[cell]] = static_cast<std::uint8_t>(cell);
  std::vector<Symmetry> symmetries = find_symmetries(goal, pdb.get_goal());
  // Pairs the first symmetry with the last, which on a square board is its diagonal reflection.
  if (symmetries.size() > 2) std::swap(symmetries[1], symmetries.back());
  for (std::size_t first = 0; first < symmetries.size(); first += 2) {
    for (const std::span<const StoredPattern> partition : pdb.get_impl().get_partitions()) {
      for (std::size_t i = first; i < std::min(first + 2, symmetries.size()); ++i) {
        SymmetricLookup& lookup =
            candidates_.emplace_back(SymmetricLookup{partition, /*scan_indices=*/{}});
        for (int cell = 0; cell < cell_count; ++cell) {
          lookup.scan_indices[cell] = static_cast<std::uint8_t>(
              scan_order.to_scan_index(symmetries[i].get_image(goal.get_shape(), cell)));
        }
      }
    }
  }
}

PdbLookupSet::ProjectedPattern PdbLookupSet::project_pattern(const Board& board,
                                                             const SymmetricLookup& lookup,
                                                             const StoredPattern& pattern) const {
  const PatternIndexer& indexer = pattern.indexer;
  CellMask occupied = 0;
  std::array<std::uint8_t, kMaxIndexedCells> goal_indices;
  for (int cell = 0; cell < board.get_shape().get_cell_count(); ++cell) {
    const int scan_index = lookup.scan_indices[cell];
    goal_indices[scan_index] = lookup.scan_indices[goal_cell_by_tile_[board[cell]]];
    if (contains_cell(indexer.get_pattern_mask(), goal_indices[scan_index]))
      occupied |= CellMask{1} << scan_index;
  }
  std::array<std::uint8_t, kMaxPatternTiles> tiles{};
  std::size_t tile_count = 0;
  for (CellMask remaining = occupied; remaining != 0; remaining &= remaining - 1)
    tiles[tile_count++] = goal_indices[std::countr_zero(remaining)];
  const PermutationRank permutation = rank_permutation(std::span(tiles).first(tile_count));
  const std::uint32_t configuration = indexer.find_configuration(
      occupied, lookup.scan_indices[board.get_blank_cell()], permutation.parity);
  return {occupied, permutation, compute_root_distance(pattern, configuration, permutation.rank)};
}

// An entry stores only one bit of the distance, so the root's is found by descending to the goal.
int PdbLookupSet::compute_root_distance(const StoredPattern& pattern, std::uint32_t configuration,
                                        std::uint64_t rank) const {
  const PatternIndexer& indexer = pattern.indexer;
  // Ranks 2k and 2k + 1 differ in parity, so a configuration stores only one of them.
  const auto read_bit = [&](std::uint32_t entry_configuration, std::uint64_t entry_rank) {
    const std::uint64_t index =
        entry_configuration * indexer.get_states_per_configuration() + entry_rank / 2;
    return entries_[pattern.byte_offset + index / 8] >> index % 8 & 1U;
  };
  const auto distance_mod4 = static_cast<int>(read_bit(configuration, rank) << 1 |
                                              indexer.get_distance_parity(configuration));
  int distance = 0;
  for (; configuration != indexer.get_goal_configuration() || rank != 0; ++distance) {
    // All neighbors are read without branching, so that their cache misses overlap.
    const std::uint64_t current_rank = rank;
    const unsigned closer_bit = get_distance_bit1(distance_mod4 - distance - 1);
    bool has_moved = false;
    indexer.for_each_transition(configuration, [&](const Transition& transition) {
      const std::uint64_t next_rank =
          (*pattern.rank_deltas)(transition.from_position, transition.to_position)(current_rank);
      const std::uint64_t closer_mask = -static_cast<std::uint64_t>(
          read_bit(transition.target_configuration, next_rank) == closer_bit);
      rank ^= (rank ^ next_rank) & closer_mask;
      configuration ^= (configuration ^ transition.target_configuration) &
                       static_cast<std::uint32_t>(closer_mask);
      has_moved |= closer_mask != 0;
    });
    // In a valid table, each state has a closer neighbor and is within `radius` of the goal.
    if (!has_moved || distance == table_.get_info().radius)
      table_.get_impl().get_file().throw_inconsistent_entries();
  }
  return distance;
}

void PdbLookupSet::validate_solution(Board start, const MoveSequence& solution) const {
  for (const Move move : solution) start.apply_move(move);
  if (start != goal_) table_.get_impl().get_file().throw_inconsistent_entries();
}

}  // namespace slidebase
