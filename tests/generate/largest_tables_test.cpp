// Tests the retrograde BFS and the table reader on 15 and 16 cells, to a depth that fits in memory.
// Requires sparse memory mappings, and therefore Linux.

#include <atomic>
#include <numeric>

#include "generate/table_writer.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/published_counts.hpp"
#include "util/parallel.hpp"

namespace slidebase::testing {
namespace {

/// The table file of a depth-limited BFS. Encodes each frame on demand, and counts the bytes read.
class LazyTableFile final : public RandomAccessFile {
 public:
  LazyTableFile(const Board& goal, const BfsResult& bfs_result,
                std::atomic<std::uint64_t>& bytes_read)
      : frames_(make_data_frames(bfs_result, 0, Encoding::bits, true)), bytes_read_(bytes_read) {
    const std::uint64_t state_count = bfs_result.transitions.get_indexer().get_state_count();
    TableHeader header{{goal, Encoding::bits}, bfs_result.distances.depth_counts};
    std::vector<std::uint64_t>& counts = header.depth_counts[0];
    // Pads the depth counts so that their sum is the state count, as header validation requires.
    counts.resize(140, 1);
    counts.push_back(state_count - std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}));
    header.fixed_content_bytes = static_cast<std::uint32_t>(frames_.content_bytes);
    size_ = encode_header(header).size() + frames_.frame_count * kFixedFrameOverheadBytes +
            state_count / 8;
    header.file_bytes = size_;
    header_ = encode_header(header);
  }

  std::string get_name() const override { return "the lazy table file"; }
  std::uint64_t size() const override { return size_; }

  void read(std::uint64_t offset, std::span<std::uint8_t> out) const override {
    bytes_read_ += out.size();
    Bytes bytes;
    if (offset > 0) {
      const auto frame_index =
          (offset - header_.size()) / (frames_.content_bytes + kFixedFrameOverheadBytes);
      Bytes content(kMaxFrameContentBytes);
      content.resize(frames_.encode(frame_index, content.data()));
      make_raw_compressor()(content, bytes);
      for (const std::uint8_t byte :
           make_frame_trailer(bytes, decode_header_checksum(header_), frame_index))
        bytes.push_back(byte);
    }
    std::copy_n((offset > 0 ? bytes : header_).data(), out.size(), out.data());
  }

 private:
  DataFrames frames_;
  std::atomic<std::uint64_t>& bytes_read_;
  Bytes header_;
  std::uint64_t size_;
};

/// Runs a BFS to `max_depth`, checks table lookups against IDA*, and returns the state count at
/// each depth. The BFS converts to dense bitsets when a level exceeds `max_sparse_states`.
std::vector<std::uint64_t> check_depth_limited_table(Shape shape, int max_depth,
                                                     double max_sparse_states) {
  const Board goal = Board::last(shape);
  BitsetTransitions transitions(make_pattern_indexers(goal), get_best_instruction_set());
  BfsDistances distances = run_retrograde_bfs(
      transitions, {.thread_count = choose_thread_count({}, SIZE_MAX),
                    .max_sparse_states_per_chunk =
                        max_sparse_states / static_cast<double>(transitions.get_chunk_count()),
                    .max_depth = max_depth});
  const BfsResult bfs_result{std::move(transitions), std::move(distances)};

  std::mt19937 engine(max_depth);
  Solver solver(goal, nullptr, {Method::idastar});
  std::atomic<std::uint64_t> bytes_read = 0;
  const Table table = Table::open(std::make_unique<LazyTableFile>(goal, bfs_result, bytes_read));
  CHECK(bytes_read < 2000);
  for (int deepest_sample_count = 0; deepest_sample_count < 100;) {
    const Board board =
        apply_random_walk(goal, 2 * max_depth + 1 + static_cast<int>(engine() % 2), engine);
    const SolveResult expected = solver.solve(board);
    if (expected.distance >= max_depth) continue;  // The BFS did not visit all of its neighbors.
    CAPTURE(board);
    deepest_sample_count += expected.distance == max_depth - 1 ? 1 : 0;
    bytes_read = 0;
    REQUIRE(table.solve(board) == expected.moves);
    REQUIRE(bytes_read <= 3 * (expected.distance + 1U) * 10'112U);
  }
  return bfs_result.distances.depth_counts[0];
}

TEST_CASE("a depth-limited BFS on 15 and 16 cells matches IDA* and the published counts",
          "[large]") {
  for (const auto& [row_count, column_count, blank_cell, counts] : get_published_shallow_counts()) {
    CAPTURE(row_count, column_count);
    const auto depth = static_cast<int>(counts.size()) - 1;
    CHECK(check_depth_limited_table({row_count, column_count}, depth,
                                    static_cast<double>(counts[depth - 2])) == counts);
  }
}

}  // namespace
}  // namespace slidebase::testing
