#include "search/transposition_table.hpp"

#include <algorithm>
#include <bit>

namespace slidebase {

// The bucket count is the largest power of two that fits, indexed by the high bits of the hash.
TranspositionTable::TranspositionTable(std::uint64_t max_bytes)
    : hash_shift_(std::countl_zero(std::max<std::uint64_t>(max_bytes, 4096) / sizeof(Bucket)) + 1),
      buckets_(std::uint64_t{sizeof(Bucket)} << (64 - hash_shift_)) {}

bool TranspositionTable::record_visit(const Key& key, int depth, int f_slack,
                                      std::uint16_t subtree_index) {
  Bucket& bucket = get_bucket(key);
  // A missed duplicate only costs time, so a locked bucket is skipped instead of awaited.
  if (bucket.is_locked.exchange(1, std::memory_order_acquire) != 0) return true;
  const auto matches_key = [&](const Entry& entry) {
    return std::memcmp(entry.key.data(), key.data(), key.size()) == 0;
  };
  Entry* entry =
      matches_key(bucket.depth_preferred) ? &bucket.depth_preferred : &bucket.always_replace;
  const bool is_hit = entry == &bucket.depth_preferred || matches_key(bucket.always_replace);
  const bool is_dominated =
      is_hit &&
      (entry->depth < depth || (entry->depth == depth && entry->subtree_index <= subtree_index));
  if (!is_dominated) {
    if (!is_hit && f_slack >= bucket.depth_preferred.f_slack) {
      bucket.always_replace = bucket.depth_preferred;
      entry = &bucket.depth_preferred;
    }
    *entry = {key, static_cast<std::uint8_t>(depth), static_cast<std::uint8_t>(f_slack),
              subtree_index};
  }
  bucket.is_locked.store(0, std::memory_order_release);
  return !is_dominated;
}

}  // namespace slidebase
