// The constants were tuned on the solution lengths of random boards. All arithmetic is integer or
// correctly rounded, so that every platform finds the same moves.

#include "suboptimal/reduction.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "puzzle/symmetry.hpp"
#include "suboptimal/beam_search.hpp"
#include "suboptimal/constructive_solver.hpp"
#include "suboptimal/labeling.hpp"

namespace slidebase {
namespace {

/// The base weight of a tile, and the cost of a displacement by one cell.
constexpr int kCostUnit = 16;
/// Above this Manhattan distance, which only long thin boards reach, any beam search is too slow.
constexpr std::int64_t kMaxBeamDistance = 1'500'000;
/// Caps the minimum width that the effort guarantees to a line's beam at any Manhattan distance.
constexpr std::size_t kMaxWidthFloor = 160;

struct Rectangle {
  int top;
  int left;
  int row_count;
  int column_count;
};

/// Returns a sub-rectangle of `bounds`, at most `side` by `side`, that contains the goal's blank,
/// in a corner if possible.
Rectangle crop_around_blank(const Board& goal, const Rectangle& bounds, int side) {
  const auto compute_start = [side](int blank, int first, int length) {
    const int last = first + std::max(length - side, 0);
    return blank <= last ? blank : std::clamp(blank - side + 1, first, last);
  };
  const int column_count = goal.get_shape().get_column_count();
  return {compute_start(goal.get_blank_cell() / column_count, bounds.top, bounds.row_count),
          compute_start(goal.get_blank_cell() % column_count, bounds.left, bounds.column_count),
          std::min(side, bounds.row_count), std::min(side, bounds.column_count)};
}

Rectangle get_bounds(const Board& board) {
  return {/*top=*/0, /*left=*/0, board.get_shape().get_row_count(),
          board.get_shape().get_column_count()};
}

Rectangle get_residual_bounds(const Board& goal, int effort) {
  if (goal.get_shape().get_cell_count() <= kMaxResidualCells) return get_bounds(goal);
  return crop_around_blank(goal, get_bounds(goal), effort >= kMinLargePdbEffort ? 6 : 5);
}

// Displacement costs: the Euclidean distance to the power 1.75, 2 and 2.5, given its square.
double compute_line_cost(double squared) {
  return squared / std::sqrt(std::sqrt(std::sqrt(squared)));
}
double compute_short_line_cost(double squared) { return squared; }
double compute_residual_cost(double squared) { return squared * std::sqrt(std::sqrt(squared)); }

class ReductionSolver {
 public:
  ReductionSolver(const LabeledPuzzle& puzzle, Metric metric, int effort, SearchBudget& budget)
      : goal_(puzzle.goal),
        is_multi_tile_(metric == Metric::multi),
        effort_(effort),
        budget_(budget),
        board_(puzzle.start, goal_),
        constructive_solver_(board_),
        unsolved_(get_bounds(goal_)) {
    const int column_count = goal_.get_shape().get_column_count();
    for (int cell = 0; cell < std::ssize(puzzle.is_unconstrained); ++cell) {
      if (cell == goal_.get_blank_cell()) continue;
      (puzzle.is_unconstrained[cell] ? unconstrained_tiles_ : constrained_tiles_)
          .push_back(board_.to_index(cell / column_count, cell % column_count));
    }
    // Time is proportional to width times solution length, so the width falls with the distance.
    const std::int64_t distance = puzzle.start.compute_manhattan_bound(goal_);
    const std::uint64_t width = get_beam_width(effort);
    const std::uint64_t scaled_width = width * 1'300 / static_cast<std::uint64_t>(distance + 300);
    const std::uint64_t min_width = std::clamp<std::uint64_t>(width / 150, 8, kMaxWidthFloor);
    if (distance <= kMaxBeamDistance)
      line_beam_width_ = static_cast<std::size_t>(std::clamp(scaled_width, min_width, 2 * width));
  }

  MoveSequence run(const PatternDatabase* pdb) {
    const Rectangle residual = get_residual_bounds(goal_, effort_);
    solve_outer_lines(residual);
    if (pdb == nullptr || !budget_.check_limits() || !solve_residual(*pdb)) {
      solve_outer_lines(crop_around_blank(goal_, residual, /*side=*/2));
      if (!is_partial_goal_met()) constructive_solver_.solve_final_square();
    }
    return board_.get_moves();
  }

 private:
  /// Returns true if the goal has unconstrained tiles and all the other tiles are solved.
  bool is_partial_goal_met() const {
    return !unconstrained_tiles_.empty() &&
           std::all_of(constrained_tiles_.begin(), constrained_tiles_.end(),
                       [this](int tile) { return board_.is_at_goal(tile); });
  }

