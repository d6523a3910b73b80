#include "stream/batch_builder.hpp"

#include <algorithm>
#include <numeric>

#include "parse/characters.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

Error make_unexpected_goal_error() {
  return {ErrorCode::bad_input, "expected a start board, found a goal", /*option=*/"pairs"};
}

std::size_t estimate_metadata_bytes(const RecordMetadata& metadata) {
  std::size_t bytes = metadata.moves ? metadata.moves->size() : 0;
  if (!metadata.raw_record) return bytes;
  for (const std::string& value : metadata.raw_record->values)
    bytes += sizeof(std::string) + value.size();
  return bytes;
}

/// Throws if parse_board() skipped the first number of `text` as a row number (Korf's instance
/// index) to produce `board`. In a field of a record, that number could be an extra tile.
void validate_cell_count(std::string_view text, const Board& board) {
  constexpr int kMinNumberedCells = 16;  // A smaller board never has a row number.
  const int cell_count = board.get_shape().get_cell_count();
  if (cell_count >= kMinNumberedCells && starts_with_row_number(CellTokens(text)))
    throw_bad_input("expected ", cell_count, " numbers, found ", cell_count + 1);
}

}  // namespace

BatchBuilder::BatchBuilder(const BoardReader::Config& config, BoardReader::Listener& listener)
    : config_(config), listener_(listener) {
  // The default shape is that of `attempted_board`, else the caller's, else that of the goal.
  const std::optional<Shape> default_shape = config_.shape_constraints.default_shape;
  config_.shape_constraints = config_.goal.refine_constraints(config_.shape_constraints);
  if (default_shape) config_.shape_constraints.default_shape = default_shape;
  if (config_.attempted_board)
    config_.shape_constraints.default_shape = config_.attempted_board->get_shape();
  // A record of an attempt at `attempted_board` needs no board column.
  config_.columns.detects_board = !config_.attempted_board;
}

void BatchBuilder::on_heading(std::uint64_t line_number) {
  if (headings_.count++ == 0) headings_.line_number = line_number;
}

// If `is_label`, the next board is a goal, which accept_board() validates. Otherwise the line only
// starts with a goal keyword: it is a heading if `has_goal_pairs`, and an error if not.
void BatchBuilder::on_goal_marker(std::uint64_t line_number, bool is_label) {
  if (!config_.has_goal_pairs && !is_label)
    return emit_error(make_unexpected_goal_error(), line_number, /*metadata=*/{});
  next_is_goal_ = is_label;
  if (!is_label) on_heading(line_number);
}

void BatchBuilder::warn_once(const Error& warning, std::uint64_t line_number) {
  constexpr std::size_t kMaxWarnings = 20;
  if (warnings_.size() == kMaxWarnings || !warnings_.insert(warning.what()).second) return;
  flush();
  listener_.on_warning(line_number, warning);
}

void BatchBuilder::check_encoding(std::string_view text, std::uint64_t line_number) {
  if (std::all_of(text.begin(), text.end(), is_ascii) || to_valid_utf8(text) == text) return;
  warn_once(
      make_input_error("the input is not UTF-8, so non-ASCII letters are misread; save it as ",
                       "UTF-8, or as \"CSV UTF-8\" from a spreadsheet"),
      line_number);
}

