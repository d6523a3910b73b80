#include "render/svg_canvas.hpp"

namespace slidebase {
namespace {

/// Also escapes backslashes, so that the document needs no escaping as a JSON string.
std::string escape_xml(std::string_view text) {
  std::string escaped;
  for (const char c : replace_control_chars(text)) {
    if (std::string_view("<>&'\"\\").find(c) != std::string_view::npos) {
      escaped += str_cat("&#", int{c}, ";");
    } else {
      escaped += c;
    }
    // XML forbids these two noncharacters, as well as control characters.
    if (escaped.ends_with("\uFFFE") || escaped.ends_with("\uFFFF"))
      escaped.replace(escaped.size() - 3, 3, " ");
  }
  return escaped;
}

}  // namespace

void SvgCanvas::draw_text(Point origin, TextStyle text_style, std::string_view text) {
  constexpr std::array<std::string_view, 4> kStyleAttributes{
      "font-size='22' font-weight='bold'", "font-size='14' font-weight='bold'",
      "font-size='13' fill='#4b5563'", "font-size='13' font-family='monospace,monospace'"};
  if (text.empty()) return;
  body_ += str_cat("<text x='", origin.x, "' y='", origin.y, "' ",
                   kStyleAttributes[static_cast<std::size_t>(text_style)], ">", escape_xml(text),
                   "</text>");
}

void SvgCanvas::open_board_group(Shape shape, Point origin, int scale) {
  // Indexed by the digit count of the largest tile, minus 1.
  constexpr std::array kFontSizeByDigits{22, 19, 14, 11, 9, 8};
  const Point size = get_board_size(shape);
  wildcard_tile_ = shape.get_cell_count();
  open_group(str_cat("transform='translate(", origin.x, " ", origin.y, ") scale(",
                     Decimal{scale, /*fraction_digits=*/3}.str(),
                     ")' text-anchor='middle' font-weight='bold' font-size='",
                     kFontSizeByDigits[str_cat(shape.get_cell_count() - 1).size() - 1], "'"));
  body_ += str_cat("<rect width='", size.x, "' height='", size.y, "' rx='7' fill='#d5dae1'/>");
}

void SvgCanvas::draw_tile(Point origin, int number, bool is_highlighted) {
  body_ += str_cat("<rect x='", origin.x + 2, "' y='", origin.y + 2, "' width='", kCellSize - 4,
                   "' height='", kCellSize - 4, "' rx='4' stroke='#6b7480' fill='",
                   is_highlighted ? "#ffc247" : "#fff", "'/><text x='", origin.x + kCellSize / 2,
                   "' y='", origin.y + kCellSize / 2, "' dy='.35em'>",
                   number == wildcard_tile_ ? "?" : str_cat(number), "</text>");
}

void SvgCanvas::draw_board(const BoardSnapshot& snapshot, Point origin, int scale) {
  const Shape shape = snapshot.board.get_shape();
  open_board_group(shape, origin, scale);
  for (int cell = 0; cell < shape.get_cell_count(); ++cell) {
    if (snapshot.board[cell] != 0)
      draw_tile(get_cell_origin(shape, cell), snapshot.board[cell], snapshot.has_tile_moved(cell));
  }
  close_group();
}

std::string SvgCanvas::to_document(Point size, std::string_view description) const {
  return str_cat(kSvgPrefix, " width='", size.x, "' height='", size.y, "' viewBox='0 0 ", size.x,
                 " ", size.y,
                 "' role='img' font-family='Helvetica,Arial,sans-serif' fill='#1b2027'><title>",
                 escape_xml(description), "</title><rect width='100%' height='100%' fill='#fff'/>",
                 body_, "</svg>");
}

}  // namespace slidebase
