#include "slidebase/reader.hpp"

#include <algorithm>

#include "parse/board_classifier.hpp"
#include "parse/characters.hpp"
#include "parse/line_classifier.hpp"
#include "parse/line_splitter.hpp"
#include "stream/attempt_format.hpp"
#include "stream/batch_builder.hpp"
#include "stream/header_detector.hpp"
#include "stream/json.hpp"
#include "stream/list_splitter.hpp"
#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase {

namespace {

/// Returns true if `line` has a number, or nothing, after any grid border. Such a line starts
/// neither a list nor a header.
bool starts_as_grid_row(std::string_view line) {
  const auto is_border = [](char c) { return c == ' ' || c == '|' || c == '+' || c == '-'; };
  line.remove_prefix(get_prefix(line, is_border).size());
  return line.empty() || is_digit(line[0]);
}

}  // namespace

/// Splits the input into lines, and dispatches each line to the parser for its format.
class BoardReader::Impl final : ListSplitter::Listener {
 public:
  Impl(const Config& config, BoardReader::Listener& listener)
      : batch_builder_(config, listener),
        line_parser_(batch_builder_.get_config().shape_constraints, batch_builder_),
        list_splitter_(batch_builder_.get_config().shape_constraints, *this),
        header_detector_(batch_builder_.get_config().columns),
        json_parser_(batch_builder_.get_config().columns),
        has_attempts_(config.attempted_board) {}

  void feed(std::string_view bytes) {
    line_splitter_.feed(bytes);
    process_lines();
    batch_builder_.flush();
  }

  void finish() {
    line_splitter_.close();
    process_lines();
    flush_header_lines();
    apply_header_result(header_detector_.flush_pending());
    list_splitter_.finish();
    line_parser_.finish();
    if (get_pending_row_bytes() > 0)
      batch_builder_.on_invalid_board(make_input_error("a quoted field has no closing quote"),
                                      row_line_number_);
    batch_builder_.finish();
  }

 private:
  void process_lines() {
    for (LineSplitter::Line line; read_line(line);) {
      is_fast_path_sample_ = false;
      line_number_ = line.number;
      if (has_no_open_format() && starts_as_grid_row(line.text)) {
        is_fast_path_sample_ = line_parser_.parse_line(line.text, line_number_);
      } else if (!buffer_header_line(line.text)) {
        dispatch_line(line.text);
      }
      if (!is_fast_path_sample_ || line.terminator_bytes == 0) continue;
      // Try the fixed-format fast path on the lines that follow.
      const std::string_view raw_line(line.text.data(), line.text.size() + line.terminator_bytes);
      line_splitter_.skip_lines(batch_builder_.parse_matching_lines(
                                    raw_line, line_splitter_.get_unread_bytes(), line_number_ + 1),
                                raw_line.size());
    }
    process_partial_list();
  }

  /// Returns true if the next line cannot continue a list, a header, CSV or attempts.
  bool has_no_open_format() const {
    return !csv_parser_ && !has_attempts_ && !in_long_list_ && list_splitter_.is_idle() &&
           header_lines_.empty() && !header_detector_.has_pending_lines();
  }

  /// Flushes the batch before propagating an error, so that earlier boards are still reported.
  bool read_line(LineSplitter::Line& line) try {
    return line_splitter_.read_line(line);
  } catch (const Error&) {
    batch_builder_.flush();
    throw;
  }

  /// Streams a long unterminated line to the list splitter, because a list has no length limit.
  void process_partial_list() {
    constexpr std::size_t kMinStreamedBytes = 1 << 20;
    const auto [text, line_number, terminator_bytes] = line_splitter_.get_partial_line();
    if (text.size() < kMinStreamedBytes) return;
    flush_header_lines();
    if (csv_parser_ || has_attempts_) return;
    line_number_ = line_number;
    if (!in_long_list_ && !try_continue_list(text, /*ends_line=*/false) &&
        !try_start_list(text, /*ends_line=*/false))
      return;
    // try_continue_list() or try_start_list() has already passed on the first fragment of the line.
    if (std::exchange(in_long_list_, true))
      list_splitter_.feed(text, line_number_, /*ends_line=*/false);
    line_splitter_.discard_partial_line();
  }

