#include "src/cli/program.hpp"

#include <new>

#include "util/file_paths.hpp"
#include "util/string_format.hpp"

namespace slidebase::cli {

ExitStatus to_exit_status(ErrorCode code) {
  if (code == ErrorCode::bad_input) return ExitStatus::bad_input;
  return code == ErrorCode::limit ? ExitStatus::limit_reached : ExitStatus::bad_file;
}

ExitStatus run_and_report_errors(const std::function<ExitStatus()>& body) {
  try {
    return body();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::cancelled) log_to_stderr(format_error_with_hint(error));
    return to_exit_status(error.code());
  } catch (const std::bad_alloc&) {
    log_to_stderr("out of memory");
    return ExitStatus::limit_reached;
  }
}

int run_program(int argc, char** argv,
                const std::function<ExitStatus(std::vector<std::string>)>& body) {
  const ExitStatus status = run_and_report_errors([&] { return body(start_program(argc, argv)); });
  end_program();
  return static_cast<int>(status);
}

void throw_if_interrupted() {
  if (is_interrupted()) throw Error(ErrorCode::cancelled, "interrupted");
}

void write_stderr(std::string_view text) {
  std::error_code ignored;  // A failure of stderr cannot be reported.
  write_some(Stream::err, text, ignored);
}

void log_to_stderr(std::string_view message) {
  write_stderr(
      str_cat(get_terminal_width(Stream::err) > 0 ? "\r\x1B[K" : "", "slidebase: ", message, "\n"));
}

void write_stdout(std::string_view text) {
  while (!text.empty()) {
    throw_if_interrupted();
    std::error_code error;
    text.remove_prefix(write_some(Stream::out, text, error));
    if (error == std::errc::broken_pipe) throw Error(ErrorCode::cancelled, "the pipe is closed");
    if (error && error != std::errc::interrupted)
      throw make_file_error("write to", "stdout", error);
  }
}

Folders get_table_directories() {
  const std::filesystem::path executable = to_native_path(get_executable_path());
  // The executable is PREFIX/bin/NAME, and the installed tables are in PREFIX/share/slidebase.
  if (executable.empty()) return Folders::from_environment(SLIDEBASE_INSTALLED_TABLES);
  return Folders::from_environment(
      to_utf8_path(executable.parent_path().parent_path() / "share" / "slidebase"));
}

}  // namespace slidebase::cli
