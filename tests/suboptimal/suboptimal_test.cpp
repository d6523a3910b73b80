#include "suboptimal/constructive_solver.hpp"
#include "suboptimal/reduction.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace slidebase::testing {
namespace {

Board make_solvable_board(const Board& goal, std::mt19937& engine) {
  for (;;) {
    if (Board board = make_random_board(goal.get_shape(), engine); board.is_solvable_to(goal))
      return board;
  }
}

Shape make_random_shape(int max_side, std::mt19937& engine) {
  return {2 + static_cast<int>(engine() % (max_side - 1)),
          2 + static_cast<int>(engine() % (max_side - 1))};
}

MoveSequence make_random_legal_moves(Board board, int move_count, std::mt19937& engine) {
  MoveSequence moves;
  while (moves.size() < move_count) {
    if (const Move move = kMoves[engine() % 4]; board.apply_move(move)) moves.push_back(move);
  }
  return moves;
}

TEST_CASE("ConstructiveSolver solves random boards from 2x2 to 7x7") {
  std::mt19937 engine(20);
  for (int trial = 0; trial < 500; ++trial) {
    const Shape shape = make_random_shape(7, engine);
    const Board goal = Board::last(shape);
    const Board board = make_solvable_board(goal, engine);
    CAPTURE(board.str());
    PaddedBoard padded_board(board, goal);
    ConstructiveSolver solver(padded_board);
    const int row_stride = padded_board.get_move_offsets()[to_index(Move::down)];
    for (int row = 0; row + 2 < shape.get_row_count(); ++row)
      solver.solve_line_segment(
          {padded_board.to_index(row, 0), shape.get_column_count(), 1, row_stride}, 0,
          shape.get_column_count());
    for (int column = 0; column + 2 < shape.get_column_count(); ++column)
      solver.solve_line_segment(
          {padded_board.to_index(shape.get_row_count() - 2, column), 2, row_stride, 1}, 0, 2);
    solver.solve_final_square();
    REQUIRE(is_solution(board, padded_board.get_moves(), goal));
  }
}

TEST_CASE("solve_by_reduction without PDBs reaches random goals from 2x2 to 11x11") {
  std::mt19937 engine(21);
  for (int trial = 0; trial < 100; ++trial) {
    const Board goal = make_random_board(make_random_shape(11, engine), engine);
    const Board board = make_solvable_board(goal, engine);
    CAPTURE(board.str(), goal.str());
    SearchBudget budget({SearchBudget::kNoTimeout});
    REQUIRE(is_solution(board, solve_by_reduction(board, goal, Metric::single, nullptr, 1, budget),
                        goal));
  }
}

/// Runs Solver::quick() on a batch whose first board is shallow. Checks that the solutions are
/// valid, respect their lower bounds, and are independent of the thread count and an ample timeout.
void check_quick_solutions(const Board& goal, int effort, const std::shared_ptr<Tables>& tables,
                           std::mt19937& engine) {
  BoardList boards(goal.get_shape());
  boards.push_back(apply_random_walk(goal, 12, engine));
  for (int i = 0; i < 3; ++i) boards.push_back(make_random_board(goal.get_shape(), engine));
  boards.push_back(make_solvable_board(goal, engine));
  Solver serial_solver(goal, tables,
                       {.timeout = 1e6, .context = {.thread_count = 1}, .effort = effort});
  std::size_t next_index = 0;
  Solver(goal, tables, {.context = {.thread_count = 3}, .effort = effort})
      .quick(boards.view(), [&](std::size_t first_index, auto solutions) {
        REQUIRE(first_index == next_index);
        for (const SuboptimalSolution& solution : solutions) {
          const Board board = boards.view()[next_index++];
          CAPTURE(board.str(), goal.str(), effort);
          REQUIRE(solution.is_solvable == board.is_solvable_to(goal));
          if (!solution.is_solvable) continue;
          REQUIRE(is_solution(board, solution.moves, goal));
          REQUIRE(solution.lower_bound >= board.compute_manhattan_bound(goal));
          REQUIRE(solution.moves.size() >= solution.lower_bound);
          CAPTURE(solution.get_length(), solution.lower_bound);
          const bool is_shallow = next_index == 1;
          if (is_shallow || goal.get_shape().get_cell_count() <= 16) REQUIRE(solution.is_optimal());
          REQUIRE(serial_solver.quick(board).moves == solution.moves);
        }
      });
  CHECK(next_index == boards.size());
}

TEST_CASE("quick solutions are valid and deterministic on fixed shapes", "[threads]") {
  std::mt19937 engine(22);
  const auto tables = std::make_shared<Tables>();
  for (const Shape shape :
       {Shape(2, 2), Shape(3, 3), Shape(4, 3), Shape(2, 40), Shape(14, 3), Shape(3, 6)}) {
    check_quick_solutions(make_random_board(shape, engine), 1 + static_cast<int>(engine() % 2),
                          tables, engine);
  }
}

TEST_CASE("quick solutions are valid and deterministic on random shapes, goals and efforts",
          "[large]") {
  std::mt19937 engine(23);
  const auto tables = std::make_shared<Tables>();
  for (int trial = 0; trial < 20; ++trial) {
    Shape shape = make_random_shape(12, engine);
    if (shape.get_cell_count() == 16) shape = {4, 4};
    check_quick_solutions(make_random_board(shape, engine), 1 + trial % 4, tables, engine);
  }
  check_quick_solutions(Board::snail({5, 5}), 5, tables, engine);
  check_quick_solutions(Board::first({2, 500}), 5, tables, engine);
  check_quick_solutions(Board::snail({40, 41}), 1, tables, engine);
}

TEST_CASE("effort 4 gives a shorter solution than effort 1 on 8x8", "[large]") {
  std::mt19937 engine(24);
  const Board board = make_solvable_board(Board::last({8, 8}), engine);
  const SuboptimalSolution low_effort = Solver({.effort = 1}).quick(board);
  const SuboptimalSolution high_effort = Solver({.effort = 4}).quick(board);
  CHECK(high_effort.moves.size() < low_effort.moves.size());
  CHECK(high_effort.moves.size() < 1.8 * high_effort.lower_bound);
  // SizePolicy::small defaults to effort 4.
  CHECK(Solver().quick(board).moves == high_effort.moves);
}

TEST_CASE("effort 5 gives a shorter solution than effort 3 on 4x60", "[large]") {
  std::mt19937 engine(27);
  const Board board = make_solvable_board(Board::last({4, 60}), engine);
  CHECK(Solver({.effort = 5}).quick(board).moves.size() <
        Solver({.effort = 3}).quick(board).moves.size());
}

TEST_CASE("shorten returns an equivalent sequence that is no longer, and optimal up to 16 cells") {
  std::mt19937 engine(25);
  Solver solver({.effort = 1});
  for (const Shape shape : {Shape(2, 2), Shape(2, 3), Shape(3, 3), Shape(4, 4), Shape(3, 6),
                            Shape(2, 30), Shape(101, 101)}) {
    for (const int length : {0, 1, 30, 150}) {
      const Board board = make_random_board(shape, engine);
      const Attempt attempt{.moves = make_random_legal_moves(board, length, engine)};
      const Board final_board = *apply_attempt(board, attempt);
      const SuboptimalSolution solution = solver.shorten(board, attempt);
      CAPTURE(shape.str(), attempt.moves.str());
      REQUIRE(is_solution(board, solution.moves, final_board));
      REQUIRE(solution.lower_bound <= solution.moves.size());
      REQUIRE(solution.moves.size() <= length);
      if (shape.get_cell_count() <= 16)
        REQUIRE(solution.moves.size() ==
                Solver(final_board, nullptr, {Method::idastar}).distance(board).distance);
    }
  }
}

TEST_CASE("shorten removes a cycle on 200x200, and reports an illegal move") {
  const Board board = Board::last({200, 200});
  CHECK(Solver().shorten(board, parse_attempt("U50 uldruldruldr L50")).moves ==
        parse_attempt("U50 L50").moves);
  CHECK(Solver().shorten(board, parse_attempt("ur")).illegal_move == 2);
}

TEST_CASE("quick falls back from the default effort to 4 if the large PDB exceeds the memory") {
  std::mt19937 engine(28);
  const Board board = make_solvable_board(Board::last({5, 5}), engine);
  const TempDirectory directory;
  const auto store = std::make_shared<Store>(Folders{{}, directory.get_path()});
  const ExecutionContext context{.max_memory_bytes = 64 << 20};
  const SuboptimalSolution solution = Solver({.context = context}, store).quick(board);
  CHECK(directory.list_names() == std::vector<std::string>{"5x5-blank24-small-patterns.slide.zst"});
  CHECK(solution.moves == Solver({.effort = 4}, store).quick(board).moves);
  CHECK_ERROR(limit, "effort 5 exceeds the memory limit",
              Solver({.context = context, .effort = 5}, store).quick(board));
}

TEST_CASE("quick rejects too many cells, an invalid effort and an insufficient memory limit") {
  CHECK_ERROR(limit, "10,000 cells", Solver().quick(Board::last({101, 100})));
  CHECK_ERROR(bad_input, "from 1 to 9", Solver({.effort = 10}));
  std::mt19937 engine(26);
  const Board board = make_solvable_board(Board::last({5, 5}), engine);
  CHECK_ERROR(limit, "effort 9 exceeds the memory limit",
              Solver({.context = {.thread_count = 1, .max_memory_bytes = 64 << 20}, .effort = 9})
                  .quick(board));
}

}  // namespace
}  // namespace slidebase::testing
