// The `stats` command.

#include <algorithm>

#include "lookup/diagnostics.hpp"
#include "lookup/record_printer.hpp"

namespace slidebase::cli {
namespace {

constexpr std::size_t kMaxHardestBoards = 10;

std::string pad_left(const std::string& text, std::size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

/// Returns a bar of Unicode block characters whose length is `eighths` / 8 columns.
std::string format_bar(std::uint64_t eighths) {
  constexpr std::array kPartialBlocks{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  std::string text;
  for (; eighths >= 8; eighths -= 8) text += "█";
  return text + kPartialBlocks[eighths];
}

void print_title(std::string& out, const Board& goal, Metric metric) {
  out += str_cat(goal.get_shape().str(), ", goal ", format_goal(goal),
                 metric == Metric::multi ? ", metric multi: " : ": ");
}

void print_histogram(std::string& out, std::span<const std::uint64_t> counts,
                     std::size_t first_depth) {
  const std::uint64_t max_count = *std::max_element(counts.begin(), counts.end());
  const std::size_t count_width = std::max<std::size_t>(format_thousands(max_count).size(), 6);
  const int column_count = get_terminal_width(Stream::out);
  // A row has 8 other columns and a margin of 2. `column_count` is 0 if stdout is not a terminal.
  const std::uint64_t max_bar_width =
      std::clamp(column_count > 0 ? column_count - 10 - static_cast<int>(count_width) : 50, 10, 60);
  out += str_cat("\n\ndepth  ", pad_left("states", count_width), "\n");
  for (std::size_t depth = first_depth; depth < counts.size(); ++depth) {
    out += str_cat(
        pad_left(str_cat(depth), 5), "  ", pad_left(format_thousands(counts[depth]), count_width),
        " ", format_bar(std::max<std::uint64_t>(counts[depth] * max_bar_width * 8 / max_count, 1)),
        "\n");
  }
}

void print_depth_stats(std::string& out, const DepthHistogram& histogram, DepthRange depth_range) {
  print_title(out, histogram.goal, histogram.metric);
  out += str_cat(format_plural(histogram.count_total_states(), "state"), " within ",
                 format_plural(depth_range.max, "move"));
  print_histogram(out, histogram.state_counts, depth_range.min);
}

void print_table_stats(std::string& out, const DepthHistogram& histogram,
                       const Statistics::TableSummary& summary) {
  print_title(out, histogram.goal, histogram.metric);
  out +=
      str_cat(format_plural(histogram.count_total_states(), "state"), ", radius ", summary.radius,
              ", mean ", Decimal::round(summary.mean_distance, /*fraction_digits=*/4).str());
  print_histogram(out, histogram.state_counts, /*first_depth=*/0);

  if (summary.hardest_boards.size() == 0) return;
  out += str_cat("\nhardest, at ", summary.radius, " moves:\n");
  const BoardSpan printed = summary.hardest_boards.view().slice(0, kMaxHardestBoards);
  for (std::size_t i = 0; i < printed.size(); ++i) out += str_cat("  ", printed[i].str(), "\n");
  if (const std::uint64_t omitted_count = histogram.state_counts.back() - printed.size())
    out += str_cat("  and ", format_thousands(omitted_count), " more\n");
}

}  // namespace

void run_stats_command(const CommandContext& context) {
  RecordPrinter printer(context);
  printer.execute<Statistics>({Command::stats}, [&](const Statistics& statistics) {
    if (!printer.is_text()) return;
    if (statistics.table_summary)
      return print_table_stats(context.out.text, statistics.histogram, *statistics.table_summary);
    print_depth_stats(context.out.text, statistics.histogram,
                      context.get_options().scramble.depth_range);
  });
}

}  // namespace slidebase::cli
