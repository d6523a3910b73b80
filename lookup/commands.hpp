#pragma once

#include <optional>
#include <span>

#include "src/cli/arguments.hpp"
#include "src/cli/output.hpp"

namespace slidebase::cli {

/// The state that every command receives.
struct CommandContext {
  const Arguments& arguments;
  Output& out;
  Solver& solver;

  const Options& get_options() const { return solver.get_options(); }
  bool is_json() const { return arguments.has_option("json"); }
  bool is_csv() const { return arguments.has_option("csv"); }
};

/// Returns the subcommands of slidebase. The first is the default.
std::span<const Usage> get_usages();
/// Returns the text of `slidebase --help`.
std::string format_overview();

/// Runs a query on each input board, and prints one result per board.
void run_query_command(const CommandContext& context);
void run_draw_command(const CommandContext& context);
/// Benchmarks search algorithms and heuristics on the input boards, or on random boards.
void run_compare_command(const CommandContext& context);
void run_scramble_command(const CommandContext& context);
void run_stats_command(const CommandContext& context);
/// Writes the states as CSV or JSON Lines, or the table as a C header.
void run_export_command(const CommandContext& context);
/// Verifies each table file in the operands. A corrupt file sets ExitStatus::failed_check.
void run_verify_command(const CommandContext& context);
/// Lists the installed and cached tables, or removes cached tables with --clear.
void run_tables_command(const CommandContext& context);
/// Prints the completion script, for slidebase and slidebase-gen, of the shell in the operands.
void run_completions_command(const CommandContext& context);

/// Throws ErrorCode::io if `output_path` is a file that the command may read, by any path or link.
void require_output_is_not_input(const CommandContext& context, const std::string& output_path);

}  // namespace slidebase::cli
