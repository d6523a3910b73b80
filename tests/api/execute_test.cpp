#include "api/board_groups.hpp"
#include "api/serialize.hpp"
#include "support/catch.hpp"

namespace slidebase::testing {
namespace {

std::string execute_as_json(Solver& solver, const Request& request) {
  std::string json;
  JsonWriter writer(json);
  execute(solver, request, [&](std::size_t first_index, const ResultSpan& results) {
    write_results(request, first_index, results, solver.get_options(), writer);
  });
  return json;
}

TEST_CASE("execute refuses a request whose boards or attempts do not suit its command") {
  Solver solver;
  const Board board = parse_board("123456078");
  const Attempt attempt = parse_attempt("rr");
  const auto run = [&](const Request& request) { return execute_as_json(solver, request); };
  CHECK_ERROR(bad_input, "solve needs a board", run({Command::solve}));
  CHECK_ERROR(bad_input, "stats takes no board", run({Command::stats, BoardSpan(board)}));
  CHECK_ERROR(bad_input, "apply needs the moves", run({Command::apply, BoardSpan(board)}));
  CHECK_ERROR(bad_input, "hint takes no moves",
              run({Command::hint, BoardSpan(board), {&attempt, 1}}));
  CHECK_ERROR(bad_input, "command line", run({Command::verify, BoardSpan(board)}));
}

TEST_CASE("The result of stats has the radius, the hardest boards and the mean distance") {
  Solver solver(Options{.size = Shape(2, 2)});
  CHECK(execute_as_json(solver, {Command::stats}) ==
        R"({"size":"2x2","goal":"1 2/3 0","states":12,"radius":6,"counts":[1,2,2,2,2,2,1],)"
        R"("hardest":["0 3/2 1"],"mean":3.0000})"
        "\n");
}

TEST_CASE("BoardGroups checks every board of a group against the tiles of the goal") {
  const GoalSpec goal = GoalSpec::parse("1 1/2 0");
  BoardGroups groups;
  groups.add(goal.to_board({2, 2}), goal);
  CHECK_ERROR(bad_input, "tile counts", groups.add(parse_board("1 2/3 0"), goal));
  CHECK(groups.get_board_count() == 1);
}

TEST_CASE("BoardGroups makes one request for each run of boards with one shape and goal") {
  BoardGroups groups;
  groups.add(parse_board("123456078"), {});
  groups.add(parse_board("123456708"), {});
  groups.add(parse_board("283104765"), GoalSpec::parse("snail"));
  groups.add(parse_board("1 2/0 3"), {});
  CHECK_ERROR(bad_input, "goal", groups.add(parse_board("1 2/0 3"), GoalSpec::parse("123456780")));

  Solver solver;
  std::vector<std::vector<int>> distances;
  groups.for_each_request(solver, Command::distance, [&](const Request& request) {
    distances.emplace_back();
    execute(solver, request, [&](std::size_t, const ResultSpan& results) {
      for (const DistanceResult& result : get_results<DistanceResult>(results))
        distances.back().push_back(result.distance);
    });
  });
  CHECK(distances == std::vector<std::vector<int>>{{2, 1}, {4}, {1}});
  CHECK_ERROR(bad_input, "board 3 differs", groups.for_each_request(solver, Command::compare, {}));
}

}  // namespace
}  // namespace slidebase::testing
