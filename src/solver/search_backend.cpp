#include "puzzle/neighbors.hpp"
#include "search/algorithms.hpp"
#include "solver/solver_backend.hpp"
#include "solver/upper_bound_search.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// Returns options.heuristic, or `conflict` if that is unset or is `pattern`, which needs a table.
Heuristic get_table_free_heuristic(const Options& options) {
  return std::min(options.heuristic.value_or(Heuristic::conflict), Heuristic::conflict);
}

/// Answers queries with BFS, A* or IDA*, one board at a time.
class SearchBackend final : public SolverBackend {
 public:
  SearchBackend(const Board& goal, const PatternDatabase* pdb, const Options& options,
                Tables* tables)
      : goal_(goal),
        metric_(options.get_metric()),
        tables_(options.has_explicit_search() ? nullptr : tables),
        can_use_upper_bounds_(tables_ != nullptr && !options.table &&
                              has_standard_rules(goal, metric_)),
        context_(options.context),
        method_(options.method),
        heuristic_(get_table_free_heuristic(options)),
        order_(options.order),
        ida_star_(pdb != nullptr ? make_ida_star(goal, *pdb, options.context)
                                 : make_ida_star(goal, metric_, heuristic_)) {
    if (is_best_first() && !goal.get_shape().is_packed()) {
      throw_error(ErrorCode::limit, "method '", to_name(method_), "' supports at most ",
                  kMaxPackedCells, " cells, found ", goal.get_shape().get_cell_count());
    }
    if (method_ == Method::bibfs && goal.is_partial())
      throw_bad_input("method 'bibfs' does not support a goal with the wildcard '?'");
    const Heuristic heuristic = options.heuristic.value_or(Heuristic::manhattan);
    if (!has_standard_rules(goal, metric_) && heuristic != Heuristic::manhattan &&
        heuristic != Heuristic::pattern)
      throw_bad_input("heuristic '", to_name(heuristic),
                      "' does not support this goal and metric: expected manhattan or pattern");
  }

  const Board& get_goal() const override { return goal_; }
  Metric get_metric() const override { return metric_; }
  // A best-first search may use all of the memory, so those searches do not run in parallel.
  Traits get_traits() const override {
    return {.block_size = 1,
            .is_parallel = !is_best_first(),
            .seconds_per_board = 2e-5,
            .seconds_per_node = 2.5e-8};
  }
  void prepare_batch(std::size_t, const ExecutionContext&) const override {}

