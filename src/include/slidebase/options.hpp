#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "slidebase/table.hpp"
#include "slidebase/text.hpp"

namespace slidebase {

inline constexpr int kMaxQuickCells = 10'000;
inline constexpr int kDefaultEffort = 5;
inline constexpr int kMaxEffort = 9;

enum class Method : std::uint8_t {
  automatic,  ///< Use tables whose cost the workload amortizes, and otherwise IDA*.
  table,
  bfs,
  bibfs,
  astar,
  idastar,
};

/// Admissible heuristics, weakest first. All ignore the blank.
enum class Heuristic : std::uint8_t {
  misplaced,  ///< The number of tiles that are not on their goal cells.
  manhattan,  ///< The sum of the tiles' Manhattan distances to their goal cells.
  conflict,   ///< Manhattan distance plus 2 per tile in linear conflict that must leave its line.
  pattern,    ///< Additive pattern databases; for IDA* only.
};

std::string_view to_name(Method method);
std::string_view to_name(Heuristic heuristic);

/// Specifies the random boards that Solver::scramble() generates.
struct SampleRequest {
  enum class Population : std::uint8_t { solvable, unsolvable, depth_range, deepest };

  /// Parses "20", "10-20" or "max". Both setters throw ErrorCode::bad_input if a depth is combined
  /// with `unsolvable`; set_depth() also throws it for malformed `text`.
  void set_depth(std::string_view text);
  void set_unsolvable();
  bool has_depth() const {
    return population == Population::depth_range || population == Population::deepest;
  }

  std::uint64_t count = 1;
  Population population = Population::solvable;
  DepthRange depth_range = {};             ///< For Population::depth_range.
  std::optional<std::uint64_t> seed = {};  ///< If unset, each call uses a new seed.
  bool is_per_depth = false;  ///< Sample `count` boards at each depth, or all if there are fewer.
};

/// The options common to all interfaces. docs/cli.md describes each option.
struct Options {
  /// Sets the option `name`, such as "goal" or "any_length"; a flag's `value` is "true" or "false".
  /// Returns false for an unknown `name`, and throws ErrorCode::bad_input for an invalid `value`.
  bool set_by_name(std::string_view name, std::string_view value);

  /// Return the goal and the shape constraints implied by `size`, `goal` and `table`.
  GoalSpec get_default_goal() const;
  ShapeConstraints get_shape_constraints() const;
  /// Returns the shape for queries that have no input board.
  Shape get_default_shape() const;
  Metric get_metric() const {
    return metric.value_or(table ? table->get_info().metric : Metric::single);
  }
  MoveOrder get_move_order() const { return order.value_or(MoveOrder()); }
  /// Returns true if `method` or `heuristic` selects a specific search algorithm.
  bool has_explicit_search() const {
    return heuristic || (method != Method::automatic && method != Method::table);
  }

  Method method = Method::automatic;
  /// For A* and IDA*; the default is linear conflict. If set, Method::automatic means IDA*.
  std::optional<Heuristic> heuristic = {};
  /// If unset, tables and IDA* use "udlr", and other searches return the first solution found.
  std::optional<MoveOrder> order = {};
  double timeout = 60;            ///< Seconds per board, including table generation.
  ExecutionContext context = {};  ///< The memory limit covers tables and searches together.

  std::optional<Shape> size = {};
  std::optional<GoalSpec> goal = {};
  std::optional<AnyTable> table = {};  ///< If set, no other table is used.
  MoveFormat move_format = {};         ///< The Solver overwrites `move_format.metric`.
  std::optional<Metric> metric = {};   ///< Defaults to the metric of `table`, or else `single`.

  std::uint64_t limit = UINT64_MAX;  ///< The maximum number of solutions from solve_all().
  bool quick = false;  ///< Allow suboptimal solutions in diagrams, and non-uniform scrambles.
  /// For Solver::quick(). Defaults to kDefaultEffort, or 1 less if its tables exceed the memory.
  std::optional<int> effort = {};
  bool any_length = false;  ///< Whether check() passes any attempt that reaches the goal.
  bool steps = false;       ///< Whether a Grade has the distance after each move.
  bool undo = false;        ///< Whether apply() applies the inverse of its attempt.
  SampleRequest scramble = {};
  bool as_moves = false;                    ///< Whether scrambles include the moves from the goal.
  std::uint64_t compare_board_count = 100;  ///< Boards per depth for compare().
  bool solution = false;                    ///< Whether diagrams include a solution.
  bool animate = false;                     ///< Whether a diagram is one animated board.
};

}  // namespace slidebase
