#include "generate/bitset_transitions.hpp"

namespace slidebase {

std::size_t BitsetTransitions::get_max_slot_count(const PatternIndexer& indexer) {
  const std::uint64_t words_per_slot =
      std::max<std::uint64_t>(indexer.get_states_per_configuration() / kStatesPerWord, 1);
  return static_cast<std::size_t>(std::max<std::uint64_t>(kChunkWords / words_per_slot, 1));
}

BitsetTransitions::BitsetTransitions(std::vector<PatternIndexer> slot_indexers,
                                     InstructionSet instruction_set, const Shard& shard)
    : slot_indexers_(std::move(slot_indexers)),
      indexer_(slot_indexers_[0]),
      tile_count_(indexer_.get_tile_count()),
      instruction_set_(instruction_set),
      // Empty up to kChunkTiles tiles, where every move stays within a chunk.
      rank_deltas_(indexer_.get_scan_order(), tile_count_ > kChunkTiles ? tile_count_ : 0),
      states_per_word_(static_cast<int>(
          std::min<std::uint64_t>(indexer_.get_states_per_configuration(), kStatesPerWord))),
      words_per_slot_(static_cast<int>(std::min<std::uint64_t>(
          indexer_.get_states_per_configuration() / states_per_word_, kChunkWords))),
      words_per_chunk_(words_per_slot_ * static_cast<int>(slot_indexers_.size())),
      shard_(shard),
      global_chunks_per_config_(static_cast<std::uint32_t>(indexer_.get_states_per_configuration() /
                                                           states_per_word_ / words_per_slot_)),
      shard_offset_(shard.is_whole_table() ? 0 : shard.get_first_chunk()),
      chunks_per_config_(shard.is_whole_table() ? global_chunks_per_config_
                                                : shard.get_chunk_count()),
      even_group_masks_(make_even_group_masks(words_per_slot_)) {
  // The capacity is only an estimate of the transitions per region.
  transitions_.reserve(std::size_t{indexer_.get_regions().size()} *
                       std::min(3 * tile_count_, kMaxSmallCells));
  // A pattern has two configurations per region, and only the even one's transitions are stored.
  for (std::uint32_t config = 0; config < indexer_.get_configuration_count();
       config += indexer_.is_complete() ? 1 : 2) {
    region_offsets_.push_back(static_cast<std::uint32_t>(transitions_.size()));
    indexer_.for_each_transition(
        config, [&](const Transition& transition) { transitions_.push_back(transition); });
  }
  region_offsets_.push_back(static_cast<std::uint32_t>(transitions_.size()));
  for (std::uint32_t chunk = 0; chunk < chunks_per_config_; ++chunk) {
    chunk_parities_.push_back(static_cast<std::uint8_t>(
        compute_rank_parity((shard_offset_ + chunk) * kFactorials[kChunkTiles])));
  }
}

}  // namespace slidebase
