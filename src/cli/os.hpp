#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

/// The process-wide operating system services that a library must not use: signals, the terminal
/// and the standard streams. src/cli/os/ has one implementation per platform. Text is UTF-8; files
/// and pipes are in binary mode.
namespace slidebase::cli {

/// Installs the interrupt handler, configures the console on Windows, and returns argv[1] onward.
std::vector<std::string> start_program(int argc, char** argv);
/// Restores the terminal. After an interrupt, terminates the process as the default handler would.
void end_program();
/// Returns true after the first interrupt. A second interrupt terminates the process immediately.
bool is_interrupted();

/// Returns an empty string if the path is unknown.
std::string get_executable_path();

/// A standard stream, or a file from open_input().
enum class Stream : std::intptr_t { in = 0, out = 1, err = 2 };

/// Returns the terminal's width in columns, or 0 if `stream` is not a terminal.
int get_terminal_width(Stream stream);

/// The result is invalid if `error` is set.
Stream open_input(const std::string& path, std::error_code& error);
void close_input(Stream stream);

/// Return the number of bytes transferred. `error` is errc::interrupted after an interrupt, and
/// errc::broken_pipe after a write to a pipe without a reader. read_some() returns 0 at EOF.
std::size_t read_some(Stream stream, std::span<char> buffer, std::error_code& error);
std::size_t write_some(Stream stream, std::string_view text, std::error_code& error);

}  // namespace slidebase::cli