  void distances(BoardSpan boards, std::span<DistanceResult> out,
                 SearchBudget& budget) const override {
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = distance(boards[i], /*depth_range=*/{}, budget);
  }
  void solve(BoardSpan boards, std::span<SolveResult> out, SearchBudget& budget) const override {
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] =
          find_solution(boards[i], /*depth_range=*/{}, can_use_upper_bounds_ && !order_, budget);
  }
  void hints(BoardSpan boards, std::span<HintResult> out, SearchBudget& budget) const override {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = compute_hint(boards[i], budget);
  }

  DistanceResult distance(const Board& board, DepthRange depth_range,
                          SearchBudget& budget) const override {
    return find_solution(board, depth_range, can_use_upper_bounds_, budget);
  }

  CountResult count(const Board& board, SearchBudget& budget) const override {
    std::uint64_t solution_count = 0;
    const DistanceResult result =
        for_each_solution(board, budget, [&](const MoveSequence&) { return ++solution_count > 0; });
    return {result, result.status == SearchStatus::solved ? solution_count : 0};
  }

  DistanceResult for_each_solution(
      const Board& board, SearchBudget& budget,
      const std::function<bool(const MoveSequence&)>& visit) const override {
    // A pruned search finds the distance first, so only the last iteration runs without pruning.
    const DistanceResult result = distance(board, /*depth_range=*/{}, budget);
    if (result.status != SearchStatus::solved) return result;
    const DepthRange exact_range{result.distance, result.distance};
    const DistanceResult all_result =
        ida_star_(board,
                  {order_.value_or(MoveOrder()), exact_range, /*find_all=*/true, visit,
                   /*has_known_solution=*/{}, /*get_memory_limit=*/{}, metric_},
                  budget);
    return all_result.status == SearchStatus::solved
               ? all_result
               : make_incomplete_result(result.distance, all_result.stop_reason);
  }

 private:
  /// Returns true for BFS, bidirectional BFS and A*, which store every generated board.
  bool is_best_first() const { return method_ != Method::automatic && method_ != Method::idastar; }

  /// Distances 0 and 1 need no search, so a result that reached a limit has a lower bound of at
  /// least 2. Solver::distances() depends on that, because it negates the bound and -1 is
  /// kUnsolvable.
  SolveResult find_solution(const Board& board, DepthRange depth_range, bool use_upper_bounds,
                            SearchBudget& budget) const {
    constexpr int kMinLowerBound = 2;
    SolveResult result = run_search(board, depth_range, use_upper_bounds, budget);
    if (result.stop_reason == StopReason::none || result.distance >= kMinLowerBound) return result;
    if (board.matches_goal(goal_)) return {{SearchStatus::solved, 0}, {}};
    result.distance = kMinLowerBound;
    Board neighbor = board;
    for_each_neighbor(neighbor, metric_, order_.value_or(MoveOrder()), [&](MultiTileMove move) {
      if (!neighbor.matches_goal(goal_)) return true;
      result = {{SearchStatus::solved, 1}, {}};
      result.moves.append(move.direction, move.tile_count);
      return false;
    });
    return result;
  }

  /// Without `use_upper_bounds`, IDA* returns the first optimal solution in move order.
  SolveResult run_search(const Board& board, DepthRange depth_range, bool use_upper_bounds,
                         SearchBudget& budget) const {
    if (is_best_first()) {
      SolveResult result = run_best_first_search(board, budget);
      // Only IDA* finds the first solution in a given move order, so it runs next at this distance.
      if (!order_ || result.status != SearchStatus::solved) return result;
      depth_range.min = result.distance;
    }
    MoveSequence first_solution;
    const auto save_solution = [&first_solution](const MoveSequence& path) {
      first_solution = path;
      return false;
    };
    SearchRequest request{order_.value_or(MoveOrder()), depth_range,
                          /*find_all=*/false,           save_solution,
                          /*has_known_solution=*/{},
                          /*get_memory_limit=*/{},      metric_};
    // A node limit must be deterministic, which node counts with a transposition table are not.
    if (tables_ == nullptr || budget.has_node_limit())
      return {ida_star_(board, request, budget), first_solution};
    request.get_memory_limit = [this] { return tables_->get_available_bytes(context_); };
    UpperBoundSearch upper_bound_search(board, goal_, *tables_, context_, budget);
    if (use_upper_bounds)
      request.has_known_solution = [&](int length) {
        return upper_bound_search.try_find_solution(length);
      };
    SolveResult result{ida_star_(board, request, budget), first_solution};
    if (!upper_bound_search.get_best_solution()) return result;
    if (result.status == SearchStatus::unknown) {
      result.upper_bound = upper_bound_search.get_best_solution()->size();
    } else if (result.distance == upper_bound_search.get_best_solution()->size()) {
      result.moves = *upper_bound_search.get_best_solution();
    }
    return result;
  }

  HintResult compute_hint(Board board, SearchBudget& budget) const {
    const SolveResult result =
        find_solution(board, /*depth_range=*/{}, can_use_upper_bounds_, budget);
    HintResult hint{result};
    if (result.status != SearchStatus::solved) return hint;
    // The first move of the solution is optimal, so that neighbor needs no search.
    std::optional<MultiTileMove> first_move;
    result.moves.for_each_move(metric_, [&](MultiTileMove move) { return !(first_move = move); });
    // A neighbor whose distance is not in this range is one move farther from the goal.
    const DepthRange neighbor_range{
        result.distance - 1, result.distance - (has_fixed_length_parity(goal_, metric_) ? 1 : 0)};
    for_each_neighbor(board, metric_, /*order=*/{}, [&](MultiTileMove move) {
      const DistanceResult neighbor_result =
          move == first_move ? DistanceResult{SearchStatus::solved, neighbor_range.min}
                             : distance(board, neighbor_range, budget);
      const bool is_aborted = is_undecided(neighbor_result, neighbor_range.max);
      hint.set_distance_after(move, std::min(neighbor_result.distance, result.distance + 1));
      if (is_aborted) hint = {make_incomplete_result(result.distance, neighbor_result.stop_reason)};
      return !is_aborted;
    });
    return hint;
  }

  SolveResult run_best_first_search(const Board& board, SearchBudget& budget) const {
    if (method_ == Method::bfs) return run_bfs(board, goal_, metric_, budget);
    if (method_ == Method::bibfs) return run_bidirectional_bfs(board, goal_, metric_, budget);
    if (has_standard_rules(goal_, metric_))
      return run_a_star(board, ManhattanConflictHeuristic(goal_, heuristic_), metric_, budget);
    return run_a_star(board,
                      AbstractionHeuristic(goal_, metric_, /*table=*/nullptr, /*context=*/{}),
                      metric_, budget);
  }

  Board goal_;
  Metric metric_;
  // Null disables transpositions and upper bounds, which keeps node counts reproducible.
  Tables* tables_;
  bool can_use_upper_bounds_;
  ExecutionContext context_;
  Method method_;
  Heuristic heuristic_;
  std::optional<MoveOrder> order_;
  IdaStarFunction ida_star_;
};

}  // namespace

std::unique_ptr<SolverBackend> make_search_backend(const Board& goal, const PatternDatabase* pdb,
                                                   const Options& options, Tables* tables) {
  return std::make_unique<SearchBackend>(goal, pdb, options, tables);
}

}  // namespace slidebase
