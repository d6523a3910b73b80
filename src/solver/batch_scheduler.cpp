#include "solver/batch_scheduler.hpp"

#include <atomic>
#include <map>

#include "util/parallel.hpp"

namespace slidebase {
namespace {

constexpr std::size_t kMaxSegmentSize = 1 << 14;  // In boards. Bounds the buffered results.

}  // namespace

struct BatchScheduler::Batch {
  /// The cost and the outcome of a board's searches whose results were discarded.
  struct DiscardedWork {
    double seconds = 0;
    int lower_bound = 0;
  };

  BatchTask& task;
  std::size_t board_count;
  double board_timeout_seconds;
  std::size_t emitted_count = 0;
  std::map<std::size_t, DiscardedWork> discarded_by_board = {};

  std::size_t get_remaining_count() const { return board_count - emitted_count; }
  DiscardedWork get_discarded_work(std::size_t board_index) const {
    const auto found = discarded_by_board.find(board_index);
    return found != discarded_by_board.end() ? found->second : DiscardedWork{};
  }
  /// Returns the total time that the unanswered boards may still use.
  double compute_remaining_seconds() const {
    double seconds = board_timeout_seconds * static_cast<double>(get_remaining_count());
    for (auto entry = discarded_by_board.lower_bound(emitted_count);
         entry != discarded_by_board.end(); ++entry)
      seconds -= entry->second.seconds;
    return seconds;
  }
};

struct BatchScheduler::BlockResult {
  RestartReason restart_reason = RestartReason::none;
  std::optional<Error> table_error = {};
  std::uint64_t node_count = 0;
  double seconds = 0;
  int lower_bound = 0;

  bool is_complete() const { return restart_reason == RestartReason::none && !table_error; }
};

/// A run of consecutive boards that one backend answers, divided into blocks.
struct BatchScheduler::Segment {
  Batch& batch;
  const SolverBackend& backend;
  SearchBudget::Limits limits;
  std::size_t block_size;
  std::size_t first_index = batch.emitted_count;
  std::size_t size = 0;
  unsigned thread_count = 1;
  std::uint64_t node_count = 0;  // Of the emitted blocks.

