#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "generate/shard.hpp"
#include "ranking/pattern_indexer.hpp"
#include "ranking/rank_delta.hpp"
#include "util/cpu.hpp"

namespace slidebase {

/// The puzzle's transition function on bitsets of states. A *configuration* (`config`) is a state
/// without its tile permutation; see PatternIndexer. A bitset stores each configuration's chunks in
/// turn, and in a distributed run only this shard's chunks. Patterns with equal tile counts have
/// the same transitions, so small patterns share each chunk, one *slot* per pattern. A *chunk*
/// covers the permutations of the last kChunkTiles tiles; see chunk.hpp.
class BitsetTransitions {
 public:
  /// `slot_indexers` must share one ZeroRegionIndex and number at most get_max_slot_count().
  BitsetTransitions(std::vector<PatternIndexer> slot_indexers, InstructionSet instruction_set,
                    const Shard& shard = {});
  /// Returns how many patterns with the tile count of `indexer` fit in one chunk; at least 1.
  static std::size_t get_max_slot_count(const PatternIndexer& indexer);

  InstructionSet get_instruction_set() const { return instruction_set_; }

  const Shard& get_shard() const { return shard_; }
  const std::vector<PatternIndexer>& get_slot_indexers() const { return slot_indexers_; }
  const PatternIndexer& get_indexer() const { return indexer_; }

  /// A region's two parities share one list, so use get_target() for the target configuration.
  std::span<const Transition> get_transitions(std::uint32_t config) const {
    const std::uint32_t region = indexer_.get_region_index(config);
    return {transitions_.data() + region_offsets_[region],
            transitions_.data() + region_offsets_[region + 1]};
  }
  std::uint32_t get_target(std::uint32_t config, const Transition& transition) const {
    return indexer_.is_complete() ? transition.target_configuration
                                  : transition.target_configuration ^ (config & 1);
  }

  /// Returns the permutation rank after `transition`. Requires more than kChunkTiles tiles.
  std::uint64_t get_successor_rank(const Transition& transition, std::uint64_t rank) const {
    return rank_deltas_(transition.from_position, transition.to_position)(rank);
  }

  /// With few tiles, a configuration fills only part of a chunk, or part of a word.
  int get_states_per_word() const { return states_per_word_; }
  int get_words_per_slot() const { return words_per_slot_; }
  int get_words_per_chunk() const { return words_per_chunk_; }
  std::uint32_t get_chunks_per_config() const { return chunks_per_config_; }
  std::size_t get_chunk_count() const {
    return std::size_t{indexer_.get_configuration_count()} * chunks_per_config_;
  }
  std::uint64_t get_word_count() const {
    return std::uint64_t{get_chunk_count()} * words_per_chunk_;
  }

  /// Chunks per configuration in the preceding shards, and in all shards together.
  std::uint32_t get_shard_offset() const { return shard_offset_; }
  std::uint32_t get_global_chunks_per_config() const { return global_chunks_per_config_; }
  std::uint64_t to_global_chunk(std::size_t chunk) const {
    return std::uint64_t{chunk / chunks_per_config_} * global_chunks_per_config_ + shard_offset_ +
           chunk % chunks_per_config_;
  }

  /// Prefetches the chunks that gather_predecessors() will read for `config`, if a configuration is
  /// a few cache lines long. The hardware prefetcher handles longer configurations.
  template <class Predicate>
  SLIDEBASE_KERNEL void prefetch_targets(std::uint32_t config, const Word* set,
                                         const Predicate& is_dirty) const {
    if (chunks_per_config_ > 1 || words_per_chunk_ > 16 * kCacheLineWords) return;
    for (const Transition& transition : get_transitions(config)) {
      // A target that is not dirty will not be read, so `config` itself is prefetched instead.
      const std::size_t chunk =
          is_dirty(get_target(config, transition)) ? get_target(config, transition) : config;
      for (int i = 0; i < words_per_chunk_; i += kCacheLineWords)
        prefetch_line(set + chunk * words_per_chunk_ + i);
    }
  }

