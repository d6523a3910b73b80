#pragma once

#include <vector>

#include "api/execute.hpp"

namespace slidebase {

/// Collects boards of any shapes and goals. A Request has one shape and one goal, so each run of
/// consecutive boards that share both forms a group, and becomes one request.
class BoardGroups {
 public:
  /// Either every board has an `attempt`, or none has. Throws ErrorCode::bad_input if `goal` does
  /// not apply to `board`.
  void add(const Board& board, const GoalSpec& goal, std::optional<Attempt> attempt = {});

  std::size_t get_board_count() const { return board_count_; }

  /// For each group in turn, sets the goal of `solver` and calls `visit` with the group's request.
  /// Throws ErrorCode::bad_input if Command::compare gets several groups.
  void for_each_request(Solver& solver, Command command,
                        const std::function<void(const Request&)>& visit) const;

 private:
  struct Group {
    GoalSpec goal;
    Board goal_board;
    BoardList boards;
    std::vector<Attempt> attempts = {};
  };

  std::vector<Group> groups_;
  std::size_t board_count_ = 0;
};

}  // namespace slidebase
