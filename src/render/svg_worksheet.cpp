#include "render/svg_worksheet.hpp"

#include <algorithm>

namespace slidebase {
namespace {

using Point = SvgCanvas::Point;
using TextStyle = SvgCanvas::TextStyle;

constexpr Point kPageSize{793, 1122};  // Slightly smaller than A4 at 96 pixels per inch.
constexpr int kPageMargin = 56;
constexpr int kContentWidth = kPageSize.x - 2 * kPageMargin;
constexpr int kTextHeight = 20;
constexpr int kPageGap = 24;
constexpr std::size_t kMaxLineLength = 84;  // For the moves in the answer key.

/// Returns the number of boards that fit across a page, if each has up to `max_side` rows and
/// columns.
int get_boards_per_row(int max_side) {
  if (max_side <= 4) return 4;
  if (max_side <= 6) return 3;
  return max_side <= 12 ? 2 : 1;
}

/// Lays out a worksheet from top to bottom.
class WorksheetLayout {
 public:
  WorksheetLayout(std::span<const BoardDiagram> diagrams, MoveFormat move_format)
      : diagrams_(diagrams),
        move_format_(move_format),
        has_shared_goal_(std::all_of(
            diagrams.begin(), diagrams.end(),
            [&](const BoardDiagram& diagram) { return diagram.goal == diagrams[0].goal; })) {}

  std::string draw() && {
    canvas_.append_markup(
        str_cat("<style>@page{size:", kPageSize.x, "px ", kPageSize.y, "px;margin:0}</style>"));
    draw_heading();
    draw_boards();
    const auto has_answer = [](const BoardDiagram& diagram) { return !diagram.caption.empty(); };
    if (std::any_of(diagrams_.begin(), diagrams_.end(), has_answer)) draw_answer_key();
    return canvas_.to_document(
        {kPageSize.x, (get_page_index() + 1) * kPageSize.y},
        str_cat("A sheet of ", format_plural(diagrams_.size(), "sliding puzzle")));
  }

 private:
  int get_page_index() const { return cursor_y_ / kPageSize.y; }
  void start_new_page() { cursor_y_ = (get_page_index() + 1) * kPageSize.y + kPageMargin; }
  /// Starts a new page unless `height` pixels fit on the current page.
  void reserve_height(int height) {
    if (cursor_y_ % kPageSize.y + height > kPageSize.y - kPageMargin) start_new_page();
  }

  void write_line(TextStyle text_style, std::string_view text) {
    reserve_height(kTextHeight);
    cursor_y_ += kTextHeight;
    canvas_.draw_text({kPageMargin, cursor_y_ - 5}, text_style, text);
  }

  /// Draws `board` scaled to fit a square of `side` pixels.
  void draw_board(const Board& board, Point origin, int side) {
    const Point size = SvgCanvas::get_board_size(board.get_shape());
    canvas_.draw_board({board, /*caption=*/{}, board.get_blank_cell()}, origin,
                       std::max(side * 1000 / std::max(size.x, size.y), 1));
  }

  void draw_heading() {
    const Board& goal = diagrams_[0].goal;
    // The goal's side length in pixels: 22 per row or column, within 80 to 200.
    const int side = std::clamp(
        22 * std::max(goal.get_shape().get_row_count(), goal.get_shape().get_column_count()), 80,
        200);
    const int bottom = cursor_y_ + (has_shared_goal_ ? side + kTextHeight : 0);
    if (has_shared_goal_) {
      canvas_.draw_text({kPageMargin + kContentWidth - side, cursor_y_ + kTextHeight - 5},
                        TextStyle::label, "Goal");
      draw_board(goal, {kPageMargin + kContentWidth - side, cursor_y_ + kTextHeight}, side);
    }
    write_line(TextStyle::heading, "Sliding puzzles");
    cursor_y_ += kTextHeight / 2;
    write_line(TextStyle::note,
               has_shared_goal_
                   ? "Reach the goal in as few moves as you can."
                   : "Take each board to the goal on its right, in as few moves as you can.");
    if (move_format_.metric == Metric::multi)
      write_line(TextStyle::note, "Sliding several tiles of a line together is one move.");
    write_line(TextStyle::note, format_legend(move_format_));
    cursor_y_ = std::max(cursor_y_, bottom) + kPageGap;
  }

  void draw_boards() {
    int max_side = 0;
    for (const BoardDiagram& diagram : diagrams_)
      max_side = std::max({max_side, diagram.board.get_shape().get_row_count(),
                           diagram.board.get_shape().get_column_count()});
    const int boards_per_item = has_shared_goal_ ? 1 : 2;  // 2: a board and its goal.
    const int column_count = std::max(get_boards_per_row(max_side) / boards_per_item, 1);
    const int pitch = (kContentWidth + kPageGap) / column_count;
    const int side = (pitch - kPageGap) / boards_per_item - (boards_per_item - 1) * kPageGap / 4;
    const int height = kTextHeight + side + 2 * kTextHeight;  // Includes space for an answer.

    for (std::size_t i = 0; i < diagrams_.size(); ++i) {
      const auto column = static_cast<int>(i % column_count);
      if (column == 0 && i > 0) cursor_y_ += height;
      if (column == 0) reserve_height(height);
      const int left = kPageMargin + column * pitch;
      // The label's length limit allows 9 pixels per character.
      canvas_.draw_text(
          {left, cursor_y_ + kTextHeight - 5}, TextStyle::label,
          truncate_with_ellipsis(format_diagram_label(diagrams_[i], i), (pitch - kPageGap) / 9));
      draw_board(diagrams_[i].board, {left, cursor_y_ + kTextHeight}, side);
      if (!has_shared_goal_)
        draw_board(diagrams_[i].goal, {left + side + kPageGap / 2, cursor_y_ + kTextHeight}, side);
    }
  }

  /// Writes `moves` on several lines, wrapping at spaces where possible.
  void write_moves(std::string_view moves) {
    while (!moves.empty()) {
      const std::size_t space_offset = moves.substr(0, kMaxLineLength + 1).rfind(' ');
      const bool fits = moves.size() <= kMaxLineLength;
      const std::size_t end = fits ? moves.size() : std::min(space_offset, kMaxLineLength);
      write_line(TextStyle::code, moves.substr(0, end));
      moves.remove_prefix(end == space_offset ? end + 1 : end);
    }
  }

  void draw_answer_key() {
    constexpr std::size_t kMaxAnswerLength = 80;
    start_new_page();
    write_line(TextStyle::heading, "Answers");
    cursor_y_ += kTextHeight / 2;
    write_line(TextStyle::note, format_legend(move_format_));
    for (std::size_t i = 0; i < diagrams_.size(); ++i) {
      const BoardDiagram& diagram = diagrams_[i];
      cursor_y_ += kTextHeight / 2;
      reserve_height(2 * kTextHeight);
      write_line(TextStyle::label,
                 str_cat(truncate_with_ellipsis(format_diagram_label(diagram, i),
                                                kMaxAnswerLength - diagram.caption.size()),
                         diagram.title.empty() ? " " : ": ", diagram.caption));
      if (diagram.moves) write_moves(format_moves(diagram.board, *diagram.moves, move_format_));
    }
  }

  std::span<const BoardDiagram> diagrams_;
  MoveFormat move_format_;
  bool has_shared_goal_;
  SvgCanvas canvas_;
  int cursor_y_ = kPageMargin;
};

}  // namespace

std::string draw_worksheet(std::span<const BoardDiagram> diagrams, MoveFormat move_format) {
  return WorksheetLayout(diagrams, move_format).draw();
}

}  // namespace slidebase
