#include "lookup/diagnostics.hpp"

#include <algorithm>
#include <numeric>

#include "lookup/commands.hpp"
#include "parse/characters.hpp"
#include "util/enum_names.hpp"
#include "util/errors.hpp"
#include "util/file_paths.hpp"

namespace slidebase::cli {
namespace {

constexpr std::size_t kMaxReportedLines = 30;

/// Returns the Levenshtein distance between `word`, converted to lowercase, and `name`.
std::size_t compute_edit_distance(std::string_view word, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : word) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t substitution_cost = diagonal + (to_lower(c) == name[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({substitution_cost, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

/// Whether `word` is spelled like a command, and cannot be a board, a row or a tile.
bool is_command_like(const std::string& word) {
  const auto is_name_character = [](char c) { return is_alphanumeric(c) || c == '-' || c == '_'; };
  // The letters a to f are hexadecimal tiles, and x is a blank.
  const auto is_non_tile_letter = [](char c) {
    return is_letter(c) && to_lower(c) > 'f' && to_lower(c) != 'x';
  };
  const bool is_blank = equals_ignore_case(word, "none") || equals_ignore_case(word, "null") ||
                        equals_ignore_case(word, "blank");
  return word.size() > 1 && is_letter(word[0]) && is_letter(word[1]) && !is_blank &&
         std::all_of(word.begin(), word.end(), is_name_character) &&
         std::any_of(word.begin(), word.end(), is_non_tile_letter);
}

}  // namespace

std::string format_goal(const Board& goal) {
  for (const NamedGoal& named_goal : kNamedGoals) {
    if (named_goal.make_goal(goal.get_shape()) == goal) return std::string(named_goal.name);
  }
  return goal.str();
}

std::string format_unsolvable_hint(const Board& board, const Board& goal) {
  constexpr int kMaxPrintedCells = 25;
  constexpr int kMaxCellsWithoutTypoHint = 9;
  const int cell_count = goal.get_shape().get_cell_count();
  const auto format_tiles = [&](const Board& target) {
    return cell_count <= kMaxPrintedCells ? str_cat(" (", target.str(), ")") : "";
  };
  const std::string name = format_goal(goal);
  std::string message = name == goal.str()
                            ? "unsolvable for that goal"
                            : str_cat("unsolvable for the goal ", name, format_tiles(goal));
  std::string_view separator = "; it can reach ";
  if (cell_count > kMaxCellsWithoutTypoHint) {
    message += "; check whether two tiles are swapped";
    separator = ". If not, it can reach ";
  }
  for (const NamedGoal& named_goal : kNamedGoals) {
    const Board other_goal = named_goal.make_goal(goal.get_shape());
    if (named_goal.is_fully_specified && board.is_solvable_to(other_goal))
      message += str_cat(std::exchange(separator, " and "), "--goal ", named_goal.name,
                         format_tiles(other_goal));
  }
  return message;
}

void reject_mistyped_command(const std::string& operand) {
  if (!is_command_like(operand)) return;
  // Compares with a prefix of the command's name, so that an abbreviation also matches.
  const auto count_edits = [&](const Usage& usage) {
    return compute_edit_distance(operand, to_name(usage.command).substr(0, operand.size() + 1));
  };
  const Usage& nearest = *std::min_element(
      get_usages().begin(), get_usages().end(),
      [&](const Usage& a, const Usage& b) { return count_edits(a) < count_edits(b); });
  if (operand == to_name(nearest.command))
    throw_bad_input("the command ", operand, " must come before --");
  const std::string message = str_cat("there is no command ", quote_excerpt(operand));
  if (path_exists(operand)) throw Error(ErrorCode::bad_input, message, "file");
  if (operand.starts_with("gen")) throw_bad_input(message, "; slidebase-gen generates tables");
  // Suggests no command if the edit distance exceeds half of the operand's length.
  if (2 * count_edits(nearest) > operand.size())
    throw_bad_input(message, "; slidebase --help lists the commands");
  throw_bad_input(message, "; did you mean ", to_name(nearest.command), "?");
}

void reject_misplaced_operands(Command command, std::span<const std::string> operands) {
  for (const std::string& operand : operands) {
    if (command != Command::verify && operand.ends_with(".slide.zst"))
      throw_bad_input("unexpected argument ", quote_excerpt(operand), "; use --table FILE");
    // The letter d is also a hexadecimal tile, but u, l and r are not.
    const bool is_moves = operand.find_first_not_of("udlrUDLR") == std::string::npos &&
                          operand.find_first_of("ulrULR") != std::string::npos;
    if (requires_attempt(command) && is_moves && operands.size() == 2)
      throw_bad_input("unexpected argument ", quote_excerpt(operand), "; use --moves MOVES");
  }
}

void DirectionHint::add_attempt(Board board, const Board& goal, const Attempt& attempt,
                                std::uint64_t line_number) {
  // Stores one entry beyond kMaxReportedLines, which format() prints as "and more".
  if (line_numbers_.size() > kMaxReportedLines || attempt.moves.empty()) return;
  for (const Move move : attempt.moves) {
    if (!board.apply_move(get_opposite(move))) return;
  }
  if (board.matches_goal(goal)) line_numbers_.push_back(line_number);
}

std::optional<std::string> DirectionHint::format(Direction direction) const {
  if (line_numbers_.empty()) return {};
  std::string message = str_cat("an attempt that failed reaches the goal with --direction ",
                                direction == Direction::tile ? "blank" : "tile");
  for (std::size_t i = 0; i < line_numbers_.size() && line_numbers_[i] > 0; ++i) {
    message += i == kMaxReportedLines ? " and more"
                                      : str_cat(i == 0 ? ": line " : ", line ", line_numbers_[i]);
  }
  return message;
}

}  // namespace slidebase::cli
