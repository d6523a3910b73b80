#include "search/search_space_impl.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace slidebase::testing {
namespace {

using FourLookupHeuristic = PdbHeuristic<kMaxSmallCells, 3, 4>;

/// For every `stride`-th board, runs IDA* iterations with subtree splitting, move pruning and a
/// transposition table. The iteration at the board's distance must find the first solution, and the
/// previous iteration must find no solution.
void check_final_iterations(const Board& goal, const char* partitions, std::size_t stride,
                            unsigned thread_count) {
  const BfsOracle oracle(goal);
  const AnyTable table = generate_any(Recipe::make_custom_pdb(goal, partitions));
  const FourLookupHeuristic heuristic(*table.get_pattern_database(), goal, {});

  MismatchRecorder mismatches;
  for (std::size_t i = 0; i < oracle.get_boards().size(); i += stride) {
    const Board& board = oracle.get_boards()[i];
    const auto find_solution = [&](int f_bound) {
      std::string letters = "none";
      const SearchRequest request{.move_order = MoveOrder("rdul"),
                                  .on_solution = [&](const MoveSequence& solution) {
                                    letters = solution.str();
                                    return false;
                                  }};
      TranspositionTable transpositions(0);
      SearchBudget budget({.thread_count = thread_count});
      SearchSpaceImpl<FourLookupHeuristic> space(board, heuristic, request);
      space.enable_move_pruning();
      const IterationConfig config{
          .f_bound = f_bound, .min_subtree_count = 1 + i % 7, .transpositions = &transpositions};
      run_iteration(space, config, request, budget);
      return letters;
    };
    const int distance = oracle.get_distance(board);
    mismatches.expect_equal(board, "solution", find_solution(distance),
                            oracle.find_solution(board, "rdul"));
    if (distance >= 2)
      mismatches.expect_equal(board, "solution at distance - 2", find_solution(distance - 2),
                              "none");
  }
  CHECK(mismatches.get_first() == "none");
}

TEST_CASE("IDA* with splitting, pruning and transpositions finds the first solution on samples",
          "[threads]") {
  check_final_iterations(Board::last({2, 4}), "AAAB/BBB.;AABB/ABB.", 5, 1);
  check_final_iterations(Board::snail({3, 3}), "AAA/A.B/BBB", 499, 3);
}

TEST_CASE("IDA* with splitting, pruning and transpositions finds the first solution on all of 3x3",
          "[large]") {
  check_final_iterations(Board::last({3, 3}), "AAA/BBB/BB.;AAB/AAB/BB.", 1, 1);
}

TEST_CASE("TranspositionTable prunes a path only in favor of a shorter or an earlier path") {
  TranspositionTable transpositions(0);
  const TranspositionTable::Key key{1, 2, 3};
  TranspositionTable::Key colliding_key = key;
  colliding_key.back() = 9;  // The hash ignores the last byte.
  CHECK(transpositions.record_visit(key, 10, 2, 5));
  CHECK(transpositions.record_visit(colliding_key, 10, 2, 5));
  CHECK_FALSE(transpositions.record_visit(key, 10, 2, 5));
  CHECK_FALSE(transpositions.record_visit(key, 10, 2, 6));
  CHECK_FALSE(transpositions.record_visit(colliding_key, 12, 2, 0));
  CHECK(transpositions.record_visit(key, 10, 2, 4));
  CHECK(transpositions.record_visit(key, 8, 4, 9));
}

TEST_CASE("explicit IDA* returns the same solutions and node count on 1 and 4 threads",
          "[threads]") {
  const Board board = parse_board("5 1 7 3/9 2 11 4/13 6 15 8/0 10 14 12");
  const Board deep_board = *apply_attempt(board, parse_attempt("uuurrrdldluurdrddlulldrruuldldr"));
  const auto solve_with_threads = [&](unsigned thread_count) {
    Solver solver({.method = Method::idastar,
                   .heuristic = Heuristic::manhattan,
                   .context = {.thread_count = thread_count}});
    return std::pair(solver.solve(deep_board), solver.solve_all(deep_board).solutions);
  };
  const auto [serial, serial_solutions] = solve_with_threads(1);
  const auto [parallel, parallel_solutions] = solve_with_threads(4);
  CHECK(serial.nodes > 200'000);  // Enough nodes to trigger subtree splitting.
  CHECK(serial.moves == parallel.moves);
  CHECK(serial.nodes == parallel.nodes);
  CHECK(serial_solutions == parallel_solutions);
  CHECK(serial_solutions == Solver().solve_all(deep_board).solutions);
}

}  // namespace
}  // namespace slidebase::testing
