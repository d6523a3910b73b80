#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/command.hpp"
#include "slidebase/text.hpp"

/// Messages that point out a likely mistake in the user's input.
namespace slidebase::cli {

/// Returns the name of `goal`, such as "snail", or its tiles if it has no name.
std::string format_goal(const Board& goal);

/// Says that `board` cannot reach `goal`, and lists the named goals that it can reach.
std::string format_unsolvable_hint(const Board& board, const Board& goal);

/// Throws ErrorCode::bad_input, and suggests the nearest command, if `operand` is spelled like a
/// command and cannot be a board, a row or a tile.
void reject_mistyped_command(const std::string& operand);

/// Throws ErrorCode::bad_input for an operand of `command` that needs an option before it: a table
/// file, or moves that follow a board.
void reject_misplaced_operands(Command command, std::span<const std::string> operands);

/// Collects the failed attempts that would reach the goal with the opposite --direction.
class DirectionHint {
 public:
  /// `attempt` failed on `board`. `line_number` is 0 if the board has no line.
  void add_attempt(Board board, const Board& goal, const Attempt& attempt,
                   std::uint64_t line_number);
  /// Returns nullopt if no attempt qualifies. The attempts were parsed with `direction`.
  std::optional<std::string> format(Direction direction) const;

 private:
  std::vector<std::uint64_t> line_numbers_;
};

}  // namespace slidebase::cli
