#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stream/csv_parser.hpp"

namespace slidebase {

/// Returns true if `line` has a letter that is not a blank, and does not start as a board, a list
/// or a comment does.
bool may_be_header(std::string_view line);

/// Distinguishes a CSV header from a heading, by buffering lines until the format is known. In
/// input of boards, a header has a board column or is followed by a row that contains a board. In
/// input of attempts, where `options.detects_board` is false, a header has a moves column.
class HeaderDetector {
 public:
  struct PendingLine {
    std::string text;
    std::uint64_t line_number;
  };

  struct Result {
    std::vector<PendingLine> leading_lines;  ///< The lines before the header.
    std::optional<CsvParser> csv_parser;     ///< Set for a header of several columns.
    std::vector<PendingLine> data_lines;     ///< The lines after the header, or all lines.
  };

  explicit HeaderDetector(const ColumnOptions& options) : column_options_(options) {}

  bool has_pending_lines() const { return !pending_.empty(); }
  /// Returns true if `line` must be passed to add_line().
  bool needs_line(std::string_view line) const {
    return column_options_.detects_board ? has_pending_lines() || may_be_header(line)
                                         : !has_result_;
  }
  /// Buffers `line`. Returns nullopt while the result is undecided.
  std::optional<Result> add_line(std::string_view line, std::uint64_t line_number);
  /// Decides the format from the lines buffered so far, and returns those lines.
  Result flush_pending();

 private:
  std::optional<Result> detect_board_header(std::string_view line);
  std::optional<Result> detect_moves_header(std::string_view line);
  Result split_at_header(std::size_t header_index, std::optional<CsvParser> csv_parser);

  const ColumnOptions& column_options_;
  std::vector<PendingLine> pending_;
  std::optional<CsvParser> candidate_;
  std::size_t candidate_index_ = 0;  // The candidate header's index in pending_.
  int candidate_score_ = 0;
  bool has_result_ = false;  // Input of attempts has at most one header.
};

}  // namespace slidebase