  int get_longest_side() const {
    return std::max(goal_.get_shape().get_row_count(), goal_.get_shape().get_column_count());
  }

  /// Tabulates `compute_cost` for BeamConfig::displacement_costs.
  std::vector<int> make_displacement_costs(double (*compute_cost)(double)) const {
    const Shape shape = board_.get_shape();
    std::vector<int> costs(2 * board_.size() + 1);
    for (int row_delta = 1 - shape.get_row_count(); row_delta < shape.get_row_count();
         ++row_delta) {
      for (int column_delta = 1 - shape.get_column_count(); column_delta < shape.get_column_count();
           ++column_delta) {
        const int difference = board_.to_index(row_delta, column_delta) - board_.to_index(0, 0);
        if (difference != 0)
          costs[board_.size() + difference] = static_cast<int>(
              kCostUnit * compute_cost(row_delta * row_delta + column_delta * column_delta));
      }
    }
    return costs;
  }

  /// Removes from unsolved_, and returns, an outer line that is not in `inner`. Shortens the longer
  /// dimension if possible.
  BorderLine remove_outer_line(const Rectangle& inner) {
    const int down = board_.get_move_offsets()[to_index(Move::down)];
    const int top_left = board_.to_index(unsolved_.top, unsolved_.left);
    // Removes a row if no column can be removed, or if a row can and the height is >= the width.
    if (unsolved_.column_count == inner.column_count ||
        (unsolved_.row_count > inner.row_count && unsolved_.row_count >= unsolved_.column_count)) {
      --unsolved_.row_count;
      if (unsolved_.top == inner.top)
        return {top_left + unsolved_.row_count * down, unsolved_.column_count, 1, -down};
      ++unsolved_.top;
      return {top_left, unsolved_.column_count, 1, down};
    }
    --unsolved_.column_count;
    if (unsolved_.left == inner.left)
      return {top_left + unsolved_.column_count, unsolved_.row_count, down, -1};
    ++unsolved_.left;
    return {top_left, unsolved_.row_count, down, 1};
  }

  /// Solves outer lines until only `inner` is unsolved. A beam search handles each segment of a
  /// line, and the constructive solver completes it.
  void solve_outer_lines(const Rectangle& inner) {
    BeamConfig config{.width = line_beam_width_,
                      .max_stagnant_depth = 60,
                      .displacement_costs = make_displacement_costs(
                          get_longest_side() <= 8 ? compute_short_line_cost : compute_line_cost),
                      .swap_cost = 2 * kCostUnit,
                      .diversity_weight = 8,
                      .turn_cost = is_multi_tile_ ? 5 * kCostUnit * kCostUnit / 2 : 0};
    // A narrow beam can solve only a few tiles at a time.
    const int max_segment_length =
        line_beam_width_ >= 1'000
            ? 32
            : std::max(static_cast<int>(std::bit_width(line_beam_width_)) - 2, 4);
    const double cell_count = unsolved_.row_count * unsolved_.column_count;
    while ((unsolved_.row_count > inner.row_count || unsolved_.column_count > inner.column_count) &&
           !is_partial_goal_met()) {
      budget_.set_fraction(1 - unsolved_.row_count * unsolved_.column_count / cell_count);
      budget_.report_progress();
      const BorderLine line = remove_outer_line(inner);
      const int segment_count = (line.length + max_segment_length - 1) / max_segment_length;
      for (int segment = 0; segment < segment_count; ++segment) {
        const int first = line.length * segment / segment_count;
        const int end = line.length * (segment + 1) / segment_count;
        if (line_beam_width_ > 0 && budget_.check_limits()) run_line_beam(config, line, first, end);
        constructive_solver_.solve_line_segment(line, first, end);
      }
    }
  }

  /// Moves the tiles at offsets [first, end) of `line` to or near their goal cells, and other tiles
  /// closer. Duplicate detection hashes mainly those tiles, so the beam's width is spent on them.
  void run_line_beam(BeamConfig& config, const BorderLine& line, int first, int end) {
    config.tile_weights.assign(board_.size(), kCostUnit);
    config.target_tiles.clear();
    config.hashed_tiles.clear();
    // Hashing a second line on a large board fills the beam with moves of irrelevant tiles.
    const int hashed_line_count = line_beam_width_ >= 500 && get_longest_side() <= 32 ? 2 : 1;
    for (int offset = first; offset < line.length; ++offset) {
      // The extra weight halves with each line inward, and starts at half beyond the segment.
      int extra_weight = offset < end ? 2 * kCostUnit : kCostUnit;
      for (int inward_offset = 0;
           extra_weight > 0 && board_.is_open(line.get_index(offset, inward_offset));
           ++inward_offset, extra_weight /= 2) {
        const auto tile = static_cast<PaddedBoard::Index>(line.get_index(offset, inward_offset));
        config.tile_weights[tile] += extra_weight;
        if (offset < end && inward_offset == 0) config.target_tiles.push_back(tile);
        if (offset < end && inward_offset < hashed_line_count) config.hashed_tiles.push_back(tile);
      }
    }
    for (const int tile : unconstrained_tiles_) {
      const bool is_target =
          std::count(config.target_tiles.begin(), config.target_tiles.end(), tile) > 0;
      if (!is_target) config.tile_weights[tile] = 0;
    }
    std::erase_if(config.hashed_tiles, [&](int tile) { return config.tile_weights[tile] == 0; });
    run_beam_search(board_, config, budget_);
  }

