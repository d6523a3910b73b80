#include "parse/board_classifier.hpp"

#include <algorithm>

#include "parse/blank_detection.hpp"
#include "parse/characters.hpp"
#include "util/enum_names.hpp"

namespace slidebase {
namespace {

/// Text with this many distinct tiles is a board, however badly it is mistyped.
constexpr int kMinDistinctTiles = 7;

/// Returns true if the Manhattan distance from `board` to a predefined goal is at most `distance`.
bool may_be_within(const Board& board, int distance) {
  return std::any_of(kNamedGoals.begin(), kNamedGoals.end(), [&](const NamedGoal& named) {
    return named.is_fully_specified &&
           board.compute_manhattan_bound(named.make_goal(board.get_shape())) <= distance;
  });
}

/// Returns how many characters of the lowercase `alphabet` occur in `text`, in either case.
int count_present(std::string_view alphabet, std::string_view text) {
  return static_cast<int>(std::count_if(alphabet.begin(), alphabet.end(), [text](char letter) {
    return std::any_of(text.begin(), text.end(),
                       [letter](char c) { return to_lower(c) == letter; });
  }));
}

/// Returns true if `segment`, which has no words, is a board or has too many tiles to be a date.
bool is_board_segment(std::string_view segment) {
  const CellTokens cells(segment);
  // "13 20", which has compact rows of two digits and no slash, is more likely two tiles of a large
  // board than a compact 2x2.
  const bool are_numbers =
      cells.is_compact && cells.row_count * 2 == cells.size() && segment.find('/') == kNotFound;
  const bool is_large = cells.size() > kMinUnambiguousCells;
  const bool has_rows = cells.row_count > 1 && !cells.is_compact;
  return (is_valid_with_explicit_blank(cells) && !are_numbers) ||
         (cells.find_max() <= cells.size() && (is_large || has_rows)) ||
         count_distinct_cells(cells) >= kMinDistinctTiles ||
         count_present(kDigits, segment) > kMinDistinctTiles;
}

/// Returns true if `word` is a compact board that has a stray character or letters as tiles:
/// 86o254301, ABCDEFG_H, or a long run of hexadecimal digits.
bool is_board_word(std::string_view word) {
  constexpr std::size_t kMinHexRun = 12;
  constexpr std::size_t kMaxLetteredBytes = 27;  // Nine tiles, each with two separators.
  if (word.size() < kMinUnambiguousCells) return false;
  std::size_t hex_run = 0;
  for (const char c : word) {
    hex_run = parse_cell_char(c) != kInvalidCell && is_alphanumeric(c) ? hex_run + 1 : 0;
    if (hex_run == kMinHexRun) return true;
  }
  // `digit_count` counts distinct digits, so up to 2 characters may be stray or repeated.
  const int digit_count = count_present(kDigits, word);
  return (digit_count >= kMinDistinctTiles && digit_count + 2 >= std::ssize(word)) ||
         (word.size() <= kMaxLetteredBytes && count_present("abcdefgh", word) >= kMinDistinctTiles);
}

/// Returns true if `is_match` is true for any part of `text` between two of `delimiters`.
template <class Predicate>
bool has_matching_part(std::string_view text, std::string_view delimiters, Predicate is_match) {
  for (std::size_t start = 0, end = 0; end != kNotFound; start = end + 1) {
    end = text.find_first_of(delimiters, start);
    if (is_match(text.substr(start, end - start))) return true;
  }
  return false;
}

/// Classifies `cells`, which are neither a valid nor a mistyped board.
BoardMatch classify_repeated_tiles(const CellTokens& cells, bool has_wildcard) {
  const bool has_blank = has_wildcard || std::count_if(cells.values.begin(), cells.values.end(),
                                                       is_explicit_blank) == 1;
  const bool has_tiles = cells.size() >= kMinBoardCells && cells.find_max() < cells.size();
  return cells.error_message.empty() && has_blank && has_tiles ? BoardMatch::repeated_tiles
                                                               : BoardMatch::none;
}

}  // namespace

BoardMatch classify_cells(const CellTokens& cells) {
  const bool is_large = cells.size() >= kMinUnambiguousCells || cells.row_count > 1;
  if (is_valid_board(cells))
    return is_large || !cells.is_compact ? BoardMatch::valid : BoardMatch::short_number;
  // With one cell missing and the cell count as the blank, the largest value is size() + 1.
  if (cells.size() < kMinBoardCells || cells.find_max() > cells.size() + 1) return BoardMatch::none;
  const bool has_one_invalid_word = !cells.is_compact && cells.count(kInvalidCell) == 1;
  if (has_one_invalid_word || (is_large && count_distinct_cells(cells) + 1 >= cells.size()))
    return BoardMatch::mistyped;
  return classify_repeated_tiles(cells, /*has_wildcard=*/false);
}

BoardMatch classify_field(std::string_view text) {
  const CellTokens cells = tokenize_board(text);
  const BoardMatch match = classify_cells(cells);
  const bool is_other_text = cells.count(kInvalidCell) > 0 || text.find_first_of(".-") != kNotFound;
  if (match == BoardMatch::none || (match == BoardMatch::mistyped && is_other_text))
    return classify_repeated_tiles(cells, text.find('?') != kNotFound);
  return match;
}

bool is_valid_board(const CellTokens& cells) {
  return cells.error_message.empty() &&
         (is_valid_tile_set(cells.values) || starts_with_row_number(cells));
}

bool is_valid_with_explicit_blank(const CellTokens& cells) {
  return has_explicit_blank(cells.values) && is_valid_board(cells);
}

bool starts_with_row_number(const CellTokens& cells) {
  const std::span<const int> values = cells.values;
  const bool is_flat = cells.row_count == 0 && !cells.has_brackets;
  const int side = cells.size() > 16 && is_flat ? get_square_side(cells.size() - 1) : 0;
  if (side == 0 || !has_explicit_blank(values.subspan(1)) || !is_valid_tile_set(values.subspan(1)))
    return false;
  // If both ends are equal, the leading cells are also a board, and the last may be its distance.
  return values.front() != values.back() ||
         !may_be_within(make_board(values.first(side * side)), values.back());
}

bool contains_board(std::string_view text) {
  constexpr std::string_view kBoardChars = "0123456789 \t,;/|[](){}\"'_*xX";
  for (std::size_t start = 0; (start = text.find_first_of(kBoardChars, start)) != kNotFound;) {
    const std::size_t end = std::min(text.find_first_not_of(kBoardChars, start), text.size());
    std::string_view segment = text.substr(start, end - start);
    if (start > 0 && is_letter(text[start - 1])) {  // Skip the end of a preceding word.
      segment.remove_prefix(std::min(segment.find_first_not_of("xX_"), segment.size()));
    }
    if (segment.size() >= kMinBoardCells && is_board_segment(segment)) return true;
    start = end;
  }
  return has_matching_part(text, " \t,;", is_board_word);
}

// A number of 5 or more digits counts as a compact board. One of 4 digits counts only if it is a
// valid 2x2 board, and the line has too few cells to be a board itself.
bool contains_compact_board(const CellTokens& cells) {
  constexpr int kMaxAdjacentTiles = 9999;  // Two tiles with the space between them missing.
  return cells.max_large_number > kMaxAdjacentTiles ||
         (cells.size() < kMinBoardCells &&
          is_valid_board(CellTokens(str_cat(cells.max_large_number))));
}

bool contains_board_field(std::string_view text) {
  constexpr std::size_t kMinFieldBytes = 6;  // Excludes a number such as 1230, a valid 2x2 board.
  return has_matching_part(text, ",;\t", [text](std::string_view field) {
    return field.size() >= kMinFieldBytes && field != text && is_valid_board(CellTokens(field));
  });
}

int CellSet::insert_all(std::span<const int> cells) {
  int new_count = 0;
  std::uint64_t bits = inline_bits_;
  for (const int cell : cells) {
    const auto index = static_cast<std::size_t>(cell - kInvalidCell);
    if (cell == kInvalidCell || cell > kMaxCells) continue;
    if (index < kInlineCount) {
      new_count += static_cast<int>(~bits >> index & 1);
      bits |= std::uint64_t{1} << index;
    } else {
      if (index >= overflow_flags_.size()) overflow_flags_.resize(2 * index);
      new_count += 1 - std::exchange(overflow_flags_[index], 1);
    }
  }
  inline_bits_ = bits;
  return new_count;
}

bool CellSet::contains_majority(std::span<const int> cells) const {
  const auto is_present = [this](int cell) {
    const auto index = static_cast<std::size_t>(cell - kInvalidCell);
    return index < kInlineCount ? (inline_bits_ >> index & 1) != 0
                                : index < overflow_flags_.size() && overflow_flags_[index] != 0;
  };
  return 2 * std::count_if(cells.begin(), cells.end(), is_present) > std::ssize(cells);
}

int count_distinct_cells(const CellTokens& cells) { return CellSet().insert_all(cells.values); }

bool has_majority_overlap(const CellTokens& cells, const CellTokens& others) {
  CellSet set;
  set.insert_all(others.values);
  return set.contains_majority(cells.values);
}

}  // namespace slidebase
