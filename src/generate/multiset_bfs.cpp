#include "generate/multiset_bfs.hpp"

#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>

#include "table/mod3_reader.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

/// A multiple of four, so that no two jobs write the same byte of the result.
constexpr std::size_t kRanksPerJob = 1 << 14;

/// Returns true if only the arrangements of one parity reach the goal. Without
/// interchangeable tiles there are at most two goal states, so this compares their parities.
bool has_unreachable_half(const TileClasses& classes) {
  if (classes.has_interchangeable_tiles()) return false;
  const std::vector<std::vector<int>> goal_states = classes.enumerate_goal_states();
  return classes.to_board(goal_states.front()).is_solvable_to(classes.to_board(goal_states.back()));
}

/// BFS over multiset permutations. A move is not a fixed bit shuffle of their ranks, so each set
/// stores one `Mask` of blank positions per rank. Moves within a line only shift that mask.
template <class Mask>
class MultisetBfs {
 public:
  MultisetBfs(const TileClasses& classes, const BfsOptions& options)
      : classes_(classes),
        options_(options),
        indexer_(classes),
        scan_order_(indexer_.get_scan_order()),
        state_count_(indexer_.get_state_count() / (has_unreachable_half(classes) ? 2 : 1)),
        visited_(allocate_set()),
        frontier_(allocate_set()),
        next_(allocate_set()) {}

  BfsDistances run() && {
    const std::uint64_t array_bytes = ceil_div(indexer_.get_state_count(), 4);
    // Four entries per byte, all initially kMod3Unreachable.
    std::memset(result_.planes.emplace_back(array_bytes).template data_as<void>(), 0xFF,
                array_bytes);
    result_.depth_counts.resize(1);
    for (const std::vector<int>& goal : classes_.enumerate_goal_states()) {
      const auto blank = static_cast<int>(std::find(goal.begin(), goal.end(), 0) - goal.begin());
      add_successors(indexer_.compute_rank(
                         [&](int scan_index) { return goal[scan_order_.to_cell(scan_index)]; }),
                     CellMask{1} << scan_order_.to_scan_index(blank));
    }
    for (commit_level(); result_.depth_counts[0].back() > 0; commit_level()) {
      ++depth_;
      run_parallel([this](std::uint32_t first, std::uint32_t end) { expand_range(first, end); });
    }
    // The last level is empty.
    result_.depth_counts[0].pop_back();
    if (!result_.deepest_indices.empty())
      result_.deepest_indices.erase(result_.deepest_indices.begin());
    for (auto& level : result_.deepest_indices) std::sort(level.begin(), level.end());
    return std::move(result_);
  }

 private:
  PageBuffer allocate_set() const {
    return PageBuffer(std::uint64_t{indexer_.get_permutation_count()} * sizeof(Mask));
  }

  /// Calls job(first, end) in parallel for ranges that cover all permutation ranks.
  template <class Job>
  void run_parallel(const Job& job) {
    const std::size_t rank_count = indexer_.get_permutation_count();
    const auto run_job = [&](std::size_t job_index, const Worker&) {
      job(static_cast<std::uint32_t>(job_index * kRanksPerJob),
          static_cast<std::uint32_t>(std::min(rank_count, (job_index + 1) * kRanksPerJob)));
    };
    parallel_for(ceil_div(rank_count, kRanksPerJob), options_.thread_count, run_job, [this] {
      if (options_.on_progress) options_.on_progress(depth_, visited_count_);
    });
  }

  /// Adds the unvisited states among (`rank`, `blank_mask`) to next_. Thread-safe.
  void add_successors(std::uint32_t rank, CellMask blank_mask) {
    const auto unvisited =
        static_cast<Mask>(blank_mask & ~CellMask{visited_.data_as<Mask>()[rank]});
    if (unvisited != 0)
      next_.data_as<std::atomic<Mask>>()[rank].fetch_or(unvisited, std::memory_order_relaxed);
  }

