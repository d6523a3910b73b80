#include "generate/sparse_frontier.hpp"

#include <atomic>

#include "util/parallel.hpp"

namespace slidebase {
namespace {

constexpr std::size_t kStatesPerJob = 2048;
constexpr std::size_t kPrefetchDistance = 24;  // In states.

constexpr std::uint64_t pack_state(std::uint64_t rank, std::uint32_t config, std::uint32_t parent) {
  return rank << 8 | config << 4 | parent;
}
constexpr std::uint64_t unpack_rank(std::uint64_t state) { return state >> 8; }
constexpr std::uint32_t unpack_config(std::uint64_t state) { return state >> 4 & 15; }
constexpr std::uint32_t unpack_parent_config(std::uint64_t state) { return state & 15; }
/// Returns the mask of `state` in its word. Bitsets are indexed by rank / 2, because only one of
/// the ranks 2k and 2k + 1 is solvable.
constexpr Word get_state_bit(std::uint64_t state) {
  return Word{1} << unpack_rank(state) / 2 % kStatesPerWord;
}

}  // namespace

SparseFrontier::SparseFrontier(const BitsetTransitions& transitions, BfsState& bfs_state)
    : transitions_(transitions), bfs_state_(bfs_state) {
  const std::uint32_t goal = transitions.get_indexer().get_goal_configuration();
  if (transitions.get_shard().get_process_rank() == 0)
    current_.push_back(pack_state(/*rank=*/0, goal, /*parent=*/goal));
  // Clears the goal's dirty flag: convert_to_dense() sets those of the last sparse level instead.
  bfs_state.dirty_flags
      .data_as<std::uint8_t>()[std::size_t{goal} * transitions.get_chunks_per_config()] = 0;
}

/// Returns the index of the word that contains `state` in this shard's bitsets, which store each
/// configuration's chunks in turn, omitting the get_shard_offset() chunks of earlier shards.
std::uint64_t SparseFrontier::get_word_index(PackedState state) const {
  const std::uint64_t first_chunk =
      std::uint64_t{unpack_config(state)} * transitions_.get_chunks_per_config();
  return (first_chunk - transitions_.get_shard_offset()) * kChunkWords +
         unpack_rank(state) / 2 / kStatesPerWord;
}

void SparseFrontier::advance_level(int depth, unsigned thread_count,
                                   const std::function<void()>& poll_callback) {
  const auto run_parallel = [&](std::size_t count, const RangeJob& job) {
    parallel_for_ranges(count, kStatesPerJob, thread_count, job, poll_callback);
  };
  // Successors that another shard owns are sent to it, each as the tag of a message.
  MessageBuffer messages(transitions_.get_shard(), /*payload_words=*/0);
  next_.reserve(3 * current_.size());  // Four moves, minus the move back to the parent.
  run_parallel(current_.size(), [&](std::size_t first, std::size_t end) {
    expand_states(std::span(current_).subspan(first, end - first), depth, messages);
  });
  messages.exchange_messages();
  run_parallel(messages.get_received_count(), [&](std::size_t first, std::size_t end) {
    std::vector<PackedState> received;
    for (std::size_t i = first; i < end; ++i) received.push_back(messages.get_tag(i));
    insert_unvisited(received, depth);
  });
  current_ = std::exchange(next_, {});
}

/// Inserts the successors of `states` that this shard owns, and queues the others in `messages`.
void SparseFrontier::expand_states(std::span<const PackedState> states, int depth,
                                   MessageBuffer& messages) {
  const Shard& shard = transitions_.get_shard();
  const unsigned process_rank = shard.get_process_rank();
  const auto get_owner = [&](PackedState state) {
    return shard.get_owner(unpack_rank(state) / kFactorials[kChunkTiles]);
  };
  std::vector<PackedState> local_states;
  std::vector<PackedState> remote_states;
  local_states.reserve(3 * states.size());
  for (const PackedState state : states) {
    for (const Transition& transition : transitions_.get_transitions(unpack_config(state))) {
      // Moving the blank back to its previous cell would regenerate the parent.
      if (transition.target_configuration == unpack_parent_config(state)) continue;
      const PackedState successor =
          pack_state(transitions_.get_successor_rank(transition, unpack_rank(state)),
                     transition.target_configuration, unpack_config(state));
      if (shard.may_cross_shards(transition) && get_owner(successor) != process_rank) {
        remote_states.push_back(successor);
      } else {
        local_states.push_back(successor);
      }
    }
  }
  insert_unvisited(local_states, depth);
  const std::lock_guard lock(mutex_);
  for (const PackedState state : remote_states) messages.queue_message(get_owner(state), state);
}

/// Removes the visited states from `states`, and adds the rest to bfs_state_ and next_.
/// Thread-safe.
void SparseFrontier::insert_unvisited(std::vector<PackedState>& states, int depth) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  // Calls visit(state, word) with the word of `set` that contains each state, prefetching ahead.
  const auto for_each_state_word = [&](const PageBuffer& set, const auto& visit) {
    auto* const words = set.data_as<std::atomic<Word>>();
    for (std::size_t i = 0; i < states.size() + kPrefetchDistance; ++i) {
      if (i < states.size()) prefetch_line(words + get_word_index(states[i]));
      if (i >= kPrefetchDistance)
        visit(states[i - kPrefetchDistance], words[get_word_index(states[i - kPrefetchDistance])]);
    }
  };
  std::size_t new_count = 0;
  for_each_state_word(bfs_state_.visited, [&](PackedState state, std::atomic<Word>& word) {
    const Word bit = get_state_bit(state);
    if ((word.fetch_or(bit, kRelaxed) & bit) == 0) states[new_count++] = state;
  });
  states.resize(new_count);
  // Records the distance: planes[p] is the bitset of states whose depth / 2 has bit p set.
  for (std::size_t plane = 0; plane < bfs_state_.planes.size(); ++plane) {
    if ((depth / 2 >> plane & 1) == 0) continue;
    for_each_state_word(bfs_state_.planes[plane], [&](PackedState state, std::atomic<Word>& word) {
      word.fetch_or(get_state_bit(state), kRelaxed);
    });
  }
  const std::lock_guard lock(mutex_);
  for (const PackedState state : states)
    ++bfs_state_.visited_counts.data_as<std::uint16_t>()[get_word_index(state) / kChunkWords];
  next_.insert(next_.end(), states.begin(), states.end());
}

void SparseFrontier::convert_to_dense() const {
  for (const PackedState state : current_)
    bfs_state_.dirty_flags.data_as<std::uint8_t>()[get_word_index(state) / kChunkWords] = 1;
}

}  // namespace slidebase
