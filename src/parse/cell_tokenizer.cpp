#include "parse/cell_tokenizer.hpp"

#include <algorithm>

#include "parse/blank_detection.hpp"
#include "parse/characters.hpp"
#include "util/enum_names.hpp"

namespace slidebase {
namespace {

constexpr std::size_t kMaxCompactTiles = 16;

/// The lexical class of a byte. `word` and `unicode` must come first: see Tokenizer::tokenize().
enum class CharClass : std::uint8_t {
  word,
  unicode,
  separator,
  open,
  close,
  slash,
  semicolon,
  bar,
  colon,
  comment
};

constexpr auto kCharClasses = [] {
  std::array<CharClass, 256> classes{};
  const auto assign = [&classes](std::string_view characters, CharClass char_class) {
    for (const char c : characters) classes[static_cast<unsigned char>(c)] = char_class;
  };
  assign(" \t\r\n\v\f,\"'`", CharClass::separator);
  assign("[({", CharClass::open);
  assign("])}", CharClass::close);
  assign("/", CharClass::slash);
  assign(";", CharClass::semicolon);
  assign("|", CharClass::bar);
  assign(":", CharClass::colon);
  assign("#", CharClass::comment);
  for (std::size_t byte = 0x80; byte < classes.size(); ++byte) classes[byte] = CharClass::unicode;
  return classes;
}();

constexpr auto kCellByChar = [] {
  std::array<std::int8_t, 256> cells{};
  for (std::size_t c = 0; c < cells.size(); ++c) {
    const char lowercase = to_lower(static_cast<char>(c));
    int cell = kInvalidCell;
    if (is_digit(lowercase)) cell = lowercase - '0';
    if (lowercase >= 'a' && lowercase <= 'f')
      cell = lowercase == 'b' ? kLetterB : lowercase - 'a' + 10;
    if (std::string_view("x_.*-#?@$%&+=~^!\\").find(lowercase) != kNotFound) cell = kBlankSymbol;
    cells[c] = static_cast<std::int8_t>(cell);
  }
  return cells;
}();

CharClass classify_char(char c) { return kCharClasses[static_cast<unsigned char>(c)]; }

/// Parses an integer printed as a float: 8.0, 8. or 1.50e+01. `integer` is the value before the
/// point and `rest` is the text after the point. Returns kInvalidCell for a non-integer, or for an
/// exponent other than +00 and +01.
int parse_float_suffix(int integer, std::string_view rest) {
  const std::size_t exponent_offset = std::min(rest.find_first_of("eE"), rest.size());
  std::string_view fraction = rest.substr(0, exponent_offset);
  if (rest.substr(exponent_offset).ends_with("+01") && rest.size() == exponent_offset + 4 &&
      exponent_offset > 0 && is_digit(fraction[0])) {
    integer = integer * 10 + (fraction[0] - '0');
    fraction.remove_prefix(1);
  } else if (exponent_offset < rest.size() && rest.substr(exponent_offset + 1) != "+00") {
    return kInvalidCell;
  }
  return fraction.find_first_not_of('0') == kNotFound ? integer : kInvalidCell;
}

/// Parses the nonempty `word` as one cell.
int parse_cell_word(std::string_view word) {
  if (is_digit(word[0])) {
    const int number = consume_number(word);
    if (number == kSaturatedNumber) return kInvalidCell;
    if (word.empty()) return number;
    return word[0] == '.' ? parse_float_suffix(number, word.substr(1)) : kInvalidCell;
  }
  const int first = parse_cell_char(word[0]);
  if (word.size() == 1) return first;
  if (first == kBlankSymbol && word.find_first_not_of(word[0]) == kNotFound) return kBlankSymbol;
  if (equals_ignore_case(word, "none") || equals_ignore_case(word, "null") ||
      equals_ignore_case(word, "blank"))
    return kBlankSymbol;
  return word.starts_with("-1") && parse_cell_word(word.substr(1)) == 1 ? kMinusOne : kInvalidCell;
}

/// Returns true for scientific notation, such as 8.67254E+08.
bool is_scientific(std::string_view word) {
  return word.size() > 5 && is_digit(word[0]) && word[1] == '.' &&
         equals_ignore_case(word.substr(word.size() - 4, 2), "e+");
}

/// Counts the rows delimited by one class of separators, and checks that their widths agree.
class RowCounter {
 public:
  /// Ends a row after `total_cells` cells of the whole text. Ignores an empty row.
  void end_row(int total_cells) {
    const int width = total_cells - std::exchange(row_start_, total_cells);
    if (width == 0) return;
    if (++row_count_ == 1) width_ = width;
    has_single_cell_row_ |= width == 1;
    if (width != width_ && first_ragged_row_.number == 0) first_ragged_row_ = {row_count_, width};
  }

