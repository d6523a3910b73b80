#include "table/solution_cache.hpp"

#include <vector>

namespace slidebase {

// Breadth-first search from the goal: a state's solution is one move followed by the known solution
// of a state in the previous level. Moves are tried in `order`, and the first to reach a state is
// kept. A solution of 0 marks an unvisited state.
SolutionCache::SolutionCache(const EntryDecoder& decoder, MoveOrder order)
    : buffer_(decoder.get_indexer().get_state_count() *
              (sizeof *solutions_ + sizeof *solution_counts_)),
      solutions_(buffer_.data_as<std::uint64_t>()),
      solution_counts_(
          reinterpret_cast<std::uint16_t*>(solutions_ + decoder.get_indexer().get_state_count())) {
  const PermutationIndexer& indexer = decoder.get_indexer();
  using Level = std::array<std::vector<std::uint32_t>, kMaxSmallCells>;  // Ranks, by blank index.
  Level level;
  Level next_level;
  level[indexer.get_goal_state().blank].push_back(0);           // The goal has rank 0.
  solutions_[indexer.get_index(indexer.get_goal_state())] = 1;  // Only the sentinel bit: no moves.
  solution_counts_[indexer.get_index(indexer.get_goal_state())] = 1;

  std::uint64_t visited_count = 1;
  for (int depth = 1; depth <= decoder.get_radius(); ++depth, level.swap(next_level)) {
    for (auto& ranks : next_level) ranks.clear();
    for (const Move move : order) {
      for (int blank = 0; blank < indexer.get_scan_order().get_cell_count(); ++blank) {
        const int next_blank = indexer.get_scan_order().get_neighbor(blank, get_opposite(move));
        if (next_blank < 0) continue;
        std::vector<std::uint32_t>& next_ranks = next_level[next_blank];
        std::size_t rank_count = next_ranks.size();
        next_ranks.resize(rank_count + level[blank].size());
        for (const std::uint32_t rank : level[blank]) {
          const RankedState next = indexer.get_successor({rank, blank}, get_opposite(move));
          const std::uint64_t next_index = indexer.get_index(next);
          const std::uint64_t index = indexer.get_index({rank, blank});
          // The flags are 0 or 1, and are negated into masks to avoid unpredictable branches.
          const std::uint64_t is_farther =
              decoder.read_distance_bit1(next_index) == get_distance_bit1(depth) ? 1 : 0;
          const std::uint64_t is_new = solutions_[next_index] == 0 ? is_farther : 0;
          solutions_[next_index] |= (solutions_[index] << 2 | to_index(move)) & -is_new;
          solution_counts_[next_index] +=
              static_cast<std::uint16_t>(solution_counts_[index] & -is_farther);
          next_ranks[rank_count] = static_cast<std::uint32_t>(next.rank);
          rank_count += is_new;
          visited_count += is_new;
        }
        next_ranks.resize(rank_count);
      }
    }
  }
  if (visited_count != indexer.get_state_count()) decoder.throw_corruption();
}

}  // namespace slidebase
