#include <algorithm>
#include <charconv>

#include "parse/blank_detection.hpp"
#include "parse/board_classifier.hpp"
#include "parse/characters.hpp"
#include "parse/line_classifier.hpp"
#include "parse/line_splitter.hpp"
#include "parse/multi_line_parser.hpp"
#include "slidebase/text.hpp"
#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// Throws the most specific error for `cells` whose shape cannot be determined.
[[noreturn]] void throw_shape_error(std::span<const int> cells,
                                    const ShapeConstraints& constraints) {
  const auto cell_count = static_cast<int>(cells.size());
  if (get_square_side(cell_count + 1) > 0 && !has_explicit_blank(cells) &&
      is_valid_tile_set(cells)) {
    throw_bad_input(
        "found ", cell_count,
        " tiles and no blank; write the blank as 0 (a spreadsheet drops a leading zero)");
  }
  if (get_square_side(cell_count - 1) > 0 && !is_valid_tile_set(cells) &&
      (is_valid_tile_set(cells.first(cell_count - 1)) ||
       is_valid_tile_set(cells.last(cell_count - 1)))) {
    throw_bad_input("found ", cell_count,
                    " numbers, which could be a row number and a board, or a board and its "
                    "distance; remove the extra number, or add a CSV header");
  }
  if (const std::optional<Shape> shape = constraints.required_shape) {
    throw_bad_input("expected ", shape->get_cell_count(), " cells for size ", shape->str(),
                    ", found ", cell_count);
  }
  constexpr std::size_t kMaxListBytes = 60;
  std::string shapes;
  for (int rows = 2; rows * 2 <= cell_count; ++rows) {
    if (cell_count % rows != 0 || shapes.size() > kMaxListBytes) continue;
    shapes += str_cat(shapes.empty() ? "" : " or ", rows, "x", cell_count / rows);
  }
  if (shapes.empty())
    throw_bad_input(format_plural(cell_count, "cell"),
                    " cannot form a board of at least 2 rows and 2 columns");
  throw Error(ErrorCode::bad_input, str_cat("a board of ", cell_count, " cells could be ", shapes),
              /*option=*/"size");
}

/// Returns the shape from `row_count` if nonzero, else from `constraints`, else the square shape.
Shape infer_shape(std::span<const int> tiles, int row_count, const ShapeConstraints& constraints) {
  const auto cell_count = static_cast<int>(tiles.size());
  if (row_count > 0) {
    const Shape shape(row_count, cell_count / row_count);
    if (constraints.required_shape && shape != *constraints.required_shape) {
      throw_bad_input("expected size ", constraints.required_shape->str(), ", found ", shape.str());
    }
    return shape;
  }
  const std::optional<Shape> preferred_shape =
      constraints.required_shape ? constraints.required_shape : constraints.default_shape;
  if (preferred_shape && preferred_shape->get_cell_count() == cell_count) return *preferred_shape;
  const int side = get_square_side(cell_count);
  if (side == 0 || constraints.required_shape) throw_shape_error(tiles, constraints);
  return {side, side};
}

/// Captures exactly one board. Throws on an invalid board or a second board. Ignores headings and
/// goal labels.
class SingleBoardListener final : public MultiLineParser::Listener {
 public:
  void on_board(const Board& parsed_board, std::uint64_t) override {
    if (board) throw_bad_input("expected one board, found more than one");
    board = parsed_board;
  }
  void on_invalid_board(const Error& error, std::uint64_t) override { throw error; }
  void on_heading(std::uint64_t) override {}
  void on_goal_marker(std::uint64_t, bool) override {}
  void on_count(std::optional<std::uint64_t> number, std::uint64_t) override { count = number; }

  std::optional<Board> board;
  std::optional<std::uint64_t> count;
};

