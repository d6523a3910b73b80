#include <set>

#include "puzzle/symmetry.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace slidebase::testing {
namespace {

TEST_CASE("the goals last, first and snail have the expected tiles on several shapes") {
  CHECK(Board::last({2, 3}).str() == "1 2 3/4 5 0");
  CHECK(Board::first({3, 2}).str() == "0 1/2 3/4 5");
  CHECK(Board::snail({3, 3}).str() == "1 2 3/8 0 4/7 6 5");
  CHECK(Board::snail({4, 4}).str() == "1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7");
  CHECK(Board::snail({2, 4}).str() == "1 2 3 4/0 7 6 5");
}

TEST_CASE("Board and Shape reject invalid arguments with a specific message") {
  CHECK_ERROR(bad_input, "tile 3 appears twice, and tile 2 is missing",
              Board({2, 2}, std::vector{1, 3, 3, 0}));
  CHECK_ERROR(bad_input, "no tile 260", Board({2, 2}, std::vector{1, 2, 260, 0}));
  CHECK_ERROR(bad_input, "has 4 cells, not 3", Board({2, 2}, std::vector{1, 2, 0}));
  CHECK_ERROR(bad_input, "at least 2 rows", Shape(1, 9));
  CHECK_ERROR(bad_input, "at most 1,000,000 cells", Shape(65'538, 65'538));
}

TEST_CASE("require_goal_tiles reports the expected and the actual count of each differing tile") {
  const Board goal = Board::make_goal({2, 3}, std::vector{1, 1, 1, 2, 2, 0});
  const Board board = Board::make_with_duplicates({2, 3}, std::vector{1, 1, 2, 2, 2, 0});
  CHECK_ERROR(bad_input, "tile 1: expected 3, found 2; tile 2: expected 2, found 3",
              board.require_goal_tiles(goal));
  CHECK_NOTHROW(goal.require_goal_tiles(goal));
}

TEST_CASE("is_solvable_to agrees with BFS reachability up to 8 cells") {
  std::mt19937 engine(1);
  for (const Shape shape : {Shape(2, 2), Shape(2, 3), Shape(3, 2), Shape(4, 2), Shape(2, 4)}) {
    const Board goal = make_random_board(shape, engine);
    const BfsOracle oracle(goal);
    for (int i = 0; i < 500; ++i) {
      const Board board = make_random_board(shape, engine);
      CAPTURE(goal, board);
      REQUIRE(board.is_solvable_to(goal) == (oracle.get_distance(board) >= 0));
    }
  }
}

TEST_CASE("MoveSequence stores and formats moves across word boundaries") {
  std::mt19937 engine(2);
  MoveSequence moves;
  std::string letters;
  while (moves.size() < 300) {
    const Move move = kMoves[engine() % 4];
    moves.push_back(move);
    letters += to_letter(move);
    REQUIRE(moves.str() == letters);
  }
}

TEST_CASE("MoveSequence::append equals repeated push_back for every prefix length") {
  std::mt19937 engine(3);
  const auto make_random_moves = [&](int size) {
    MoveSequence moves;
    while (moves.size() < size) moves.push_back(kMoves[engine() % 4]);
    return moves;
  };
  for (int size = 0; size < 140; ++size) {
    for (const int suffix_size : {0, 1, 20, 32, 33}) {
      CAPTURE(size, suffix_size);
      MoveSequence joined = make_random_moves(size);
      MoveSequence expected = joined;
      const MoveSequence suffix = make_random_moves(suffix_size);
      for (const Move move : suffix) expected.push_back(move);
      joined.append(suffix);
      REQUIRE(joined == expected);
    }
  }
}

TEST_CASE("a partial goal that has no blank has no legal move") {
  Board goal = Board::row({3, 3});
  for (const Move move : kMoves) {
    CAPTURE(move);
    CHECK_FALSE(goal.apply_move(move));
    CHECK_FALSE(goal.slide_tiles(MultiTileMove(move, 2)));
  }
  CHECK(goal == Board::row({3, 3}));
}

TEST_CASE("MoveOrder accepts only a permutation of udlr, in either case") {
  CHECK(MoveOrder("UDLR") == MoveOrder());
  CHECK(MoveOrder("rldu").get_index() == MoveOrder::kOrderCount - 1);
  CHECK_ERROR(bad_input, "once each", MoveOrder("uudl"));
}

TEST_CASE("make_canonical_goal maps the 16 blank cells of 4x4 to 3 symmetry classes") {
  std::set<int> blank_cells;
  for (int cell = 0; cell < 16; ++cell)
    blank_cells.insert(make_canonical_goal(make_ordered_goal({4, 4}, cell)).get_blank_cell());
  CHECK(blank_cells == std::set{10, 14, 15});
  CHECK(make_canonical_goal(Board::first({3, 5})) == Board::last({5, 3}));
}

}  // namespace
}  // namespace slidebase::testing
