#include "api/board_groups.hpp"

#include "util/errors.hpp"

namespace slidebase {

void BoardGroups::add(const Board& board, const GoalSpec& goal, std::optional<Attempt> attempt) {
  const Shape shape = board.get_shape();
  const bool starts_group =
      groups_.empty() || groups_.back().boards.get_shape() != shape || groups_.back().goal != goal;
  if (starts_group) {
    Board goal_board = goal.to_board(shape);
    board.require_goal_tiles(goal_board);
    groups_.push_back({goal, std::move(goal_board), BoardList(shape)});
  } else {
    board.require_goal_tiles(groups_.back().goal_board);
  }
  groups_.back().boards.push_back(board);
  if (attempt) groups_.back().attempts.push_back(std::move(*attempt));
  ++board_count_;
}

void BoardGroups::for_each_request(Solver& solver, Command command,
                                   const std::function<void(const Request&)>& visit) const {
  if (command == Command::compare && groups_.size() > 1) {
    throw_bad_input("compare needs boards of one size and one goal, but board ",
                    groups_[0].boards.size() + 1, " differs from the first");
  }
  for (const Group& group : groups_) {
    solver.set_goal(group.goal);
    visit({command, group.boards.view(), group.attempts});
  }
}

}  // namespace slidebase
