// The checks for the encodings that store only part of each distance. They are templates over a
// `Graph` of state indices, which provides:
//
//     table, depth_counts                the table, and the header's state count at each depth
//     get_index_count()
//     for_each_goal(visit)               calls visit(goal_index)
//     for_each_neighbor(index, visit)    calls visit(neighbor_index)
//     matches_depth(index, depth)        whether the entry is correct for a state at `depth`
//     is_marked_unreachable(index)
//     compute_distance(index)            the length of the greedy descent to the goal

#include <atomic>

#include "puzzle/neighbors.hpp"
#include "util/memory.hpp"
#include "util/parallel.hpp"
#include "verify/verification_target.hpp"

namespace slidebase {
namespace {

/// The graph of a `bits` table or of one pattern, whose entries are bit 1 of the distance.
struct BitsGraph : VerificationTarget {
  std::uint64_t get_index_count() const { return indexer.get_pattern_indexer().get_state_count(); }

  template <class Visitor>
  void for_each_goal(const Visitor& visit) const {
    visit(indexer.to_index(indexer.get_goal_state()));
  }

  template <class Visitor>
  SLIDEBASE_KERNEL void for_each_neighbor(std::uint64_t index, const Visitor& visit) const {
    indexer.for_each_neighbor(indexer.to_state(index), visit);
  }

  bool matches_depth(std::uint64_t index, int depth) const {
    return (bytes[byte_offset + index / 8] >> index % 8 & 1U) == get_distance_bit1(depth);
  }
  /// Every index of a one-bit array is a reachable state.
  static bool is_marked_unreachable(std::uint64_t) { return false; }

  int compute_distance(std::uint64_t start) const {
    const auto parity = static_cast<int>(
        indexer.get_pattern_indexer().get_distance_parity(indexer.to_state(start).configuration));
    // The entry supplies bit 1 of the distance, and `parity` is bit 0.
    const int distance_mod4 = matches_depth(start, parity) ? parity : parity + 2;
    const std::uint64_t goal = indexer.to_index(indexer.get_goal_state());
    int step_count = 0;
    for (std::uint64_t index = start; index != goal; ++step_count) {
      const std::uint64_t previous = index;
      for_each_neighbor(previous, [&](std::uint64_t next) {
        if (index == previous && matches_depth(next, distance_mod4 - step_count - 1)) index = next;
      });
      // No neighbor is closer, or the path exceeds the maximum distance in the header.
      if (index == previous || step_count + 1 >= std::ssize(depth_counts))
        throw_bad_entry(table, start, "does not lead to the goal");
    }
    return step_count;
  }
};

/// The graph of a `thirds` or `colours` table. Moves are applied to whole boards.
struct Mod3Graph {
  const TableData& table;
  const std::vector<std::uint64_t>& depth_counts = table.get_file().get_header().depth_counts[0];
  Mod3Reader reader = table.make_mod3_reader();

  std::uint64_t get_index_count() const { return table.get_info().index_count; }

  template <class Visitor>
  void for_each_goal(const Visitor& visit) const {
    const TileClasses& classes = reader.get_indexer().get_tile_classes();
    for (const std::vector<int>& goal_state : classes.enumerate_goal_states())
      visit(reader.get_indexer().get_index(classes.to_board(goal_state)));
  }

  template <class Visitor>
  void for_each_neighbor(std::uint64_t index, const Visitor& visit) const {
    Board board = reader.get_indexer().unrank_board(index);
    slidebase::for_each_neighbor(board, reader.get_metric(), /*order=*/{}, [&](MultiTileMove) {
      visit(reader.get_indexer().get_index(board));
      return true;  // Continues the enumeration.
    });
  }

  bool matches_depth(std::uint64_t index, int depth) const {
    return reader.read_entry(index) == depth % 3U;
  }
  bool is_marked_unreachable(std::uint64_t index) const {
    return reader.read_entry(index) == kMod3Unreachable;
  }
  int compute_distance(std::uint64_t index) const {
    return reader.solve(reader.get_indexer().unrank_board(index)).distance;
  }
};

/// A breadth-first search, one state at a time, that compares each state's depth with its entry.
/// It needs two bits per state: a state is in neither bit set before it is reached, in only
/// `current_` or only `next_` while it is in that level, and in both once it is expanded.
template <class Graph>
class ReferenceBfs {
 public:
  ReferenceBfs(const Graph& graph, const ExecutionContext& context)
      : graph_(graph), context_(context), word_count_(ceil_div(graph.get_index_count(), 64)) {
    require_memory(2 * word_count_ * sizeof(Word), context.max_memory_bytes, "a full verification");
    current_ = PageBuffer(word_count_ * sizeof(Word));
    next_ = PageBuffer(word_count_ * sizeof(Word));
  }

  void run() {
    graph_.for_each_goal([this](std::uint64_t goal) { enqueue(goal); });
    // The last level, beyond the header's radius, must be empty.
    for (depth_ = 0; depth_ <= std::ssize(graph_.depth_counts); ++depth_) {
      std::swap(current_, next_);
      const std::uint64_t previous_count = expanded_count_;
      run_parallel([this](std::uint64_t first_word, std::uint64_t end_word) {
        expanded_count_ +=
            dispatch_simd(get_best_instruction_set(), [&] { return expand(first_word, end_word); });
      });
      require_depth_count(graph_.table, graph_.depth_counts, depth_,
                          expanded_count_ - previous_count);
    }
    run_parallel([this](std::uint64_t first_word, std::uint64_t end_word) {
      verify_unreached(first_word, end_word);
    });
  }

