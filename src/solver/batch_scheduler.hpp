#pragma once

#include <cstddef>

#include "solver/backend_provider.hpp"

namespace slidebase {

/// One query over a batch of boards. Results are buffered in slots until they can be emitted in
/// order.
class BatchTask {
 public:
  virtual ~BatchTask() = default;

  /// Provides at least `slot_count` slots. May discard the buffered results.
  virtual void reserve(std::size_t slot_count) = 0;
  /// Answers `count` boards, starting at `first_index`, into the slots starting at `first_slot`.
  /// Called concurrently for disjoint slots. For the first board, `lower_bound` is the bound that
  /// earlier, discarded searches proved, and the return value is the bound proven so far.
  virtual int compute_results(const SolverBackend& backend, std::size_t first_index,
                              std::size_t first_slot, std::size_t count, int lower_bound,
                              SearchBudget& budget) = 0;
  virtual void emit_results(std::size_t first_index, std::size_t first_slot, std::size_t count) = 0;
};

/// Runs a BatchTask in parallel, and emits the results in order on the caller's thread. If a table
/// is corrupt or too weak, the batch resumes with another table. Each thread normally takes its own
/// block of boards, but an expensive search gets all threads.
class BatchScheduler {
 public:
  BatchScheduler(const Options& options, Tables& tables) : options_(options), tables_(tables) {}

  /// Each board gets `timeout_seconds` in total over its restarts, minus an equal share of the time
  /// spent loading tables.
  void run(BatchTask& task, std::size_t board_count, double timeout_seconds,
           BackendProvider& provider, const Board& goal);

 private:
  // A Batch is the state of one run() call. A Segment is a run of consecutive boards that one
  // backend answers. It is divided into blocks, each of which is one compute_results() call.
  struct Batch;
  struct Segment;
  struct BlockResult;

  /// Each of these returns the result of the first block that it could not emit, if any.
  BlockResult run_segment(Batch& batch, BackendProvider& provider, const SolverBackend& backend);
  BlockResult run_with_all_threads(Segment& segment, std::size_t block_index);
  BlockResult run_blocks_in_parallel(Segment& segment);

  const Options& options_;
  Tables& tables_;
  unsigned thread_count_ = 0;       // 0 until first needed.
  bool needs_all_threads_ = false;  // Whether the last board justified all threads.
};

}  // namespace slidebase
