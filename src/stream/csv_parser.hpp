#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parse/column_mapper.hpp"

namespace slidebase {

/// Splits rows into fields, quoted as in RFC 4180.
class FieldSplitter {
 public:
  explicit FieldSplitter(char delimiter) : delimiter_(delimiter) {}

  char get_delimiter() const { return delimiter_; }
  /// Returns false if a quoted field continues on the next line.
  bool split_line(std::string_view line);
  /// Returns the unquoted, trimmed fields of the last complete row. Invalidated by split_line() and
  /// by moving the splitter.
  ColumnMapper::Values get_fields() const { return fields_; }
  /// Returns the buffered size of an incomplete row, or 0 if there is none.
  std::size_t get_pending_bytes() const { return in_quotes_ ? text_.size() + 1 : 0; }

 private:
  char delimiter_;
  std::string text_;                     // The concatenated fields of the current row.
  std::vector<std::size_t> field_ends_;  // The end offset of each field in text_.
  std::vector<std::string_view> fields_;
  bool in_quotes_ = false;
};

/// Parses the CSV or TSV rows that follow a header.
class CsvParser {
 public:
  /// Returns a parser if `line` could be a header: several fields that are names. Detects the
  /// delimiter. `options` must outlive the parser.
  static std::optional<CsvParser> from_header(std::string_view line, const ColumnOptions& options);

  ColumnMapper& get_columns() { return columns_; }
  FieldSplitter& get_splitter() { return splitter_; }

  /// Returns true if `line` completes a record, which is written to `record`. Skips empty rows,
  /// comments and separator lines. A new header with a board column replaces the current header.
  bool parse_line(std::string_view line, Record& record);

 private:
  CsvParser(char delimiter, std::vector<std::string> names, const ColumnOptions& options)
      : splitter_(delimiter), columns_(std::move(names), options), column_options_(&options) {}

  bool skip_non_data_line(std::string_view line);

  FieldSplitter splitter_;
  ColumnMapper columns_;
  const ColumnOptions* column_options_;
};

}  // namespace slidebase
