#include "stream/csv_parser.hpp"

#include <algorithm>

#include "parse/board_classifier.hpp"
#include "parse/characters.hpp"
#include "parse/line_classifier.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// Returns true if `field` has a letter, and is neither a cell nor a labeled value.
bool is_column_name(std::string_view field) {
  const CellTokens cells(field);
  const bool is_cell = cells.size() == 1 && cells.error_message.empty();
  return count_chars(field, is_word_char) > 0 && !is_cell &&
         field.find_first_of(":=") >= field.size() - 1;
}

}  // namespace

bool FieldSplitter::split_line(std::string_view line) {
  if (in_quotes_) {
    text_ += '\n';
  } else {
    text_.clear();
    field_ends_.clear();
  }
  // Appends the text before `stop` to `text_`, consumes `stop`, and returns whether it was found.
  const auto consume_until = [&](char stop) {
    const std::size_t end = std::min(line.find(stop), line.size());
    const bool found = end < line.size();
    text_ += line.substr(0, end);
    line.remove_prefix(end + (found ? 1 : 0));
    return found;
  };
  for (bool has_more = true; has_more; field_ends_.push_back(text_.size())) {
    const std::size_t start = line.find_first_not_of(' ');
    if (!in_quotes_ && start != kNotFound && line[start] == '"') {
      in_quotes_ = true;
      line.remove_prefix(start + 1);
    }
    while (in_quotes_) {
      if (!consume_until('"')) return false;
      in_quotes_ = line.starts_with('"');
      if (!in_quotes_) break;
      text_ += '"';
      line.remove_prefix(1);
    }
    has_more = consume_until(delimiter_);
  }
  fields_.clear();
  std::size_t start = 0;
  for (const std::size_t end : field_ends_) {
    fields_.push_back(trim({text_.data() + start, end - start}));
    start = end;
  }
  return true;
}

std::optional<CsvParser> CsvParser::from_header(std::string_view line,
                                                const ColumnOptions& options) {
  const std::string normalized = normalize_punctuation(line);
  // "x,2,3;1,5,4 # note" and "Board: ,2,3" are boards, valid or mistyped.
  const auto [label, body] =
      split_label(std::string_view(normalized).substr(0, normalized.find(" #")));
  const bool has_one_name = label.find_first_of("\t,;|") == kNotFound;
  const std::string_view content = has_one_name ? body : label;
  if (CellTokens(content).error_message.empty() && count_chars(content, is_digit) > 0) return {};
  std::optional<CsvParser> best;
  for (const char delimiter : {'\t', ',', ';', '|'}) {
    FieldSplitter splitter(delimiter);
    if (normalized.find(delimiter) == kNotFound || !splitter.split_line(normalized)) continue;
    const ColumnMapper::Values fields = splitter.get_fields();
    // "board,867254301" is a labeled board, not a header.
    if (std::any_of(fields.begin(), fields.end(), contains_board)) return {};
    // Use the original punctuation in the names, unless that changes the field count.
    FieldSplitter verbatim(delimiter);
    const bool is_verbatim =
        verbatim.split_line(line) && verbatim.get_fields().size() == fields.size();
    const ColumnMapper::Values header = is_verbatim ? verbatim.get_fields() : fields;
    CsvParser csv(delimiter, {header.begin(), header.end()}, options);
    // Accept a header with a required column at once; otherwise prefer the most fields, if no field
    // is a number.
    const bool is_definite = csv.columns_.has_board_column() ||
                             (!options.detects_board && csv.columns_.has_moves_column());
    if (fields.size() > 1 && is_definite) return csv;

    const auto name_count = std::count_if(fields.begin(), fields.end(), is_column_name);
    const auto number_count =
        std::count_if(fields.begin(), fields.end(), [](std::string_view field) {
          return !field.empty() && !is_column_name(field) && is_digit(field.back());
        });
    const std::size_t best_field_count = best ? best->columns_.get_names().size() : 1;
    if (name_count > 0 && number_count == 0 && fields.size() > best_field_count)
      best = std::move(csv);
  }
  return best;
}

// Returns true for an empty row, a comment, a separator line or a header. Adopts a new header.
bool CsvParser::skip_non_data_line(std::string_view line) {
  const ColumnMapper::Values fields = splitter_.get_fields();
  const LineKind kind = classify_line(line);
  // Ids, spreadsheet errors and some boards also start with #.
  const bool is_comment =
      kind == LineKind::comment && (fields.size() < columns_.get_names().size() ||
                                    (line.starts_with("# ") && !contains_board(fields[0])));
  const auto is_empty = [](std::string_view field) { return field.empty(); };
  if (kind == LineKind::separator || is_comment ||
      std::all_of(fields.begin(), fields.end(), is_empty)) {
    return true;
  }
  std::optional<CsvParser> header = from_header(line, *column_options_);
  if (!header || header->columns_.get_names() == columns_.get_names()) return header.has_value();
  if (!header->columns_.has_board_column()) return false;
  *this = std::move(*header);
  return true;
}

bool CsvParser::parse_line(std::string_view line, Record& record) {
  const bool is_continuation = splitter_.get_pending_bytes() > 0;
  if (!splitter_.split_line(line)) return false;
  const ColumnMapper::Values fields = splitter_.get_fields();
  // A row that has three digits in one field is data, unless it starts with #.
  const auto resembles_data = [](std::string_view field) {
    int digit_count = 0;
    return std::any_of(field.begin(), field.end(),
                       [&](char c) { return is_digit(c) && ++digit_count == 3; });
  };
  const bool is_data =
      !line.starts_with('#') && std::any_of(fields.begin(), fields.end(), resembles_data);
  if (!is_continuation && !is_data && skip_non_data_line(line)) return false;
  const std::vector<std::string>& names = columns_.get_names();
  // Skip a repeated header that has a line break in a quoted name.
  if (is_continuation && std::equal(fields.begin(), fields.end(), names.begin(), names.end()))
    return false;
  columns_.fill_record(fields, record);
  if (record.metadata.raw_record) record.metadata.raw_record->separator = splitter_.get_delimiter();

  // Unquoted moves may overflow into unnamed trailing columns. Report that instead of truncating.
  std::size_t named_count = names.size();
  while (named_count > 1 && names[named_count - 1].empty()) --named_count;
  const std::size_t max_fields =
      columns_.is_moves_column(named_count - 1) ? named_count : names.size();
  for (std::size_t i = max_fields; i < fields.size(); ++i) {
    if (fields[i].empty()) continue;
    record.error = make_input_error("expected ", max_fields, " fields as in the header, found ",
                                    fields.size(), "; quote any field that contains ",
                                    quote_excerpt(std::string(1, splitter_.get_delimiter())));
  }
  return true;
}

}  // namespace slidebase
