// Renders one diagram as SVG: a board, a strip of snapshots, or an animation.

#include <algorithm>

#include "render/svg_worksheet.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

using Point = SvgCanvas::Point;
using TextStyle = SvgCanvas::TextStyle;

constexpr int kMargin = 12;
constexpr int kLineHeight = 20;
constexpr int kGap = 14;
constexpr int kMaxStripWidth = 1000;
constexpr std::size_t kMaxTitleLength = 100;

/// Lays out a diagram's title, caption and legend, above an area for boards.
class DiagramLayout {
 public:
  DiagramLayout(const BoardDiagram& diagram, MoveFormat move_format) : diagram_(diagram) {
    write_line(TextStyle::label, truncate_with_ellipsis(diagram.title, kMaxTitleLength));
    write_line(TextStyle::note, diagram.caption);
    if (diagram.moves && !diagram.moves->empty())
      write_line(TextStyle::note, format_legend(move_format));
    if (cursor_y_ > kMargin) cursor_y_ += kGap / 2;
  }

  /// Returns the top-left corner of the area for boards.
  Point get_origin() const { return {kMargin, cursor_y_}; }

  std::string to_document(Point content_size) const {
    constexpr int kMaxDescribedCells = 100;
    const Board& board = diagram_.board;
    const std::string tiles = board.get_shape().get_cell_count() <= kMaxDescribedCells
                                  ? board.str()
                                  : board.get_shape().str();
    return canvas.to_document(
        {std::max(text_width_, content_size.x) + 2 * kMargin, cursor_y_ + content_size.y + kMargin},
        str_cat("The sliding puzzle ", tiles, diagram_.caption.empty() ? "" : ": ",
                diagram_.caption));
  }

  SvgCanvas canvas;

 private:
  void write_line(TextStyle text_style, const std::string& text) {
    if (text.empty()) return;
    canvas.draw_text({kMargin, cursor_y_ + kLineHeight - 6}, text_style, text);
    cursor_y_ += kLineHeight;
    // An upper bound for any font.
    const int pixels_per_byte = text_style == TextStyle::label ? 10 : 7;
    text_width_ = std::max(text_width_, static_cast<int>(text.size()) * pixels_per_byte);
  }

  const BoardDiagram& diagram_;
  int cursor_y_ = kMargin;
  int text_width_ = 0;
};

std::string draw_single_board(const BoardDiagram& diagram) {
  DiagramLayout layout(diagram, /*move_format=*/{});
  layout.canvas.draw_board({diagram.board, /*caption=*/{}, diagram.board.get_blank_cell()},
                           layout.get_origin());
  return layout.to_document(SvgCanvas::get_board_size(diagram.board.get_shape()));
}

/// Draws the board after each move, in rows of at most kMaxStripWidth pixels.
std::string draw_strip(const BoardDiagram& diagram, MoveFormat move_format) {
  constexpr int kScale = 750;  // In thousandths.
  constexpr int kCaptionWidth = 80;
  const Shape shape = diagram.board.get_shape();
  require_drawable(std::int64_t{shape.get_cell_count()} *
                   (diagram.moves->count_moves(move_format.metric) + 1));
  const std::vector<BoardSnapshot> snapshots =
      make_snapshots(diagram.board, *diagram.moves, move_format);
  const Point size = SvgCanvas::get_board_size(shape);
  const Point pitch{std::max(size.x * kScale / 1000, kCaptionWidth) + kGap,
                    size.y * kScale / 1000 + kLineHeight + kGap};
  const auto count = static_cast<int>(snapshots.size());
  const int column_count = std::clamp(kMaxStripWidth / pitch.x, 1, count);

  DiagramLayout layout(diagram, move_format);
  for (int i = 0; i < count; ++i) {
    const Point origin{layout.get_origin().x + i % column_count * pitch.x,
                       layout.get_origin().y + i / column_count * pitch.y + kLineHeight};
    layout.canvas.draw_text({origin.x + 2, origin.y - 5}, TextStyle::label, snapshots[i].caption);
    layout.canvas.draw_board(snapshots[i], origin, kScale);
  }
  return layout.to_document(
      {column_count * pitch.x - kGap, (count + column_count - 1) / column_count * pitch.y - kGap});
}

/// The keyframes of one attribute in a looping SMIL animation of `tick_count` ticks.
class KeyframeTrack {
 public:
  KeyframeTrack(int tick_count, std::string initial_value)
      : tick_count_(tick_count), last_value_(std::move(initial_value)), values_(last_value_) {}

  void add_keyframe(int tick, const std::string& value) {
    // A key time is a fraction of the duration, from 0 to 1.
    key_times_ += str_cat(
        ";", Decimal{std::int64_t{tick} * 10'000'000 / tick_count_, /*fraction_digits=*/7}.str());
    values_ += ";" + value;
    last_value_ = value;
  }
  /// Adds a keyframe that repeats the previous value.
  void hold_value(int tick) { add_keyframe(tick, last_value_); }

