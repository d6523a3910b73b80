#include "generate/retrograde_bfs.hpp"

#include <atomic>
#include <bit>
#include <mutex>
#include <optional>

#include "generate/multi_tile_frontier.hpp"
#include "generate/sparse_frontier.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

constexpr std::size_t kWordsPerJob = std::size_t{256} * kChunkWords;
/// search_level() splits a configuration's chunks into cache blocks: at least 64 blocks if it has
/// that many chunks, each of at most 90 chunks (about 240 KB).
constexpr std::uint32_t kMinCacheBlocks = 64;
constexpr std::uint32_t kMaxCacheBlockChunks = 90;
/// Limits the data that a process sends in one exchange to about 11 MB.
constexpr std::uint32_t kChunksPerRound = 4096;

/// In the single-tile metric the state graph is bipartite: every move flips the distance parity of
/// the configuration (see BitsetTransitions). Each level therefore reads the visited sets of one
/// parity and updates those of the other in place, with no frontier and no locks on the sets. The
/// multi-tile metric is not bipartite, and uses a MultiTileFrontier. A *chunk* (chunk.hpp) is the
/// unit of work, and is *dirty* if its last update added states. Every process must call the
/// *collective* functions in the same order.
class RetrogradeBfs {
 public:
  RetrogradeBfs(const BitsetTransitions& transitions, const BfsOptions& options)
      : transitions_(transitions),
        options_(options),
        states_per_chunk_(transitions.get_words_per_chunk() * transitions.get_states_per_word()),
        state_{allocate_set(), /*planes=*/{},
               /*visited_counts=*/allocate_per_chunk(sizeof(std::uint16_t)),
               /*dirty_flags=*/allocate_per_chunk(/*bytes=*/1)},
        messages_(transitions.get_shard(), /*payload_words=*/kChunkWords) {}

  BfsDistances run() && {
    const std::uint64_t state_count =
        transitions_.get_indexer().get_state_count() * transitions_.get_slot_indexers().size();
    result_.depth_counts.resize(transitions_.get_slot_indexers().size());
    for (const PatternIndexer& indexer : transitions_.get_slot_indexers())
      start_depths_.push_back(static_cast<int>(
          transitions_.get_indexer().get_distance_parity(indexer.get_goal_configuration())));
    seed_goal_states();
    if (options_.metric == Metric::multi) {
      frontier_.emplace(transitions_);
    } else if (SparseFrontier::supports(transitions_)) {
      search_sparse_levels();
    }

    while (visited_count_ < state_count && begin_level()) {
      if (transitions_.get_indexer().is_complete() &&
          should_record_deepest(state_count, visited_count_))
        result_.deepest_indices.emplace(result_.deepest_indices.begin());
      search_level();
      seed_goal_states();
    }
    for (auto& indices : result_.deepest_indices) {
      indices = transitions_.get_shard().all_gather(indices);
      std::sort(indices.begin(), indices.end());
    }
    result_.planes = std::move(state_.planes);
    return std::move(result_);
  }

 private:
  using SlotCounts = std::vector<std::uint64_t>;  // Indexed by pattern slot.

  PageBuffer allocate_per_chunk(std::size_t bytes) const {
    const auto density =
        options_.max_depth ? PageBuffer::Density::sparse : PageBuffer::Density::dense;
    return PageBuffer(std::max<std::uint64_t>(transitions_.get_chunk_count(), 1) * bytes, density);
  }
  PageBuffer allocate_set() const {
    return allocate_per_chunk(transitions_.get_words_per_chunk() * sizeof(Word));
  }
  std::uint8_t* get_dirty_flags() const { return state_.dirty_flags.data_as<std::uint8_t>(); }
  std::uint16_t* get_visited_counts() const {
    return state_.visited_counts.data_as<std::uint16_t>();
  }

