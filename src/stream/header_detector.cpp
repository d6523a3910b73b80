#include "stream/header_detector.hpp"

#include <algorithm>

#include "parse/blank_detection.hpp"
#include "parse/board_classifier.hpp"
#include "parse/characters.hpp"
#include "parse/line_classifier.hpp"
#include "stream/attempt_format.hpp"

namespace slidebase {
namespace {

constexpr std::size_t kMaxPendingLines = 200;

/// Scores a candidate header. A real header has more names than a title above it, and more
/// recognized names than a row below it.
int score_header(const ColumnMapper& columns) {
  const std::vector<std::string>& names = columns.get_names();
  const auto unnamed_count = std::count(names.begin(), names.end(), "");
  return static_cast<int>(std::ssize(names) - unnamed_count) + 2 * columns.count_recognized_names();
}

}  // namespace

bool may_be_header(std::string_view line) {
  if (line.empty() || is_digit(line[0]) || is_open_bracket(line[0]) || line.starts_with("# "))
    return false;
  // UTF-8 lead bytes from 0xC3 start letters, except 0xE2, which starts box-drawing characters.
  const auto is_name_char = [](char c) {
    const auto byte = static_cast<unsigned char>(c);
    return (is_letter(c) && c != 'x') || (byte >= 0xC3 && byte != 0xE2);
  };
  return std::any_of(line.begin(), line.end(), is_name_char);
}

std::optional<HeaderDetector::Result> HeaderDetector::add_line(std::string_view line,
                                                               std::uint64_t line_number) {
  pending_.push_back({std::string(line), line_number});
  std::optional<Result> result =
      column_options_.detects_board ? detect_board_header(line) : detect_moves_header(line);
  if (!result && pending_.size() >= kMaxPendingLines) return flush_pending();
  return result;
}

// Tests `line` as a row that confirms `candidate_`, then as a better candidate header.
std::optional<HeaderDetector::Result> HeaderDetector::detect_board_header(std::string_view line) {
  const bool is_continuation = candidate_ && candidate_->get_splitter().get_pending_bytes() > 0;
  if (candidate_ && !candidate_->get_splitter().split_line(line)) return {};
  const std::size_t field_count = candidate_ ? candidate_->get_splitter().get_fields().size() : 0;
  const bool is_row =
      field_count > 1 && (field_count <= candidate_->get_columns().get_names().size() ||
                          candidate_->get_splitter().get_fields().back().empty());
  // A row with extra or missing fields is one invalid record, and does not rule out the header.
  const bool is_long_row = !is_row && field_count > 1 && !is_valid_board(tokenize_board(line));
  // The line directly below a header with recognized names does not rule it out either.
  const bool is_first_row = candidate_ && pending_.size() == candidate_index_ + 2 &&
                            candidate_->get_columns().count_recognized_names() > 0;
  if ((is_row || is_long_row) &&
      candidate_->get_columns().has_board_candidate(candidate_->get_splitter().get_fields()))
    return split_at_header(candidate_index_, std::move(candidate_));

  std::optional<CsvParser> header =
      is_continuation ? std::nullopt : CsvParser::from_header(line, column_options_);
  if (header && (!is_row || header->get_columns().has_board_column() ||
                 score_header(header->get_columns()) > candidate_score_)) {
    candidate_ = std::move(header);
    candidate_index_ = pending_.size() - 1;
    candidate_score_ = score_header(candidate_->get_columns());
    if (candidate_->get_columns().has_board_column())
      return split_at_header(candidate_index_, std::move(candidate_));
  } else if (!candidate_ || (!is_row && !is_long_row && !is_first_row &&
                             classify_line(line) > LineKind::separator)) {
    return flush_pending();
  }
  return {};
}

std::optional<HeaderDetector::Result> HeaderDetector::detect_moves_header(std::string_view line) {
  std::optional<CsvParser> header = CsvParser::from_header(line, column_options_);
  // from_header() requires several columns, so test a single word as a one-column header.
  const bool has_moves_column =
      header ? header->get_columns().has_moves_column()
             : line.find(' ') == kNotFound &&
                   ColumnMapper({std::string(line)}, column_options_).has_moves_column();
  if (!has_moves_column) return {};
  return split_at_header(pending_.size() - 1, std::move(header));
}

HeaderDetector::Result HeaderDetector::split_at_header(std::size_t header_index,
                                                       std::optional<CsvParser> csv_parser) {
  Result result{/*leading_lines=*/{},
                std::move(csv_parser),
                {pending_.begin() + header_index + 1, pending_.end()}};
  pending_.resize(header_index);
  result.leading_lines = std::exchange(pending_, {});
  candidate_.reset();
  has_result_ = true;
  return result;
}

HeaderDetector::Result HeaderDetector::flush_pending() {
  // Above attempts, a header without a moves column is accepted, so that each row reports that.
  for (std::size_t i = 0; i < pending_.size() && !column_options_.detects_board; ++i) {
    const std::string& line = pending_[i].text;
    if (classify_line(line) <= LineKind::separator) continue;
    if (is_attempt(split_label(line).body)) break;
    if (std::optional<CsvParser> header = CsvParser::from_header(line, column_options_))
      return split_at_header(i, std::move(header));
  }
  candidate_.reset();
  has_result_ = true;
  return {/*leading_lines=*/{}, /*csv_parser=*/{}, std::exchange(pending_, {})};
}

}  // namespace slidebase
