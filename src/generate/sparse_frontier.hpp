#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "generate/bfs_state.hpp"
#include "generate/bitset_transitions.hpp"

namespace slidebase {

/// The BFS frontier of a complete table, as a list of states. While a level has only a few states
/// per chunk, expanding them individually is faster than shuffling whole chunks. A *chunk* is
/// kChunkWords words of a bitset (chunk.hpp), and a *configuration* is the blank's scan index.
class SparseFrontier {
 public:
  /// PackedState needs a complete table, whose configurations fit in four bits, and
  /// BitsetTransitions::get_successor_rank() needs more than kChunkTiles tiles.
  static bool supports(const BitsetTransitions& transitions) {
    return kSupportsHugeTables && transitions.get_indexer().is_complete() &&
           transitions.get_indexer().get_tile_count() > kChunkTiles;
  }

  /// The initial frontier is the goal state.
  SparseFrontier(const BitsetTransitions& transitions, BfsState& bfs_state);

  /// The number of frontier states in this shard.
  std::size_t size() const { return current_.size(); }
  /// Replaces the frontier with the states at `depth`, and records them in the BfsState.
  /// Collective: every process must call it. Calls `poll_callback` on the calling thread.
  void advance_level(int depth, unsigned thread_count, const std::function<void()>& poll_callback);
  /// Sets the dirty flags of the frontier's chunks, so that the bit-parallel BFS can continue.
  void convert_to_dense() const;

 private:
  /// Bits 8 and up: permutation rank. Bits 4-7: configuration. Bits 0-3: parent's configuration.
  using PackedState = std::uint64_t;

  void expand_states(std::span<const PackedState> states, int depth, MessageBuffer& messages);
  void insert_unvisited(std::vector<PackedState>& states, int depth);
  std::uint64_t get_word_index(PackedState state) const;

  const BitsetTransitions& transitions_;
  BfsState& bfs_state_;
  std::vector<PackedState> current_;
  std::vector<PackedState> next_;
  std::mutex mutex_;
};

}  // namespace slidebase