Board parse_multi_line_board(std::string_view text, const ShapeConstraints& constraints) {
  SingleBoardListener listener;
  MultiLineParser parser(constraints, listener);
  LineSplitter splitter;
  splitter.feed(text);
  splitter.close();
  for (LineSplitter::Line line; splitter.read_line(line);)
    parser.parse_line(line.text, line.number);
  parser.finish();
  if (!listener.board) throw_bad_input("expected one board, found none");
  if (listener.count.value_or(1) != 1) {
    throw_bad_input("the number ", *listener.count,
                    " above the board is neither its size nor a count of 1");
  }
  return *listener.board;
}

}  // namespace

int get_square_side(int cell_count) {
  int side = 2;
  while (side * side < cell_count) ++side;
  return side * side == cell_count ? side : 0;
}

Shape parse_shape(std::string_view text) {
  const char* const end = text.data() + text.size();
  int rows = 0;
  int cols = 0;
  const char* cursor = std::from_chars(text.data(), end, rows).ptr;
  if (cursor == end && cursor > text.data()) return {rows, rows};
  if (cursor == text.data() || to_lower(*cursor) != 'x' || cursor + 1 == end ||
      std::from_chars(cursor + 1, end, cols).ptr != end) {
    throw_bad_input("expected a size like 3x4 (rows by columns), found ", quote_excerpt(text));
  }
  return {rows, cols};
}

Board make_board(std::span<const int> cells, int row_count, const ShapeConstraints& constraints) {
  if (cells.size() > kMaxCells) throw_bad_input(format_cell_limit_error());
  const Shape shape = infer_shape(cells, row_count, constraints);
  int min_cell = 1;
  for (const int cell : cells) min_cell = std::min(min_cell, cell);
  const auto construct_board = [&](std::span<const int> tiles) {
    return constraints.allows_duplicates ? Board::make_with_duplicates(shape, tiles)
                                         : Board(shape, tiles);
  };
  if (min_cell == 0) return construct_board(cells);  // The blank is 0, so no conversion is needed.
  // Convert a copy, which is on the stack for small boards.
  std::array<int, kMaxPackedCells> stack_tiles;
  std::vector<int> heap_tiles(cells.size() <= stack_tiles.size() ? 0 : cells.size());
  const std::span<int> tiles(heap_tiles.empty() ? stack_tiles.data() : heap_tiles.data(),
                             cells.size());
  std::copy(cells.begin(), cells.end(), tiles.begin());
  if (constraints.allows_duplicates && !has_explicit_blank(tiles))
    std::replace(tiles.begin(), tiles.end(), shape.get_cell_count(), 0);
  convert_to_tiles(tiles);
  return construct_board(tiles);
}

Board to_board(const CellTokens& cells, const ShapeConstraints& constraints) {
  if (!cells.error_message.empty()) throw_bad_input(cells.error_message);
  if (cells.values.empty()) throw_bad_input("the board is empty");
  return make_board(std::span(cells.values).subspan(starts_with_row_number(cells) ? 1 : 0),
                    cells.row_count, constraints);
}

Board parse_board(std::string_view text, const ShapeConstraints& constraints) {
  if (text.size() > kMaxLineBytes) {
    throw_bad_input("the text of a board may have at most ", format_thousands(kMaxLineBytes),
                    " bytes");
  }
  const std::string_view trimmed = trim(text);
  const bool is_one_line = count_chars(trimmed, [](char c) { return c == '\n' || c == '\r'; }) == 0;
  if (!is_one_line && !starts_with_list(trim(split_label(trimmed).body))) {
    return parse_multi_line_board(text, constraints);
  }
  // Tries an explicit blank, then an implicit blank (a # or an empty field), then removing a label.
  const CellTokens literal_cells(trimmed);
  if (literal_cells.error_message.empty() && has_explicit_blank(literal_cells.values))
    return to_board(literal_cells, constraints);
  // tokenize_board() rejects an implicit blank if there are duplicate tiles.
  if (const auto with_blank =
          constraints.allows_duplicates ? tokenize_with_implicit_blank(trimmed) : std::nullopt)
    return to_board(*with_blank, constraints);
  const CellTokens cells = tokenize_board(trimmed);
  if (cells.error_message.empty()) return to_board(cells, constraints);
  return to_board(tokenize_board(split_label(trimmed).body), constraints);
}

}  // namespace slidebase
