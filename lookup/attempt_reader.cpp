#include "lookup/attempt_reader.hpp"

#include "util/string_format.hpp"

namespace slidebase::cli {

AttemptReader::AttemptReader(const CommandContext& context)
    : move_format_(context.get_options().move_format),
      moves_text_(context.arguments.get_value("moves")) {
  const std::optional<std::string> path = context.arguments.get_value("moves_file");
  if (path == "-" && context.arguments.operands.empty() &&
      context.arguments.get_value("file").value_or("-") == "-") {
    throw Error(ErrorCode::bad_input, "the boards and the moves cannot both come from stdin");
  }
  if (path) file_.emplace(*path);
}

std::optional<std::string_view> AttemptReader::read_line() {
  if (lookahead_line_) return line_ = *std::exchange(lookahead_line_, {});
  if (!file_) return {};
  std::optional<std::string_view> line = file_->read_line();
  while (line && is_move_comment_line(*line)) line = file_->read_line();
  return line;
}

bool AttemptReader::may_be_multiline_attempt() {
  if (!lookahead_line_) lookahead_line_ = read_line();
  return lookahead_line_ && is_single_move_line(*lookahead_line_);
}

void AttemptReader::join_attempt_lines() {
  if (!may_be_multiline_attempt()) return;
  std::string joined = *std::exchange(lookahead_line_, {});
  // A line of several moves is joined only if the first line is a move count.
  bool follows_count = joined.find_first_of("udlrUDLR") == std::string::npos;
  while (const std::optional<std::string_view> line = read_line()) {
    if (!std::exchange(follows_count, false) && !is_single_move_line(*line))
      lookahead_line_ = *line;
    if (lookahead_line_ || joined.size() > kMaxLineBytes) break;
    joined += str_cat("\n", *line);
  }
  moves_text_ = std::move(joined);
}

Attempt AttemptReader::read_attempt(const Board& board, const RecordMetadata& metadata) {
  if (moves_text_) return parse_attempt(*moves_text_, board, move_format_);
  if (const std::optional<std::string_view> line = read_line())
    return parse_attempt(*line, board, move_format_);
  if (file_) throw Error(ErrorCode::bad_input, file_->get_name() + " has no line for this board");
  if (!metadata.moves) throw Error(ErrorCode::bad_input, "no moves were given", "moves");
  return parse_attempt(*metadata.moves, board, move_format_);
}

std::optional<Error> AttemptReader::check_extra_lines() {
  while (const std::optional<std::string_view> line = read_line()) {
    if (line->find_first_not_of(" \t") == std::string::npos) continue;
    return Error(ErrorCode::bad_input, file_->get_name() + " has more lines than there are boards",
                 "attempts");
  }
  return {};
}

}  // namespace slidebase::cli
