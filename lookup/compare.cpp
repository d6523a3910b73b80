// The `compare` command.

#include "api/board_groups.hpp"
#include "lookup/input_handler.hpp"
#include "lookup/record_printer.hpp"

namespace slidebase::cli {
namespace {

class BoardCollector final : public InputHandler {
 public:
  using InputHandler::InputHandler;

  void on_boards(const BoardBatch& batch) override {
    const GoalSpec goal(batch.goal);
    for (std::size_t i = 0; i < batch.boards.size(); ++i) groups.add(batch.boards[i], goal);
  }

  BoardGroups groups;
};

std::string format_nodes(const BenchmarkResult::Means& means) {
  return format_thousands(Decimal::round(means.nodes, /*fraction_digits=*/0).scaled_value);
}

std::string format_branching_factor(const BenchmarkResult::Means& means) {
  return Decimal::round(means.branching_factor, /*fraction_digits=*/2).str();
}

std::string format_milliseconds(const BenchmarkResult::Means& means) {
  return Decimal::round(means.seconds * 1e3, /*fraction_digits=*/3).str();
}

/// Appends a right-aligned table with a row per distance and a column per algorithm. `results` must
/// be sorted by distance.
void print_benchmark_table(std::string& out, std::string_view title,
                           std::span<const BenchmarkResult> results,
                           std::string (*format_cell)(const BenchmarkResult::Means&)) {
  // Two header rows, filled from the first distance: the method above its heuristic, if any.
  std::vector<std::vector<std::string>> rows{{"", ""}, {"distance", "boards"}};
  for (const BenchmarkResult& result : results) {
    if (result.distance == results[0].distance) {
      rows[0].emplace_back(result.heuristic ? to_name(result.method) : "");
      rows[1].emplace_back(result.heuristic ? to_name(*result.heuristic) : to_name(result.method));
    }
    if (rows.back()[0] != str_cat(result.distance))
      rows.push_back({str_cat(result.distance), format_thousands(result.board_count)});
    rows.back().push_back(result.means ? format_cell(*result.means) : "-");
  }
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  out += str_cat(title, "\n");
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i)
      line.append(widths[i] - row[i].size() + (i > 0 ? 2 : 0), ' ') += row[i];
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) out += line + '\n';
  }
}

void print_benchmark_tables(std::string& out, std::span<const BenchmarkResult> results) {
  print_benchmark_table(out, "Nodes generated, on average", results, format_nodes);
  print_benchmark_table(out, "\nEffective branching factor", results, format_branching_factor);
  print_benchmark_table(out, "\nMilliseconds, on average", results, format_milliseconds);
}

/// Returns true if the boards come from the input, and false if they are to be sampled.
bool has_input(const Arguments& arguments) {
  const bool has_explicit_input = !arguments.operands.empty() || arguments.has_option("file");
  const bool has_sampling_option =
      arguments.has_option("depth") || arguments.has_option("n") || arguments.has_option("seed");
  if (has_explicit_input && has_sampling_option)
    throw Error(ErrorCode::bad_input,
                "-n, --depth and --seed select random boards, so they cannot be combined with "
                "input boards");
  return has_explicit_input || (!has_sampling_option && get_terminal_width(Stream::in) == 0);
}

}  // namespace

void run_compare_command(const CommandContext& context) {
  Output& out = context.out;
  BoardCollector collector(context);
  if (has_input(context.arguments)) collector.read_boards();
  const std::size_t board_count = collector.groups.get_board_count();

  RecordPrinter printer(context);
  std::vector<BenchmarkResult> results;
  const auto run_request = [&](const Request& request) {
    printer.execute<BenchmarkResult>(request, [&](const BenchmarkResult& result) {
      results.push_back(result);
      out.flush();
    });
  };
  // A request without boards samples them. Invalid input or an empty --file must not cause that.
  if (board_count == 0 && out.get_exit_status() == ExitStatus::ok &&
      !context.arguments.has_option("file"))
    run_request({Command::compare});
  collector.groups.for_each_request(context.solver, Command::compare, run_request);
  if (results.empty())
    throw Error(ErrorCode::bad_input, "compare needs a solvable board that is not the goal");
  if (printer.is_text()) print_benchmark_tables(out.text, results);

  // Every algorithm has its own results for the same boards, so count only the first algorithm's.
  std::size_t compared_count = 0;
  for (const BenchmarkResult& result : results) {
    if (result.method == results[0].method && result.heuristic == results[0].heuristic)
      compared_count += result.board_count;
  }
  if (compared_count < board_count)
    out.log_message(str_cat("skipped ", format_plural(board_count - compared_count, "board"),
                            " that cannot reach the goal or already equal it"));
  if (std::any_of(results.begin(), results.end(),
                  [](const BenchmarkResult& result) { return !result.means; })) {
    const bool has_explicit_method = context.get_options().method != Method::automatic;
    if (has_explicit_method) out.raise_exit_status(ExitStatus::limit_reached);
    out.log_message(
        has_explicit_method
            ? "a search reached --timeout or --memory, so its figures end at that distance"
            : "a search reached its node limit, so its figures end at that distance; select the "
              "search with --method to run it until --timeout");
  }
}

}  // namespace slidebase::cli