void BatchBuilder::on_record(Record& record, std::uint64_t line_number) {
  if (record.metadata.id) check_encoding(*record.metadata.id, line_number);
  if (!record.ignored_column.empty()) {
    const std::string name = quote_excerpt(record.ignored_column);
    warn_once(
        {ErrorCode::bad_input, str_cat("column ", name, " also contains boards, and is ignored"),
         /*option=*/"columns"},
        line_number);
  }
  // A record with its own goal is not part of a pair.
  if (!record.goal.empty()) close_pair();
  const auto report_error = [&](const Error& error) {
    if (record.goal.empty()) return accept_error(error, line_number, record.metadata);
    emit_error(error, line_number, record.metadata);
  };
  if (record.error) return report_error(*record.error);
  bool is_parsed = false;
  try {
    ShapeConstraints constraints = config_.shape_constraints;
    if (!record.goal.empty()) {
      if (record.goal != record_goal_text_) record_goal_ = GoalSpec::parse(record.goal);
      record_goal_text_ = record.goal;
      constraints = record_goal_.refine_constraints(constraints);
    }
    const bool has_own_board = !config_.attempted_board || !record.board.empty();
    const Board board =
        has_own_board ? parse_board(record.board, constraints) : *config_.attempted_board;
    validate_cell_count(record.board, board);
    if (config_.attempted_board && board != config_.attempted_board)
      throw_bad_input("the record's board differs from the board in the arguments");
    is_parsed = true;
    accept_board(board, line_number, record.goal.empty() ? nullptr : &record_goal_,
                 &record.metadata);
  } catch (const Error& error) {
    if (is_parsed) throw;  // Thrown by the listener.
    report_error(error);
  }
}

void BatchBuilder::on_stream_error(const Error& error, std::uint64_t line_number) {
  flush();
  listener_.on_stream_error(line_number, error);
}

// Buffers the start of a pair, or adds a board with its goal. `goal` is the record's own goal,
// which bypasses pairing, or null. `metadata` is null outside records; a pair uses its start's.
void BatchBuilder::accept_board(const Board& board, std::uint64_t line_number, const GoalSpec* goal,
                                RecordMetadata* metadata) {
  // A board labeled as a goal is valid only as the second board of a pair.
  if (next_is_goal_ && !pair_start_)
    return accept_error(make_unexpected_goal_error(), line_number, /*metadata=*/{});
  next_is_goal_ = false;
  if (goal != nullptr || !config_.has_goal_pairs)
    return add_to_batch(board, line_number, goal != nullptr ? *goal : config_.goal, metadata);
  if (!pair_start_) {
    pair_start_ = {board, /*error=*/{}, line_number,
                   metadata != nullptr ? std::move(*metadata) : RecordMetadata{}};
    return;
  }
  if (pair_start_->board) {
    add_to_batch(*pair_start_->board, pair_start_->line_number, GoalSpec(board),
                 metadata != nullptr ? &pair_start_->metadata : nullptr);
  } else {
    emit_error(*pair_start_->error, pair_start_->line_number, pair_start_->metadata);
  }
  pair_start_.reset();
}

// An invalid board occupies one position in a pair. Each pair produces at most one error.
void BatchBuilder::accept_error(const Error& error, std::uint64_t line_number,
                                const RecordMetadata& metadata) {
  const bool is_goal = std::exchange(next_is_goal_, false);
  if (!config_.has_goal_pairs) return emit_error(error, line_number, metadata);
  if (is_goal && !pair_start_)
    return emit_error(make_input_error("expected a start board before this goal"), line_number,
                      metadata);
  if (!pair_start_) {
    pair_start_ = {/*board=*/{}, error, line_number, metadata};
    return;
  }
  const PairStart start = *std::exchange(pair_start_, {});
  emit_error(start.board ? error : *start.error, start.board ? line_number : start.line_number,
             start.metadata);
}

void BatchBuilder::add_to_batch(const Board& board, std::uint64_t line_number, const GoalSpec& goal,
                                RecordMetadata* metadata) {
  const bool has_new_goal =
      !goal_board_ || goal_board_->get_shape() != board.get_shape() || goal != batch_goal_;
  if (has_new_goal) flush();
  try {
    if (has_new_goal) {
      goal_board_ = goal.to_board(board.get_shape());
      batch_goal_ = goal;
    }
    if (goal_board_->has_duplicates() || board.has_duplicates())
      board.require_goal_tiles(*goal_board_);
  } catch (const Error& error) {
    return emit_error(error, line_number, metadata != nullptr ? *metadata : RecordMetadata{});
  }
  const bool is_full = line_numbers_.size() == kMaxBatchBoards || batch_bytes_ > kMaxBatchBytes;
  // Either all boards of a batch have metadata, or none do.
  if (is_full || metadata_.size() != (metadata != nullptr ? line_numbers_.size() : 0)) flush();
  if (line_numbers_.empty()) batch_.clear(board.get_shape());
  batch_bytes_ += board.get_shape().get_cell_count() +
                  (metadata != nullptr ? estimate_metadata_bytes(*metadata) : 0);
  batch_.push_back(board);
  line_numbers_.push_back(line_number);
  if (metadata != nullptr) metadata_.push_back(std::move(*metadata));
  ++board_count_;
}