  /// Increments depth_ and allocates any plane that the level needs. Returns false at max_depth.
  bool begin_level() {
    if (depth_ == options_.max_depth) return false;
    ++depth_;
    // Two planes for distance mod 3; otherwise one per bit of depth_ / 2, and at least one.
    const std::size_t plane_count = frontier_ ? 2 : std::bit_width(depth_ / 2U | 1);
    while (state_.planes.size() < std::min(plane_count, options_.max_planes))
      state_.planes.push_back(allocate_set());
    return true;
  }

  /// Visits the goals that start at depth_. A slot whose goal has the opposite parity to slot 0's
  /// goal starts at depth 1, so that all slots update the same configurations in each level.
  void seed_goal_states() {
    for (std::size_t slot = 0; slot < start_depths_.size(); ++slot) {
      if (start_depths_[slot] != depth_) continue;
      ++visited_count_;
      result_.depth_counts[slot].push_back(1);
      // The goal has permutation rank 0, so it is the first bit of its slot, in process 0.
      if (transitions_.get_shard().get_process_rank() != 0) continue;
      const std::size_t chunk =
          std::size_t{transitions_.get_slot_indexers()[slot].get_goal_configuration()} *
          transitions_.get_chunks_per_config();
      state_.visited.data_as<Word>()[chunk * transitions_.get_words_per_chunk() +
                                     slot * transitions_.get_words_per_slot()] = 1;
      get_dirty_flags()[chunk] = 1;
      ++get_visited_counts()[chunk];
    }
  }

  void report_depth() const {
    if (options_.on_progress) options_.on_progress(depth_, visited_count_ + pending_count_);
  }

  /// Sums this level's new-state `totals` over all processes, and records them. Collective.
  void end_level(SlotCounts totals) {
    transitions_.get_shard().all_reduce_sum(totals);
    pending_count_ = 0;
    for (std::size_t slot = 0; slot < totals.size(); ++slot) {
      if (totals[slot] > 0) result_.depth_counts[slot].push_back(totals[slot]);
      visited_count_ += totals[slot];
    }
  }

  /// Searches the first levels, until the frontier of any process is too large for a list.
  void search_sparse_levels() {
    SparseFrontier frontier(transitions_, state_);
    const double max_size =
        options_.max_sparse_states_per_chunk * static_cast<double>(transitions_.get_chunk_count());
    const auto is_too_dense = [&] {
      return transitions_.get_shard().compute_global_sum(
                 static_cast<double>(frontier.size()) > max_size ? 1 : 0) > 0;
    };
    while (!is_too_dense() && begin_level()) {
      frontier.advance_level(depth_, options_.thread_count, [this] { report_depth(); });
      end_level({frontier.size()});
    }
    frontier.convert_to_dense();
  }

  void run_parallel(std::size_t count, std::size_t job_size, const RangeJob& job) const {
    parallel_for_ranges(count, job_size, options_.thread_count, job, [this] { report_depth(); });
  }

  /// Runs kernel(first, end, counts) in parallel with SIMD dispatch, and adds `counts` to `totals`.
  template <class Kernel>
  void run_kernel(std::size_t count, std::size_t job_size, SlotCounts& totals,
                  const Kernel& kernel) {
    run_parallel(count, job_size, [&](std::size_t first, std::size_t end) {
      SlotCounts counts(totals.size());
      dispatch_simd(transitions_.get_instruction_set(), [&] { kernel(first, end, counts); });
      const std::lock_guard lock(mutex_);
      for (std::size_t slot = 0; slot < totals.size(); ++slot) {
        totals[slot] += counts[slot];
        pending_count_ += counts[slot];
      }
    });
  }

