#include "stream/list_splitter.hpp"

#include <algorithm>
#include <cstdlib>

#include "parse/blank_detection.hpp"
#include "parse/board_classifier.hpp"
#include "parse/characters.hpp"
#include "slidebase/reader.hpp"
#include "util/string_format.hpp"

namespace slidebase {
namespace {

/// Tokenizes a list element. [13, 20, ' '] is a row with an implicit blank, not a compact 2x2.
CellTokens tokenize_element(std::string_view text) {
  CellTokens cells = tokenize_board(text);
  if (!cells.is_compact || cells.row_count == 0) return cells;
  return tokenize_with_implicit_blank(text).value_or(cells);
}

}  // namespace

bool is_json_object(std::string_view text) {
  return text.starts_with('{') && (text.find(':') != kNotFound || text == "{}");
}

bool ListSplitter::is_continuation(std::string_view line) const {
  const std::string_view text = trim(line);
  if (text.empty() || is_close_bracket(text[0]) || text[0] == ',') return true;
  // A flat list that already holds a complete 3x3 or 4x4 board only lacks its closing bracket.
  if (leading_depth_ == 1 && list_depth_ == 1 && last_char_ != ',' && mode_ == Mode::single &&
      text_.size() < 100) {
    if (const CellTokens cells(text_);
        is_valid_with_explicit_blank(cells) && (cells.size() == 9 || cells.size() == 16))
      return false;
  }
  if (is_space(line[0])) return true;
  // After an unclosed JSON object, an unindented line that cannot be a key starts new input.
  const bool is_non_key = line[0] == '{' || (list_depth_ == 1 && line[0] != '"');
  if (is_non_key && text_.starts_with("{\"") && mode_ != Mode::collection) return false;
  if (last_char_ == ',' || last_char_ == ':' || is_open_bracket(last_char_)) return true;
  // The next row of a nested list opens fewer brackets than the first row did.
  const auto depth = std::find_if_not(line.begin(), line.end(), is_open_bracket) - line.begin();
  return is_close_bracket(last_char_) && depth > 0 && depth < leading_depth_;
}

bool ListSplitter::is_orphan_row(std::string_view line) {
  if (closed_list_.empty()) return false;
  const std::string_view row = trim(line);
  const bool is_row = row.size() > 1 && is_space(line[0]) && is_open_bracket(row[0]) &&
                      !is_open_bracket(row[1]) && CellTokens(row).size() < kMinUnambiguousCells &&
                      !is_valid_board(tokenize_board(closed_list_));
  if (!is_row) closed_list_.clear();
  return is_row;
}

void ListSplitter::feed(std::string_view fragment, std::uint64_t line_number, bool ends_line) {
  if (!is_active()) first_line_number_ = line_number;
  line_number_ = line_number;
  const std::size_t old_size = text_.size();
  text_ += fragment;
  for (std::size_t offset = old_size; offset < text_.size() && !in_comment_; ++offset) {
    const char c = text_[offset];
    if (open_quote_ != 0) {
      if (c == open_quote_ && !is_escaped_) open_quote_ = 0;
      is_escaped_ = c == '\\' && !is_escaped_;
      continue;
    }
    if (is_space(c)) continue;
    if (c == '#' && starts_comment(offset)) {
      in_comment_ = true;
      continue;
    }
    if (list_depth_ == 1 && !is_in_call() && (c == ',' || is_close_bracket(c))) {
      end_element(offset);
    } else if (open_element_.line_number == 0 && list_depth_ > 0) {
      open_element_ = {offset, offset, line_number};
    } else if (list_depth_ == 0 && mode_ != Mode::single && is_digit(c) && bracket_depth_ == 0) {
      has_stray_text_ = true;
    }
    if (is_open_bracket(c) || is_close_bracket(c)) {
      handle_bracket(c, offset);
    } else {
      if (c == '"' || c == '\'') open_quote_ = c;
      has_content_ = has_content_ || list_depth_ > 0;
    }
    last_char_ = c;
  }

  if (mode_ == Mode::collection) {  // Retain only the open element.
    text_.erase(0, open_element_.line_number > 0 ? open_element_.start : text_.size());
    open_element_.start = 0;
  }
  if (text_.size() > kMaxLineBytes) {
    listener_.on_limit_exceeded(
        str_cat("a board or record may have at most ", format_thousands(kMaxLineBytes), " bytes"),
        line_number);
  }
  if (!ends_line) return;
  if (list_depth_ == 0) return finish();
  // The producer may be waiting for a reply, and all cells are present, so close the brackets.
  if (mode_ == Mode::single && line_number == first_line_number_ && required_cell_count_ > 0 &&
      CellTokens(text_).size() >= required_cell_count_ && !is_json_object(text_)) {
    text_.append(std::exchange(list_depth_, 0), ']');
    return finish();
  }
  text_ += '\n';
  open_quote_ = 0;
  is_escaped_ = in_comment_ = false;
}

void ListSplitter::handle_bracket(char c, std::size_t offset) {
  if (is_open_bracket(c)) {
    if (++bracket_depth_ > kMaxNestingDepth) {
      listener_.on_limit_exceeded(str_cat("brackets may nest at most ", kMaxNestingDepth, " deep"),
                                  line_number_);
    }
    const bool is_call = c == '(' && is_letter(last_char_);
    call_bits_ = call_bits_ << 1 | (is_call ? 1 : 0);
    if (!is_call) ++list_depth_;
    if (!has_content_) leading_depth_ = list_depth_;
  } else if (bracket_depth_ > 0) {
    --bracket_depth_;
    if (!is_in_call()) --list_depth_;
    call_bits_ >>= 1;
    if (list_depth_ == 1 && !is_in_call()) end_element(offset + 1);  // NumPy omits commas.
  }
}

void ListSplitter::end_element(std::size_t end) {
  if (open_element_.line_number == 0) return;
  if (mode_ != Mode::single)
    elements_.push_back({open_element_.start, end, open_element_.line_number});
  open_element_.line_number = 0;
  if (mode_ == Mode::collection || elements_.size() == 2) emit_elements();  // See is_collection().
}

std::string_view ListSplitter::get_element_text(const Element& element) const {
  return trim(std::string_view(text_).substr(element.start, element.end - element.start));
}

// Decides from the first two elements: tiles and rows are short or disjoint, whereas boards
// overlap.
bool ListSplitter::is_collection() const {
  if (elements_.empty() || is_json_object(text_)) return false;
  const std::string_view first = get_element_text(elements_.front());
  const std::string_view second = get_element_text(elements_.back());
  if (is_json_object(first) || is_json_object(second)) return true;
  // A row of three tiles, such as [14, 25, 30], is not a board of compact rows.
  constexpr std::size_t kMaxThreeTileRowBytes = std::string_view("[11, 12, 13]").size();
  const auto is_short = [](std::string_view text) {
    return text.size() <= 3 ||
           (text.size() <= std::string_view("[1 2 3]").size() && is_open_bracket(text[0])) ||
           (text.size() <= kMaxThreeTileRowBytes && std::count(text.begin(), text.end(), ',') == 2);
  };
  if (is_short(first) && is_short(second)) return false;

  const CellTokens first_cells = tokenize_element(first);
  const CellTokens second_cells = tokenize_element(second);
  // Next to a flat list, an invalid nested list is a row with a stray bracket or quote, and
  // [14, 23] is a truncated row.
  const auto is_nested = [](const CellTokens& cells, const CellTokens& other) {
    return cells.row_count > 0 && !(cells.is_compact && cells.has_brackets) &&
           (other.row_count > 0 || !other.has_brackets || is_valid_board(cells));
  };
  if (is_nested(first_cells, second_cells) || is_nested(second_cells, first_cells)) return true;
  // In "[8 6 7 2]", the only element is the tiles of a single list.
  if (elements_.size() == 1 && !first_cells.is_compact && !first_cells.has_brackets &&
      parse_cell_char(first[0]) != kInvalidCell)
    return false;
  // With duplicate tiles, rows also overlap, so decide by the cell count or the blanks.
  if (allows_duplicates_)
    return required_cell_count_ > 0
               ? 2 * first_cells.size() > required_cell_count_
               : has_explicit_blank(first_cells.values) && has_explicit_blank(second_cells.values);
  // Rows of one board differ in size by at most 1, which an implicit blank causes.
  const auto is_definite_board = [](const CellTokens& cells) {
    return cells.size() > kMinUnambiguousCells ? is_valid_board(cells)
                                               : is_valid_with_explicit_blank(cells);
  };
  if (std::abs(first_cells.size() - second_cells.size()) > 1)
    return is_definite_board(first_cells) || is_definite_board(second_cells);
  // A single float tile such as "8.00" tokenizes as several compact cells.
  const bool are_floats =
      first.find_first_of(".eE") != kNotFound && first_cells.size() < 9 && first_cells.is_compact;
  return std::max(first_cells.size(), second_cells.size()) >= 4 && !are_floats &&
         has_majority_overlap(second_cells, first_cells);
}

/// A # is a blank and not a comment if the list continues after it on the same line.
bool ListSplitter::starts_comment(std::size_t hash_offset) const {
  const std::string_view rest = trim(std::string_view(text_).substr(hash_offset + 1));
  const bool has_words = count_chars(rest, is_letter) > 0;
  return list_depth_ == 0 || rest.empty() || has_words ||
         !(is_close_bracket(rest.back()) || rest.back() == ',');
}

void ListSplitter::emit_elements() {
  if (mode_ == Mode::undecided) mode_ = is_collection() ? Mode::collection : Mode::single;
  if (mode_ == Mode::collection) {
    for (const Element& element : elements_)
      listener_.on_element(get_element_text(element), element.line_number);
  }
  elements_.clear();
}

void ListSplitter::finish() {
  if (!is_active()) return;
  if (list_depth_ > 0) end_element(text_.size());
  const bool may_have_orphan_rows = leading_depth_ > 1 && mode_ != Mode::collection;
  emit_elements();
  if (mode_ != Mode::collection) {
    listener_.on_list(trim(text_), first_line_number_);
  } else if (list_depth_ > 0) {
    listener_.on_syntax_error("the list that starts on this line has no closing bracket",
                              first_line_number_);
  } else if (has_stray_text_) {
    listener_.on_syntax_error("found numbers after the closing bracket of the list", line_number_);
  }
  if (may_have_orphan_rows) closed_list_.swap(text_);
  text_.clear();
  first_line_number_ = open_element_.line_number = call_bits_ = 0;
  mode_ = Mode::undecided;
  bracket_depth_ = list_depth_ = leading_depth_ = 0;
  open_quote_ = last_char_ = 0;
  has_content_ = has_stray_text_ = is_escaped_ = in_comment_ = false;
}

}  // namespace slidebase
