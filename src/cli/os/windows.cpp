#include <windows.h>
// shellapi.h must follow windows.h.
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "src/cli/os.hpp"
#include "util/file_paths.hpp"

namespace slidebase::cli {
namespace {

constexpr std::size_t kMaxTransferBytes = 1 << 30;  // A byte count must fit in a DWORD.
constexpr std::array kOutputStreams{Stream::out, Stream::err};

// NOLINTBEGIN(*-non-const-global-variables): the console and its handler are process-wide.
std::atomic<bool> has_interrupt = false;
std::array<std::optional<DWORD>, kOutputStreams.size()> original_modes;
// NOLINTEND(*-non-const-global-variables)

/// File handles are nonzero multiples of 4, so they never collide with the enumerators of Stream.
HANDLE to_handle(Stream stream) {
  switch (stream) {
    case Stream::in: return ::GetStdHandle(STD_INPUT_HANDLE);
    case Stream::out: return ::GetStdHandle(STD_OUTPUT_HANDLE);
    case Stream::err: return ::GetStdHandle(STD_ERROR_HANDLE);
  }
  return reinterpret_cast<HANDLE>(stream);  // NOLINT(performance-no-int-to-ptr): from a HANDLE.
}

/// Returns nullopt if `stream` is not a console.
std::optional<DWORD> get_console_mode(Stream stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(to_handle(stream), &mode) != 0 ? std::optional(mode) : std::nullopt;
}

std::error_code get_last_error() {
  const DWORD code = ::GetLastError();
  if (code == ERROR_OPERATION_ABORTED) return std::make_error_code(std::errc::interrupted);
  if (code == ERROR_BROKEN_PIPE || code == ERROR_NO_DATA || code == ERROR_PIPE_NOT_CONNECTED)
    return std::make_error_code(std::errc::broken_pipe);
  return {static_cast<int>(code), std::system_category()};
}

/// The console control handler, which runs on its own thread. If the window was closed, the process
/// ends as soon as the handler returns. It therefore never returns from the first interrupt, and
/// keeps canceling blocked I/O so that the main thread can clean up.
BOOL WINAPI handle_interrupt(DWORD) {
  if (has_interrupt.exchange(true)) return FALSE;  // The default handler ends the process.
  for (;; ::Sleep(10)) {
    for (const Stream stream : {Stream::in, Stream::out}) ::CancelIoEx(to_handle(stream), nullptr);
  }
}

/// Reads one line into `buffer` as UTF-8. A line that starts with Ctrl-Z is end of file.
std::size_t read_console(HANDLE console, std::span<char> buffer, std::error_code& error) {
  constexpr wchar_t kControlZ = 26;
  // One UTF-16 code unit converts to at most 3 bytes of UTF-8.
  std::wstring line(std::min<std::size_t>(buffer.size() / 3, 4096), L'\0');
  DWORD length = 0;
  ::SetLastError(ERROR_SUCCESS);
  // On Ctrl-C, ReadConsoleW succeeds with no characters and sets the last error.
  if (::ReadConsoleW(console, line.data(), static_cast<DWORD>(line.size()), &length, nullptr) ==
          0 ||
      length == 0) {
    error = get_last_error();
  }
  line.resize(line[0] == kControlZ ? 0 : length);
  return to_utf8_path(line).copy(buffer.data(), buffer.size());
}

}  // namespace

std::vector<std::string> start_program(int, char**) {
  ::SetConsoleCtrlHandler(handle_interrupt, /*Add=*/TRUE);
  // stdout and stderr may share a console buffer, so both modes are saved before either changes.
  for (std::size_t i = 0; i < kOutputStreams.size(); ++i)
    original_modes[i] = get_console_mode(kOutputStreams[i]);
  for (std::size_t i = 0; i < kOutputStreams.size(); ++i) {
    if (!original_modes[i]) continue;
    ::SetConsoleMode(to_handle(kOutputStreams[i]), *original_modes[i] | ENABLE_PROCESSED_OUTPUT |
                                                       ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  // argv lacks the characters outside the ANSI code page, so parse the UTF-16 command line.
  int count = 0;
  const std::unique_ptr<LPWSTR[], decltype(&::LocalFree)> wide_arguments(
      ::CommandLineToArgvW(::GetCommandLineW(), &count), ::LocalFree);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(to_utf8_path(wide_arguments[i]));
  return arguments;
}

void end_program() {
  for (std::size_t i = 0; i < kOutputStreams.size(); ++i) {
    if (original_modes[i]) ::SetConsoleMode(to_handle(kOutputStreams[i]), *original_modes[i]);
  }
  if (has_interrupt) ::ExitProcess(STATUS_CONTROL_C_EXIT);
}

bool is_interrupted() { return has_interrupt; }

std::string get_executable_path() {
  constexpr DWORD kMaxPathLength = 32'768;
  std::wstring path(kMaxPathLength, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), kMaxPathLength));
  return to_utf8_path(path);
}

int get_terminal_width(Stream stream) {
  if (!get_console_mode(stream)) return 0;
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  // The call fails for stdin, which has no screen buffer; the width must still be nonzero.
  if (::GetConsoleScreenBufferInfo(to_handle(stream), &screen) == 0) return 80;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

// The share mode allows reading a file that a spreadsheet still has open.
Stream open_input(const std::string& path, std::error_code& error) {
  const std::wstring win32_path = to_win32_path(path);
  HANDLE file = ::CreateFileW(win32_path.c_str(), GENERIC_READ,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN, nullptr);
  error = file == INVALID_HANDLE_VALUE ? get_last_error() : std::error_code();
  return static_cast<Stream>(reinterpret_cast<std::intptr_t>(file));
}

void close_input(Stream stream) { ::CloseHandle(to_handle(stream)); }

std::size_t read_some(Stream stream, std::span<char> buffer, std::error_code& error) {
  error.clear();
  if (get_console_mode(stream)) return read_console(to_handle(stream), buffer, error);
  const auto max_bytes = static_cast<DWORD>(std::min(buffer.size(), kMaxTransferBytes));
  DWORD read_count = 0;
  if (::ReadFile(to_handle(stream), buffer.data(), max_bytes, &read_count, nullptr) == 0)
    error = get_last_error();
  if (error == std::errc::broken_pipe) error.clear();  // A closed pipe is end of file.
  return read_count;
}

std::size_t write_some(Stream stream, std::string_view text, std::error_code& error) {
  text = text.substr(0, kMaxTransferBytes);
  auto byte_count = static_cast<DWORD>(text.size());
  BOOL is_written = FALSE;
  if (get_console_mode(stream)) {
    const std::wstring wide_text = to_native_path(std::string(text)).native();
    DWORD character_count = 0;
    is_written = ::WriteConsoleW(to_handle(stream), wide_text.data(),
                                 static_cast<DWORD>(wide_text.size()), &character_count, nullptr);
  } else {
    is_written = ::WriteFile(to_handle(stream), text.data(), byte_count, &byte_count, nullptr);
  }
  error = is_written != 0 ? std::error_code() : get_last_error();
  return error ? 0 : byte_count;
}

}  // namespace slidebase::cli
