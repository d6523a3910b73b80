// Renders boards as text, with box-drawing characters.

#include <algorithm>

#include "render/diagram.hpp"
#include "util/string_format.hpp"

namespace slidebase {
namespace {

using TextLines = std::vector<std::string>;

constexpr std::string_view kAnsiHighlight = "\x1B[1;30;43m";
constexpr std::string_view kAnsiReset = "\x1B[0m";
constexpr std::size_t kMinCaptionWidth = 10;  // Fits "100. right".
constexpr std::size_t kMaxLabelWidth = 24;

/// A rendered board. Every line is `width` terminal columns wide.
struct TextBox {
  TextLines lines;
  std::size_t width;
};

TextBox render_box(const BoardSnapshot& snapshot, bool uses_color) {
  const Shape shape = snapshot.board.get_shape();
  const std::size_t digit_count = str_cat(shape.get_cell_count() - 1).size();
  const std::size_t inner_width = shape.get_column_count() * (digit_count + 1) + 1;
  // Adds 2 columns for the vertical borders, and 1 for the gap before the next box.
  const std::size_t width =
      std::max({inner_width + 2, kMinCaptionWidth, count_code_points(snapshot.caption)}) + 1;
  const std::string margin(width - inner_width - 2, ' ');
  std::string border;
  for (std::size_t i = 0; i < inner_width; ++i) border += "─";

  TextLines lines{snapshot.caption + std::string(width - count_code_points(snapshot.caption), ' '),
                  str_cat("┌", border, "┐", margin)};
  for (int row = 0; row < shape.get_row_count(); ++row) {
    std::string& line = lines.emplace_back("│ ");
    for (int cell = row * shape.get_column_count(); cell < (row + 1) * shape.get_column_count();
         ++cell) {
      std::string number = snapshot.board[cell] == 0 ? "" : str_cat(snapshot.board[cell]);
      number.insert(0, digit_count - number.size(), ' ');
      line += uses_color && snapshot.has_tile_moved(cell)
                  ? str_cat(kAnsiHighlight, number, kAnsiReset)
                  : number;
      line += ' ';
    }
    line += str_cat("│", margin);
  }
  lines.push_back(str_cat("└", border, "┘", margin));
  return {lines, width};
}

/// Appends `boxes` side by side, without trailing spaces.
void append_row(std::string& text, std::span<const TextBox> boxes) {
  std::size_t height = 0;
  for (const TextBox& box : boxes) height = std::max(height, box.lines.size());
  for (std::size_t line = 0; line < height; ++line) {
    for (const TextBox& box : boxes)
      text += line < box.lines.size() ? box.lines[line] : std::string(box.width, ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    if (!text.empty()) text += '\n';  // Omits an empty first caption line.
  }
}

/// Draws `snapshots` from left to right, wrapping at `terminal.width`.
std::string draw_snapshots(std::span<const BoardSnapshot> snapshots, TerminalOptions terminal) {
  std::string text;
  std::vector<TextBox> row;
  std::size_t width = 0;
  for (const BoardSnapshot& snapshot : snapshots) {
    TextBox box = render_box(snapshot, terminal.uses_color);
    if (width + box.width > static_cast<std::size_t>(terminal.width)) {
      append_row(text, std::exchange(row, {}));
      width = 0;
    }
    width += box.width;
    row.push_back(std::move(box));
  }
  append_row(text, row);
  return text;
}

std::string draw_single_diagram(const BoardDiagram& diagram, MoveFormat move_format,
                                TerminalOptions terminal) {
  std::string text = diagram.title.empty() ? "" : replace_control_chars(diagram.title) + '\n';
  if (diagram.moves) {
    require_drawable(std::int64_t{diagram.board.get_shape().get_cell_count()} *
                     (diagram.moves->count_moves(move_format.metric) + 1));
    text += draw_solution(diagram.board, *diagram.moves, move_format, terminal);
  } else {
    const BoardSnapshot snapshot{diagram.board, /*caption=*/"", diagram.board.get_blank_cell()};
    text += draw_snapshots({&snapshot, 1}, terminal);
  }
  return diagram.caption.empty() ? text : str_cat(text, diagram.caption, "\n");
}

}  // namespace

std::string draw_solution(const Board& start, const MoveSequence& moves, MoveFormat move_format,
                          TerminalOptions terminal) {
  return draw_snapshots(make_snapshots(start, moves, move_format), terminal);
}

std::string draw_text(std::span<const BoardDiagram> diagrams, MoveFormat move_format,
                      TerminalOptions terminal) {
  require_drawable(diagrams);
  if (diagrams.size() == 1) return draw_single_diagram(diagrams[0], move_format, terminal);
  std::vector<BoardSnapshot> snapshots;
  std::string answer_key;
  for (const BoardDiagram& diagram : diagrams) {
    const std::string label = format_diagram_label(diagram, snapshots.size());
    snapshots.push_back({diagram.board, truncate_with_ellipsis(label, kMaxLabelWidth),
                         diagram.board.get_blank_cell()});
    if (diagram.caption.empty()) continue;
    answer_key += str_cat(label, diagram.title.empty() ? " " : ": ", diagram.caption);
    if (diagram.moves && !diagram.moves->empty())
      append_moves(answer_key += ": ", diagram.board, *diagram.moves, move_format);
    answer_key += '\n';
  }
  return draw_snapshots(snapshots, terminal) + (answer_key.empty() ? "" : "\n" + answer_key);
}

}  // namespace slidebase
