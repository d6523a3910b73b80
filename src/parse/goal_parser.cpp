#include <algorithm>
#include <numeric>

#include "parse/blank_detection.hpp"
#include "parse/board_classifier.hpp"
#include "parse/characters.hpp"
#include "slidebase/text.hpp"
#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// Tokenizes a goal with duplicate tiles or wildcards, and converts each ? to the cell count.
/// Returns nullopt for any other text.
std::optional<CellTokens> tokenize_partial_goal(std::string text) {
  std::replace_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }, '/');
  CellTokens cells(text);
  // The tokenizer treats ? as a blank symbol, so locate the wildcards with a second pass.
  std::replace(text.begin(), text.end(), '?', '1');
  const CellTokens substituted(text);
  if (!cells.error_message.empty() || substituted.size() != cells.size() || is_valid_board(cells))
    return {};
  std::vector<int> tiles = cells.values;
  convert_to_tiles(tiles);
  for (int cell = 0; cell < cells.size(); ++cell) {
    if (tiles[cell] >= cells.size()) return {};
    if (cells.values[cell] == kBlankSymbol && substituted.values[cell] > 0)
      tiles[cell] = cells.size();
  }
  cells.values = std::move(tiles);
  return cells;
}

/// Returns an arbitrary shape of `cell_count` cells, or nullopt if the count is square or prime.
std::optional<Shape> find_non_square_shape(int cell_count) {
  for (int rows = 2; get_square_side(cell_count) == 0 && rows * 2 <= cell_count; ++rows) {
    if (cell_count % rows == 0) return Shape(rows, cell_count / rows);
  }
  return {};
}

/// Parses `text` as an ordinary board, and falls back to `partial_cells` if that fails.
Board parse_goal_board(std::string_view text, const std::optional<CellTokens>& partial_cells,
                       const ShapeConstraints& constraints) {
  try {
    return parse_board(text, constraints);
  } catch (const Error&) {
    if (!partial_cells) throw;
  }
  // Infer the shape from a valid board of the same size.
  std::vector<int> identity(partial_cells->size());
  std::iota(identity.begin(), identity.end(), 0);
  return Board::make_goal(make_board(identity, partial_cells->row_count, constraints).get_shape(),
                          partial_cells->values);
}

}  // namespace

GoalSpec::GoalSpec(const Board& board) : make_named_goal_(nullptr), board_(board) {}

GoalSpec GoalSpec::make_with_fallback(const Board& board) {
  GoalSpec goal(board);
  goal.make_named_goal_ = Board::last;
  return goal;
}

GoalSpec GoalSpec::parse(std::string_view text) {
  const std::string normalized = normalize_punctuation(text);
  std::string_view name = trim(normalized);
  if (name.ends_with('.')) name.remove_suffix(1);
  GoalSpec goal;
  for (const NamedGoal& named : kNamedGoals) {
    goal.make_named_goal_ = named.make_goal;
    if (equals_ignore_case(name, named.name)) return goal;
  }
  // A flat list of non-square length takes its shape from each input board.
  const std::optional<CellTokens> partial_cells = tokenize_partial_goal(normalized);
  const CellTokens cells = tokenize_board(text);
  const bool has_explicit_shape = cells.row_count > 0 ||
                                  (!is_valid_board(cells) && !partial_cells) ||
                                  text.find_first_of("\r\n") != kNotFound;
  const ShapeConstraints constraints{
      .default_shape = has_explicit_shape ? std::nullopt : find_non_square_shape(cells.size())};
  try {
    goal = GoalSpec(parse_goal_board(text, partial_cells, constraints));
  } catch (const Error& error) {
    throw_bad_input("the goal must be last, first, snail, row, fringe or a board: ", error.what());
  }
  goal.has_explicit_shape_ = !constraints.default_shape;
  return goal;
}

ShapeConstraints GoalSpec::refine_constraints(ShapeConstraints constraints) const {
  if (get_shape()) constraints.default_shape = get_shape();
  constraints.allows_duplicates = board_ && board_->has_duplicates();
  // With duplicate tiles, only the size distinguishes rows from boards.
  if (constraints.allows_duplicates && !constraints.required_shape)
    constraints.required_shape = get_shape();
  return constraints;
}

Board GoalSpec::to_board(Shape shape) const {
  if (board_ && board_->get_shape() == shape) return *board_;
  if (make_named_goal_ != nullptr) return make_named_goal_(shape);
  if (has_explicit_shape_)
    throw_bad_input("the board is ", shape.str(), ", but the goal is ", board_->get_shape().str());
  const int cell_count = board_->get_shape().get_cell_count();
  if (cell_count != shape.get_cell_count())
    throw_bad_input("the board is ", shape.str(), ", but the goal has ", cell_count, " cells");
  std::vector<int> tiles(cell_count);
  for (int cell = 0; cell < cell_count; ++cell) tiles[cell] = (*board_)[cell];
  return Board::make_goal(shape, tiles);
}

}  // namespace slidebase