  /// Ends the track and returns its element. `prefix` is the markup before the timing attributes.
  std::string finish_element(std::string_view prefix) {
    constexpr int kHundredthsPerTick = 10;  // A tick is 0.1 s.
    hold_value(tick_count_);
    return str_cat(
        prefix, " dur='",
        Decimal{std::int64_t{tick_count_} * kHundredthsPerTick, /*fraction_digits=*/2}.str(),
        "s' repeatCount='indefinite' keyTimes='", key_times_, "' values='", values_, "'/>");
  }

 private:
  int tick_count_;
  std::string last_value_;
  std::string values_;
  std::string key_times_ = "0";
};

// Draws a looping animation. Viewers without animation, such as printers, show the start board.
std::string draw_animation(const BoardDiagram& diagram, MoveFormat move_format) {
  constexpr int kCellsPerMove = 100;  // The weight of one move toward kMaxDrawnCells.
  constexpr int kPauseTicks = 10;     // Before the first move; doubled after the last.
  constexpr int kTicksPerMove = 5;
  constexpr int kSlideTicks = 3;
  const Shape shape = diagram.board.get_shape();
  const int move_count = diagram.moves->count_moves(move_format.metric);
  require_drawable(shape.get_cell_count() + std::int64_t{move_count} * kCellsPerMove);
  const int tick_count = kPauseTicks + move_count * kTicksPerMove + 2 * kPauseTicks;
  const auto format_position = [shape](int cell) {
    const Point position = SvgCanvas::get_cell_origin(shape, cell);
    return str_cat(position.x, " ", position.y);
  };

  DiagramLayout layout(diagram, move_format);
  // Draws a caption that is visible from the start of move `move_index` until the next move.
  const auto draw_caption = [&](int move_index, const std::string& text) {
    KeyframeTrack opacity(tick_count, move_index == 0 ? "1" : "0");
    if (move_index > 0) opacity.add_keyframe(kPauseTicks + (move_index - 1) * kTicksPerMove, "1");
    if (move_index < move_count)
      opacity.add_keyframe(kPauseTicks + move_index * kTicksPerMove, "0");
    layout.canvas.open_group(move_index == 0 ? "opacity='1'" : "opacity='0'");
    layout.canvas.draw_text({layout.get_origin().x + 2, layout.get_origin().y + kLineHeight - 5},
                            TextStyle::label, text);
    layout.canvas.append_markup(
        opacity.finish_element("<animate attributeName='opacity' calcMode='discrete'"));
    layout.canvas.close_group();
  };

  std::vector<KeyframeTrack> tracks;  // Indexed by a tile's start cell.
  std::vector<int> start_cells;       // Maps a tile's current cell to its start cell.
  for (int cell = 0; cell < shape.get_cell_count(); ++cell) {
    tracks.emplace_back(tick_count, format_position(cell));
    start_cells.push_back(cell);
  }
  Board board = diagram.board;
  int move_number = 0;
  draw_caption(/*move_index=*/0, "start");
  diagram.moves->for_each_move(move_format.metric, [&](MultiTileMove move) {
    const int tick = kPauseTicks + move_number++ * kTicksPerMove;
    draw_caption(move_number, format_move_caption(move_number, board, move, move_format));
    for (int tile = 0; tile < move.tile_count; ++tile) {
      const int target_cell = board.get_blank_cell();
      board.apply_move(move.direction);
      start_cells[target_cell] = start_cells[board.get_blank_cell()];
      tracks[start_cells[target_cell]].hold_value(tick);
      tracks[start_cells[target_cell]].add_keyframe(tick + kSlideTicks,
                                                    format_position(target_cell));
    }
    return true;
  });

  // In thousandths: boards of up to 36 cells (6x6) are enlarged by half.
  const int scale = shape.get_cell_count() <= 36 ? 1500 : 1000;
  layout.canvas.open_board_group(
      shape, {layout.get_origin().x, layout.get_origin().y + kLineHeight}, scale);
  for (int cell = 0; cell < shape.get_cell_count(); ++cell) {
    if (diagram.board[cell] == 0) continue;
    layout.canvas.open_group(str_cat("transform='translate(", format_position(cell), ")'"));
    layout.canvas.draw_tile(/*origin=*/{0, 0}, diagram.board[cell], /*is_highlighted=*/false);
    layout.canvas.append_markup(tracks[cell].finish_element(
        "<animateTransform attributeName='transform' type='translate'"));
    layout.canvas.close_group();
  }
  layout.canvas.close_group();
  const Point size = SvgCanvas::get_board_size(shape);
  return layout.to_document({size.x * scale / 1000, size.y * scale / 1000 + kLineHeight});
}

}  // namespace

std::string draw_svg(std::span<const BoardDiagram> diagrams, MoveFormat move_format, bool animate) {
  require_drawable(diagrams);
  if (diagrams.size() > 1) {
    if (animate) throw_bad_input("an animation requires 1 board, found ", diagrams.size());
    return draw_worksheet(diagrams, move_format);
  }
  if (!diagrams[0].moves) return draw_single_board(diagrams[0]);
  return animate ? draw_animation(diagrams[0], move_format) : draw_strip(diagrams[0], move_format);
}

}  // namespace slidebase
