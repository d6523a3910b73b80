#include <atomic>
#include <thread>

#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "util/memory.hpp"
#include "util/os.hpp"
#include "util/parallel.hpp"
#include "util/string_format.hpp"

namespace slidebase::testing {
namespace {

TEST_CASE("the OS layer reports a plausible core count and memory limit") {
  CHECK(os::get_usable_core_count() >= 1);
  CHECK(os::get_usable_core_count() <= std::thread::hardware_concurrency());
  CHECK_ERROR(limit, "of memory", require_memory(std::uint64_t{1} << 60, 0, "the test"));
  CHECK_NOTHROW(require_memory(16 << 20, 0, "the test"));
}

TEST_CASE("parallel_for runs each job once, and polls only on the calling thread", "[threads]") {
  std::vector<std::atomic<int>> run_counts(1000);
  const auto caller_id = std::this_thread::get_id();
  std::atomic<int> caller_poll_count = 0;
  std::atomic<int> worker_poll_count = 0;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  const auto job = [&](std::size_t job_index, const Worker& worker) {
    ++run_counts[job_index];
    // Blocks the worker threads, which could otherwise finish every job before the caller runs one.
    while (worker.get_index() > 0 && caller_poll_count == 0 &&
           std::chrono::steady_clock::now() < deadline)
      std::this_thread::yield();
  };
  parallel_for(run_counts.size(), 4, job, [&] {
    ++(std::this_thread::get_id() == caller_id ? caller_poll_count : worker_poll_count);
  });
  CHECK(caller_poll_count > 0);
  for (std::size_t job_index = 0; job_index < run_counts.size(); ++job_index) {
    CAPTURE(job_index);
    CHECK(run_counts[job_index].load() == 1);
  }
  CHECK(worker_poll_count == 0);
}

TEST_CASE("parallel_for polls on the calling thread while it waits for a worker", "[threads]") {
  std::atomic<bool> has_worker_started = false;
  std::atomic<int> poll_count = 0;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  const auto job = [&](std::size_t, const Worker& worker) {
    if (worker.get_index() > 0) has_worker_started = true;
    while ((worker.get_index() > 0 ? poll_count < 3 : !has_worker_started) &&
           std::chrono::steady_clock::now() < deadline)
      std::this_thread::yield();
  };
  parallel_for(2, 2, job, [&] { ++poll_count; });
  CHECK(poll_count >= 3);
}

TEST_CASE("an exception in parallel_for stops the polling jobs and propagates to the caller",
          "[threads]") {
  const auto job = [](std::size_t job_index, const Worker& worker) {
    if (job_index == 1) throw Error(ErrorCode::io, "job 1");
    for (;;) worker.poll();
  };
  CHECK_ERROR(io, "job 1", parallel_for(8, 3, job));
}

TEST_CASE("message helpers format numbers, and sanitize and truncate quoted input") {
  CHECK(format_thousands(43'589'145'600) == "43,589,145,600");
  CHECK(format_plural(1, "move") == "1 move");
  CHECK(format_byte_size(5'448'643'200) == "5.4 GB");
  CHECK(format_byte_size(999'999) == "1.0 MB");
  CHECK(quote_excerpt("a\x1B[2J") == "'a?[2J'");
  CHECK(quote_excerpt(std::string(1000, 'a')).size() < 50);
}

TEST_CASE("parallel_for_in_order delivers ended jobs in order until a delivery is refused",
          "[threads]") {
  const std::size_t refused_index = GENERATE(0, 60, 100);
  CAPTURE(refused_index);
  std::vector<std::size_t> squares(100);
  std::vector<std::size_t> delivered;
  parallel_for_in_order(
      squares.size(), 4, [&](std::size_t index, const Worker&) { squares[index] = index * index; },
      [&](std::size_t index) {
        delivered.push_back(squares[index]);
        return index != refused_index;
      },
      [] {});
  squares.resize(std::min(refused_index + 1, squares.size()));
  CHECK(delivered == squares);
}

}  // namespace
}  // namespace slidebase::testing
