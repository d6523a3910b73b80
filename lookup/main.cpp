// slidebase: the query program. Selects the command and runs it.

#include "lookup/commands.hpp"
#include "lookup/diagnostics.hpp"

namespace slidebase::cli {
namespace {

void run_command(const CommandContext& context) {
  switch (context.arguments.get_command()) {
    case Command::draw: return run_draw_command(context);
    case Command::compare: return run_compare_command(context);
    case Command::scramble: return run_scramble_command(context);
    case Command::stats: return run_stats_command(context);
    case Command::export_states: return run_export_command(context);
    case Command::verify: return run_verify_command(context);
    case Command::tables: return run_tables_command(context);
    case Command::completions: return run_completions_command(context);
    default: return run_query_command(context);
  }
}

ExitStatus run_main(std::vector<std::string> args) {
  if (!args.empty() && args[0] == "help") args[0] = "--help";
  const Arguments arguments("slidebase", get_usages(), std::move(args));
  if (!arguments.has_subcommand()) {
    for (const std::string& operand : arguments.operands) reject_mistyped_command(operand);
    if (arguments.has_option("help")) {
      write_stdout(format_overview());
      return ExitStatus::ok;
    }
  }
  if (arguments.print_help_or_version()) return ExitStatus::ok;
  arguments.validate();
  reject_misplaced_operands(arguments.get_command(), arguments.operands);

  return Output::run([&](Output& out) {
    Options options = arguments.to_options();
    options.context.on_progress = out.progress_bar.make_callback();
    if (const auto path = arguments.get_value("table"))
      options.table = AnyTable::open(*path, options.context);
    const auto on_log = [&out](const std::string& message) { out.log_message(message); };
    Solver solver(std::move(options), std::make_shared<Store>(get_table_directories(), on_log));
    // Fail before reading any input if the options conflict with --table.
    if (const auto& table = solver.get_options().table)
      table->require_goal_support(solver.get_goal(), solver.get_options().metric);
    run_command({arguments, out, solver});
  });
}

}  // namespace
}  // namespace slidebase::cli

int main(int argc, char** argv) {
  return slidebase::cli::run_program(argc, argv, slidebase::cli::run_main);
}