  int get_row_count() const { return row_count_; }
  bool has_single_cell_row() const { return has_single_cell_row_; }
  bool is_ragged() const { return first_ragged_row_.number > 0; }
  std::string format_ragged_error() const {
    return str_cat("row ", first_ragged_row_.number, ": expected ", format_plural(width_, "cell"),
                   " as in row 1, found ", first_ragged_row_.width);
  }

 private:
  struct Row {
    int number = 0;
    int width = 0;
  };

  int row_start_ = 0;
  int row_count_ = 0;
  int width_ = 0;
  Row first_ragged_row_;
  bool has_single_cell_row_ = false;
};

/// A single-use tokenizer that writes to a CellTokens.
class Tokenizer {
 public:
  Tokenizer(CellTokens& cells, CellTokens::WordMode word_mode)
      : cells_(cells), word_mode_(word_mode) {
    cells.values.clear();
    if (cells.values.capacity() == 0) cells.values.reserve(2 * kMaxCompactTiles);
    cells.row_count = cells.max_large_number = 0;
    cells.is_compact = cells.has_comment = cells.has_brackets = cells.may_have_rows = false;
    cells.number.reset();
    cells.error_message.clear();
  }

  /// Returns false if `ascii_only` is set and a non-ASCII byte occurs outside a comment.
  bool tokenize(std::string_view text, bool ascii_only) {
    const CharClass max_word_class = ascii_only ? CharClass::word : CharClass::unicode;
    const char* const end = text.data() + text.size();
    for (const char* cursor = text.data(); (cursor = consume_small_numbers(cursor, end)) < end;) {
      const CharClass char_class = classify_char(*cursor);
      if (char_class == CharClass::separator) {
        ++cursor;
      } else if (char_class <= max_word_class) {
        const char* start = cursor++;
        while (cursor < end && classify_char(*cursor) <= max_word_class) ++cursor;
        handle_word({start, static_cast<std::size_t>(cursor - start)},
                    cursor < end ? *cursor : ' ');
      } else if (char_class == CharClass::comment) {
        cells_.has_comment = true;
        cursor = std::find(cursor, end, '\n');
      } else if (char_class == CharClass::unicode) {
        return false;
      } else {
        handle_punctuation(char_class);
        ++cursor;
      }
    }
    finalize();
    if (cells_.error_message.empty() && declared_rows_ > 0) apply_declared_size();
    return true;
  }

 private:
  struct Word {
    const char* start;
    std::size_t size;

    std::string_view get_text() const { return {start, size}; }
  };

  /// Fast path for consecutive words of one or two digits, each followed by a separator, a slash or
  /// the end of the text. Returns the first unconsumed position.
  const char* consume_small_numbers(const char* cursor, const char* end) {
    // Counting in a register keeps each store's address independent of the previous push_back().
    for (std::size_t count = cells_.values.size(); cursor < end && is_digit(cursor[0]); ++count) {
      const int extra_digit = end - cursor > 1 && is_digit(cursor[1]) ? 1 : 0;
      const char* const word_end = cursor + 1 + extra_digit;
      const CharClass next = word_end < end ? classify_char(*word_end) : CharClass::separator;
      if (next != CharClass::separator && next != CharClass::slash) break;
      append_cell(count, {cursor, static_cast<std::size_t>(1 + extra_digit)},
                  extra_digit * 10 * (cursor[0] - '0') + (cursor[extra_digit] - '0'));
      if (next == CharClass::slash) primary_rows_.end_row(cells_.size());
      cursor = word_end < end ? word_end + 1 : end;
    }
    return cursor;
  }