  /// ORs into `result` each state in chunk `config_chunk` of `config` whose successor under
  /// `transition` is in `set`. Reads only the local chunks of `set` for which is_dirty(chunk_index)
  /// is true, and returns whether it read any.
  template <class Predicate>
  SLIDEBASE_KERNEL bool gather_predecessors(std::uint32_t config, const Transition& transition,
                                            std::uint32_t config_chunk, const Word* set,
                                            const Predicate& is_dirty,
                                            Word* __restrict result) const {
    const std::size_t first_chunk =
        std::size_t{get_target(config, transition)} * chunks_per_config_;
    const Word* target_words = set + first_chunk * words_per_chunk_;
    // A move among the last kChunkTiles positions maps each chunk to the same chunk of the target.
    if (transition.from_position == transition.to_position ||
        tile_count_ - std::min(transition.from_position, transition.to_position) <= kChunkTiles) {
      if (!is_dirty(first_chunk + config_chunk)) return false;
      const Word* source = target_words + std::size_t{config_chunk} * words_per_chunk_;
      if (transition.from_position == transition.to_position) {
        for (int i = 0, word_count = words_per_chunk_; i < word_count; ++i) result[i] |= source[i];
        return true;
      }
      const unsigned parity = indexer_.get_permutation_parity(get_target(config, transition)) ^
                              chunk_parities_[config_chunk];
      // `source` has the successors, so the tile moves in reverse.
      move_tile_in_chunk(instruction_set_,
                         {tile_count_, words_per_chunk_, parity, even_group_masks_.data()},
                         transition.to_position, transition.from_position, source, result);
      return true;
    }
    const RankDelta& rank_delta = rank_deltas_(transition.from_position, transition.to_position);
    // A `word` of another shard is out of range: one before this shard wraps around as unsigned.
    const auto is_dirty_word = [&](std::uint64_t word) {
      return word / kChunkWords < chunks_per_config_ && is_dirty(first_chunk + word / kChunkWords);
    };
    // A run covers the permutations of the last 5, 6, 7, or 8 and more tiles.
    switch (rank_delta.get_run_length() / kFactorials[kWordTiles]) {
      case 1:
        return gather_word_runs<1>(rank_delta, config_chunk, target_words, is_dirty_word, result);
      case 6:
        return gather_word_runs<6>(rank_delta, config_chunk, target_words, is_dirty_word, result);
      case 42:
        return gather_word_runs<42>(rank_delta, config_chunk, target_words, is_dirty_word, result);
      default:
        return gather_word_runs<kChunkWords>(rank_delta, config_chunk, target_words, is_dirty_word,
                                             result);
    }
  }

 private:
  /// Handles a tile move that reaches before the last eight positions, and therefore maps runs of
  /// `RunWords` whole words between chunks. `target_words` is the target configuration's bitset.
  template <int RunWords, class Predicate>
  SLIDEBASE_KERNEL bool gather_word_runs(const RankDelta& rank_delta, std::uint32_t config_chunk,
                                         const Word* target_words, const Predicate& is_dirty_word,
                                         Word* __restrict result) const {
    constexpr std::uint64_t kRanksPerWord = kFactorials[kWordTiles];
    const std::uint64_t first_word = std::uint64_t{shard_offset_} * kChunkWords;
    bool has_gathered = false;
    for (int offset = 0; offset < kChunkWords; offset += RunWords) {
      const std::uint64_t word = first_word + std::uint64_t{config_chunk} * kChunkWords + offset;
      const std::uint64_t source = rank_delta(word * kRanksPerWord) / kRanksPerWord - first_word;
      if (!is_dirty_word(source)) continue;
      for (int i = 0; i < RunWords; ++i) result[offset + i] |= target_words[source + i];
      has_gathered = true;
    }
    return has_gathered;
  }

  std::vector<PatternIndexer> slot_indexers_;
  PatternIndexer indexer_;  // Copy of slot_indexers_[0].
  int tile_count_;
  InstructionSet instruction_set_;
  RankDeltaTable rank_deltas_;
  int states_per_word_;
  int words_per_slot_;
  int words_per_chunk_;
  Shard shard_;
  std::uint32_t global_chunks_per_config_;
  std::uint32_t shard_offset_;
  std::uint32_t chunks_per_config_;
  std::vector<Transition> transitions_;
  std::vector<std::uint32_t> region_offsets_;  // Start of each region in transitions_.
  std::vector<std::uint8_t> chunk_parities_;   // Parity of the Lehmer digits before the last eight.
  Chunk even_group_masks_;
};

}  // namespace slidebase
