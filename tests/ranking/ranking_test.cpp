#include <algorithm>
#include <numeric>

#include "ranking/pattern_indexer.hpp"
#include "ranking/permutation_indexer.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

template <>
struct Catch::StringMaker<slidebase::RankedState> {
  static std::string convert(const slidebase::RankedState& state) {
    return slidebase::str_cat("rank ", state.rank, ", blank ", state.blank);
  }
};

namespace slidebase::testing {
namespace {

const std::vector<Shape>& get_ranking_shapes() {
  static const std::vector<Shape> shapes{{2, 2}, {2, 3}, {3, 2}, {2, 4}, {3, 3}, {5, 2},
                                         {3, 4}, {4, 3}, {2, 6}, {7, 2}, {2, 7}, {5, 3},
                                         {3, 5}, {4, 4}, {8, 2}, {2, 8}};
  return shapes;
}

TEST_CASE("rank_permutation is the lexicographic index, and unrank_permutation is its inverse") {
  std::vector<std::uint8_t> permutation{0, 1, 2, 3, 4, 5};
  std::vector<std::uint8_t> unranked(permutation.size());
  std::uint64_t rank = 0;
  do {
    CAPTURE(rank);
    REQUIRE(rank_permutation(permutation).rank == rank);
    REQUIRE(unrank_permutation(rank, unranked) == rank_permutation(permutation).parity);
    REQUIRE(unranked == permutation);
    REQUIRE(compute_rank_parity(rank++) == rank_permutation(permutation).parity);
  } while (std::next_permutation(permutation.begin(), permutation.end()));
}

TEST_CASE("RankDelta matches reranking at both ends of a run, over the whole range of ranks") {
  std::mt19937_64 engine(2);
  for (const Shape shape : get_ranking_shapes()) {
    const ScanOrder scan_order(shape);
    const int tile_count = scan_order.get_cell_count() - 1;
    const RankDeltaTable deltas(scan_order, tile_count);
    std::vector<std::uint8_t> permutation(tile_count);
    for (int from = 0, to = scan_order.get_line_length() - 1; to < tile_count; ++from, ++to) {
      CAPTURE(shape.str(), from, to);
      MismatchRecorder mismatches;
      const std::uint64_t run_length = deltas(from, to).get_run_length();
      const std::uint64_t run_count = kFactorials[tile_count] / run_length;
      for (std::uint64_t sample = 0; sample < std::min<std::uint64_t>(run_count, 600); ++sample) {
        // Alternates between the first runs, the last runs and random runs.
        const std::uint64_t run_index =
            std::array{sample, run_count - 1 - sample, engine() % run_count}[sample % 3];
        for (const std::uint64_t rank :
             {run_index * run_length, run_index * run_length + run_length - 1}) {
          unrank_permutation(rank, permutation);
          std::rotate(permutation.begin() + from, permutation.begin() + from + 1,
                      permutation.begin() + to + 1);
          const std::uint64_t moved_rank = rank_permutation(permutation).rank;
          mismatches.expect_equal(rank, "rank after the move", deltas(from, to)(rank), moved_rank);
          mismatches.expect_equal(moved_rank, "rank after the inverse move",
                                  deltas(to, from)(moved_rank), rank);
        }
      }
      REQUIRE(mismatches.get_first() == "none");
    }
  }
}

TEST_CASE("SIMD and scalar ranking agree, and get_successor matches Board::apply_move") {
  std::mt19937 engine(3);
  for (const Shape shape : get_ranking_shapes()) {
    const Board goal = make_random_board(shape, engine);
    const PermutationIndexer indexer(goal);
    const PermutationIndexer scalar_indexer(goal, InstructionSet::baseline);
    const TileLabels labels = indexer.make_labels(goal);
    for (int i = 0; i < 300; ++i) {
      const Board board = make_random_board(shape, engine);
      CAPTURE(goal, board);
      const RankedState state = indexer.rank_board(board, labels);
      REQUIRE(state == scalar_indexer.rank_board(board, labels));
      REQUIRE(state.is_solvable() == board.is_solvable_to(goal));
      if (!state.is_solvable()) continue;
      REQUIRE(indexer.unrank_board(indexer.get_index(state), goal) == board);
      REQUIRE(indexer.unrank_state(indexer.get_index(state)) == state);
      for (const Move move : kMoves) {
        Board next = board;
        const RankedState successor = indexer.get_successor(state, move);
        CAPTURE(to_letter(move));
        if (next.apply_move(move)) {
          REQUIRE(successor == indexer.rank_board(next, labels));
        } else {
          REQUIRE_FALSE(successor.is_solvable());
        }
      }
    }
  }
}

TEST_CASE("batch ranking rejects any single invalid tile and reports its board index") {
  std::mt19937 engine(4);
  for (const Shape shape : get_ranking_shapes()) {
    const Board goal = Board::last(shape);
    const PermutationIndexer indexer(goal);
    std::vector<RankedState> states(8, indexer.get_goal_state());
    for (int i = 0; i < 200; ++i) {
      std::vector<Tile> tiles =
          concatenate_tiles(std::vector(states.size(), make_random_board(shape, engine)));
      const std::size_t corrupt_index = engine() % tiles.size();
      tiles[corrupt_index] ^= static_cast<Tile>(1 + engine() % (i % 2 == 0 ? 15 : 255));
      CAPTURE(shape.str(), corrupt_index, static_cast<int>(tiles[corrupt_index]));
      CHECK_ERROR(
          bad_input, "index " + std::to_string(corrupt_index / shape.get_cell_count()),
          indexer.rank_boards(BoardSpan(shape, tiles), indexer.make_labels(goal), states.data()));
    }
  }
}

TEST_CASE("PatternIndexer finds the last configuration of an 8-tile pattern on 16 cells") {
  for (const Shape shape : {Shape(4, 4), Shape(8, 2)}) {
    CAPTURE(shape.str());
    const PatternIndexer indexer(std::make_shared<ZeroRegionIndex>(ScanOrder(shape), 8), 15,
                                 0x00FF);
    const ZeroRegionIndex::Region& last = indexer.get_region(indexer.get_configuration_count() - 1);
    CHECK(indexer.find_configuration(last.tile_mask, std::countr_zero(last.region_mask), 1) ==
          indexer.get_configuration_count() - 1);
    CHECK(indexer.get_state_count() <= UINT32_MAX);
  }
}

TEST_CASE("ZeroRegionIndex finds every region from each of its cells above 16 cells") {
  for (const Shape shape : {Shape(5, 5), Shape(9, 2), Shape(8, 8)}) {
    const ZeroRegionIndex regions(ScanOrder(shape), 3);
    CAPTURE(shape.str());
    MismatchRecorder mismatches;
    for (std::uint32_t region_index = 0; region_index < regions.size(); ++region_index) {
      const auto [tile_mask, region_mask] = regions[region_index];
      for (CellMask remaining = region_mask; remaining != 0; remaining &= remaining - 1) {
        const int blank = std::countr_zero(remaining);
        mismatches.expect_equal(std::pair(tile_mask, blank), "region index",
                                regions.find_region_index(tile_mask, blank), region_index);
      }
    }
    CHECK(mismatches.get_first() == "none");
    CHECK(regions.size() > compute_binomial(shape.get_cell_count(), 3));
  }
}

}  // namespace
}  // namespace slidebase::testing
