#include "parse/blank_detection.hpp"

#include <algorithm>

#include "parse/board_classifier.hpp"
#include "parse/characters.hpp"
#include "puzzle/permutation.hpp"
#include "util/string_format.hpp"

namespace slidebase {
namespace {

constexpr int kHexB = 11;

/// Returns true if `cells` contains each tile once. A blank symbol counts as 0.
bool is_permutation(std::span<const int> cells) {
  return cells.size() >= kMinBoardCells &&
         is_tile_permutation(cells, [](int cell) { return cell == kBlankSymbol ? 0 : cell; });
}

/// Converts the letter b to 11, and every other negative cell code to 0.
int to_literal_tile(int cell) { return cell == kLetterB ? kHexB : std::max(cell, 0); }

/// Applies `renumber` to `cells` only if the result is a permutation, and returns whether it is.
template <class Renumber>
bool try_renumber(std::span<int> cells, const Renumber& renumber) {
  std::vector<int> tiles(cells.size());
  std::transform(cells.begin(), cells.end(), tiles.begin(), renumber);
  if (!is_permutation(tiles)) return false;
  std::copy(tiles.begin(), tiles.end(), cells.begin());
  return true;
}

/// Returns the offset in `text` of the only empty string or empty field, or kNotFound if there is
/// not exactly one. A leading or trailing empty field counts only if there is no interior
/// candidate.
std::size_t find_empty_field(std::string_view text) {
  const auto is_delimiter = [](char c) { return c == ',' || c == '\t' || c == ';'; };
  const auto is_cell_char = [](char c) { return parse_cell_char(c) != kInvalidCell; };
  const std::size_t cells_begin =
      std::find_if(text.begin(), text.end(), is_cell_char) - text.begin();
  const std::size_t cells_end =
      text.rend() - std::find_if(text.rbegin(), text.rend(), is_cell_char);
  if (cells_begin >= cells_end) return kNotFound;

  std::vector<std::size_t> candidates;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    const std::size_t next = text.find_first_not_of(' ', offset + 1);
    if (next == kNotFound) break;
    const bool is_quote = text[offset] == '"' || text[offset] == '\'';
    const bool opens_string = is_quote && (offset == 0 || !is_cell_char(text[offset - 1]));
    const bool are_delimiters = is_delimiter(text[offset]) && is_delimiter(text[next]);
    if ((opens_string && text[next] == text[offset]) ||
        (are_delimiters && cells_begin < offset && offset < cells_end)) {
      candidates.push_back(offset + 1);
    }
    offset = next - 1;
  }
  if (candidates.empty() && cells_begin > 0 && is_delimiter(text[cells_begin - 1]))
    candidates.push_back(0);
  if (candidates.size() <= 1 && cells_end < text.size() && is_delimiter(text[cells_end]) &&
      !is_close_bracket(text.back()) && (candidates.empty() || candidates[0] == 0)) {
    candidates.push_back(cells_end + 1);
  }
  return candidates.size() == 1 ? candidates[0] : kNotFound;
}

/// The byte offsets [start, end) of one cell in a row.
struct CellSpan {
  std::size_t start;
  std::size_t end;
};

/// Returns the span of each cell before any #. If `is_compact`, each character is a cell.
std::vector<CellSpan> find_cell_spans(std::string_view row, bool is_compact) {
  std::vector<CellSpan> spans;
  for (std::size_t offset = 0; offset < row.size() && row[offset] != '#'; ++offset) {
    if (parse_cell_char(row[offset]) == kInvalidCell) continue;
    if (is_compact || spans.empty() || spans.back().end < offset) spans.push_back({offset, offset});
    ++spans.back().end;
  }
  return spans;
}

/// Returns the span of `full` that `row` lacks, if all other spans agree on `edge` (start or end).
std::optional<CellSpan> find_missing_span(const std::vector<CellSpan>& row,
                                          const std::vector<CellSpan>& full,
                                          std::size_t CellSpan::* edge) {
  const auto is_aligned = [edge](const CellSpan& a, const CellSpan& b) {
    return a.*edge == b.*edge;
  };
  const auto [rest, missing] = std::mismatch(row.begin(), row.end(), full.begin(), is_aligned);
  if (!std::equal(rest, row.end(), missing + 1, is_aligned)) return {};
  return *missing;
}

}  // namespace