  std::size_t get_block_size(std::size_t block_index) const {
    return std::min(block_size, size - block_index * block_size);
  }
  /// Thread-safe for different blocks.
  BlockResult compute_block(std::size_t block_index, SearchBudget::Limits block_limits,
                            const SearchBudget::PollCallback& on_poll) const {
    const std::size_t first_slot = block_index * block_size;
    const Batch::DiscardedWork discarded = batch.get_discarded_work(first_index + first_slot);
    block_limits.timeout_seconds -= discarded.seconds;
    SearchBudget budget(block_limits, &on_poll);
    BlockResult result;
    try {
      result.lower_bound =
          batch.task.compute_results(backend, first_index + first_slot, first_slot,
                                     get_block_size(block_index), discarded.lower_bound, budget);
    } catch (const Error& error) {
      if (!is_table_read_error(error)) throw;
      result.table_error = error;
    }
    result.restart_reason = budget.get_restart_reason();
    result.node_count = budget.get_node_count();
    result.seconds = budget.get_deadline().get_elapsed_seconds();
    return result;
  }
  void emit_block(std::size_t block_index, const BlockResult& result) {
    batch.task.emit_results(batch.emitted_count, block_index * block_size,
                            get_block_size(block_index));
    batch.emitted_count += get_block_size(block_index);
    node_count += result.node_count;
  }
  /// Saves the time and the lower bound of `result` for its board, which will be searched again.
  void discard_block(std::size_t block_index, const BlockResult& result) {
    if (result.seconds == 0) return;  // The timer never started, as for a table lookup.
    Batch::DiscardedWork& work = batch.discarded_by_board[first_index + block_index * block_size];
    work.seconds += result.seconds;
    work.lower_bound = std::max(work.lower_bound, result.lower_bound);
  }
  /// Converts the progress of the next block to be emitted into the progress of the batch.
  Progress to_batch_progress(Progress block_progress) const {
    block_progress.fraction = (static_cast<double>(batch.emitted_count) + block_progress.fraction) /
                              static_cast<double>(batch.board_count);
    return block_progress;
  }
};

void BatchScheduler::run(BatchTask& task, std::size_t board_count, double timeout_seconds,
                         BackendProvider& provider, const Board& goal) {
  Batch batch{task, board_count, timeout_seconds};
  BlockResult result;
  while (batch.emitted_count < board_count) {
    Deadline load_deadline(batch.compute_remaining_seconds());
    const SolverBackend* backend = provider.retry_after_corruption(load_deadline, [&] {
      // A segment returns its read error, to distinguish it from an error of the result callback.
      if (result.table_error) throw Error(*std::exchange(result.table_error, {}));
      const SolverBackend& selected = provider.get_backend(goal, load_deadline);
      selected.prepare_batch(batch.get_remaining_count(), options_.context);
      return &selected;
    });
    batch.board_timeout_seconds -=
        load_deadline.get_elapsed_seconds() / static_cast<double>(batch.get_remaining_count());
    result = run_segment(batch, provider, *backend);
    if (result.restart_reason == RestartReason::needs_larger_table) provider.request_upgrade();
  }
}

BatchScheduler::BlockResult BatchScheduler::run_segment(Batch& batch, BackendProvider& provider,
                                                        const SolverBackend& backend) {
  const SolverBackend::Traits traits = backend.get_traits();
  // Only BFS and A* read `memory_bytes`, and they run only as an explicit search.
  const SearchBudget::Limits limits{
      .timeout_seconds = batch.board_timeout_seconds,
      .memory_bytes =
          options_.has_explicit_search() ? tables_.get_available_bytes(options_.context) : 0,
      .escalation_nodes =
          provider.get_escalation_nodes(traits.seconds_per_node, batch.compute_remaining_seconds()),
      .thread_count = options_.context.thread_count};
  Segment segment{batch, backend, limits, traits.block_size};
  if (traits.is_parallel && batch.get_remaining_count() > traits.block_size &&
      !needs_all_threads_) {
    if (thread_count_ == 0) thread_count_ = choose_thread_count(options_.context, SIZE_MAX);
    segment.thread_count = thread_count_;
  }
  // While an upgrade is possible, short segments give the policy early cost measurements.
  const std::size_t max_size =
      limits.escalation_nodes != SearchBudget::kNoNodeLimit
          ? std::max<std::size_t>(std::min<std::size_t>(batch.emitted_count, 512),
                                  segment.thread_count)
          : kMaxSegmentSize;
  segment.size = std::min(batch.get_remaining_count(),
                          segment.thread_count > 1 ? max_size : traits.block_size);
  batch.task.reserve(segment.size);
  BlockResult result = segment.size <= segment.block_size
                           ? run_with_all_threads(segment, /*block_index=*/0)
                           : run_blocks_in_parallel(segment);
  if (!result.is_complete()) return result;
  const std::size_t answered_count = batch.emitted_count - segment.first_index;
  provider.record_cost(static_cast<double>(answered_count) * traits.seconds_per_board +
                           static_cast<double>(segment.node_count) * traits.seconds_per_node,
                       answered_count, batch.get_remaining_count());
  return result;
}

BatchScheduler::BlockResult BatchScheduler::run_with_all_threads(Segment& segment,
                                                                 std::size_t block_index) {
  const auto on_poll = [&](const Progress& block_progress) {
    report_progress(options_.context, segment.to_batch_progress(block_progress));
  };
  BlockResult result = segment.compute_block(block_index, segment.limits, std::ref(on_poll));
  if (!result.is_complete()) {
    segment.discard_block(block_index, result);
    return result;
  }
  // After an expensive search, run_segment() gives the next board all threads from the start.
  needs_all_threads_ = result.node_count >= 2 * SearchBudget::kNodesForAllThreads &&
                       segment.backend.get_traits().is_parallel;
  segment.emit_block(block_index, result);
  if (segment.batch.get_remaining_count() > 0) report_progress(options_.context, /*progress=*/{});
  return result;
}

// An incomplete block ends the segment early. The blocks in progress finish, and then each board
// that needs all threads is searched again.
BatchScheduler::BlockResult BatchScheduler::run_blocks_in_parallel(Segment& segment) {
  SearchBudget::Limits limits = segment.limits;
  limits.thread_count = 1;
  limits.shares_threads = true;
  // A block that was not started has no result.
  std::vector<std::optional<BlockResult>> results(ceil_div(segment.size, segment.block_size));
  std::atomic<bool> is_stopping = false;
  Progress progress;
  std::size_t next_index = 0;

  const auto run_block = [&](std::size_t index, const Worker& worker) {
    if (is_stopping) return;
    results[index] = segment.compute_block(index, limits, [&](const Progress& block_progress) {
      if (worker.get_index() == 0) progress = segment.to_batch_progress(block_progress);
      worker.poll();
    });
    if (!results[index]->is_complete()) is_stopping = true;
  };
  const auto try_emit_block = [&](std::size_t index) {
    if (!results[index] || !results[index]->is_complete()) return false;
    segment.emit_block(index, *results[index]);
    return true;
  };
  parallel_for_in_order(
      results.size(), segment.thread_count, run_block,
      [&](std::size_t index) {
        if (try_emit_block(index)) ++next_index;
        return next_index > index;
      },
      [&] { report_progress(options_.context, progress); });

  BlockResult failure;
  for (; next_index < results.size() && results[next_index] && failure.is_complete();
       ++next_index) {
    if (try_emit_block(next_index)) continue;
    segment.discard_block(next_index, *results[next_index]);
    failure = results[next_index]->restart_reason == RestartReason::needs_all_threads
                  ? run_with_all_threads(segment, next_index)
                  : *results[next_index];
  }
  for (; next_index < results.size(); ++next_index) {
    if (results[next_index]) segment.discard_block(next_index, *results[next_index]);
  }
  return failure;
}

}  // namespace slidebase
