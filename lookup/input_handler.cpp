#include "lookup/input_handler.hpp"

#include "lookup/input_file.hpp"
#include "util/file_paths.hpp"

namespace slidebase::cli {
namespace {

std::string join_operands(const std::vector<std::string>& operands, char separator) {
  std::string text;
  for (const std::string& operand : operands) text += operand + separator;
  return text;
}

/// Returns true if `text` parses as a board, or fails only because its shape is ambiguous.
bool is_board_text(const std::string& text, const ShapeConstraints& constraints) {
  try {
    parse_board(text, constraints);
    return true;
  } catch (const Error& error) {
    return error.get_option() == "size";
  }
}

/// Returns true if the operands are separate boards, possibly mistyped, rather than the tiles or
/// rows of one board: at least half resemble boards, and their concatenation does not parse.
bool are_separate_boards(const std::vector<std::string>& operands,
                         const ShapeConstraints& constraints) {
  const auto is_board = [&](const std::string& operand) {
    return (constraints.required_shape &&
            std::ssize(operand) == constraints.required_shape->get_cell_count()) ||
           is_board_text(operand, constraints);
  };
  if (2 * std::count_if(operands.begin(), operands.end(), is_board) < std::ssize(operands))
    return false;
  try {
    parse_board(join_operands(operands, ' '), constraints);
    return false;
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

bool has_board_operands(const Arguments& arguments) {
  return !arguments.operands.empty() && arguments.operands != std::vector<std::string>{"-"};
}

std::optional<Board> InputHandler::try_parse_board(const std::string& text,
                                                   std::uint64_t line_number) {
  const std::vector<std::string>& operands = context_.arguments.operands;
  try {
    Board board = parse_board(text, context_.get_options().get_shape_constraints());
    board.require_goal_tiles(context_.solver.get_goal(board.get_shape()));
    return board;
  } catch (const Error& error) {
    // The option name "file" adds the hint to use -f FILE.
    const bool is_file = operands.size() == 1 && path_exists(operands[0]);
    on_bad_board(line_number, is_file ? Error(error.code(), error.what(), "file") : error,
                 /*metadata=*/{});
    return {};
  }
}

void InputHandler::read_operand(const std::string& text, std::uint64_t line_number) {
  if (const std::optional<Board> board = try_parse_board(text, line_number))
    on_boards({BoardSpan(*board),
               Board(context_.solver.get_goal(board->get_shape())),
               {&line_number, 1},
               /*metadata=*/{}});
}

void InputHandler::read_stream(const ReadFunction& read_chunk, const std::optional<Board>& board) {
  const std::optional<std::string> column_spec = context_.arguments.get_value("columns");
  ColumnOptions columns = column_spec ? ColumnOptions::parse(*column_spec) : ColumnOptions{};
  columns.retains_raw_records = context_.is_csv();
  BoardReader reader(
      {context_.get_options().get_shape_constraints(), context_.get_options().get_default_goal(),
       context_.arguments.has_option("pairs"), columns, board},
      *this);
  for (std::string_view bytes = read_chunk(); !bytes.empty(); bytes = read_chunk()) {
    reader.feed(bytes);
    out_.flush();  // The producer may wait for these results before it sends more input.
  }
  reader.finish();
}

void InputHandler::read_file(const std::optional<Board>& board) {
  InputFile file(context_.arguments.get_value("file").value_or("-"));
  read_stream([&file] { return file.read(); }, board);
}

void InputHandler::read_boards() {
  const Arguments& arguments = context_.arguments;
  if (!has_board_operands(arguments)) {
    if (!arguments.has_option("file") && get_terminal_width(Stream::in) > 0)
      log_to_stderr(
          "type one board per line, such as 867254301, and Ctrl-D to finish; --help lists the "
          "commands");
    return read_file();
  }
  if (arguments.has_option("file"))
    throw Error(ErrorCode::bad_input, "-f cannot be combined with a board in the arguments");
  is_reading_operands_ = true;

  // An operand of 9 or more characters is a board or a row. A shorter operand is a tile, a row or a
  // small board.
  const std::vector<std::string>& operands = arguments.operands;
  const auto is_long = [](const std::string& operand) { return operand.size() >= 9; };
  if (arguments.has_option("pairs") ||
      (operands.size() > 1 && std::all_of(operands.begin(), operands.end(), is_long))) {
    const std::string text = join_operands(operands, '\n');
    std::string_view unread = text;
    read_stream([&unread] { return std::exchange(unread, {}); });
  } else if (operands.size() > 1 &&
             are_separate_boards(operands, context_.get_options().get_shape_constraints())) {
    for (std::size_t i = 0; i < operands.size(); ++i) read_operand(operands[i], i + 1);
  } else {
    read_operand(join_operands(operands, ' '), /*line_number=*/0);
  }
}

void InputHandler::read_attempts() {
  if (const std::optional<Board> board =
          try_parse_board(join_operands(context_.arguments.operands, ' ')))
    read_file(board);
}

void InputHandler::on_bad_board(std::uint64_t line_number, const Error& error,
                                const RecordMetadata& metadata) {
  const std::string id_suffix =
      metadata.id ? str_cat(" (id ", quote_excerpt(*metadata.id), ")") : "";
  on_stream_error(line_number, {error.code(), error.what() + id_suffix, error.get_option()});
}

void InputHandler::on_stream_error(std::uint64_t line_number, const Error& error) {
  out_.raise_exit_status(ExitStatus::bad_input);
  on_warning(line_number, error);
}

void InputHandler::on_warning(std::uint64_t line_number, const Error& warning) {
  const std::optional<std::string> path = context_.arguments.get_value("file");
  const std::string location =
      line_number == 0 ? "" : str_cat(path ? *path + ", " : "", "line ", line_number, ": ");
  out_.log_message(location + format_error_with_hint(warning));
}

void InputHandler::on_skipped_headings(std::uint64_t first_line, std::uint64_t count) {
  // read_boards() passes each operand as one line, so `first_line` is the operand's number.
  if (is_reading_operands_) {
    return on_stream_error(
        /*line_number=*/0,
        {ErrorCode::bad_input,
         str_cat("argument ", first_line, " is neither a board nor a command"), "file"});
  }
  out_.log_message(count == 1 ? str_cat("skipped a heading on line ", first_line)
                              : str_cat("skipped ", format_plural(count, "heading"),
                                        ", the first on line ", first_line));
}

}  // namespace slidebase::cli
