#include "lookup/csv_writer.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "parse/characters.hpp"
#include "util/enum_names.hpp"

namespace slidebase::cli {
namespace {

/// JSON objects may have different keys, so up to this many rows are buffered before the header.
constexpr std::size_t kMaxPendingRows = 10'000;

/// Whether `c` ends a field in some spreadsheet, whichever list separator that uses.
bool is_field_boundary(char c) {
  return c == ',' || c == ';' || c == '|' || (c >= '\t' && c <= '\r');
}

/// Whether `text` is a sign and a number in any locale, such as -1,5, -2.5E-3 or +4%.
bool is_signed_number(std::string_view text) {
  const auto is_signed = [](std::string_view part) {
    return part.size() > 1 && (part[0] == '-' || part[0] == '+') &&
           part.find_first_not_of("0123456789.,", 1) == std::string_view::npos;
  };
  if (text.ends_with('%')) text.remove_suffix(1);
  const std::size_t exponent = text.find_first_of("eE");
  return is_signed(text.substr(0, exponent)) &&
         (exponent == std::string_view::npos || is_signed(text.substr(exponent + 1)));
}

/// Whether a spreadsheet would evaluate a field that starts with `text`. The prefixes are OWASP's.
bool is_formula(std::string_view text) {
  constexpr std::array<std::string_view, 8> kPrefixes{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  const auto is_prefix = [text](std::string_view prefix) { return text.starts_with(prefix); };
  return std::any_of(kPrefixes.begin(), kPrefixes.end(), is_prefix) && !is_signed_number(text);
}

/// Appends `cell` and `separator`. A spreadsheet with another list separator ignores the quotes, so
/// a formula gets an apostrophe after every field boundary, and not only at the start.
void append_cell(std::string& out, std::string_view cell, char separator) {
  const auto is_special = [](char c) { return c == '"' || is_field_boundary(c); };
  if ((cell.empty() || is_alphanumeric(cell[0])) &&
      std::none_of(cell.begin(), cell.end(), is_special)) {
    out.append(cell) += separator;
    return;
  }
  // A comma or | needs quotes only if it is `separator`; other field boundaries always do.
  const auto needs_quotes = [separator](char c) {
    return c == '"' || c == separator || (c != '|' && c != ',' && is_field_boundary(c));
  };
  const bool is_quoted = std::any_of(cell.begin(), cell.end(), needs_quotes);
  if (is_quoted) out += '"';
  // OWASP also treats a leading tab or line break as a formula prefix.
  if (!cell.empty() && cell[0] >= '\t' && cell[0] <= '\r') out += '\'';
  bool starts_field = true;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    const char c = cell[i];
    // Some spreadsheets trim spaces before an =.
    const bool is_indented = i > 0 && cell[i - 1] == ' ';
    if (starts_field && (is_indented ? c == '=' : is_formula(cell.substr(i)))) out += '\'';
    if (c == '"') out += c;
    out += c;
    starts_field = is_field_boundary(c) || (starts_field && (c == '"' || c == ' '));
  }
  if (is_quoted) out += '"';
  out += separator;
}

}  // namespace

CsvWriter::CsvWriter(std::string& out, std::vector<std::string_view> result_columns)
    : out_(out),
      result_columns_(std::move(result_columns)),
      result_cells_(result_columns_.size()) {}

void CsvWriter::write_string(std::string_view name, std::string_view value) {
  const auto column = std::find(result_columns_.begin(), result_columns_.end(),
                                group_name_.empty() ? name : group_name_);
  if (column == result_columns_.end()) return;
  std::string& cell = result_cells_[column - result_columns_.begin()];
  const bool may_contain_spaces = group_name_ == "solutions" || group_name_ == "hardest";
  if (!cell.empty()) cell += may_contain_spaces ? "; " : " ";
  if (!group_name_.empty() && !name.empty()) cell.append(name) += '=';
  cell += value;
}

// Column names may repeat, as the empty name often does, so each column is matched at most once.
const std::vector<std::size_t>& CsvWriter::map_columns(const RawRecord& record) {
  if (std::exchange(last_names_, record.names) == record.names) return column_indices_;
  std::multimap<std::string, std::size_t> unmatched;
  for (std::size_t i = 0; i < input_columns_.size(); ++i) unmatched.emplace(input_columns_[i], i);
  column_indices_.clear();
  for (const std::string& name : *record.names) {
    if (const auto match = unmatched.lower_bound(name);
        match != unmatched.end() && match->first == name) {
      column_indices_.push_back(unmatched.extract(match).mapped());
    } else {
      column_indices_.push_back(input_columns_.size());
      input_columns_.push_back(name);
    }
  }
  return column_indices_;
}

void CsvWriter::end_row(const RawRecord& record, std::string_view board, std::string_view goal) {
  Row row{{}, std::exchange(result_cells_, std::vector<std::string>(result_columns_.size()))};
  // True only for the first row.
  if (pending_rows_.empty() && header_input_count_ == SIZE_MAX) {
    separator_ = record.separator;
    if (record.has_byte_order_mark) out_ += "\uFEFF";
  }
  if (record.names) {
    const std::vector<std::size_t>& indices = map_columns(record);
    row.input_cells.resize(input_columns_.size());
    for (std::size_t i = 0; i < std::min(indices.size(), record.values.size()); ++i)
      row.input_cells[indices[i]] = record.values[i];
    if (record.board_column && !board.empty())
      row.input_cells[indices[*record.board_column]] = board;
    if (record.goal_column && !goal.empty()) row.input_cells[indices[*record.goal_column]] = goal;
  }
  pending_rows_.push_back(std::move(row));
  const bool can_defer = record.is_json_object && header_input_count_ == SIZE_MAX;
  if (!can_defer || pending_rows_.size() >= kMaxPendingRows) flush_rows();
}

void CsvWriter::finish() {
  if (!pending_rows_.empty() || header_input_count_ == SIZE_MAX) flush_rows();
}

void CsvWriter::flush_rows() {
  if (header_input_count_ != input_columns_.size()) append_header();
  for (const Row& row : pending_rows_) append_row(row);
  pending_rows_.clear();
}

void CsvWriter::append_header() {
  // A column that appears after the header was written starts a new table, after an empty line.
  if (std::exchange(header_input_count_, input_columns_.size()) != SIZE_MAX) out_ += '\n';
  const auto is_result_column = [this](const std::string& name) {
    return std::any_of(result_columns_.begin(), result_columns_.end(),
                       [&](std::string_view column) { return equals_ignore_case(name, column); });
  };
  // Prefix an input column that has the name of a result column, until its name is unique.
  for (std::string name : input_columns_) {
    for (bool has_conflict = is_result_column(name); has_conflict;) {
      name.insert(0, "input_");
      has_conflict =
          std::find(input_columns_.begin(), input_columns_.end(), name) != input_columns_.end();
    }
    append_cell(out_, name, separator_);
  }
  for (const std::string_view name : result_columns_) append_cell(out_, name, separator_);
  out_.back() = '\n';
}

void CsvWriter::append_row(const Row& row) {
  for (const std::string& cell : row.input_cells) append_cell(out_, cell, separator_);
  out_.append(input_columns_.size() - row.input_cells.size(), separator_);
  for (const std::string& cell : row.result_cells) append_cell(out_, cell, separator_);
  out_.back() = '\n';
}

}  // namespace slidebase::cli
