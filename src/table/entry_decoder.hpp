#pragma once

#include "ranking/pattern_indexer.hpp"
#include "ranking/permutation_indexer.hpp"
#include "table/frame_cache.hpp"

namespace slidebase {

/// Decodes the entries of a complete table. A `moves` entry is the byte distance / 2 * 4 + move,
/// and a `bits` entry is bit 1 of the distance. The blank's cell gives bit 0 of the distance.
class EntryDecoder {
 public:
  EntryDecoder(const TableFile& file, const FrameCache& frame_cache,
               const PermutationIndexer& indexer)
      : file_(file),
        bytes_(frame_cache),
        indexer_(indexer),
        has_moves_(file.get_header().encoding == Encoding::moves),
        radius_(static_cast<int>(file.get_header().depth_counts[0].size()) - 1) {}

  const PermutationIndexer& get_indexer() const { return indexer_; }
  int get_radius() const { return radius_; }

  /// Returns true for the `moves` encoding, which read_distance() and read_move() require.
  bool has_moves() const { return has_moves_; }
  int read_distance(RankedState state) const {
    return static_cast<int>(bytes_[indexer_.get_index(state)] >> 2 << 1 |
                            indexer_.get_distance_parity(state));
  }
  Move read_move(RankedState state) const { return kMoves[bytes_[indexer_.get_index(state)] & 3]; }

  unsigned read_distance_bit1(std::uint64_t index) const {
    return (has_moves_ ? bytes_[index] >> 2 : bytes_[index / 8] >> index % 8) & 1U;
  }
  int read_distance_mod4(RankedState state) const {
    return static_cast<int>(read_distance_bit1(indexer_.get_index(state)) << 1 |
                            indexer_.get_distance_parity(state));
  }
  /// Returns true if `next` is closer to the goal than its neighbor at `distance`. Only `distance`
  /// modulo 4 is used.
  bool is_closer(RankedState next, int distance) const {
    return read_distance_bit1(indexer_.get_index(next)) == get_distance_bit1(distance - 1);
  }

  /// Returns a mask with bit to_index(move) set for each move that decreases the distance of
  /// `state`. Branchless, because the result is unpredictable.
  unsigned find_optimal_moves(RankedState state, int distance) const {
    unsigned moves = 0;
    for (const Move move : kMoves) {
      // An illegal `move` yields an unsolvable state.
      const RankedState next = indexer_.get_successor(state, move);
      const bool is_optimal = is_closer(next.clamp_to_valid(), distance);
      moves |= (static_cast<unsigned>(is_optimal) & static_cast<unsigned>(next.is_solvable()))
               << to_index(move);
    }
    return moves;
  }

  void prefetch(RankedState state) const {
    bytes_.prefetch(indexer_.get_index(state) >> (has_moves_ ? 0 : 3));
  }

  [[noreturn]] void throw_corruption() const { file_.throw_inconsistent_entries(); }

 private:
  const TableFile& file_;
  FrameCache::Reader bytes_;
  const PermutationIndexer& indexer_;
  bool has_moves_;
  int radius_;
};

}  // namespace slidebase
