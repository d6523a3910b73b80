#include "slidebase/solver.hpp"

#include <chrono>
#include <list>
#include <map>

#include "solver/backend_provider.hpp"
#include "util/errors.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

using BoardsByDistance = std::map<int, std::vector<Board>>;
using BenchmarkCallback = std::function<void(const BenchmarkResult&)>;

constexpr int kDefaultMaxDepth = 24;

struct SearchConfig {
  Method method;
  std::optional<Heuristic> heuristic;
  /// The node limit per board, about 0.25 s of search. Ignored if the options name a method.
  std::uint64_t max_nodes;
};

constexpr std::uint64_t kBestFirstNodeLimit = 1'000'000;
constexpr std::uint64_t kIdaStarNodeLimit = 20'000'000;
constexpr std::array<SearchConfig, 9> kSearchConfigs{{
    {Method::bfs, {}, kBestFirstNodeLimit},
    {Method::bibfs, {}, kBestFirstNodeLimit},
    {Method::astar, Heuristic::misplaced, kBestFirstNodeLimit},
    {Method::astar, Heuristic::manhattan, kBestFirstNodeLimit},
    {Method::astar, Heuristic::conflict, kBestFirstNodeLimit},
    {Method::idastar, Heuristic::misplaced, kIdaStarNodeLimit},
    {Method::idastar, Heuristic::manhattan, kIdaStarNodeLimit},
    {Method::idastar, Heuristic::conflict, kIdaStarNodeLimit},
    {Method::idastar, Heuristic::pattern, kIdaStarNodeLimit},
}};

bool matches_options(const SearchConfig& config, const Options& options) {
  return (options.method == Method::automatic || options.method == config.method) &&
         (!options.heuristic || options.heuristic == config.heuristic);
}

Options override_search(Options options, Method method, std::optional<Heuristic> heuristic) {
  options.method = method;
  options.heuristic = heuristic;
  return options;
}

/// Returns the effective branching factor: the b with b + b^2 + ... + b^depth = node_count.
double compute_branching_factor(double node_count, int depth) {
  double low = 0;
  double high = node_count;
  for (int i = 0; i < 80; ++i) {  // Bisection; the sum increases with `factor`.
    const double factor = (low + high) / 2;
    double sum = 0;
    for (int level = 0; level < depth && sum <= node_count; ++level) sum = (sum + 1) * factor;
    (sum > node_count ? high : low) = factor;
  }
  return low;
}

/// Benchmarks one algorithm at increasing distances, and skips all distances after a failure.
class BenchmarkRunner {
 public:
  /// Throws if the algorithm does not support the rules or the shape of `goal`.
  BenchmarkRunner(const SearchConfig& config, const Board& goal, Solver& solver)
      : config_(config),
        has_node_limit_(solver.get_options().method == Method::automatic),
        tables_(*solver.get_tables()),
        options_(override_search(solver.get_options(), config.method, config.heuristic)),
        provider_(goal, options_, tables_, /*is_only_goal=*/true),
        backend_(provider_.get_backend(goal, load_deadline_)) {}

  /// `fraction` is the completed part of the whole comparison, for progress reports.
  BenchmarkResult run(int distance, const std::vector<Board>& boards, double fraction) {
    using Clock = std::chrono::steady_clock;
    BenchmarkResult result{distance, boards.size(), config_.method, config_.heuristic, {}};
    const SearchBudget::PollCallback on_poll = [&](const Progress&) {
      report_progress(options_.context, {Progress::Stage::solving, fraction});
    };
    const SearchBudget::Limits limits{options_.timeout,
                                      tables_.get_available_bytes(options_.context)};
    double node_count = 0;
    const Clock::time_point start = Clock::now();
    for (auto board = boards.begin(); board != boards.end() && !has_failed_; ++board) {
      SearchBudget budget(limits, &on_poll);
      if (has_node_limit_) budget.set_node_limit(config_.max_nodes);
      has_failed_ =
          backend_.distance(*board, /*depth_range=*/{}, budget).status == SearchStatus::unknown;
      node_count += static_cast<double>(budget.get_node_count());
    }
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    on_poll({});
    if (has_failed_) return result;
    const auto board_count = static_cast<double>(boards.size());
    result.means = {node_count / board_count,
                    compute_branching_factor(node_count / board_count, distance),
                    elapsed.count() / board_count};
    return result;
  }

