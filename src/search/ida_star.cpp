#include "search/ida_star.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "util/parallel.hpp"

namespace slidebase {
namespace {

// The node counts from which each optimization amortizes its setup in the next iteration, which
// generates about ten times as many nodes. Move pruning and transpositions preserve only the first
// optimal solution, so SearchRequest::find_all disables both.
constexpr std::uint64_t kNodesForPruning = 1'000;
constexpr std::uint64_t kNodesForSplitting = 50'000;
constexpr std::uint64_t kNodesForTranspositions = 100'000;
constexpr std::uint64_t kNodesForLookupSelection = 1'000'000;
/// A conservative estimate of the ratio between the node counts of consecutive iterations.
constexpr std::uint64_t kMinGrowthFactor = 4;

/// With transpositions, a split overshoots this count by at most 4 times, so a subtree index fits
/// in 16 bits.
constexpr std::uint64_t kMaxSubtrees = 8192;
constexpr std::uint64_t kNodesPerSubtree = 2'000;
constexpr std::uint64_t kMaxTranspositionBytes = 512 << 20;
constexpr std::uint64_t kMaxNodesPerTrial = 1'000'000;

/// Searches the subtrees of a SearchSpace in parallel, and reports their solutions in order.
class ParallelSubtreeSearch {
 public:
  ParallelSubtreeSearch(SearchSpace& space, std::size_t subtree_count, const SearchRequest& request,
                        SearchBudget& budget)
      : space_(space),
        request_(request),
        budget_(budget),
        results_(subtree_count),
        end_index_(subtree_count) {}

  /// Returns nullopt if no subtree has a solution, and `unknown` if the budget runs out.
  std::optional<SearchStatus> run(unsigned thread_count) {
    parallel_for_in_order(
        results_.size(), thread_count,
        [this](std::size_t index, const Worker& worker) { search_subtree(index, worker); },
        [this](std::size_t index) { return emit_result(index); }, [this] { check_budget(); });
    return status_;
  }

 private:
  static constexpr std::uint64_t kNodesPerPoll = 1 << 14;

  struct SubtreeResult {
    std::vector<MoveSequence> solutions;
    std::uint64_t node_count = 0;
  };

  void search_subtree(std::size_t index, const Worker& worker) {
    if (index >= end_index_) return;
    SubtreeResult& result = results_[index];
    const auto on_solution = [&](const MoveSequence& path) {
      result.solutions.push_back(path);
      return request_.find_all;
    };
    std::uint64_t node_count = 0;
    const auto on_nodes = [&](std::uint64_t new_nodes) {
      if (node_count / kNodesPerPoll != (node_count + new_nodes) / kNodesPerPoll) worker.poll();
      node_count += new_nodes;
      return index < end_index_;
    };
    const std::uint64_t unreported_nodes =
        space_.search_subtree(index, worker.get_index(), on_solution, on_nodes);
    if (!request_.find_all && !result.solutions.empty()) cancel_from(index + 1);
    result.node_count = node_count + unreported_nodes;
  }

  /// Reports the subtree at `index`, and returns false if no later subtree is needed.
  bool emit_result(std::size_t index) {
    if (index >= end_index_) return false;
    ++emitted_count_;
    budget_.add_nodes(results_[index].node_count);
    for (const MoveSequence& path : std::exchange(results_[index].solutions, {})) {
      status_ = SearchStatus::solved;
      if (request_.on_solution(path)) continue;
      cancel_from(0);
      return false;
    }
    return true;
  }

  /// Cancels the search if the budget has run out, unless every needed subtree is already reported.
  void check_budget() {
    if (emitted_count_ >= end_index_ || budget_.check_limits()) return;
    status_ = SearchStatus::unknown;
    cancel_from(0);
  }

  /// Atomically lowers end_index_ to at most `index`.
  void cancel_from(std::size_t index) {
    std::size_t current = end_index_;
    while (index < current && !end_index_.compare_exchange_weak(current, index)) {
    }
  }

