#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "generate/chunk.hpp"
#include "ranking/pattern_indexer.hpp"
#include "util/communicator.hpp"

namespace slidebase {

/// False on 32-bit targets, where the largest tables cannot fit. Omitting their code reduces the
/// WebAssembly download.
inline constexpr bool kSupportsHugeTables = sizeof(void*) >= 8;

/// One process's part of a complete table. A *block* is the permutations that share their first
/// prefix_length_ tiles. Each process owns the same contiguous range of blocks in every
/// configuration, so only a transition that changes the prefix can cross shards. A *configuration*
/// is the blank's scan index, and a *chunk* is the permutations of the last kChunkTiles tiles.
class Shard {
 public:
  /// A shard that covers the whole table.
  Shard() = default;
  /// Covers the whole table if `communicator` is null or has one process.
  Shard(const ScanOrder& scan_order, Communicator* communicator);

  /// Returns the fraction of the table in the largest of `process_count` shards.
  static double compute_max_fraction(const ScanOrder& scan_order, unsigned process_count);

  bool is_whole_table() const { return !kSupportsHugeTables || communicator_ == nullptr; }
  unsigned get_process_rank() const { return is_whole_table() ? 0 : communicator_->get_rank(); }

  // These four index the chunks of one configuration, and require a communicator.
  std::uint32_t get_first_chunk() const { return compute_first_chunk(get_process_rank()); }
  std::uint32_t get_chunk_count() const {
    return compute_first_chunk(get_process_rank() + 1) - get_first_chunk();
  }
  /// compute_first_chunk() rounds up, so no shard is larger than that of process 0.
  std::uint32_t get_max_chunk_count() const { return compute_first_chunk(/*process_rank=*/1); }
  unsigned get_owner(std::uint64_t chunk) const {
    return static_cast<unsigned>(chunk / chunks_per_block_ * process_count_ / block_count_);
  }

  bool may_cross_shards(const Transition& transition) const {
    return transition.from_position != transition.to_position &&
           std::min(transition.from_position, transition.to_position) < prefix_length_;
  }

  // Collective operations: every process must call them in the same order.
  void all_reduce_sum(std::span<std::uint64_t> values) const;
  std::uint64_t compute_global_sum(std::uint64_t value) const;
  /// Returns the `values` of all processes, concatenated in process order.
  std::vector<std::uint64_t> all_gather(const std::vector<std::uint64_t>& values) const;

 private:
  friend class MessageBuffer;

  Shard(const ScanOrder& scan_order, unsigned process_count);
  std::uint32_t compute_first_chunk(unsigned process_rank) const;

  Communicator* communicator_ = nullptr;
  unsigned process_count_ = 1;
  int prefix_length_ = 0;
  std::uint64_t block_count_ = 1;
  std::uint64_t chunks_per_block_ = 1;
};

/// Buffers an all-to-all exchange between processes. A message is a tag and a fixed-size payload.
class MessageBuffer {
 public:
  MessageBuffer(const Shard& shard, int payload_words)
      : shard_(shard), words_per_message_(1 + payload_words) {}

  /// Does not copy `payload`, which must remain valid and unchanged until exchange_messages().
  void queue_message(unsigned destination, std::uint64_t tag, const Word* payload = nullptr) {
    queued_.push_back({destination, tag, payload});
  }
  /// Collective. The received messages remain valid until the next call.
  void exchange_messages();

  std::size_t get_received_count() const { return receive_buffer_.size() / words_per_message_; }
  std::uint64_t get_tag(std::size_t index) const {
    return receive_buffer_[index * words_per_message_];
  }
  const Word* get_payload(std::size_t index) const {
    return receive_buffer_.data() + index * words_per_message_ + 1;
  }

 private:
  struct Message {
    unsigned destination;
    std::uint64_t tag;
    const Word* payload;
  };

  const Shard& shard_;
  std::size_t words_per_message_;
  std::vector<Message> queued_;
  std::vector<Word> send_buffer_;
  std::vector<Word> receive_buffer_;
};

}  // namespace slidebase
