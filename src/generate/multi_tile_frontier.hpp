#pragma once

#include <functional>
#include <vector>

#include "generate/bitset_transitions.hpp"
#include "util/memory.hpp"
#include "util/parallel.hpp"

namespace slidebase {

/// The BFS frontier of a complete table in the multi-tile metric. A *line* is a row or column in
/// scan order, and `config` is the blank's scan index. States that differ by a slide across lines
/// are all one move apart, so two passes find the frontier's neighbors: the first accumulates the
/// frontier toward the last line, and the second propagates the union back. A *chunk* is at most
/// kChunkWords consecutive words of a bitset (chunk.hpp).
class MultiTileFrontier {
 public:
  /// Runs `job` in parallel over the range [0, chunk_count).
  using ParallelRunner = std::function<void(std::size_t chunk_count, const RangeJob& job)>;

  /// The initial frontier is the goal state.
  explicit MultiTileFrontier(const BitsetTransitions& transitions);

  /// Runs both passes. For each level, call this, then gather_neighbors() and set_next_chunk() for
  /// each chunk, then advance_level().
  void propagate_across_lines(const ParallelRunner& run_parallel);

  /// ORs into `result` the states of `chunk` that are one move from the frontier. Returns false
  /// only if there are none.
  SLIDEBASE_KERNEL bool gather_neighbors(std::uint32_t config, std::size_t chunk,
                                         Word* __restrict result) const {
    bool has_gathered = merge_chunk(next_, chunk, result);
    const std::uint32_t line_length = transitions_.get_indexer().get_scan_order().get_line_length();
    const std::size_t chunks_per_config = transitions_.get_chunks_per_config();
    // A slide within a line keeps the permutation: merges this chunk of the line's other configs.
    const std::size_t first = chunk - config % line_length * chunks_per_config;
    for (std::size_t other = first; other < first + line_length * chunks_per_config;
         other += chunks_per_config) {
      if (other != chunk) has_gathered |= merge_chunk(current_, other, result);
    }
    return has_gathered;
  }
  /// Stores `chunk` of the next frontier. `new_states` is null if that chunk is empty.
  SLIDEBASE_KERNEL void set_next_chunk(std::size_t chunk, const Word* new_states) {
    next_.nonempty_flags[chunk] = new_states != nullptr ? 1 : 0;
    if (new_states != nullptr)
      std::copy_n(new_states, transitions_.get_words_per_chunk(), get_chunk_words(next_, chunk));
  }
  void advance_level() { std::swap(current_, next_); }

 private:
  struct StateSet {
    PageBuffer words;
    std::vector<std::uint8_t> nonempty_flags;  // Per chunk. If 0, its words are stale.
  };

  Word* get_chunk_words(const StateSet& set, std::size_t chunk) const {
    return set.words.data_as<Word>() + chunk * transitions_.get_words_per_chunk();
  }

  /// ORs `chunk` of `set` into `result`. Returns false if the chunk is flagged as empty.
  SLIDEBASE_KERNEL bool merge_chunk(const StateSet& set, std::size_t chunk,
                                    Word* __restrict result) const {
    if (set.nonempty_flags[chunk] == 0) return false;
    const Word* words = get_chunk_words(set, chunk);
    for (int i = 0, word_count = transitions_.get_words_per_chunk(); i < word_count; ++i)
      result[i] |= words[i];
    return true;
  }

  void propagate_chunk(std::size_t chunk, int config_offset, const StateSet& source);

  const BitsetTransitions& transitions_;
  StateSet current_;
  StateSet next_;  // Holds the output of the two passes until set_next_chunk() overwrites it.
};

}  // namespace slidebase
