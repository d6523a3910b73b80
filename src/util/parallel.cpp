#include "util/parallel.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "util/communicator.hpp"
#include "util/errors.hpp"
#include "util/os.hpp"

namespace slidebase {
namespace {

#ifdef __EMSCRIPTEN__
constexpr unsigned kMaxThreads = 1;
#else
constexpr unsigned kMaxThreads = 256;
#endif
constexpr std::chrono::milliseconds kPollInterval(20);

/// Ranks on one host that are not pinned to separate cores divide the host's cores equally.
unsigned get_default_thread_count(const Communicator* communicator) {
  const unsigned core_count = os::get_usable_core_count();
  if (communicator == nullptr) return core_count;
  return std::clamp(std::thread::hardware_concurrency() / communicator->get_local_rank_count(), 1U,
                    core_count);
}

/// Adapts `job` to parallel_for(): job index i covers the i-th range of `range_size` indices.
auto make_range_adapter(const RangeJob& job, std::size_t count, std::size_t range_size) {
  return [&job, count, range_size](std::size_t index, const Worker&) {
    job(index * range_size, std::min(count, (index + 1) * range_size));
  };
}

/// The state of one parallel_for() call. Threads claim jobs from a shared atomic counter.
class ParallelLoop {
 public:
  ParallelLoop(std::size_t count, const std::function<void(std::size_t, const Worker&)>& job,
               const std::function<void()>& poll_callback)
      : job_count_(count), job_(job), poll_callback_(poll_callback) {}

  void run(unsigned thread_count) {
    if (kMaxThreads == 1 || thread_count < 2) return run_jobs(/*index=*/0);
    std::vector<std::thread> threads;
    try {
      while (threads.size() + 1 < thread_count) {
        threads.emplace_back([this, index = threads.size() + 1] { run_spawned_worker(index); });
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): continue with fewer threads.
    }
    run_and_capture_exception([&] {
      run_jobs(/*index=*/0);
      while (!threads.empty() && !wait_for_threads(threads.size()))
        Worker(/*index=*/0, is_stopped_, poll_callback_).poll();
    });
    for (std::thread& thread : threads) thread.join();
    if (first_exception_) std::rethrow_exception(first_exception_);
  }

 private:
  void run_jobs(unsigned index) {
    const Worker worker(index, is_stopped_, poll_callback_);
    for (std::size_t i = next_job_index_++; i < job_count_; i = next_job_index_++) {
      job_(i, worker);
      worker.poll();
    }
  }

  void run_spawned_worker(std::size_t index) {
    run_and_capture_exception([&] { run_jobs(static_cast<unsigned>(index)); });
    const std::lock_guard lock(mutex_);
    ++finished_count_;
    thread_finished_.notify_one();
  }

  /// Waits up to kPollInterval. Returns true if all `thread_count` spawned threads have finished.
  bool wait_for_threads(std::size_t thread_count) {
    std::unique_lock lock(mutex_);
    return thread_finished_.wait_for(lock, kPollInterval,
                                     [&] { return finished_count_ == thread_count; });
  }

  /// Stops the loop if `action` throws. Keeps only the first exception, not later cancellations.
  template <class Action>
  void run_and_capture_exception(const Action& action) {
    try {
      action();
    } catch (...) {
      if (!is_stopped_.exchange(true)) first_exception_ = std::current_exception();
    }
  }

  std::size_t job_count_;
  const std::function<void(std::size_t, const Worker&)>& job_;
  const std::function<void()>& poll_callback_;
  std::atomic<std::size_t> next_job_index_ = 0;
  std::atomic<bool> is_stopped_ = false;
  std::exception_ptr first_exception_;
  std::mutex mutex_;
  std::condition_variable thread_finished_;
  std::size_t finished_count_ = 0;
};

}  // namespace

void Worker::poll() const {
  if (is_stopped_.load(std::memory_order_relaxed)) throw_error(ErrorCode::cancelled, "cancelled");
  if (index_ == 0 && poll_callback_) poll_callback_();
}

unsigned choose_thread_count(const ExecutionContext& context, std::size_t job_count) {
  if (job_count < 2) return 1;
  const unsigned max_threads = context.thread_count > 0
                                   ? context.thread_count
                                   : get_default_thread_count(context.communicator);
  return static_cast<unsigned>(
      std::min<std::size_t>(std::min(max_threads, kMaxThreads), job_count));
}

void parallel_for(std::size_t count, unsigned thread_count,
                  const std::function<void(std::size_t, const Worker&)>& job,
                  const std::function<void()>& poll_callback) {
  ParallelLoop(count, job, poll_callback)
      .run(static_cast<unsigned>(std::min<std::size_t>(thread_count, count)));
}

void parallel_for_in_order(std::size_t count, unsigned thread_count,
                           const std::function<void(std::size_t, const Worker&)>& job,
                           const std::function<bool(std::size_t)>& deliver,
                           const std::function<void()>& poll_callback) {
  std::vector<std::atomic<bool>> has_ended(count);
  std::size_t next_index = 0;
  const auto deliver_pending = [&] {
    while (next_index < count && has_ended[next_index])
      next_index = deliver(next_index) ? next_index + 1 : count;
  };
  const auto run_job = [&](std::size_t index, const Worker& worker) {
    job(index, worker);
    has_ended[index] = true;
  };
  parallel_for(count, thread_count, run_job, [&] {
    deliver_pending();
    poll_callback();
  });
  deliver_pending();
}

void parallel_for(std::size_t count, const ExecutionContext& context, Progress::Stage stage,
                  const std::function<void(std::size_t, const Worker&)>& job) {
  std::atomic<std::size_t> completed_count = 0;
  parallel_for(
      count, choose_thread_count(context, count),
      [&](std::size_t index, const Worker& worker) {
        job(index, worker);
        completed_count.fetch_add(1, std::memory_order_relaxed);
      },
      [&] {
        report_progress(context,
                        {stage, static_cast<double>(completed_count) / static_cast<double>(count)});
      });
}

void parallel_for_ranges(std::size_t count, std::size_t range_size, unsigned thread_count,
                         const RangeJob& job, const std::function<void()>& poll_callback) {
  parallel_for(ceil_div(count, range_size), thread_count,
               make_range_adapter(job, count, range_size), poll_callback);
}

void parallel_for_ranges(std::size_t count, std::size_t range_size, const ExecutionContext& context,
                         Progress::Stage stage, const RangeJob& job) {
  parallel_for(ceil_div(count, range_size), context, stage,
               make_range_adapter(job, count, range_size));
}

void report_progress(const ExecutionContext& context, const Progress& progress) {
  if (context.on_progress && !context.on_progress(progress))
    throw_error(ErrorCode::cancelled, "cancelled");
}

}  // namespace slidebase
