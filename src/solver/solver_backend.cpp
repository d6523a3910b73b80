#include "solver/solver_backend.hpp"

#include <algorithm>

namespace slidebase {

int SolverBackend::find_first_wasted_move(const Board& board, int distance,
                                          const ReplayResult& replay, SearchBudget& budget) const {
  // A prefix that contains a wasted move never becomes optimal again, so binary search applies.
  int optimal_length = 0;
  int wasted_length = std::min(replay.get_move_count(), distance + 1);
  while (wasted_length - optimal_length > 1) {
    const int middle = (optimal_length + wasted_length) / 2;
    Board prefix_end = board;
    for (int step = 0; step < replay.get_step_count(middle); ++step)
      prefix_end.apply_move(replay.steps[step]);
    const int expected = distance - middle;
    const DistanceResult result = this->distance(prefix_end, {expected, expected}, budget);
    if (is_undecided(result, expected)) return 0;
    if (result.distance > expected) {
      wasted_length = middle;
    } else {
      optimal_length = middle;
    }
  }
  return wasted_length;
}

}  // namespace slidebase