  /// Adds to next_ the neighbors of the frontier states whose ranks are in [first, end).
  void expand_range(std::uint32_t first, std::uint32_t end) {
    const int line_length = scan_order_.get_line_length();
    const int max_tiles = options_.metric == Metric::multi ? scan_order_.get_cell_count() : 1;
    MultisetIndexer::Unranker unranker(indexer_);
    for (std::uint32_t rank = first; rank < end; ++rank) {
      const CellMask blank_mask = frontier_.data_as<Mask>()[rank];
      if (blank_mask == 0) continue;
      CellMask line_mask = blank_mask;
      for (int tiles = std::min(max_tiles, line_length - 1); tiles > 0; --tiles)
        line_mask |= scan_order_.get_line_neighbor_mask(line_mask);
      add_successors(rank, line_mask);

      unranker.seek(rank);
      for (CellMask remaining = blank_mask; remaining != 0; remaining &= remaining - 1) {
        const int blank = std::countr_zero(remaining);
        std::uint32_t successor = rank;
        // Successive tiles of a multi-tile move change disjoint positions, so rank deltas add.
        for (int position = blank, tiles_left = max_tiles;
             tiles_left > 0 && position + line_length < scan_order_.get_cell_count();
             --tiles_left) {
          successor += unranker.compute_rank_delta(position + line_length - 1, position);
          add_successors(successor, CellMask{1} << (position += line_length));
        }
        successor = rank;
        for (int position = blank, tiles_left = max_tiles;
             tiles_left > 0 && position >= line_length; --tiles_left) {
          successor += unranker.compute_rank_delta(position - line_length, position - 1);
          add_successors(successor, CellMask{1} << (position -= line_length));
        }
      }
    }
  }

  /// Makes next_ the frontier, marks its states as visited, and writes their table entries.
  void commit_level() {
    if (should_record_deepest(state_count_, visited_count_))
      result_.deepest_indices.emplace(result_.deepest_indices.begin());
    const std::uint64_t previous_count = visited_count_;
    std::swap(frontier_, next_);
    run_parallel([this](std::uint32_t first, std::uint32_t end) {
      visited_count_ += commit_range(first, end);
    });
    result_.depth_counts[0].push_back(visited_count_ - previous_count);
  }

  /// Commits the ranks in [first, end) and returns their number of frontier states. Entries start
  /// as kMod3Unreachable, so one XOR sets each to depth_ % 3.
  std::uint64_t commit_range(std::uint32_t first, std::uint32_t end) {
    std::fill(next_.data_as<Mask>() + first, next_.data_as<Mask>() + end, 0);
    auto* const entries = result_.planes[0].template data_as<std::uint8_t>();
    const unsigned xor_mask = kMod3Unreachable ^ depth_ % 3U;
    std::uint64_t count = 0;
    for (std::uint32_t rank = first; rank < end; ++rank) {
      const Mask blank_mask = frontier_.data_as<Mask>()[rank];
      if (blank_mask == 0) continue;
      visited_.data_as<Mask>()[rank] |= blank_mask;
      for (CellMask remaining = blank_mask; remaining != 0; remaining &= remaining - 1, ++count) {
        const std::uint64_t index = indexer_.get_index(rank, std::countr_zero(remaining));
        entries[index / 4] ^= static_cast<std::uint8_t>(xor_mask << index % 4 * 2);
        if (result_.deepest_indices.empty()) continue;
        const std::lock_guard lock(mutex_);
        result_.deepest_indices.front().push_back(index);
      }
    }
    return count;
  }

  const TileClasses& classes_;
  const BfsOptions& options_;
  MultisetIndexer indexer_;
  const ScanOrder& scan_order_;
  std::uint64_t state_count_;
  PageBuffer visited_;
  PageBuffer frontier_;
  PageBuffer next_;
  int depth_ = 0;
  std::atomic<std::uint64_t> visited_count_ = 0;
  std::mutex mutex_;
  BfsDistances result_;
};

bool is_small_board(const TileClasses& classes) {
  return classes.get_goal().get_shape().get_cell_count() <= kMaxSmallCells;
}

}  // namespace

BfsDistances run_multiset_bfs(const TileClasses& classes, const BfsOptions& options) {
  if (is_small_board(classes)) return MultisetBfs<std::uint16_t>(classes, options).run();
  return MultisetBfs<CellMask>(classes, options).run();
}

double estimate_multiset_bfs_bytes(const TileClasses& classes) {
  const double rank_count =
      classes.count_arrangements() / classes.get_goal().get_shape().get_cell_count();
  // Two bits per state for the result, and one Mask per rank in visited_, frontier_ and next_.
  return classes.count_arrangements() / 4 +
         3 * rank_count * (is_small_board(classes) ? 2 : sizeof(CellMask));
}

}  // namespace slidebase
