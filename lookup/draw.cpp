// The `draw` command.

#include "api/board_groups.hpp"
#include "cache/svg_file.hpp"
#include "lookup/attempt_reader.hpp"
#include "lookup/input_handler.hpp"
#include "lookup/text_result_writer.hpp"
#include "util/enum_names.hpp"
#include "util/file_paths.hpp"

namespace slidebase::cli {
namespace {

/// Builds a diagram of each input board.
class DiagramBuilder final : public InputHandler {
 public:
  explicit DiagramBuilder(const CommandContext& context) : InputHandler(context) {
    if (context.arguments.has_option("moves") || context.arguments.has_option("moves_file"))
      attempt_reader_.emplace(context);
  }

  void on_boards(const BoardBatch& batch) override {
    for (std::size_t i = 0; i < batch.boards.size(); ++i) {
      cell_count_ += batch.goal.get_shape().get_cell_count();
      if (cell_count_ > kMaxDrawnCells) {
        throw Error(ErrorCode::limit, str_cat("the boards to draw have more than ",
                                              format_thousands(kMaxDrawnCells), " cells in total"));
      }
      entries_.push_back(
          {batch.boards[i], batch.goal, batch.line_numbers[i], get_metadata(batch, i)});
    }
  }

  /// Reads the whole input before solving any board, so that invalid input costs no search.
  std::vector<BoardDiagram> build_diagrams() {
    read_boards();
    if (out_.get_exit_status() == ExitStatus::bad_input) return {};
    if (context_.get_options().animate && entries_.size() > 1)
      throw Error(ErrorCode::bad_input,
                  str_cat("--animate needs one board, but the input has ", entries_.size()));
    if (attempt_reader_ && entries_.size() == 1) attempt_reader_->join_attempt_lines();
    if (attempt_reader_) {
      for (std::size_t i = 0; i < entries_.size(); ++i) add_attempt_diagram(i);
    } else {
      BoardGroups groups;
      for (const Entry& entry : entries_) groups.add(entry.board, GoalSpec(entry.goal));
      groups.for_each_request(context_.solver, Command::draw, [this](const Request& request) {
        add_diagrams(request, diagrams_.size());
      });
    }
    if (const std::optional<Error> error =
            attempt_reader_ ? attempt_reader_->check_extra_lines() : std::nullopt)
      on_stream_error(/*line_number=*/0, *error);
    return std::move(diagrams_);
  }

 private:
  struct Entry {
    Board board;
    Board goal;
    std::uint64_t line_number;
    RecordMetadata metadata;
  };

  /// Adds the diagram of entries_[index] with its attempt, or reports an invalid attempt.
  void add_attempt_diagram(std::size_t index) {
    const Entry& entry = entries_[index];
    try {
      const Attempt attempt = attempt_reader_->read_attempt(entry.board, entry.metadata);
      context_.solver.set_goal(GoalSpec(entry.goal));
      add_diagrams({Command::draw, BoardSpan(entry.board), {&attempt, 1}}, index);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::bad_input) throw;
      on_bad_board(entry.line_number, error, entry.metadata);
    }
  }

  /// The boards of `request` are those of the entries from `entry_index`.
  void add_diagrams(const Request& request, std::size_t entry_index) {
    execute(context_.solver, request, [&](std::size_t, const ResultSpan& results) {
      for (const BoardDiagram& diagram : get_results<BoardDiagram>(results)) {
        const Entry& entry = entries_[entry_index++];
        diagrams_.emplace_back(diagram).title = to_valid_utf8(entry.metadata.id.value_or(""));
        if (!diagram.search_error) continue;
        out_.raise_exit_status(ExitStatus::limit_reached);
        on_warning(entry.line_number, *diagram.search_error);
      }
    });
  }

  std::optional<AttemptReader> attempt_reader_;
  std::vector<Entry> entries_;
  std::int64_t cell_count_ = 0;
  std::vector<BoardDiagram> diagrams_;
};

/// Throws if `path` has an extension other than .svg or, unless `is_forced`, is not replaceable.
void require_svg_output(const std::string& path, bool is_forced) {
  const std::string extension = to_utf8_path(to_native_path(path).extension());
  if (!extension.empty() && !equals_ignore_case(extension, ".svg"))
    throw Error(ErrorCode::bad_input,
                str_cat("the output is SVG, so the file name must end in .svg, not ",
                        quote_excerpt(extension)));
  if (!is_forced) require_replaceable_svg(path);
}

void write_svg_file(const CommandContext& context, const std::string& path, const std::string& svg,
                    std::span<const BoardDiagram> diagrams) {
  save_svg(path, svg, context.arguments.has_option("force"));
  if (context.is_json()) {
    context.out.write_escaped_string("path", path);
    context.out.json.write_integer("boards", std::ssize(diagrams));
    return context.out.json.end_object();
  }
  // A caption describes a diagram's moves, so it is empty if none were requested.
  const bool lacks_answer_key = diagrams.size() > 1 && diagrams[0].caption.empty();
  context.out.text += str_cat("wrote ", path, ": ",
                              diagrams.size() == 1 && !diagrams[0].caption.empty()
                                  ? diagrams[0].caption
                                  : format_plural(diagrams.size(), "board"),
                              lacks_answer_key ? "; --solution adds an answer key\n" : "\n");
}

}  // namespace

void run_draw_command(const CommandContext& context) {
  const Options& options = context.get_options();
  const std::optional<std::string> path = context.arguments.get_value("output");
  if (options.animate && !path && !context.is_json())
    throw Error(ErrorCode::bad_input, "--animate needs -o FILE.svg");
  const bool is_file = path && path != "-";
  if (is_file) {
    require_output_is_not_input(context, *path);
    require_svg_output(*path, context.arguments.has_option("force"));
  }

  // Skipping a board would misnumber the worksheet, so any invalid board prevents all output.
  const std::vector<BoardDiagram> diagrams = DiagramBuilder(context).build_diagrams();
  Output& out = context.out;
  if (out.get_exit_status() == ExitStatus::bad_input) return;
  if (!path && !context.is_json()) {
    out.text += draw_text(diagrams, options.move_format, get_terminal_options());
    return;
  }
  const std::string svg = draw_svg(diagrams, options.move_format, options.animate);
  if (is_file) return write_svg_file(context, *path, svg, diagrams);
  if (context.is_json()) {
    out.json.write_string("svg", svg);
    return out.json.end_object();
  }
  out.text += svg + '\n';
}

}  // namespace slidebase::cli