  /// Visits the states at depth_, a chunk at a time. Collective.
  void search_level() {
    const std::size_t job_size = kWordsPerJob / transitions_.get_words_per_chunk();
    if (frontier_) {
      frontier_->propagate_across_lines(
          [&](std::size_t count, const RangeJob& job) { run_parallel(count, job_size, job); });
    }
    // Cache blocking: configurations read mostly the same source chunks, so all of them process one
    // block of chunks before the next. A task is one block of one configuration.
    const std::uint32_t config_count = transitions_.get_indexer().get_configuration_count();
    const std::uint32_t chunk_count = transitions_.get_chunks_per_config();
    const std::uint32_t block_size =
        std::clamp(chunk_count / kMinCacheBlocks, 1U, kMaxCacheBlockChunks);
    const std::size_t task_count = std::size_t{ceil_div(chunk_count, block_size)} * config_count;
    SlotCounts totals(start_depths_.size());
    run_kernel(
        task_count,
        chunk_count > 1 ? std::max<std::size_t>(job_size / block_size, config_count) : job_size,
        totals,
        [&](std::size_t first, std::size_t end, SlotCounts& counts) SLIDEBASE_INLINE_LAMBDA {
          auto config = static_cast<std::uint32_t>(first % config_count);
          auto block_start = static_cast<std::uint32_t>(first / config_count * block_size);
          for (std::size_t task = first; task < end; ++task) {
            update_chunks(config, block_start, std::min(chunk_count, block_start + block_size),
                          counts);
            if (++config < config_count) continue;
            config = 0;
            block_start += block_size;
          }
        });
    if (frontier_) frontier_->advance_level();
    if (!transitions_.get_shard().is_whole_table()) exchange_chunks(totals);
    end_level(std::move(totals));
  }

  /// Adds the states at depth_ to chunks [first, end) of `config`, and counts them in `counts`.
  SLIDEBASE_KERNEL void update_chunks(std::uint32_t config, std::uint32_t first, std::uint32_t end,
                                      SlotCounts& counts) {
    if (!frontier_ && transitions_.get_indexer().get_distance_parity(config) != depth_ % 2U) return;
    for (std::uint32_t config_chunk = first; config_chunk < end; ++config_chunk) {
      const std::size_t chunk =
          std::size_t{config} * transitions_.get_chunks_per_config() + config_chunk;
      Chunk new_states;
      const bool has_candidates = get_visited_counts()[chunk] < states_per_chunk_ &&
                                  gather_neighbors(config, config_chunk, new_states);
      const bool has_new_states = has_candidates && insert_unvisited(chunk, new_states, counts);
      // Storing only a change leaves the flags of inactive chunks unmodified in the CPU cache.
      if (has_new_states != (get_dirty_flags()[chunk] != 0))
        get_dirty_flags()[chunk] = has_new_states ? 1 : 0;
      if (frontier_) frontier_->set_next_chunk(chunk, has_new_states ? new_states.data() : nullptr);
    }
  }

  /// Sets `neighbors` to the chunk's states that are one move from a visited state. Returns false
  /// if no source chunk is dirty, so that no state can be new.
  SLIDEBASE_KERNEL bool gather_neighbors(std::uint32_t config, std::uint32_t config_chunk,
                                         Chunk& neighbors) const {
    std::fill_n(neighbors.data(), transitions_.get_words_per_chunk(), 0);
    if (frontier_)
      return frontier_->gather_neighbors(
          config, std::size_t{config} * transitions_.get_chunks_per_config() + config_chunk,
          neighbors.data());

    const Word* visited = state_.visited.data_as<Word>();
    const auto is_dirty = [flags = get_dirty_flags()](std::size_t source) {
      return flags[source] != 0;
    };
    transitions_.prefetch_targets(config, visited, is_dirty);
    bool has_gathered = false;
    for (const Transition& transition : transitions_.get_transitions(config))
      has_gathered |= transitions_.gather_predecessors(config, transition, config_chunk, visited,
                                                       is_dirty, neighbors.data());
    return has_gathered;
  }

