// The `export` command.

#include "cache/atomic_file.hpp"
#include "lookup/commands.hpp"
#include "lookup/text_result_writer.hpp"
#include "util/enum_names.hpp"
#include "util/file_paths.hpp"

namespace slidebase::cli {
namespace {

/// At one bit per state, the array has 30 MB for 12 cells, and would have 5.4 GB for 14.
constexpr int kMaxCHeaderCells = 12;

enum class ExportFormat : std::uint8_t { csv, jsonl, c };

/// Writes every state, or the table as a C header, to stdout or atomically to a file.
class Exporter {
 public:
  explicit Exporter(const CommandContext& context)
      : context_(context), solver_(context.solver), buffer_(context.out.text) {}

  void run(ExportFormat format, const std::string& path) {
    if (path != "-") {
      require_output_is_not_input(context_, path);
      if (!context_.arguments.has_option("force") && path_exists(path)) {
        throw Error(ErrorCode::io, path + " already exists", "force");
      }
      file_.emplace(path);
    }
    try {
      if (format == ExportFormat::c) {
        write_c_header();
      } else {
        write_states(format);
      }
      flush(/*threshold_bytes=*/0);
    } catch (const Error&) {
      buffer_.clear();  // Output::run() would otherwise flush it to stdout.
      throw;
    }
    if (file_) file_->commit();
  }

 private:
  /// Writes the buffer if it contains more than `threshold_bytes`.
  void flush(std::size_t threshold_bytes = 1 << 16) {
    if (buffer_.size() <= threshold_bytes) return;
    if (!file_) return context_.out.flush();
    throw_if_interrupted();
    file_->write(written_bytes_,
                 {reinterpret_cast<const std::uint8_t*>(buffer_.data()), buffer_.size()});
    written_bytes_ += buffer_.size();
    buffer_.clear();
  }

  /// Boards are written with spaces and slashes, so that a spreadsheet treats them as text and
  /// preserves leading zeros.
  void write_states(ExportFormat format) {
    const SampleRequest& request = context_.get_options().scramble;
    const int radius = solver_.get_table().get_info().radius;
    const DepthRange depth_range = request.population == SampleRequest::Population::deepest
                                       ? DepthRange{radius, radius}
                                       : request.depth_range;
    const TextResultWriter text_writer(context_.out, context_.get_options(),
                                       /*draws_boards=*/false);
    const std::string goal = solver_.get_goal().str();
    std::string_view header = format == ExportFormat::csv ? "board,goal,distance,best\n" : "";

    solver_.for_each_board(depth_range, [&](BoardSpan boards) {
      solver_.hint(boards, [&](std::size_t i, std::span<const HintResult> hints) {
        buffer_ += std::exchange(header, {});
        for (const HintResult& hint : hints) {
          const Board board = boards[i++];
          if (format == ExportFormat::jsonl) {
            write_json_state(board, goal, hint);
            continue;
          }
          board.append_to(buffer_);
          str_append(buffer_.append(1, ',').append(goal) += ',', hint.distance);
          buffer_ += ',';
          text_writer.print_best_moves(hint, board);
          buffer_ += '\n';
        }
        flush();
      });
    });
    buffer_ += header;  // Still pending only if `depth_range` has no state.
  }

  void write_json_state(const Board& board, const std::string& goal, const HintResult& hint) const {
    JsonWriter& json = context_.out.json;
    json.write_string("board", board.str());
    json.write_string("goal", goal);
    json.write_integer("distance", hint.distance);
    serialize_best_moves(hint, board, context_.get_options(), json);
    json.end_object();
  }

  void write_c_array(std::string_view name, std::span<const std::uint8_t> bytes) {
    buffer_ += str_cat("\nstatic const unsigned char ", name, "[", bytes.size(), "] = {");
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (i % 24 == 0) buffer_ += "\n  ";
      str_append(buffer_, bytes[i]);
      buffer_ += ',';
      flush();
    }
    buffer_ += "\n};\n";
  }

  void write_c_header() {
    const Shape shape = solver_.get_goal().get_shape();
    if (shape.get_cell_count() > kMaxCHeaderCells) {
      throw Error(ErrorCode::limit,
                  str_cat("--format c supports up to ", kMaxCHeaderCells, " cells, but ",
                          shape.str(), " has ", shape.get_cell_count()));
    }
    const std::vector<std::uint8_t> bits = solver_.load_table().export_bits();
    buffer_ += str_cat(
        "/* The ", shape.str(), " sliding-tile puzzle for the goal ", solver_.get_goal().str(),
        ", from slidebase.\n   Bit i % 8 of slidebase_bits[i / 8] is bit 1 of the distance "
        "of state i. */\n",
        "#ifndef SLIDEBASE_TABLE_H\n#define SLIDEBASE_TABLE_H\n\n#define SLIDEBASE_ROWS ",
        shape.get_row_count(), "\n#define SLIDEBASE_COLS ", shape.get_column_count(), "\n");
    write_c_array("slidebase_goal", solver_.get_goal().tiles());
    write_c_array("slidebase_bits", bits);
    buffer_ += "\n#endif\n";
  }

  const CommandContext& context_;
  Solver& solver_;
  std::string& buffer_;
  std::optional<AtomicFile> file_;
  std::uint64_t written_bytes_ = 0;
};

/// Returns the format from --format, or else from --json or the extension of `path`.
ExportFormat select_export_format(const CommandContext& context, const std::string& path) {
  if (const std::optional<std::string> name = context.arguments.get_value("format")) {
    return static_cast<ExportFormat>(
        parse_enum("format", *name, std::array<std::string_view, 3>{"csv", "jsonl", "c"}));
  }
  if (context.is_json() || path.ends_with(".jsonl")) return ExportFormat::jsonl;
  return path.ends_with(".h") ? ExportFormat::c : ExportFormat::csv;
}

}  // namespace

void require_output_is_not_input(const CommandContext& context, const std::string& output_path) {
  if (!path_exists(output_path)) return;
  const auto require_distinct = [&](const std::string& input_path, std::string_view input_name) {
    if (!is_same_file(input_path, output_path)) return;
    throw Error(ErrorCode::io,
                str_cat("cannot write ", output_path, ": it is the same file as ", input_name));
  };
  for (const char* option : {"table", "file", "moves_file"}) {
    if (const std::optional<std::string> input_path = context.arguments.get_value(option))
      require_distinct(*input_path, str_cat(to_long_option(option), " ", *input_path));
  }
  require_distinct("/dev/stdin", "stdin");
  for (const Store::Entry& entry : Store(get_table_directories()).list_tables()) {
    if (entry.table) require_distinct(entry.path, "the table " + entry.path);
  }
}

void run_export_command(const CommandContext& context) {
  const std::string path = context.arguments.get_value("output").value_or("-");
  const ExportFormat format = select_export_format(context, path);
  if (format == ExportFormat::c && context.get_options().scramble.has_depth()) {
    throw Error(ErrorCode::bad_input,
                "--format c writes the whole table, so it cannot be combined with --depth");
  }
  Exporter(context).run(format, path);
}

}  // namespace slidebase::cli
