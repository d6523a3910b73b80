#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

#include "slidebase/execution_context.hpp"

namespace slidebase {

/// The handle that parallel_for() passes to a job to identify its thread.
class Worker {
 public:
  Worker(unsigned index, const std::atomic<bool>& is_stopped,
         const std::function<void()>& poll_callback)
      : index_(index), is_stopped_(is_stopped), poll_callback_(poll_callback) {}

  /// Returns an index below the thread count. The calling thread is 0.
  unsigned get_index() const { return index_; }

  /// Long jobs must call this often. Throws ErrorCode::cancelled if the loop is stopping;
  /// otherwise, on thread 0, runs the poll callback.
  void poll() const;

 private:
  unsigned index_;
  const std::atomic<bool>& is_stopped_;
  const std::function<void()>& poll_callback_;
};

/// Returns the number of threads that `context` allows for `job_count` jobs; at least 1.
unsigned choose_thread_count(const ExecutionContext& context, std::size_t job_count);

/// Starts job(i, worker) for i in [0, count), in order, on up to `thread_count` threads including
/// the calling thread. `poll_callback` runs on the calling thread, after each of its jobs and while
/// it waits. The first exception stops the loop, and is rethrown after all threads are joined.
void parallel_for(std::size_t count, unsigned thread_count,
                  const std::function<void(std::size_t, const Worker&)>& job,
                  const std::function<void()>& poll_callback = {});

/// Like parallel_for(), and also calls deliver(i) on the calling thread after job i has ended, in
/// the order of i, until it returns false. `poll_callback` runs after the pending deliveries.
void parallel_for_in_order(std::size_t count, unsigned thread_count,
                           const std::function<void(std::size_t, const Worker&)>& job,
                           const std::function<bool(std::size_t)>& deliver,
                           const std::function<void()>& poll_callback);

/// Takes the thread count from `context`, and reports the fraction of completed jobs for `stage`.
void parallel_for(std::size_t count, const ExecutionContext& context, Progress::Stage stage,
                  const std::function<void(std::size_t, const Worker&)>& job);

/// Like parallel_for(), but splits [0, count) into ranges of `range_size` indices, and calls
/// job(first, end) for each range.
using RangeJob = std::function<void(std::size_t first, std::size_t end)>;
void parallel_for_ranges(std::size_t count, std::size_t range_size, unsigned thread_count,
                         const RangeJob& job, const std::function<void()>& poll_callback);
void parallel_for_ranges(std::size_t count, std::size_t range_size, const ExecutionContext& context,
                         Progress::Stage stage, const RangeJob& job);

/// Calls `context.on_progress` if set, and throws ErrorCode::cancelled if it returns false.
void report_progress(const ExecutionContext& context, const Progress& progress);

template <class Integer>
constexpr Integer ceil_div(Integer dividend, std::type_identity_t<Integer> divisor) {
  return (dividend + divisor - 1) / divisor;
}

}  // namespace slidebase