 private:
  SearchConfig config_;
  bool has_node_limit_;
  Tables& tables_;
  Options options_;
  Deadline load_deadline_{SearchBudget::kNoTimeout};  // Loading is not part of a benchmark.
  BackendProvider provider_;
  const SolverBackend& backend_;
  bool has_failed_ = false;
};

/// Skips each algorithm that does not support `goal`, and throws the last error if none remains.
void run_benchmarks(Solver& solver, const Board& goal, const BoardsByDistance& groups,
                    const BenchmarkCallback& visit) {
  std::list<BenchmarkRunner> runners;
  Error last_error = make_input_error("cannot compare method 'table': expected a search algorithm");
  for (const SearchConfig& config : kSearchConfigs) {
    try {
      if (matches_options(config, solver.get_options())) runners.emplace_back(config, goal, solver);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::bad_input && error.code() != ErrorCode::limit) throw;
      last_error = error;
    }
  }
  if (runners.empty()) throw Error(last_error);
  double done_count = 0;
  for (const auto& [distance, boards] : groups) {
    const double fraction = done_count++ / static_cast<double>(groups.size());
    for (BenchmarkRunner& runner : runners) visit(runner.run(distance, boards, fraction));
  }
}

/// Returns a solver that finds distances by the fastest method, whichever searches are compared.
Solver make_reference_solver(const Board& goal, Solver& solver) {
  return {goal, solver.get_tables(),
          override_search(solver.get_options(), Method::automatic, /*heuristic=*/{})};
}

}  // namespace

void compare(Solver& solver, BoardSpan boards, const BenchmarkCallback& visit) {
  const Board goal = solver.get_goal(boards.get_shape());
  BoardsByDistance groups;
  make_reference_solver(goal, solver)
      .distance(boards, [&](std::size_t i, std::span<const DistanceResult> results) {
        for (const DistanceResult& result : results) {
          if (result.status == SearchStatus::unknown) throw make_limit_error(result);
          if (result.distance > 0) groups[result.distance].push_back(boards[i]);
          ++i;
        }
      });
  run_benchmarks(solver, goal, groups, visit);
}

void compare(Solver& solver, const BenchmarkCallback& visit) {
  const Board goal = solver.get_goal();
  Options options = override_search(solver.get_options(), Method::automatic, /*heuristic=*/{});
  options.quick = true;
  Solver sampler(goal, solver.get_tables(), options);

  SampleRequest request = options.scramble;
  const int depth_step = request.has_depth() ? 1 : 2;
  if (!request.has_depth())
    request = {
        /*count=*/1, SampleRequest::Population::depth_range, {2, kDefaultMaxDepth}, request.seed};
  request.count = options.compare_board_count;
  request.seed = request.seed.value_or(0);
  request.is_per_depth = true;
  if (request.population == SampleRequest::Population::deepest)
    return compare(solver, sampler.scramble(request).view(), visit);

  BoardsByDistance groups;
  const DepthRange depth_range = request.depth_range;
  for (int depth = std::max(depth_range.min, 1); depth <= depth_range.max; depth += depth_step) {
    request.depth_range = {depth, depth};
    sampler.scramble(
        request, [&](const Board& board, std::optional<int>) { groups[depth].push_back(board); });
    if (groups.count(depth) == 0) break;  // No board has this depth or a greater one.
  }
  run_benchmarks(solver, goal, groups, visit);
}

}  // namespace slidebase
