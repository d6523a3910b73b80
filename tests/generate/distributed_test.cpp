#include <algorithm>
#include <barrier>
#include <mutex>
#include <thread>

#include "generate/table_writer.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/published_counts.hpp"
#include "util/communicator.hpp"

namespace slidebase::testing {
namespace {

/// The state that all ranks share. Element r of each vector is the current message of rank r.
struct SharedState {
  explicit SharedState(unsigned rank_count)
      : barrier(rank_count), words(rank_count), word_counts(rank_count) {}

  std::barrier<> barrier;
  std::vector<std::span<const std::uint64_t>> words;
  std::vector<std::span<const std::size_t>> word_counts;
  std::mutex mutex;
  Bytes file;  // Guarded by `mutex`.
};

/// A Communicator whose ranks are threads of this process.
class ThreadCommunicator final : public Communicator {
 public:
  ThreadCommunicator(SharedState& shared, unsigned rank) : shared_(shared), rank_(rank) {}

  unsigned get_rank_count() const override { return static_cast<unsigned>(shared_.words.size()); }
  unsigned get_rank() const override { return rank_; }
  unsigned get_local_rank_count() const override { return get_rank_count(); }

  void all_reduce_sum(std::span<std::uint64_t> values) override {
    const std::vector local_values(values.begin(), values.end());
    shared_.words[rank_] = local_values;
    shared_.barrier.arrive_and_wait();
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = 0;
      for (const auto& rank_values : shared_.words) values[i] += rank_values[i];
    }
    shared_.barrier.arrive_and_wait();
  }

  void all_to_all(std::span<const std::uint64_t> sent, std::span<const std::size_t> word_counts,
                  std::vector<std::uint64_t>& received) override {
    shared_.words[rank_] = sent;
    shared_.word_counts[rank_] = word_counts;
    shared_.barrier.arrive_and_wait();
    received.clear();
    for (unsigned source = 0; source < get_rank_count(); ++source) {
      std::size_t offset = 0;
      for (unsigned destination = 0; destination < rank_; ++destination)
        offset += shared_.word_counts[source][destination];
      const auto block = shared_.words[source].subspan(offset, shared_.word_counts[source][rank_]);
      received.insert(received.end(), block.begin(), block.end());
    }
    shared_.barrier.arrive_and_wait();
  }

  void open_file(const std::string&) override { shared_.barrier.arrive_and_wait(); }
  void write_file(std::uint64_t offset, ByteView bytes) override {
    const std::lock_guard lock(shared_.mutex);
    make_memory_writer(shared_.file)(offset, bytes);
  }
  void close_file() override { shared_.barrier.arrive_and_wait(); }

 private:
  SharedState& shared_;
  unsigned rank_;
};

/// Runs `job` on `rank_count` ranks, and returns the file that the ranks wrote.
Bytes run_ranks(unsigned rank_count, const std::function<void(const ExecutionContext&)>& job) {
  SharedState shared(rank_count);
  std::vector<std::thread> threads;
  threads.reserve(rank_count);
  for (unsigned rank = 0; rank < rank_count; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadCommunicator communicator(shared, rank);
      job({.thread_count = 1 + rank % 2, .communicator = &communicator});
    });
  }
  for (std::thread& thread : threads) thread.join();
  return std::move(shared.file);
}

Bytes generate_distributed(const Board& goal, unsigned rank_count, bool has_fixed_size_frames) {
  return run_ranks(rank_count, [&](const ExecutionContext& context) {
    const auto write = [&](std::uint64_t offset, ByteView bytes) {
      context.communicator->write_file(offset, bytes);
    };
    generate_and_write(Recipe::make_complete(goal),
                       {write, make_raw_compressor, has_fixed_size_frames}, context);
  });
}

/// Reports the offset of the first difference, because the files are too large to print.
void check_equal_files(const Bytes& actual, const Bytes& expected) {
  REQUIRE(actual.size() == expected.size());
  const auto equal_prefix_bytes =
      std::mismatch(actual.begin(), actual.end(), expected.begin()).first - actual.begin();
  CHECK(equal_prefix_bytes == std::ssize(expected));
}

TEST_CASE("count_states on 2 ranks returns the published 4x3 counts on each rank",
          "[large][threads]") {
  const Recipe recipe = Recipe::make_complete(Board::last({4, 3}));
  std::vector<std::vector<std::uint64_t>> counts(2);
  run_ranks(2, [&](const ExecutionContext& context) {
    counts[context.communicator->get_rank()] = count_states(recipe, context);
  });
  CHECK(counts == std::vector(2, get_published_counts()[7].state_counts));
}

TEST_CASE("distributed generation writes the single-process file, even with more ranks than blocks",
          "[large]") {
  const auto [shape, rank_count] =
      GENERATE(std::pair(Shape(4, 3), 3U), std::pair(Shape(2, 6), 7U), std::pair(Shape(6, 2), 50U),
               std::pair(Shape(3, 4), 13U));
  const Board goal = Board::snail(shape);
  CAPTURE(goal, rank_count);
  check_equal_files(generate_distributed(goal, rank_count, false),
                    make_table_bytes(Recipe::make_complete(goal)));
  check_equal_files(generate_distributed(goal, rank_count, true), make_fixed_frame_bytes(goal));
}

TEST_CASE("the memory estimate per rank is close to an even share of the total") {
  for (const Shape shape : {Shape(7, 2), Shape(5, 3), Shape(4, 4), Shape(8, 2)}) {
    const Recipe recipe = Recipe::make_complete(Board::last(shape));
    for (const unsigned rank_count : {2, 3, 4, 7, 64, 1000}) {
      const double even_share_bytes = static_cast<double>(recipe.needs().to_make) / rank_count;
      const auto bytes_per_rank =
          static_cast<double>(estimate_bytes_per_rank(recipe, GenerationMode::write, rank_count));
      CAPTURE(shape.str(), rank_count);
      CHECK(even_share_bytes < bytes_per_rank);
      CHECK(bytes_per_rank < 1.1 * even_share_bytes + 70e6);
    }
  }
}

}  // namespace
}  // namespace slidebase::testing