  SearchSpace& space_;
  const SearchRequest& request_;
  SearchBudget& budget_;
  std::vector<SubtreeResult> results_;
  std::size_t emitted_count_ = 0;
  std::atomic<std::size_t> end_index_;  // Subtrees from this index on are canceled.
  std::optional<SearchStatus> status_;
};

struct IterationStats {
  int f_bound;
  std::uint64_t node_count;
};

/// The best PDB lookups vary widely between boards, so each candidate repeats an iteration of
/// `history`: the last that is a small fraction of the most recent.
void select_lookups(SearchSpace& space, const std::vector<IterationStats>& history,
                    const SearchBudget& budget) {
  const std::uint64_t max_nodes = std::min(history.back().node_count / 20, kMaxNodesPerTrial);
  const auto trial = std::find_if(history.rbegin(), history.rend(), [&](IterationStats iteration) {
    return iteration.node_count <= max_nodes;
  });
  if (trial != history.rend())
    space.select_lookups(trial->f_bound, /*max_nodes=*/10 * max_nodes, budget);
}

/// Calls run_iteration() with a split and a transposition table that are sized by `previous_nodes`,
/// the node count of the previous iteration.
std::optional<SearchStatus> configure_and_run_iteration(SearchSpace& space, int f_bound,
                                                        std::uint64_t previous_nodes,
                                                        const SearchRequest& request,
                                                        SearchBudget& budget) {
  IterationConfig config{f_bound};
  if (previous_nodes >= kNodesForSplitting)
    config.min_subtree_count =
        static_cast<std::size_t>(std::min(previous_nodes / kNodesPerSubtree, kMaxSubtrees));
  std::optional<TranspositionTable> transpositions;
  if (previous_nodes >= kNodesForTranspositions && !request.find_all && request.get_memory_limit &&
      space.supports_transpositions()) {
    config.transpositions = &transpositions.emplace(
        std::min({previous_nodes * 4, request.get_memory_limit() / 2, kMaxTranspositionBytes}));
  }
  return run_iteration(space, config, request, budget);
}

}  // namespace

std::optional<SearchStatus> run_iteration(SearchSpace& space, const IterationConfig& config,
                                          const SearchRequest& request, SearchBudget& budget) {
  const unsigned thread_count =
      choose_thread_count({budget.get_thread_count()}, config.min_subtree_count);
  const std::size_t subtree_count = space.begin_iteration(config, thread_count, budget);
  if (config.min_subtree_count > 1)
    return ParallelSubtreeSearch(space, subtree_count, request, budget).run(thread_count);

  std::optional<SearchStatus> status;
  const auto on_solution = [&](const MoveSequence& path) {
    status = SearchStatus::solved;
    return request.on_solution(path);
  };
  const auto on_nodes = [&](std::uint64_t node_count) {
    if (!budget.consume_nodes(node_count)) status = SearchStatus::unknown;
    return status != SearchStatus::unknown;
  };
  budget.add_nodes(
      space.search_subtree(/*subtree_index=*/0, /*thread_index=*/0, on_solution, on_nodes));
  return status;
}

DistanceResult run_ida_star(SearchSpace& space, const Board& start, const Board& goal,
                            const SearchRequest& request, SearchBudget& budget) {
  // After a large search, also run the iterations below depth_range.min: their node counts select
  // the optimizations for the later iterations.
  const int min_bound = budget.get_node_count() >= kNodesForSplitting ? 0 : request.depth_range.min;
  const int bound_step = has_fixed_length_parity(goal, request.metric) ? 2 : 1;
  int f_bound =
      round_up_to_parity(std::max(space.get_root_h(), min_bound), start, goal, request.metric);
  std::vector<IterationStats> history;
  for (; f_bound <= std::min(request.depth_range.max, kMaxSearchDepth); f_bound += bound_step) {
    const int lower_bound = std::max(f_bound, request.depth_range.min);
    const std::uint64_t previous_nodes = history.empty() ? 0 : history.back().node_count;
    budget.set_lower_bound(lower_bound);
    // Either failure records a RestartReason in `budget`, so that the caller runs the search again.
    if (!budget.check_predicted_nodes(previous_nodes * kMinGrowthFactor) ||
        (previous_nodes >= SearchBudget::kNodesForAllThreads && !budget.try_acquire_all_threads()))
      return make_unknown_result(lower_bound, StopReason::time);
    if (request.has_known_solution && request.has_known_solution(f_bound))
      return {SearchStatus::solved, f_bound};

    const std::uint64_t initial_nodes = budget.get_node_count();
    if (!request.find_all && initial_nodes >= kNodesForPruning) space.enable_move_pruning();
    if (previous_nodes >= kNodesForLookupSelection) select_lookups(space, history, budget);
    const std::optional<SearchStatus> status =
        configure_and_run_iteration(space, f_bound, previous_nodes, request, budget);
    if (status == SearchStatus::solved) return {SearchStatus::solved, f_bound};
    if (status == SearchStatus::unknown) return make_unknown_result(lower_bound, StopReason::time);
    history.push_back({f_bound, budget.get_node_count() - initial_nodes});
  }
  return make_unknown_result(f_bound, StopReason::length);
}

}  // namespace slidebase