void convert_to_tiles(std::span<int> cells) {
  const auto contains = [cells](int cell) {
    return std::count(cells.begin(), cells.end(), cell) > 0;
  };
  const auto cell_count = static_cast<int>(cells.size());
  if (!has_explicit_blank(cells)) {
    // The blank may be written as the cell count, or as b.
    if (try_renumber(cells,
                     [=](int cell) { return cell == cell_count ? 0 : to_literal_tile(cell); }))
      return;
    if (try_renumber(cells, [](int cell) { return cell == kLetterB ? 0 : cell; })) return;
  } else if (contains(kMinusOne) && contains(0)) {
    // The blank is -1, and tiles are numbered from 0.
    if (try_renumber(cells, [](int cell) { return cell < kMinusOne ? kInvalidCell : cell + 1; }))
      return;
  }
  std::transform(cells.begin(), cells.end(), cells.begin(), to_literal_tile);
}

bool is_valid_tile_set(std::span<const int> cells) {
  if (is_permutation(cells)) return true;
  const auto is_too_large = [&](int cell) {
    return cell > std::ssize(cells) || cell == kInvalidCell;
  };
  if (std::any_of(cells.begin(), cells.end(), is_too_large)) return false;
  std::vector<int> tiles(cells.begin(), cells.end());
  convert_to_tiles(tiles);
  return is_permutation(tiles);
}

std::optional<CellTokens> tokenize_with_implicit_blank(std::string_view text) {
  std::string patched = normalize_punctuation(text);
  if (const std::size_t hash = patched.find('#'); hash != kNotFound) {
    patched[hash] = '_';
  } else if (const std::size_t field_offset = find_empty_field(patched);
             field_offset != kNotFound) {
    patched.insert(field_offset, " _ ");
  } else {
    return {};
  }
  CellTokens cells(patched);
  const auto blank_count =
      std::count_if(cells.values.begin(), cells.values.end(), is_explicit_blank);
  if (!cells.error_message.empty() || blank_count != 1) return {};
  return cells;
}

CellTokens tokenize_board(std::string_view text) {
  CellTokens cells(text);
  if (cells.error_message.empty() && has_explicit_blank(cells.values)) return cells;
  std::optional<CellTokens> with_blank = tokenize_with_implicit_blank(text);
  return with_blank && is_valid_board(*with_blank) ? std::move(*with_blank) : std::move(cells);
}

bool may_have_space_blank(std::string_view row) {
  // A single interior space may be the blank of a compact row, as in "4 5".
  return row.starts_with(' ') || row.ends_with(' ') || row.find("  ") != kNotFound ||
         std::count(row.begin(), row.end(), ' ') == 1;
}

std::optional<CellTokens> tokenize_with_space_blank(std::string_view row,
                                                    std::string_view full_row) {
  std::string patched = normalize_punctuation(row);
  const CellTokens full(full_row);
  const std::vector<CellSpan> spans = find_cell_spans(patched, full.is_compact);
  const std::vector<CellSpan> full_spans =
      find_cell_spans(normalize_punctuation(full_row), full.is_compact);
  if (spans.size() + 1 != full_spans.size()) return {};
  std::optional<CellSpan> missing = find_missing_span(spans, full_spans, &CellSpan::end);
  if (!missing) missing = find_missing_span(spans, full_spans, &CellSpan::start);
  if (!missing || missing->start >= patched.size() || patched[missing->start] != ' ') return {};
  patched[missing->start] = '_';
  return CellTokens(patched);
}

std::string format_cell_limit_error() {
  return str_cat("a board may have at most ", format_thousands(kMaxCells), " cells");
}

}  // namespace slidebase
