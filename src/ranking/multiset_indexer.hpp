#pragma once

#include <cstdint>
#include <vector>

#include "puzzle/tile_classes.hpp"
#include "ranking/scan_order.hpp"

namespace slidebase {

/// The maximum state count of a MultisetIndexer.
inline constexpr double kMaxMultisetStates = 1ULL << 32;

/// Ranks multiset permutations (sequences of tile classes) lexicographically. Each tile adds an
/// offset that depends only on its class and on the multiset of remaining tiles, which is encoded
/// as one integer. Moving a tile therefore changes only the offsets between its old and new
/// positions, as with Lehmer digits.
class MultisetIndexer {
 public:
  /// Requires at most kMaxMultisetStates arrangements and kMaxIndexedCells cells.
  explicit MultisetIndexer(const TileClasses& classes);

  const ScanOrder& get_scan_order() const { return scan_order_; }
  std::uint32_t get_permutation_count() const {
    return get_rank_offset(full_multiset_, class_count_ + 1);
  }
  std::uint64_t get_state_count() const {
    return std::uint64_t{get_permutation_count()} * scan_order_.get_cell_count();
  }
  /// `blank` is the minor index, so states that differ by a move within a line have adjacent
  /// entries.
  std::uint64_t get_index(std::uint32_t rank, int blank) const {
    return std::uint64_t{rank} * scan_order_.get_cell_count() + blank;
  }

  /// Ranks the sequence get_class(0), get_class(1), ... If `PaddedCells` is positive, the loop is
  /// unrolled to that length, and `get_class` must return 0 beyond the last cell.
  template <int PaddedCells = 0, class ClassGetter>
  std::uint32_t compute_rank(const ClassGetter& get_class) const {
    std::uint32_t rank = 0;
    std::uint32_t multiset = full_multiset_;
    const int cell_count = PaddedCells > 0 ? PaddedCells : scan_order_.get_cell_count();
#pragma GCC unroll 16
    for (int scan_index = 0; scan_index < cell_count; ++scan_index) {
      const std::size_t tile_class = get_class(scan_index);
      rank += get_rank_offset(multiset, tile_class);
      multiset = remove_tile(multiset, tile_class);
    }
    return rank;
  }

  /// Decodes ranks into permutations incrementally: seek() reuses the prefix that the new
  /// permutation shares with the previous permutation.
  class Unranker {
   public:
    explicit Unranker(const MultisetIndexer& indexer) : indexer_(indexer) {
      remaining_[0] = indexer.full_multiset_;
    }

    /// Decodes `rank`, which must be at least the rank of the previous call.
    void seek(std::uint32_t rank) {
      int position = std::exchange(decoded_count_, indexer_.scan_order_.get_cell_count() - 1);
      // Back up to the longest prefix whose range of ranks contains `rank`.
      while (position > 0 &&
             rank - prefix_ranks_[position] >=
                 indexer_.get_rank_offset(remaining_[position], indexer_.class_count_ + 1))
        --position;
      for (; position < decoded_count_; ++position) {
        std::size_t tile_class = 1;
        for (std::size_t candidate = 2; candidate <= indexer_.class_count_; ++candidate)
          tile_class += indexer_.get_rank_offset(remaining_[position], candidate) <=
                                rank - prefix_ranks_[position]
                            ? 1
                            : 0;
        permutation_[position] = static_cast<std::uint8_t>(tile_class);
        prefix_ranks_[position + 1] =
            prefix_ranks_[position] + indexer_.get_rank_offset(remaining_[position], tile_class);
        remaining_[position + 1] = indexer_.remove_tile(remaining_[position], tile_class);
      }
    }

    int operator[](int position) const { return permutation_[position]; }

    /// Returns the change in rank, modulo 2^32, when the tile at position `from` moves to `to`.
    std::uint32_t compute_rank_delta(int from, int to) const {
      const int first = std::min(from, to);
      const int last = std::max(from, to);
      std::uint32_t multiset = remaining_[first];
      std::uint32_t delta = prefix_ranks_[first] - prefix_ranks_[last + 1];
      for (int position = first; position <= last; ++position) {
        const std::size_t tile_class =
            permutation_[position == to ? from : position + (from < to ? 1 : -1)];
        delta += indexer_.get_rank_offset(multiset, tile_class);
        multiset = indexer_.remove_tile(multiset, tile_class);
      }
      return delta;
    }

   private:
    const MultisetIndexer& indexer_;
    int decoded_count_ = 0;
    std::array<std::uint8_t, kMaxIndexedCells> permutation_{};
    // By position: the multiset that remains, and the sum of the offsets, before that position.
    std::array<std::uint32_t, kMaxIndexedCells> remaining_{};
    std::array<std::uint32_t, kMaxIndexedCells> prefix_ranks_{};
  };

 private:
  /// Counts the permutations of `multiset` that start with a class below `tile_class`. The blank
  /// (class 0) has offset 0, and removing it leaves `multiset` unchanged.
  std::uint32_t get_rank_offset(std::uint32_t multiset, std::size_t tile_class) const {
    return rank_offsets_[multiset + tile_class];
  }
  std::uint32_t remove_tile(std::uint32_t multiset, std::size_t tile_class) const {
    return multiset - class_strides_[tile_class];
  }

  ScanOrder scan_order_;
  std::size_t class_count_;
  std::array<std::uint32_t, kMaxIndexedCells> class_strides_{};
  std::uint32_t full_multiset_ = 0;
  // One row per multiset: 0 for the blank, an offset per class, then the permutation count.
  std::vector<std::uint32_t> rank_offsets_;
};

}  // namespace slidebase