  /// Buffers the lines of a possible header that has a line break in a quoted name. Returns true if
  /// `text` was consumed.
  bool buffer_header_line(std::string_view text) {
    constexpr std::size_t kMaxHeaderLines = 50;
    constexpr std::size_t kMaxHeaderLineBytes = 1 << 16;
    if (header_lines_.empty() && (csv_parser_ || list_splitter_.is_active() || in_long_list_ ||
                                  !(header_detector_.has_pending_lines() || may_be_header(text))))
      return false;
    const bool has_odd_quotes = std::count(text.begin(), text.end(), '"') % 2 == 1;
    if (header_lines_.empty() && !has_odd_quotes) return false;
    if (header_lines_.size() == kMaxHeaderLines || text.size() > kMaxHeaderLineBytes ||
        text.starts_with('{') || contains_board(text)) {
      flush_header_lines();
      return false;
    }
    header_lines_.push_back({std::string(text), line_number_});
    // The first line opens a quote, and the next line with an odd quote count closes it.
    if (header_lines_.size() == 1 || !has_odd_quotes) return true;
    std::string header;
    for (const HeaderDetector::PendingLine& line : header_lines_) header += line.text + '\n';
    header.pop_back();
    if (CsvParser::from_header(header, batch_builder_.get_config().columns))
      header_lines_ = {{header, header_lines_[0].line_number}};
    flush_header_lines();
    return true;
  }

  void flush_header_lines() {
    const std::uint64_t current_line = line_number_;
    for (const auto& [text, line_number] : std::exchange(header_lines_, {})) {
      line_number_ = line_number;
      dispatch_line(text);
    }
    line_number_ = current_line;
    is_fast_path_sample_ = false;
  }

  /// Passes `text` to the open list and returns true, or else ends that list.
  bool try_continue_list(std::string_view text, bool ends_line) {
    if (list_splitter_.is_active() && !list_splitter_.is_continuation(text))
      list_splitter_.finish();
    if (!list_splitter_.is_active()) return false;
    list_splitter_.feed(text, line_number_, ends_line);
    return true;
  }

  void dispatch_line(std::string_view text) {
    if (std::exchange(in_long_list_, false))
      return list_splitter_.feed(text, line_number_, /*ends_line=*/true);
    if (try_continue_list(text, /*ends_line=*/true) || list_splitter_.is_orphan_row(text)) return;
    if (csv_parser_) return process_csv_line(text, line_number_);
    if (has_attempts_ ? try_start_json_attempts(text) : try_start_list(text, /*ends_line=*/true))
      return;
    if (!header_detector_.needs_line(text)) {
      is_fast_path_sample_ = process_data_line(text, line_number_);
    } else if (std::optional<HeaderDetector::Result> result =
                   header_detector_.add_line(text, line_number_)) {
      apply_header_result(std::move(*result));
    }
  }

  /// Starts a list and returns true if `text` begins with a list, after any label.
  bool try_start_list(std::string_view text, bool ends_line) {
    const auto trim_left = [](std::string_view part) {
      return part.substr(get_prefix(part, is_space).size());
    };
    if (text.starts_with("\uFEFF")) text.remove_prefix(3);  // A UTF-8 byte order mark.
    text = trim_left(text);
    if (text.empty() || is_digit(text[0])) return false;
    const LabeledText labeled = is_letter(text[0]) ? split_label(text) : LabeledText{{}, text};
    const std::string_view list = starts_with_list(text) ? text : trim_left(labeled.body);
    if (!starts_with_list(list)) return false;
    // "Path: [u, d]" is a heading.
    const bool is_labeled = list.size() < text.size();
    if (is_labeled && is_close_bracket(trim(list).back()) && !contains_board(list) &&
        !CellTokens(list).error_message.empty())
      return false;
    if (header_detector_.has_pending_lines()) apply_header_result(header_detector_.flush_pending());
    if (is_labeled && starts_with_goal_keyword(labeled.label)) {
      line_parser_.finish();
      batch_builder_.on_goal_marker(line_number_, /*is_label=*/true);
    }
    list_splitter_.feed(list, line_number_, ends_line);
    is_fast_path_sample_ = is_fast_path_sample_ && !is_labeled;
    return true;
  }

  bool try_start_json_attempts(std::string_view text) {
    if (!starts_json_records(text)) return false;
    apply_header_result(header_detector_.flush_pending());
    list_splitter_.feed(trim(text), line_number_, /*ends_line=*/true);
    return true;
  }

  /// Replays the lines that header detection buffered, and switches to CSV if a header was found.
  void apply_header_result(HeaderDetector::Result result) {
    for (const auto& [text, line_number] : result.leading_lines) {
      if (!has_attempts_) {
        process_buffered_line(text, line_number);
      } else if (classify_line(text) > LineKind::separator) {
        batch_builder_.on_heading(line_number);
      }
    }
    if (result.csv_parser) {
      line_parser_.finish();
      csv_parser_ = std::move(result.csv_parser);
    }
    for (const auto& [text, line_number] : result.data_lines)
      process_buffered_line(text, line_number);
  }