// Reports `error` in the position of one board, after all earlier boards.
void BatchBuilder::emit_error(const Error& error, std::uint64_t line_number,
                              const RecordMetadata& metadata) {
  flush();
  check_encoding(error.what(), line_number);  // The message may quote the input.
  ++board_count_;
  listener_.on_bad_board(line_number, error, metadata);
}

std::size_t BatchBuilder::parse_matching_lines(std::string_view sample_line, std::string_view text,
                                               std::uint64_t line_number) {
  constexpr unsigned kBackoffLines = 32;  // Amortizes infer_format() if the format varies.
  // The fast path appends only packed permutations, to the batch that ends with the sample board.
  // It is skipped if `text` has fewer than 8 lines of the length of `sample_line`.
  if (config_.has_goal_pairs || line_numbers_.empty() || !goal_board_ ||
      goal_board_->has_duplicates() || !batch_.get_shape().is_packed() ||
      text.size() < 8 * sample_line.size())
    return 0;
  if (fast_path_backoff_ > 0) {
    --fast_path_backoff_;
    return 0;
  }
  const Board sample_board = batch_.view()[batch_.size() - 1];

  std::size_t parsed_count = 0;
  for (bool has_more = fast_parser_.infer_format(sample_line, sample_board); has_more;) {
    if (line_numbers_.size() == kMaxBatchBoards) flush();
    const std::size_t old_size = line_numbers_.size();
    const std::size_t count = fast_parser_.parse_lines(
        text.substr(parsed_count * sample_line.size()), kMaxBatchBoards - old_size,
        batch_.prepare_append(kMaxBatchBoards - old_size));
    batch_.commit_append(count);
    line_numbers_.resize(old_size + count);
    std::iota(line_numbers_.data() + old_size, line_numbers_.data() + old_size + count,
              line_number + parsed_count);
    parsed_count += count;
    has_more = line_numbers_.size() == kMaxBatchBoards;
  }
  if (parsed_count == 0) fast_path_backoff_ = kBackoffLines;
  board_count_ += parsed_count;
  return parsed_count;
}

void BatchBuilder::flush() {
  if (line_numbers_.empty() || !goal_board_) return;
  listener_.on_boards({batch_.view(), *goal_board_, line_numbers_, metadata_});
  batch_.clear(batch_.get_shape());
  batch_bytes_ = 0;
  line_numbers_.clear();
  metadata_.clear();
}

void BatchBuilder::close_pair() {
  if (pair_start_)
    accept_error(make_input_error("expected a goal after this start board"),
                 pair_start_->line_number, /*metadata=*/{});
}

void BatchBuilder::finish() {
  close_pair();
  flush();
  // A number above a single board may be its side length instead of a count.
  const bool is_side_length =
      board_count_ == 1 && goal_board_ &&
      declared_count_.count * declared_count_.count ==
          static_cast<std::uint64_t>(goal_board_->get_shape().get_cell_count());
  if (declared_count_.line_number > 0 && declared_count_.count != board_count_ && !is_side_length) {
    listener_.on_stream_error(
        declared_count_.line_number,
        make_input_error("the count is ", declared_count_.count, ", but the input has ",
                         format_plural(board_count_, config_.has_goal_pairs ? "pair" : "board")));
  }
  if (headings_.count == 0) return;
  listener_.on_skipped_headings(headings_.line_number, headings_.count);
  if (board_count_ > 0 || config_.attempted_board) return;
  listener_.on_stream_error(headings_.line_number,
                            {ErrorCode::bad_input,
                             "the input has only headings, and no boards; a CSV file needs a board "
                             "column, and may have goal, moves and id columns",
                             /*option=*/"columns"});
}

}  // namespace slidebase
