#pragma once

#include <string>
#include <vector>

#include "api/result_writer.hpp"
#include "slidebase/reader.hpp"

namespace slidebase::cli {

/// Appends CSV rows to a string. Each row has the input record's columns, then the result columns.
/// The first record determines the separator and the byte order mark.
class CsvWriter final : public ResultWriter {
 public:
  /// Fields whose names are not in `result_columns` are ignored. `out` must outlive the writer.
  CsvWriter(std::string& out, std::vector<std::string_view> result_columns);

  /// Ends the row for `record`. If not empty, `board` and `goal` replace the record's own cells, in
  /// a format whose leading zeros a spreadsheet preserves.
  void end_row(const RawRecord& record, std::string_view board = {}, std::string_view goal = {});
  /// Appends the pending rows, and the header if none has been written.
  void finish();

  /// A null list item, whose `name` is empty, is written as "?", and any other null as no text.
  void write_null(std::string_view name) override { write_string(name, name.empty() ? "?" : ""); }
  void write_bool(std::string_view name, bool value) override {
    write_string(name, value ? "true" : "false");
  }
  void write_integer(std::string_view name, std::int64_t value) override {
    write_string(name, str_cat(value));
  }
  void write_decimal(std::string_view name, Decimal value) override {
    write_string(name, value.str());
  }
  /// Unlike the base class, accepts arbitrary text. The values of a group share one cell, in
  /// which a map's entries are written as name=value.
  void write_string(std::string_view name, std::string_view value) override;
  void begin_group(std::string_view name, GroupKind) override { group_name_ = name; }
  void end_group() override { group_name_ = {}; }
  void end_object() override { end_row({}); }

 private:
  struct Row {
    std::vector<std::string> input_cells;  // Indexed like input_columns_; may be shorter.
    std::vector<std::string> result_cells;
  };

  /// Returns the index in `input_columns_` of each column of `record`, adding any new columns.
  const std::vector<std::size_t>& map_columns(const RawRecord& record);
  void flush_rows();
  void append_header();
  void append_row(const Row& row);

  std::string& out_;
  std::vector<std::string_view> result_columns_;
  std::vector<std::string> result_cells_;  // The result cells of the current row.
  std::string_view group_name_;
  char separator_ = ',';

  std::vector<std::string> input_columns_;  // The input column names seen so far.
  /// The number of input columns in the last header, or SIZE_MAX if no header has been written.
  std::size_t header_input_count_ = SIZE_MAX;
  RawRecord::SharedNames last_names_;
  std::vector<std::size_t> column_indices_;  // Cached map_columns() result for last_names_.
  std::vector<Row> pending_rows_;
};

}  // namespace slidebase::cli
