#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>

#include "util/cpu.hpp"
#include "util/memory.hpp"

namespace slidebase {

/// A two-tier transposition table for one IDA* iteration. Entries store the full board, so there
/// are no false matches. A path is pruned only in favor of a shorter path, or an equally long one
/// earlier in move order, so the first optimal solution is preserved, with or without
/// MovePruningTable. Thread-safe.
class TranspositionTable {
 public:
  using Key = std::array<std::uint8_t, 26>;  ///< One byte per cell, padded with zeros.

  /// Allocates at most `max_bytes`, but at least 4096 bytes.
  explicit TranspositionTable(std::uint64_t max_bytes);

  void prefetch(const Key& key) const { prefetch_line(&get_bucket(key)); }

  /// Records a path of length `depth` to `key`, and returns false if that path can be pruned.
  /// Within a subtree, paths of equal depth must arrive in move order, and `subtree_index` must
  /// increase with move order. `f_slack` is the f-bound minus the node's f-value.
  bool record_visit(const Key& key, int depth, int f_slack, std::uint16_t subtree_index);

 private:
  struct Entry {
    Key key;
    std::uint8_t depth;
    std::uint8_t f_slack;
    std::uint16_t subtree_index;
  };

  /// Occupies one cache line.
  struct Bucket {
    Entry depth_preferred;  // Prefers a larger f_slack, which implies a larger subtree.
    Entry always_replace;
    std::atomic<std::uint32_t> is_locked;
  };

  Bucket& get_bucket(const Key& key) const {
    std::array<std::uint64_t, 3> words;  // The first 24 cells almost determine the last 2.
    std::memcpy(words.data(), key.data(), sizeof words);
    const std::uint64_t hash = words[0] * 0x9E3779B97F4A7C15 + words[1] * 0xBF58476D1CE4E5B9 +
                               words[2] * 0x94D049BB133111EB;
    return buckets_.data_as<Bucket>()[hash >> hash_shift_];
  }

  int hash_shift_;
  PageBuffer buckets_;
};

}  // namespace slidebase