  void process_buffered_line(std::string_view text, std::uint64_t line_number) {
    if (csv_parser_) return process_csv_line(text, line_number);
    if (!has_attempts_ && is_single_column_header(text)) return line_parser_.finish();
    is_fast_path_sample_ = process_data_line(text, line_number) && line_number == line_number_;
  }

  /// Parses a line that is not CSV or a list. Returns true if `text` held only a valid board.
  bool process_data_line(std::string_view text, std::uint64_t line_number) {
    if (!has_attempts_) return line_parser_.parse_line(text, line_number);
    if (parse_attempt_line(text, record_)) batch_builder_.on_record(record_, line_number);
    return false;
  }

  /// Detects a header with only the board column. The lines after it are parsed without CSV rules,
  /// because they may be grids.
  bool is_single_column_header(std::string_view text) const {
    std::string_view name = trim(text);
    if (name.size() > 2 && name.front() == '"' && name.back() == '"')
      name = name.substr(1, name.size() - 2);
    return equals_ignore_case(name, "board") ||
           (!name.empty() && name == batch_builder_.get_config().columns.board_name);
  }

  std::size_t get_pending_row_bytes() {
    return csv_parser_ ? csv_parser_->get_splitter().get_pending_bytes() : 0;
  }

  void process_csv_line(std::string_view text, std::uint64_t line_number) {
    if (get_pending_row_bytes() == 0) row_line_number_ = line_number;
    if (text.size() + get_pending_row_bytes() > kMaxLineBytes) {
      on_limit_exceeded(
          str_cat("a record may have at most ", format_thousands(kMaxLineBytes), " bytes"),
          row_line_number_);
    }
    if (!csv_parser_->parse_line(text, record_)) return;
    // For a multi-line row, report the open quote instead, unless an option resolves the error.
    if (record_.error && row_line_number_ < line_number && record_.error->get_option().empty()) {
      record_.error = make_input_error("a quoted field that starts on this line continues to line ",
                                       line_number);
    }
    if (record_.metadata.raw_record)
      record_.metadata.raw_record->has_byte_order_mark = line_splitter_.has_byte_order_mark();
    batch_builder_.on_record(record_, row_line_number_);
  }

  void on_list(std::string_view text, std::uint64_t line_number) override {
    if (is_json_object(text)) return on_element(text, line_number);
    is_fast_path_sample_ =
        line_parser_.parse_line(text, line_number) && line_number == line_number_;
  }

  void on_element(std::string_view text, std::uint64_t line_number) override {
    line_parser_.finish();
    if (is_json_object(text)) {
      json_parser_.parse_object(text, record_);
    } else {
      record_.clear();
      record_.board = text;
    }
    batch_builder_.on_record(record_, line_number);
  }

  void on_syntax_error(const std::string& message, std::uint64_t line_number) override {
    batch_builder_.on_stream_error(make_input_error(message), line_number);
  }

  [[noreturn]] void on_limit_exceeded(const std::string& message,
                                      std::uint64_t line_number) override {
    line_parser_.finish();
    batch_builder_.flush();
    throw_error(ErrorCode::limit, "line ", line_number, ": ", message);
  }

  LineSplitter line_splitter_;
  BatchBuilder batch_builder_;
  MultiLineParser line_parser_;
  ListSplitter list_splitter_;
  HeaderDetector header_detector_;
  JsonRecordParser json_parser_;
  bool has_attempts_;  // The input contains attempts at one board, instead of boards.
  std::optional<CsvParser> csv_parser_;
  std::vector<HeaderDetector::PendingLine> header_lines_;
  Record record_;
  std::uint64_t row_line_number_ = 0;  // The first line of the current CSV row.
  std::uint64_t line_number_ = 0;
  bool in_long_list_ = false;         // Part of the current line has been passed to list_splitter_.
  bool is_fast_path_sample_ = false;  // The last line held only a valid board.
};

BoardReader::BoardReader(const Config& config, Listener& listener)
    : impl_(std::make_unique<Impl>(config, listener)) {}
BoardReader::~BoardReader() = default;

void BoardReader::feed(std::string_view bytes) { impl_->feed(bytes); }
void BoardReader::finish() { impl_->finish(); }

}  // namespace slidebase