  /// Adds `word` as a cell, unless `word` is a function name, a NumPy dtype or a size prefix.
  void handle_word(std::string_view word, char next_char) {
    if (word.size() > 3 && is_letter(word[0])) {
      follows_call_name_ = next_char == '(';
      if (follows_call_name_ || word.starts_with("dtype=")) return;
    }
    if (next_char == ':' && cells_.values.empty() && parse_size_prefix(word)) return;
    add_word(word, parse_cell_word(word));
  }

  /// Parses the size prefix of Tatham's format, "3x2:", which has columns first.
  bool parse_size_prefix(std::string_view word) {
    const std::optional<Dimensions> dimensions = parse_dimensions(word);
    if (!dimensions) return false;
    declared_cols_ = dimensions->first;
    declared_rows_ = dimensions->second;
    expects_colon_ = true;
    return true;
  }

  void add_word(std::string_view word, int value) {
    if (value == kInvalidCell && invalid_word_.empty()) invalid_word_ = word;
    if (value >= 1000) cells_.max_large_number = std::max(cells_.max_large_number, value);
    append_cell(cells_.values.size(), word, value);
  }

  /// `count` is the number of earlier cells. Stops storing values above the cell limit, to bound
  /// memory. That limit is kMaxCells + 1, because a row number may precede the tiles.
  void append_cell(std::size_t count, std::string_view word, int value) {
    if (count < words_.size()) words_[count] = {word.data(), word.size()};
    if (count <= kMaxCells + 1) cells_.values.push_back(value);
  }

  void handle_punctuation(CharClass char_class) {
    if (char_class == CharClass::open) {
      ++bracket_depth_;
      cells_.has_brackets = true;
      call_bits_ = call_bits_ << 1 | (std::exchange(follows_call_name_, false) ? 1 : 0);
    }
    if (char_class == CharClass::close) {
      --bracket_depth_;
      if ((std::exchange(call_bits_, call_bits_ >> 1) & 1) == 0)
        primary_rows_.end_row(cells_.size());
    }
    if (char_class == CharClass::slash) primary_rows_.end_row(cells_.size());
    if (char_class == CharClass::colon && !std::exchange(expects_colon_, false))
      add_word(":", kInvalidCell);
    if (char_class == CharClass::bar && cells_.size() == cell_count_at_bar_)
      add_word("_", kBlankSymbol);  // An empty cell: "| |".
    if (char_class == CharClass::bar) cell_count_at_bar_ = cells_.size();
    if (char_class == CharClass::bar || char_class == CharClass::semicolon)
      secondary_rows_.end_row(cells_.size());
  }

  /// Derives the rows, the compact form and any error once all words have been read.
  void finalize() {
    if (cells_.values.empty()) return;
    if (cells_.size() == 1) return split_single_word();
    if (words_[0].size > 1 && word_mode_ == CellTokens::WordMode::automatic && try_compact_rows())
      return;
    if (primary_rows_.get_row_count() + secondary_rows_.get_row_count() > 0) select_rows();
    if (!invalid_word_.empty()) report_invalid_word(invalid_word_);
    if (cells_.size() > kMaxCells + 1) cells_.error_message = format_cell_limit_error();
  }

  /// Sets `row_count` from `primary_rows_` if that has several rows, else from `secondary_rows_`.
  void select_rows() {
    primary_rows_.end_row(cells_.size());
    secondary_rows_.end_row(cells_.size());
    cells_.may_have_rows =
        secondary_rows_.get_row_count() > 1 && secondary_rows_.get_row_count() < cells_.size();
    // Semicolons and bars may also separate tiles.
    if (primary_rows_.get_row_count() == 1 && secondary_rows_.has_single_cell_row()) return;
    const RowCounter& rows = primary_rows_.get_row_count() > 1 ? primary_rows_ : secondary_rows_;
    if (rows.get_row_count() == 1 || rows.get_row_count() == cells_.size()) return;
    cells_.row_count = rows.get_row_count();
    if (bracket_depth_ != 0) cells_.error_message = "the brackets are unbalanced";
    if (rows.is_ragged()) cells_.error_message = rows.format_ragged_error();
  }

  void apply_declared_size() {
    if (std::int64_t{declared_rows_} * declared_cols_ != cells_.size() ||
        (cells_.row_count > 0 && cells_.row_count != declared_rows_)) {
      cells_.error_message = str_cat("the size prefix requires ", declared_cols_, " columns and ",
                                     declared_rows_, " rows, but the board has another shape");
    }
    cells_.row_count = declared_rows_;
  }