 private:
  using Word = std::uint64_t;
  static constexpr auto kRelaxed = std::memory_order_relaxed;

  /// Calls job(first_word, end_word) for ranges that cover the bit sets, and reports progress.
  void run_parallel(const RangeJob& job) const {
    constexpr std::size_t kWordsPerJob = 1 << 10;
    const auto word_count = static_cast<std::size_t>(word_count_);
    const unsigned thread_count = choose_thread_count(context_, ceil_div(word_count, kWordsPerJob));
    parallel_for_ranges(word_count, kWordsPerJob, thread_count, job, [this] {
      report_progress(
          context_, {Progress::Stage::checking, static_cast<double>(expanded_count_) /
                                                    static_cast<double>(graph_.get_index_count())});
    });
  }

  /// Adds state `index` to the next level, unless it has been reached before.
  SLIDEBASE_KERNEL void enqueue(std::uint64_t index) {
    const Word bit = Word{1} << index % 64;
    std::atomic<Word>& next_word = next_.data_as<std::atomic<Word>>()[index / 64];
    if (((current_.data_as<Word>()[index / 64] | next_word.load(kRelaxed)) & bit) == 0)
      next_word.fetch_or(bit, kRelaxed);
  }

  /// Verifies and expands the states at depth_ in a range of words, and returns their number.
  SLIDEBASE_KERNEL std::uint64_t expand(std::uint64_t first_word, std::uint64_t end_word) {
    const std::span<const std::uint64_t> deepest = graph_.table.get_deepest_indices(depth_);
    std::uint64_t count = 0;
    for (std::uint64_t word_index = first_word; word_index < end_word; ++word_index) {
      std::atomic<Word>& next_word = next_.data_as<std::atomic<Word>>()[word_index];
      Word states = current_.data_as<Word>()[word_index] & ~next_word.load(kRelaxed);
      if (states == 0) continue;
      next_word.fetch_or(states, kRelaxed);
      for (; states != 0; states &= states - 1, ++count) {
        const std::uint64_t index = word_index * 64 + std::countr_zero(states);
        if (!graph_.matches_depth(index, depth_))
          throw_bad_entry(graph_.table, index, str_cat("does not match the distance ", depth_));
        if (!deepest.empty() && !std::binary_search(deepest.begin(), deepest.end(), index))
          throw_bad_entry(graph_.table, index, "is missing from the header's deepest states");
        graph_.for_each_neighbor(
            index, [this](std::uint64_t next) SLIDEBASE_INLINE_LAMBDA { enqueue(next); });
      }
    }
    return count;
  }

  /// Requires that the table marks each state that the finished search did not reach.
  void verify_unreached(std::uint64_t first_word, std::uint64_t end_word) const {
    for (std::uint64_t word_index = first_word; word_index < end_word; ++word_index) {
      for (Word states = ~current_.data_as<Word>()[word_index]; states != 0; states &= states - 1) {
        const std::uint64_t index = word_index * 64 + std::countr_zero(states);
        if (index < graph_.get_index_count() && !graph_.is_marked_unreachable(index))
          throw_bad_entry(graph_.table, index, "stores a distance for an unsolvable board");
      }
    }
  }

  const Graph& graph_;
  const ExecutionContext& context_;
  std::uint64_t word_count_;
  PageBuffer current_;  // Read-only during a level.
  PageBuffer next_;
  int depth_ = 0;
  std::atomic<std::uint64_t> expanded_count_ = 0;
};

template <class Graph>
void verify_descents(const Graph& graph, const std::vector<std::uint64_t>& indices,
                     const ExecutionContext& context) {
  const auto verify_state = [&](std::size_t i, const Worker&) {
    const int distance = graph.compute_distance(indices[i]);
    graph.for_each_neighbor(indices[i], [&](std::uint64_t next) {
      if (std::abs(graph.compute_distance(next) - distance) > 1)
        throw_bad_entry(graph.table, indices[i], "differs from a neighbor by more than one move");
    });
  };
  parallel_for(indices.size(), context, Progress::Stage::checking, verify_state);
}

}  // namespace

void verify_bits_fully(const VerificationTarget& target, const ExecutionContext& context) {
  const BitsGraph graph{target};
  ReferenceBfs(graph, context).run();
}

void verify_mod3_fully(const TableData& table, const ExecutionContext& context) {
  const Mod3Graph graph{table};
  ReferenceBfs(graph, context).run();
}

void verify_bits_sample(const VerificationTarget& target, const std::vector<std::uint64_t>& indices,
                        const ExecutionContext& context) {
  verify_descents(BitsGraph{target}, indices, context);
}

void verify_mod3_sample(const TableData& table, const std::vector<std::uint64_t>& indices,
                        const ExecutionContext& context) {
  verify_descents(Mod3Graph{table}, indices, context);
}

}  // namespace slidebase
