#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "api/error_hints.hpp"
#include "slidebase/store.hpp"
#include "src/cli/os.hpp"

/// Code common to the programs: exit statuses, logging, interrupts and table directories.
namespace slidebase::cli {

/// If several statuses apply, the program exits with the highest.
enum class ExitStatus : std::uint8_t {
  ok = 0,
  failed_check = 1,
  bad_input = 2,
  bad_file = 3,
  limit_reached = 4
};

ExitStatus to_exit_status(ErrorCode code);

/// Runs `body`. If it throws Error or std::bad_alloc, logs the error and returns its exit status.
ExitStatus run_and_report_errors(const std::function<ExitStatus()>& body);

/// Implements main(): calls `body` on the arguments, under run_and_report_errors(). After an
/// interrupt, waits for `body` to unwind and then terminates by the same signal.
int run_program(int argc, char** argv,
                const std::function<ExitStatus(std::vector<std::string>)>& body);

/// Throws ErrorCode::cancelled once the program has been interrupted.
void throw_if_interrupted();

void write_stderr(std::string_view text);
/// Writes "slidebase: <message>" to stderr, erasing any progress bar first.
void log_to_stderr(std::string_view message);

/// Writes all of `text`, or throws ErrorCode::io. A closed pipe throws ErrorCode::cancelled, which
/// ends the program without a message.
void write_stdout(std::string_view text);

/// Returns the cache directory, and the installed tables' directory relative to the executable.
Folders get_table_directories();

}  // namespace slidebase::cli