  /// Splits the only word into cells: one per character.
  void split_single_word() {
    std::string_view word = words_[0].get_text();
    const bool is_all_digits = std::all_of(word.begin(), word.end(), is_digit);
    if (is_all_digits && word.size() <= 7 && bracket_depth_ == 0) cells_.number = cells_.values[0];
    // "-1" and a blank word such as "None" are one cell.
    if (word == "-1" || (cells_.values[0] == kBlankSymbol && is_letter(word.back()))) return;
    if (cells_.values[0] == kInvalidCell && is_scientific(word)) {
      cells_.error_message = str_cat(
          quote_excerpt(word),
          " is a number that a spreadsheet has rounded; write boards with spaces or slashes");
      return;
    }
    if (word.size() > 9 && word.ends_with(".0")) word.remove_suffix(2);  // Saved as a float.
    cells_.is_compact = true;
    cells_.values.clear();
    bool is_invalid = word.size() > kMaxCompactTiles;
    for (const char c : word.substr(0, kMaxCompactTiles)) {
      is_invalid |= cells_.values.emplace_back(parse_cell_char(c)) == kInvalidCell;
    }
    if (is_invalid) report_invalid_word(word);
  }

  /// Reinterprets words of equal length as compact rows, as in "867/254/301". Returns false, with
  /// `cells_` unchanged, if the words are more plausible as numbers.
  bool try_compact_rows() {
    const std::size_t width = words_[0].size;
    if (width * cells_.values.size() > kMaxCompactTiles) return false;
    std::vector<int> values;
    for (const Word& word : std::span(words_).first(cells_.values.size())) {
      if (word.size != width) return false;
      for (const char c : word.get_text()) {
        if (values.emplace_back(parse_cell_char(c)) == kInvalidCell) return false;
      }
    }
    // "1234 5678" is more likely nine cells with a space as the blank than eight with 8 as the
    // blank.
    const bool is_non_square = width != cells_.values.size();
    if (is_non_square && primary_rows_.get_row_count() == 0 && !has_explicit_blank(values) &&
        invalid_word_.empty()) {
      return false;
    }
    // Slash-separated words that are not a valid tile set are rows, even with duplicate tiles.
    const bool is_slash_separated =
        words_[0].start[width] == '/' && primary_rows_.get_row_count() + 1 >= cells_.size();
    const bool are_rows =
        is_valid_tile_set(values) || (is_slash_separated && !is_valid_tile_set(cells_.values));
    // Valid words below 100 are plausible tile numbers.
    if (invalid_word_.empty() && cells_.find_max() < 100 && !are_rows) return false;
    cells_.row_count = cells_.size();
    cells_.is_compact = true;
    cells_.values = std::move(values);
    return true;
  }

  void report_invalid_word(std::string_view word) {
    cells_.error_message =
        str_cat(quote_excerpt(word), " is not a ", cells_.is_compact ? "board" : "tile");
  }

  CellTokens& cells_;
  CellTokens::WordMode word_mode_;
  std::array<Word, kMaxCompactTiles / 2> words_;  // The first words; a compact row has 2+ cells.
  std::string_view invalid_word_;
  RowCounter primary_rows_;    // Delimited by slashes or brackets.
  RowCounter secondary_rows_;  // Delimited by semicolons or bars.
  int bracket_depth_ = 0;
  bool follows_call_name_ = false;  // The last word was a function name: array, np.int64.
  std::uint64_t call_bits_ = 0;     // A bit stack of open brackets; 1 marks a function call.
  int cell_count_at_bar_ = -1;
  bool expects_colon_ = false;
  int declared_rows_ = 0;
  int declared_cols_ = 0;
};

}  // namespace

void CellTokens::tokenize(std::string_view text, WordMode word_mode) {
  if (Tokenizer(*this, word_mode).tokenize(text, /*ascii_only=*/true)) return;
  Tokenizer(*this, word_mode).tokenize(normalize_punctuation(text), /*ascii_only=*/false);
}

int parse_cell_char(char c) { return kCellByChar[static_cast<unsigned char>(c)]; }

}  // namespace slidebase