  /// Runs a PDB-guided beam search on unsolved_, and returns true if it reaches the goal. Tiles in
  /// outer rings, by Chebyshev distance from the goal's blank, have greater weights.
  bool solve_residual(const PatternDatabase& pdb) {
    const Board goal = make_residual_goal(goal_, effort_);
    const Shape shape = goal.get_shape();
    const int top_left = board_.to_index(unsolved_.top, unsolved_.left);
    const auto to_residual_cell = [&](int index) {
      return (board_.get_row(index) - unsolved_.top) * unsolved_.column_count +
             board_.get_column(index) - unsolved_.left;
    };
    const auto get_ring = [&](int cell) {
      return std::max(
          std::abs(cell / unsolved_.column_count - goal.get_blank_cell() / unsolved_.column_count),
          std::abs(cell % unsolved_.column_count - goal.get_blank_cell() % unsolved_.column_count));
    };
    const int outer_ring = std::max(get_ring(0), get_ring(shape.get_cell_count() - 1));

    BeamConfig config{.width = get_beam_width(effort_),
                      .max_stagnant_depth = 100,
                      .displacement_costs = make_displacement_costs(compute_residual_cost),
                      .swap_cost = 3 * kCostUnit,
                      .turn_cost = is_multi_tile_ ? 20 * kCostUnit * kCostUnit : 0};
    config.tile_weights.resize(board_.size());
    std::vector<int> tiles;
    for (int cell = 0; cell < shape.get_cell_count(); ++cell) {
      const auto index = static_cast<PaddedBoard::Index>(
          board_.to_index(unsolved_.top + cell / unsolved_.column_count,
                          unsolved_.left + cell % unsolved_.column_count));
      const int tile = board_.get_tiles()[index];
      tiles.push_back(tile == PaddedBoard::kBlank ? 0 : goal[to_residual_cell(tile)]);
      if (cell != goal.get_blank_cell()) config.target_tiles.push_back(index);
      config.tile_weights[index] =
          kCostUnit + (kCostUnit >> std::min(outer_ring - get_ring(cell), 8));
    }
    config.hashed_tiles = config.target_tiles;
    return run_beam_search(
        board_, config,
        {pdb, Board(shape, tiles), goal, top_left, /*pdb_weight=*/12 * kCostUnit * kCostUnit},
        budget_);
  }

  const Board& goal_;
  bool is_multi_tile_;
  int effort_;
  SearchBudget& budget_;
  PaddedBoard board_;
  ConstructiveSolver constructive_solver_;
  Rectangle unsolved_;
  std::size_t line_beam_width_ = 0;       // 0 leaves the lines to the constructive solver.
  std::vector<int> unconstrained_tiles_;  // Both lists are empty if no tile may end anywhere.
  std::vector<int> constrained_tiles_;
};

}  // namespace

std::size_t get_beam_width(int effort) {
  constexpr std::array<std::size_t, 9> kWidths{60,     200,    700,     2'200,  6'500,
                                               18'000, 50'000, 130'000, 330'000};
  return kWidths.at(effort - 1);
}

Board make_residual_goal(const Board& goal, int effort) {
  const Rectangle residual = get_residual_bounds(goal, effort);
  const int row = goal.get_blank_cell() / goal.get_shape().get_column_count() - residual.top;
  const int column = goal.get_blank_cell() % goal.get_shape().get_column_count() - residual.left;
  return make_ordered_goal({residual.row_count, residual.column_count},
                           row * residual.column_count + column);
}

MoveSequence solve_by_reduction(const Board& start, const Board& goal, Metric metric,
                                const PatternDatabase* pdb, int effort, SearchBudget& budget) {
  return ReductionSolver(assign_tile_labels(start, goal), metric, effort, budget).run(pdb);
}

}  // namespace slidebase
