#include <algorithm>

#include "generate/table_writer.hpp"
#include "puzzle/symmetry.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/published_counts.hpp"

namespace slidebase::testing {
namespace {

/// Checks each published shape and its transpose: above 10 cells if `is_large`, or else up to 10.
void check_published_counts(bool is_large) {
  for (const auto& [row_count, column_count, blank_cell, counts] : get_published_counts()) {
    if ((row_count * column_count > 10) != is_large) continue;
    CAPTURE(row_count, column_count, blank_cell);
    const int transposed_blank_cell =
        blank_cell % column_count * row_count + blank_cell / column_count;
    CHECK(generate(Recipe(make_ordered_goal({row_count, column_count}, blank_cell), Encoding::bits))
              .get_info()
              .state_counts == counts);
    CHECK(generate(Recipe(make_ordered_goal({column_count, row_count}, transposed_blank_cell),
                          Encoding::bits))
              .get_info()
              .state_counts == counts);
  }
}

/// Returns a checksum of the generated file that is independent of the order of the writes.
std::uint64_t compute_output_checksum(const Recipe& recipe, unsigned thread_count,
                                      InstructionSet instruction_set) {
  std::uint64_t checksum = 0;
  const auto write = [&](std::uint64_t offset, ByteView bytes) {
    checksum += compute_checksum(bytes) * (2 * offset + 1);
  };
  generate_and_write(recipe, {write, make_zstd_compressor}, {.thread_count = thread_count},
                     instruction_set);
  return checksum;
}

/// Checks that each supported instruction set, on 3 or more threads, writes the same file as the
/// baseline instruction set on 1 thread.
void check_deterministic_output(const Recipe& recipe) {
  const std::uint64_t expected = compute_output_checksum(recipe, 1, InstructionSet::baseline);
  for (int instruction_set = 0; instruction_set <= static_cast<int>(get_best_instruction_set());
       ++instruction_set) {
    CAPTURE(recipe.goal.str(), to_name(recipe.encoding), instruction_set);
    CHECK(compute_output_checksum(recipe, 3 + instruction_set,
                                  static_cast<InstructionSet>(instruction_set)) == expected);
  }
}

TEST_CASE("generated state counts match the published counts up to 10 cells") {
  check_published_counts(false);
}
TEST_CASE("generated state counts match the published counts on 12 cells", "[large]") {
  check_published_counts(true);
}

TEST_CASE("count_states matches the generated table for each metric and kind of goal") {
  for (const Recipe& recipe : {Recipe::make_complete(Board::snail({2, 5})),
                               Recipe::make_complete(Board::last({3, 3}), Metric::multi),
                               Recipe::make_complete(Board::fringe({3, 3}))}) {
    CAPTURE(recipe.goal, to_name(recipe.metric));
    CHECK(count_states(recipe) == generate(recipe).get_info().state_counts);
  }
  CHECK_ERROR(bad_input, "complete", count_states(Recipe(Board::last({4, 4}))));
}

TEST_CASE("the retrograde BFS result is independent of the sparse frontier threshold",
          "[threads]") {
  const Board goal = Board::last({5, 2});
  const BitsetTransitions transitions(make_pattern_indexers(goal), get_best_instruction_set());
  const BfsDistances dense =
      run_retrograde_bfs(transitions, {.max_planes = kMaxPlanes, .max_sparse_states_per_chunk = 0});
  const BfsDistances sparse = run_retrograde_bfs(
      transitions,
      {.max_planes = kMaxPlanes, .thread_count = 3, .max_sparse_states_per_chunk = 1000});
  CHECK(sparse.depth_counts == dense.depth_counts);
  for (std::size_t plane = 0; plane < dense.planes.size(); ++plane) {
    const Word* words = dense.planes[plane].data_as<Word>();
    const Word* sparse_words = sparse.planes[plane].data_as<Word>();
    const std::size_t equal_word_count =
        std::mismatch(words, words + transitions.get_word_count(), sparse_words).first - words;
    CAPTURE(plane);
    CHECK(equal_word_count == transitions.get_word_count());
  }
}

TEST_CASE("the 3x3 table has the published state count, radius and mean distance") {
  const TableInfo info = generate(Recipe(Board::last({3, 3}))).get_info();
  CHECK(info.state_count == 181'440);
  CHECK(info.radius == 31);
  CHECK(std::abs(info.compute_mean_distance() - 21.9724) < 0.00005);
}

TEST_CASE("small table files are independent of the thread count and instruction set",
          "[threads]") {
  for (const Shape shape : {Shape(2, 2), Shape(2, 3), Shape(4, 2), Shape(3, 3), Shape(2, 5)}) {
    check_deterministic_output(Recipe(Board::snail(shape), Encoding::moves));
    check_deterministic_output(Recipe(Board::last(shape), Encoding::bits));
  }
  check_deterministic_output(Recipe(Board::last({3, 4}), Encoding::patterns));
}

TEST_CASE("the 4x3 bits table is independent of the thread count and instruction set",
          "[large][threads]") {
  check_deterministic_output(Recipe(Board::last({4, 3}), Encoding::bits));
}

TEST_CASE("the largest on-demand tables are independent of the thread count and instruction set",
          "[large]") {
  check_deterministic_output(Recipe(Board::snail({3, 4}), Encoding::moves));
  check_deterministic_output(Recipe(Board::last({4, 4})));
}

TEST_CASE("the tables in the data directory equal freshly generated tables") {
  const Encoding encoding = GENERATE(Encoding::moves, Encoding::bits);
  for (const Board& goal : {Board::last({3, 3}), Board::snail({3, 3})}) {
    CAPTURE(goal, to_name(encoding));
    const TableFileEditor shipped(
        read_file(str_cat(SLIDEBASE_SOURCE "/data/3x3-blank", goal.get_blank_cell(), "-",
                          to_name(encoding), ".slide.zst")));
    const TableFileEditor generated(make_table_bytes(Recipe(goal, encoding)));
    CHECK(shipped.serialize() == generated.serialize());
  }
}

TEST_CASE("3x3 table files are at most 105,000 bytes as moves and 23,500 bytes as bits") {
  CHECK(make_table_bytes(Recipe(Board::last({3, 3}))).size() <= 105'000);
  for (const int blank_cell : {4, 7, 8}) {
    CAPTURE(blank_cell);
    CHECK(make_table_bytes(Recipe(make_ordered_goal({3, 3}, blank_cell), Encoding::bits)).size() <=
          23'500);
  }
}

TEST_CASE("every table up to 10 cells lists its deepest states and fits its disk estimate") {
  for (const Shape shape : {Shape(2, 2), Shape(3, 2), Shape(4, 2), Shape(3, 3), Shape(5, 2)}) {
    for (int blank_cell = 0; blank_cell < shape.get_cell_count(); ++blank_cell) {
      CAPTURE(shape.str(), blank_cell);
      const Recipe recipe(make_ordered_goal(shape, blank_cell));
      const Table table = Table::from_bytes(make_table_bytes(recipe));
      REQUIRE(table.get_deepest_indices(table.get_info().radius).size() ==
              table.get_info().state_counts.back());
      REQUIRE(table.get_info().file_bytes <= recipe.needs().disk);
    }
  }
}

TEST_CASE("a recipe above a size or memory limit is rejected with the required size") {
  CHECK_ERROR(limit, "10.5 TB", Recipe(Board::last({4, 4}), Encoding::moves));
  CHECK_ERROR(limit, "2.9 TB of memory",
              generate_file(Recipe::make_complete(Board::last({4, 4})), "unwritten"));
  CHECK_ERROR(limit, "10^24", Recipe(Board::last({5, 5}), Encoding::bits));
  CHECK_ERROR(limit, "8 to 64 cells", Recipe(Board::last({2, 3}), Encoding::patterns));
  const TempDirectory directory;
  CHECK_ERROR(limit, "GB of memory, and this process may use 1.0 GB",
              generate_file(Recipe(Board::last({7, 2})), directory / "big",
                            {.max_memory_bytes = 1'000'000'000}));
  CHECK_EMPTY(directory.list_names());
}

TEST_CASE("cancelling generate_file at any progress report leaves no file") {
  const TempDirectory directory;
  const Recipe recipe(Board::last({2, 3}));
  int report_count = 0;
  generate(recipe,
           {.thread_count = 1, .on_progress = [&](const Progress&) { return ++report_count > 0; }});
  REQUIRE(report_count > 20);
  for (int cancel_index = 0; cancel_index < report_count; ++cancel_index) {
    CAPTURE(cancel_index);
    int remaining_reports = cancel_index;
    CHECK_ERROR(cancelled, "",
                generate_file(recipe, directory / "t",
                              {.thread_count = 1, .on_progress = [&](const Progress&) {
                                 return remaining_reports-- > 0;
                               }}));
    CAPTURE(directory.list_names());
    REQUIRE(directory.list_names().empty());
  }
}

}  // namespace
}  // namespace slidebase::testing