  /// Applies the transitions that cross shards. Collective.
  void exchange_chunks(SlotCounts& totals) {
    const std::uint32_t round_count =
        ceil_div(transitions_.get_shard().get_max_chunk_count(), kChunksPerRound);
    for (std::uint32_t config = 0; config < transitions_.get_indexer().get_configuration_count();
         ++config) {
      // Only the configurations with the previous level's parity are sources.
      if (transitions_.get_indexer().get_distance_parity(config) == depth_ % 2U) continue;
      for (const Transition& transition : transitions_.get_transitions(config)) {
        for (std::uint32_t round = 0;
             round < round_count && transitions_.get_shard().may_cross_shards(transition);
             ++round) {
          send_chunks(config, transition, round, round_count);
          receive_chunks(transition.target_configuration, totals);
        }
      }
    }
  }

  /// Sends every round_count-th dirty chunk. The stride balances the load among the receivers.
  void send_chunks(std::uint32_t config, const Transition& transition, std::uint32_t round,
                   std::uint32_t round_count) {
    constexpr std::uint64_t kRanksPerChunk = kFactorials[kChunkTiles];
    const Shard& shard = transitions_.get_shard();
    for (std::uint32_t config_chunk = round; config_chunk < transitions_.get_chunks_per_config();
         config_chunk += round_count) {
      const std::size_t chunk =
          std::size_t{config} * transitions_.get_chunks_per_config() + config_chunk;
      if (get_dirty_flags()[chunk] == 0) continue;
      const std::uint64_t target =
          transitions_.get_successor_rank(
              transition, (transitions_.get_shard_offset() + config_chunk) * kRanksPerChunk) /
          kRanksPerChunk;
      if (const unsigned owner = shard.get_owner(target); owner != shard.get_process_rank())
        messages_.queue_message(owner, target,
                                state_.visited.data_as<Word>() + chunk * kChunkWords);
    }
    messages_.exchange_messages();
  }

  /// Merges the received chunks into `config`. A tag is a chunk's index in the unsharded
  /// configuration. A transition maps chunks one to one, so no two threads update the same chunk.
  void receive_chunks(std::uint32_t config, SlotCounts& totals) {
    const std::size_t base = std::size_t{config} * transitions_.get_chunks_per_config() -
                             transitions_.get_shard_offset();
    run_kernel(messages_.get_received_count(), kWordsPerJob / kChunkWords, totals,
               [&](std::size_t first, std::size_t end, SlotCounts& counts) SLIDEBASE_INLINE_LAMBDA {
                 for (std::size_t i = first; i < end; ++i) {
                   const auto chunk = static_cast<std::size_t>(base + messages_.get_tag(i));
                   Chunk new_states;
                   std::copy_n(messages_.get_payload(i), kChunkWords, new_states.data());
                   if (insert_unvisited(chunk, new_states, counts)) get_dirty_flags()[chunk] = 1;
                 }
               });
  }

  /// Removes the visited states from `new_states`, records the rest in `chunk`, and adds their
  /// number to `counts`. Returns true if any state was new.
  SLIDEBASE_KERNEL bool insert_unvisited(std::size_t chunk, Chunk& new_states, SlotCounts& counts) {
    const int word_count = transitions_.get_words_per_slot();
    std::uint64_t total = 0;
    for (std::size_t slot = 0; slot < counts.size(); ++slot) {
      const std::size_t first_word = chunk * transitions_.get_words_per_chunk() + slot * word_count;
      Word* __restrict visited = state_.visited.data_as<Word>() + first_word;
      Word* __restrict slot_states = new_states.data() + slot * word_count;
      for (int i = 0; i < word_count; ++i) {
        slot_states[i] &= ~visited[i];
        visited[i] |= slot_states[i];
      }
      const std::uint64_t count = count_and_prefetch(chunk, slot_states);
      if (count > 0) write_planes(first_word, slot_states, depth_ - start_depths_[slot]);
      counts[slot] += count;
      total += count;
    }
    if (total == 0) return false;
    get_visited_counts()[chunk] += static_cast<std::uint16_t>(total);
    if (!result_.deepest_indices.empty()) record_deepest(chunk, new_states);
    return true;
  }

