#include <cmath>
#include <map>
#include <set>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace slidebase::testing {
namespace {

SampleRequest make_depth_request(const std::string& depth, std::uint64_t count,
                                 std::uint64_t seed = 1) {
  SampleRequest request{.count = count, .seed = seed};
  request.set_depth(depth);
  return request;
}

std::vector<std::string> sample_boards(Solver& solver, const SampleRequest& request) {
  const BoardList samples = solver.scramble(request);
  const BoardSpan boards = samples.view();
  std::vector<std::string> texts;
  texts.reserve(boards.size());
  for (std::size_t i = 0; i < boards.size(); ++i) texts.push_back(boards[i].str());
  return texts;
}

/// Calls sample_board(seed) 30 times per member of the population. Returns true if every member
/// occurs, and the chi-squared statistic is less than 5 standard deviations above its mean.
template <class Sampler>
bool is_uniform(std::size_t population_size, const Sampler& sample_board) {
  constexpr double kSamplesPerBoard = 30;
  std::map<std::string, int> counts;
  for (std::uint64_t seed = 0; seed < population_size * 30; ++seed) ++counts[sample_board(seed)];
  double chi_squared = 0;
  for (const auto& [board, count] : counts)
    chi_squared += std::pow(count - kSamplesPerBoard, 2) / kSamplesPerBoard;
  const auto degrees_of_freedom = static_cast<double>(population_size - 1);
  UNSCOPED_INFO("distinct boards: " << counts.size() << " of " << population_size
                                    << ", chi-squared: " << chi_squared);
  return counts.size() == population_size &&
         chi_squared < degrees_of_freedom + 5 * std::sqrt(2 * degrees_of_freedom);
}

TEST_CASE("scramble is uniform for every sampling method") {
  const Table table = generate(Recipe(Board::last({2, 4})));
  Solver solver(table);
  // These ranges select BFS enumeration, rejection sampling and the stored deepest states.
  for (const auto& [min_depth, max_depth] : {std::pair(2, 5), {12, 13}, {34, 36}}) {
    std::uint64_t population_size = 0;
    for (int depth = min_depth; depth <= max_depth; ++depth)
      population_size += table.get_info().state_counts[depth];
    const std::string depths = std::to_string(min_depth) + "-" + std::to_string(max_depth);
    CAPTURE(depths);
    CHECK(is_uniform(population_size, [&](std::uint64_t seed) {
      return sample_boards(solver, make_depth_request(depths, 1, seed))[0];
    }));
  }
  Solver small_solver(Board::last({2, 3}), nullptr);
  for (const auto population :
       {SampleRequest::Population::solvable, SampleRequest::Population::unsolvable}) {
    CAPTURE(population);
    CHECK(is_uniform(360, [&](std::uint64_t seed) {
      return sample_boards(small_solver, {.count = 1, .population = population, .seed = seed})[0];
    }));
  }
}

TEST_CASE("the chi-squared uniformity test rejects random walks to a fixed depth") {
  const Table table = generate(Recipe(Board::last({2, 4})));
  std::mt19937 engine(15);
  CHECK(!is_uniform(table.get_info().state_counts[12], [&](std::uint64_t) {
    for (;;) {
      const Board board = apply_random_walk(table.get_goal(), 40, engine);
      if (table.distance(board) == 12) return board.str();
    }
  }));
}

TEST_CASE("scrambles are distinct, have the requested depth, and are equal for both encodings") {
  const Table table = generate(Recipe(Board::snail({3, 3})));
  Solver moves_solver(table);
  Solver bits_solver(generate(Recipe(table.get_goal(), Encoding::bits)));
  for (const SampleRequest& request :
       {make_depth_request("0", 1), make_depth_request("5", 7), make_depth_request("20", 500),
        make_depth_request("max", 148), make_depth_request("10-25", 50),
        make_depth_request("28", table.get_info().state_counts[28])}) {
    CAPTURE(request.count, request.depth_range.min, request.depth_range.max);
    const std::vector<std::string> boards = sample_boards(moves_solver, request);
    CHECK(boards == sample_boards(bits_solver, request));
    CHECK(std::set(boards.begin(), boards.end()).size() == request.count);
    const DepthRange depths = request.population == SampleRequest::Population::deepest
                                  ? DepthRange{30, 30}
                                  : request.depth_range;
    for (const std::string& board : boards) {
      CAPTURE(board);
      const int distance = table.distance(parse_board(board));
      CHECK(distance >= depths.min);
      CHECK(distance <= depths.max);
    }
  }
}

TEST_CASE("scramble returns the same boards for a seed on every platform") {
  Solver solver(generate(Recipe(Board::last({3, 3}))));
  CHECK(sample_boards(solver, {.seed = 7})[0] == "0 3 2/1 5 4/6 7 8");
  CHECK(sample_boards(solver, make_depth_request("5", 1, 7))[0] == "1 2 3/4 6 8/7 0 5");
  CHECK(sample_boards(solver, make_depth_request("20", 1, 7))[0] == "0 3 2/8 5 6/1 4 7");
  CHECK(sample_boards(solver, make_depth_request("30", 1, 7))[0] == "6 4 7/8 3 2/5 1 0");
}

TEST_CASE("scramble rejects a count above the population size, and an invalid depth range") {
  Solver solver(generate(Recipe(Board::last({3, 3}))));
  CHECK_ERROR(bad_input, "only 2 are at depth 31", solver.scramble(make_depth_request("31", 3)));
  CHECK_ERROR(bad_input, "0 are at depth 32", solver.scramble(make_depth_request("32", 1)));
  CHECK_ERROR(bad_input, "only 181,440 are solvable", solver.scramble({.count = 181'441}));
  CHECK_ERROR(bad_input, "ascending range", make_depth_request("9-3", 1));
  CHECK_ERROR(bad_input, "such as 10-20", make_depth_request("-3", 1));
}

TEST_CASE(
    "without a complete table, scramble is exact at shallow depths and rejects deep requests") {
  Solver solver(Board::last({5, 5}), nullptr, {.timeout = 0.05});
  for (const std::string& board : sample_boards(solver, make_depth_request("9", 20))) {
    CAPTURE(board);
    CHECK(solver.distance(parse_board(board)).distance == 9);
  }
  CHECK_ERROR(bad_input, "only 2 are at depth 1", solver.scramble(make_depth_request("1", 3)));
  CHECK_ERROR(limit, "within the timeout", solver.scramble(make_depth_request("40", 1)));
  CHECK_ERROR(limit, "complete table", solver.scramble(make_depth_request("max", 1)));
}

TEST_CASE("scrambles of more than 100 cells with duplicate tiles are distinct") {
  std::vector<int> tiles(121, 1);
  tiles.back() = 0;
  Solver solver(Board::make_goal({11, 11}, tiles), nullptr);
  const std::vector<std::string> boards = sample_boards(solver, {.count = 121, .seed = 1});
  CHECK(std::set(boards.begin(), boards.end()).size() == 121);
  CHECK_ERROR(bad_input, "only 121 are solvable", solver.scramble({.count = 122}));
}

}  // namespace
}  // namespace slidebase::testing
