// The `tables` and `verify` commands.

#include "lookup/commands.hpp"
#include "lookup/diagnostics.hpp"
#include "slidebase/verify.hpp"
#include "util/file_paths.hpp"
#include "util/string_format.hpp"

namespace slidebase::cli {
namespace {

/// Pads `text` on the right to `width`, with at least two spaces.
std::string pad_column(std::string text, std::size_t width) {
  text.resize(std::max(width, text.size() + 2), ' ');
  return text;
}

void print_table_entry(const Store::Entry& entry, bool is_json, Output& out) {
  if (is_json) {
    if (entry.table) {
      out.write_table_fields(*entry.table);
    } else {
      out.write_escaped_string("path", entry.path);
      out.write_escaped_string("error", entry.error_message);
    }
    out.json.write_bool("installed", entry.is_installed);
    out.json.end_object();
  } else if (entry.table) {
    const TableInfo& info = entry.table->get_info();
    const Board& goal = entry.table->get_goal();
    out.text += str_cat(
        pad_column(goal.get_shape().str(), /*width=*/5),
        pad_column(format_goal(goal), /*width=*/19),
        pad_column(str_cat(info.metric == Metric::multi ? "multi " : "", to_name(info.encoding)),
                   /*width=*/10),
        pad_column(format_plural(info.file_bytes, "byte"), /*width=*/21), entry.path,
        entry.is_installed ? " (installed)\n" : "\n");
  } else {
    out.text += entry.error_message + '\n';
  }
}

void verify_file(const std::string& path, const CommandContext& context) {
  Output& out = context.out;
  const ExecutionContext& execution = context.get_options().context;
  const AnyTable table = AnyTable::open(path, execution);
  const auto [is_proven, state_count] = verify(
      table,
      context.arguments.has_option("full") ? VerificationMode::full : VerificationMode::automatic,
      execution);
  if (context.is_json()) {
    out.write_table_fields(table);
    out.json.write_string("verdict", is_proven ? "proven" : "sampled");
    out.json.write_integer("checked", static_cast<std::int64_t>(state_count));
    out.json.end_object();
  } else if (is_proven) {
    out.text += str_cat(path, " is whole, and all ", format_plural(state_count, "state"),
                        " are proven right\n");
  } else {
    out.text += str_cat(path, " is whole, and a sample of ", format_plural(state_count, "state"),
                        " is right; --full proves them all\n");
  }
}

void clear_tables(Store& store, const CommandContext& context) {
  Output& out = context.out;
  const Store::ClearScope scope = context.arguments.has_option("force")
                                      ? Store::ClearScope::all
                                      : Store::ClearScope::auto_generated;
  for (const std::string& path : store.clear(scope)) {
    if (context.is_json()) {
      out.write_escaped_string("removed", path);
      out.json.end_object();
    } else {
      out.text += str_cat("removed ", path, "\n");
    }
  }
  for (const std::string& path : store.list_cached_paths()) {
    out.log_message(str_cat("did not remove ", path, ", which is ",
                            is_writable_file(path) ? "never generated automatically" : "read-only",
                            "; --force removes it"));
  }
}

}  // namespace

void run_tables_command(const CommandContext& context) {
  const Folders directories = get_table_directories();
  Store store(directories);
  Output& out = context.out;
  if (context.arguments.has_option("clear")) {
    if (store.list_cached_paths().empty())
      out.log_message("no tables are cached in " + directories.cache_directory);
    return clear_tables(store, context);
  }
  if (context.arguments.has_option("force"))
    throw Error(ErrorCode::bad_input, "--force has no effect without --clear");
  for (const Store::Entry& entry : store.list_tables())
    print_table_entry(entry, context.is_json(), out);
  if (out.text.empty()) out.log_message("no tables are cached in " + directories.cache_directory);
}

void run_verify_command(const CommandContext& context) {
  if (context.arguments.operands.empty())
    throw Error(ErrorCode::bad_input,
                "verify needs a table file; slidebase tables lists the cached files");
  Output& out = context.out;
  for (const std::string& path : context.arguments.operands) {
    try {
      verify_file(path, context);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::damaged) throw;
      out.raise_exit_status(ExitStatus::failed_check);
      if (context.is_json()) {
        out.write_escaped_string("path", path);
        out.json.write_string("verdict", "damaged");
        out.write_escaped_string("error", error.what());
        out.json.end_object();
      } else {
        out.text += str_cat(error.what(), "\n");
      }
    }
    out.flush();
  }
}

}  // namespace slidebase::cli