  /// Returns the population count of `slot_states`. Counting causes no cache misses, so in a large
  /// table it overlaps with prefetches for the next chunk: its visited set, its plane 0, and its
  /// source in the next line of the board, which no earlier configuration has read.
  SLIDEBASE_KERNEL std::uint64_t count_and_prefetch(std::size_t chunk,
                                                    const Word* slot_states) const {
    std::uint64_t count = 0;
    if (transitions_.get_chunks_per_config() == 1) {
      for (int i = 0, word_count = transitions_.get_words_per_slot(); i < word_count; ++i)
        count += std::popcount(slot_states[i]);
      return count;
    }
    const auto get_chunk_ahead = [&](const PageBuffer& set, std::size_t offset) {
      return set.data_as<Word>() +
             std::min(chunk + offset, transitions_.get_chunk_count() - 1) * kChunkWords;
    };
    const std::size_t chunks_per_line =
        std::size_t{transitions_.get_chunks_per_config()} *
        transitions_.get_indexer().get_scan_order().get_line_length();
    const bool writes_plane = !state_.planes.empty() && get_distance_bit1(depth_) != 0;
    const std::array prefetch_chunks{
        get_chunk_ahead(state_.visited, 1), get_chunk_ahead(state_.visited, 1 + chunks_per_line),
        get_chunk_ahead(writes_plane ? state_.planes[0] : state_.visited, 1)};
    for (int line_start = 0; line_start < kChunkWords; line_start += kCacheLineWords) {
      for (const Word* words : prefetch_chunks) prefetch_line(words + line_start);
      for (int i = line_start; i < line_start + kCacheLineWords; ++i)
        count += std::popcount(slot_states[i]);
    }
    return count;
  }

  /// Records `distance` for `new_states`, which are one slot's words from index `first_word`.
  SLIDEBASE_KERNEL void write_planes(std::size_t first_word, const Word* new_states, int distance) {
    const int word_count = transitions_.get_words_per_slot();
    const int stored_value = frontier_ ? distance % 3 : distance / 2;
    for (std::size_t plane_index = 0; plane_index < state_.planes.size(); ++plane_index) {
      if ((stored_value >> plane_index & 1) == 0) continue;
      Word* __restrict plane = state_.planes[plane_index].data_as<Word>() + first_word;
      for (int i = 0; i < word_count; ++i) plane[i] |= new_states[i];
    }
  }

  /// Appends the table indices of `new_states` to the current level of deepest_indices.
  [[gnu::noinline]] void record_deepest(std::size_t chunk, const Chunk& new_states) {
    const std::lock_guard lock(mutex_);
    for (int i = 0; i < transitions_.get_words_per_chunk(); ++i) {
      const std::uint64_t first =
          (transitions_.to_global_chunk(chunk) * transitions_.get_words_per_chunk() + i) *
          transitions_.get_states_per_word();
      for (Word remaining = new_states[i]; remaining != 0; remaining &= remaining - 1) {
        result_.deepest_indices.front().push_back(first + std::countr_zero(remaining));
      }
    }
  }

  const BitsetTransitions& transitions_;
  const BfsOptions& options_;
  int states_per_chunk_;
  BfsState state_;
  MessageBuffer messages_;
  std::vector<int> start_depths_;              // The depth_ of each slot's goal: 0 or 1.
  std::optional<MultiTileFrontier> frontier_;  // Set only in the multi-tile metric.
  int depth_ = 0;
  std::uint64_t visited_count_ = 0;               // In finished levels, over all processes.
  std::atomic<std::uint64_t> pending_count_ = 0;  // Visited by this process in the current level.
  std::mutex mutex_;
  BfsDistances result_;
};

}  // namespace

BfsDistances run_retrograde_bfs(const BitsetTransitions& transitions, const BfsOptions& options) {
  return RetrogradeBfs(transitions, options).run();
}

}  // namespace slidebase
