#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "slidebase/options.hpp"
#include "slidebase/results.hpp"
#include "slidebase/tables.hpp"
#include "slidebase/text.hpp"

namespace slidebase {

/// Answers queries about boards of any size, by table lookup or by search. Cheap to construct; not
/// thread-safe. Queries throw ErrorCode::bad_input for a board that is incompatible with the goal,
/// and ErrorCode::mismatch for a board that Options::table does not support.
class Solver {
 public:
  /// Receives the results of a batch in input order, as they become ready, on the calling thread.
  /// `first_index` is the index of the board for results[0].
  template <class Result>
  using ResultCallback =
      std::function<void(std::size_t first_index, std::span<const Result> results)>;

  /// If `tables` is null, the solver accesses no files and generates only small tables, in memory.
  explicit Solver(Options options = {}, std::shared_ptr<Tables> tables = nullptr);
  /// These constructors override `options.goal` and `options.table`, respectively.
  Solver(const Board& goal, std::shared_ptr<Tables> tables, Options options = {});
  explicit Solver(const AnyTable& table, Options options = {});
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  const Options& get_options() const;
  const std::shared_ptr<Tables>& get_tables() const;

  /// Sets the goal for subsequent queries. State cached for other goals is retained.
  void set_goal(const GoalSpec& goal);
  /// Returns the goal for `shape`, or for the options' default shape. The reference is valid until
  /// the next call of a non-const method.
  const Board& get_goal(Shape shape);
  const Board& get_goal();

  DistanceResult distance(const Board& board);
  SolveResult solve(const Board& board);
  /// Returns the distance of `board`, and the distance after each legal move.
  HintResult hint(const Board& board);
  /// Returns the distance of `board`, and the number of shortest solutions.
  CountResult count(const Board& board);
  /// Returns up to Options::limit shortest solutions.
  AllSolutionsResult solve_all(const Board& board);
  /// Grades whether `attempt` is legal, reaches the goal and is optimal. Each is a verdict, and
  /// none is an error.
  Grade check(const Board& board, const Attempt& attempt);
  /// Quickly finds a short solution, for up to kMaxQuickCells cells; up to 16 cells it is optimal.
  /// The result depends on Options::effort, but not on the thread count or platform. If
  /// Options::timeout or the memory is insufficient, the solution is longer and not optimal. Throws
  /// ErrorCode::limit for a larger board.
  SuboptimalSolution quick(const Board& board);
  /// Returns a move sequence that reaches the same board as `attempt` and is no longer.
  SuboptimalSolution shorten(const Board& board, const Attempt& attempt);

  /// Batch forms of the queries above.
  void distance(BoardSpan boards, const ResultCallback<DistanceResult>& on_results);
  void solve(BoardSpan boards, const ResultCallback<SolveResult>& on_results);
  void hint(BoardSpan boards, const ResultCallback<HintResult>& on_results);
  void count(BoardSpan boards, const ResultCallback<CountResult>& on_results);
  void solve_all(BoardSpan boards, const ResultCallback<AllSolutionsResult>& on_results);
  void check(BoardSpan boards, std::span<const Attempt> attempts,
             const ResultCallback<Grade>& on_results);
  void quick(BoardSpan boards, const ResultCallback<SuboptimalSolution>& on_results);

  /// These use no table or search. With Options::undo, apply() applies the inverse of `attempt`.
  SolvabilityResult solvable(const Board& board);
  ApplyResult apply(const Board& board, const Attempt& attempt) const;

  /// Returns a diagram of each board. Its moves are the board's attempt if `attempts` has one per
  /// board, or else a solution if Options::solution or Options::animate is set. Throws
  /// ErrorCode::bad_input for an illegal move.
  std::vector<BoardDiagram> make_diagrams(BoardSpan boards, std::span<const Attempt> attempts = {});

  /// The fastest batch distance query. If a search reaches a limit, its element of `out` is the
  /// negated lower bound, which is at most -2 and so differs from kUnsolvable and every distance.
  void distances(BoardSpan boards, std::span<int> out);

  /// Samples distinct boards, exactly uniformly from the requested population unless Options::quick
  /// is set. A seed gives the same boards on every platform and with a `moves` or `bits` table.
  /// Throws ErrorCode::bad_input if too few boards exist, and ErrorCode::limit after
  /// Options::timeout per board.
  BoardList scramble(const SampleRequest& request);
  /// Streaming form: calls `visit` for each board as it is found, with its distance if `request`
  /// determines the distance. `visit` must not use the solver.
  using SampleCallback = std::function<void(const Board&, std::optional<int> distance)>;
  void scramble(const SampleRequest& request, const SampleCallback& visit);

  /// Returns the complete table for the goal. Throws ErrorCode::limit if none is available.
  /// Options::timeout does not apply to this method or to those below.
  Table get_table();
  /// Like get_table(), but also calls Table::preload(), and replaces the table if it is corrupt.
  Table load_table();
  /// Counts the states at distances 0 to `depth`, from the complete table if available. Otherwise
  /// runs a BFS, for up to 100 cells, which throws ErrorCode::limit above the memory limit.
  DepthHistogram count_states_by_depth(int depth);
  /// Calls `visit` with batches of all boards in `depth_range`. Requires the complete table.
  void for_each_board(DepthRange depth_range, const std::function<void(BoardSpan)>& visit);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Returns an ErrorCode::limit that reports the stop reason and the distance bounds of `result`.
Error make_limit_error(const DistanceResult& result);

/// The statistics of one search algorithm on the boards at one distance.
struct BenchmarkResult {
  struct Means {
    double nodes;
    /// The effective branching factor: the b for which b + b^2 + ... + b^distance = nodes.
    double branching_factor;
    double seconds;
  };

  int distance;
  std::size_t board_count;
  Method method;
  std::optional<Heuristic> heuristic;
  /// Unset if the algorithm reached a limit on a board at this or a smaller distance.
  std::optional<Means> means;
};

/// Benchmarks the textbook search algorithms, or the subset selected by Options::method and
/// Options::heuristic, on one thread. Calls `visit` for every algorithm at each distance, ordered
/// by distance. Skips unsolvable and already solved boards.
void compare(Solver& solver, BoardSpan boards,
             const std::function<void(const BenchmarkResult&)>& visit);
/// Benchmarks Options::compare_board_count random boards at each depth in Options::scramble, or by
/// default at depths 2, 4, ..., 24.
void compare(Solver& solver, const std::function<void(const BenchmarkResult&)>& visit);

}  // namespace slidebase
