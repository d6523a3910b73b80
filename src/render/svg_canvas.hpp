#pragma once

#include <string>
#include <string_view>

#include "render/diagram.hpp"
#include "util/string_format.hpp"

namespace slidebase {

/// Builds an SVG document. Lengths are integer pixels, and y increases downward.
class SvgCanvas {
 public:
  /// Unscaled sizes: a tile including its spacing, and the border around all tiles.
  static constexpr int kCellSize = 40;
  static constexpr int kBorderWidth = 3;

  struct Point {
    int x;
    int y;
  };
  enum class TextStyle : std::uint8_t { heading, label, note, code };

  static Point get_board_size(Shape shape) {
    return {shape.get_column_count() * kCellSize + 2 * kBorderWidth,
            shape.get_row_count() * kCellSize + 2 * kBorderWidth};
  }
  /// Returns the top-left corner of `cell`, relative to the board.
  static Point get_cell_origin(Shape shape, int cell) {
    return {kBorderWidth + cell % shape.get_column_count() * kCellSize,
            kBorderWidth + cell / shape.get_column_count() * kCellSize};
  }

  /// Draws and escapes UTF-8 `text`. `origin` is the left end of the baseline.
  void draw_text(Point origin, TextStyle text_style, std::string_view text);
  /// `scale` is in thousandths.
  void draw_board(const BoardSnapshot& snapshot, Point origin, int scale = 1000);

  /// Opens a translated and scaled group, and draws the board's background. Requires close_group().
  void open_board_group(Shape shape, Point origin, int scale = 1000);
  void draw_tile(Point origin, int number, bool is_highlighted);
  void open_group(std::string_view attributes) { body_ += str_cat("<g ", attributes, ">"); }
  void close_group() { body_ += "</g>"; }
  void append_markup(std::string_view elements) { body_ += elements; }

  /// Returns the complete document. `description` is the title for screen readers.
  std::string to_document(Point size, std::string_view description) const;

 private:
  std::string body_;
  int wildcard_tile_ = 0;  // The tile drawn as ? on the current board.
};

}  // namespace slidebase
