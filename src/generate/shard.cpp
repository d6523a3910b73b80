#include "generate/shard.hpp"

#include <numeric>

#include "util/communicator.hpp"
#include "util/parallel.hpp"

namespace slidebase {

// With a shorter prefix, fewer transitions cross shards. Uses the shortest prefix for which the
// largest shard is within 10% of the mean.
Shard::Shard(const ScanOrder& scan_order, unsigned process_count) : process_count_(process_count) {
  const int tile_count = scan_order.get_cell_count() - 1;
  // A cross-shard transition must not change the last eight tiles, so that it maps whole chunks.
  const int max_prefix_length = tile_count - kChunkTiles - (scan_order.get_line_length() - 1);
  const auto is_balanced = [&] {
    return ceil_div(block_count_, process_count) * process_count * 10 <= block_count_ * 11;
  };
  while (prefix_length_ < max_prefix_length && !is_balanced())
    block_count_ *= tile_count - prefix_length_++;
  chunks_per_block_ = ceil_div(kFactorials[tile_count] / block_count_, kFactorials[kChunkTiles]);
}

Shard::Shard(const ScanOrder& scan_order, Communicator* communicator)
    : Shard(scan_order, communicator != nullptr ? communicator->get_rank_count() : 1) {
  if (process_count_ > 1) communicator_ = communicator;
}

double Shard::compute_max_fraction(const ScanOrder& scan_order, unsigned process_count) {
  const std::uint64_t block_count = Shard(scan_order, process_count).block_count_;
  return static_cast<double>(ceil_div(block_count, process_count)) /
         static_cast<double>(block_count);
}

std::uint32_t Shard::compute_first_chunk(unsigned process_rank) const {
  return static_cast<std::uint32_t>(ceil_div(block_count_ * process_rank, process_count_) *
                                    chunks_per_block_);
}

void Shard::all_reduce_sum(std::span<std::uint64_t> values) const {
  if (!is_whole_table()) communicator_->all_reduce_sum(values);
}

std::uint64_t Shard::compute_global_sum(std::uint64_t value) const {
  all_reduce_sum({&value, 1});
  return value;
}

std::vector<std::uint64_t> Shard::all_gather(const std::vector<std::uint64_t>& values) const {
  if (is_whole_table()) return values;
  // Each process fills its own part of a zeroed array, so a sum concatenates the parts.
  std::vector<std::uint64_t> offsets(process_count_ + 1);
  offsets[get_process_rank() + 1] = values.size();
  all_reduce_sum(offsets);
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<std::uint64_t> gathered(static_cast<std::size_t>(offsets.back()));
  std::copy(values.begin(), values.end(), gathered.data() + offsets[get_process_rank()]);
  all_reduce_sum(gathered);
  return gathered;
}

void MessageBuffer::exchange_messages() {
  if (shard_.is_whole_table()) return;
  std::vector<std::size_t> sizes(shard_.process_count_);
  for (const Message& message : queued_) sizes[message.destination] += words_per_message_;
  std::vector<std::size_t> offsets(sizes.size());
  std::partial_sum(sizes.begin(), sizes.end() - 1, offsets.begin() + 1);
  send_buffer_.resize(queued_.size() * words_per_message_);
  for (const Message& message : queued_) {
    Word* out = send_buffer_.data() + offsets[message.destination];
    *out = message.tag;
    std::copy_n(message.payload, words_per_message_ - 1, out + 1);
    offsets[message.destination] += words_per_message_;
  }
  queued_.clear();
  shard_.communicator_->all_to_all(send_buffer_, sizes, receive_buffer_);
}

}  // namespace slidebase
