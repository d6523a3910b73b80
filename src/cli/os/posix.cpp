#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>

#include "src/cli/os.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace slidebase::cli {
namespace {

// NOLINTNEXTLINE(*-non-const-global-variables): a signal handler can only write to a global.
volatile std::sig_atomic_t received_signal = 0;

int to_descriptor(Stream stream) { return static_cast<int>(stream); }

/// Returns the `result` of a system call and clears `error`, or returns 0 and sets it from errno.
std::size_t check_result(ssize_t result, std::error_code& error) {
  error = {result < 0 ? errno : 0, std::generic_category()};
  return result < 0 ? 0 : static_cast<std::size_t>(result);
}

}  // namespace

std::vector<std::string> start_program(int argc, char** argv) {
  struct sigaction action{};
  action.sa_handler = [](int signal) { received_signal = signal; };
  // SA_RESETHAND restores the default action on delivery, so a repeated signal, or the raise() in
  // end_program(), terminates the process. Without SA_RESTART, blocked I/O fails with EINTR.
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction previous{};
    ::sigaction(signal, &action, &previous);
    // A signal that the parent ignored, as nohup does, stays ignored.
    if (previous.sa_handler == SIG_IGN) ::sigaction(signal, &previous, nullptr);
  }
  // A write beyond the file size limit then fails with EFBIG, and does not kill the process.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return {argv + 1, argv + argc};
}

void end_program() {
  if (received_signal != 0) static_cast<void>(std::raise(received_signal));
}

bool is_interrupted() { return received_signal != 0; }

std::string get_executable_path() {
  std::error_code ignored;
#ifdef __APPLE__
  std::array<char, PATH_MAX> path;
  std::uint32_t size = path.size();
  if (::_NSGetExecutablePath(path.data(), &size) != 0) return {};
  return std::filesystem::canonical(path.data(), ignored);  // Homebrew installs a symlink.
#else
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
#endif
}

int get_terminal_width(Stream stream) {
  winsize size{};
  if (::ioctl(to_descriptor(stream), TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : 80;  // A terminal whose size was never set reports 0.
}

Stream open_input(const std::string& path, std::error_code& error) {
  return static_cast<Stream>(check_result(::open(path.c_str(), O_RDONLY | O_CLOEXEC), error));
}

void close_input(Stream stream) { ::close(to_descriptor(stream)); }

std::size_t read_some(Stream stream, std::span<char> buffer, std::error_code& error) {
  return check_result(::read(to_descriptor(stream), buffer.data(), buffer.size()), error);
}

std::size_t write_some(Stream stream, std::string_view text, std::error_code& error) {
  return check_result(::write(to_descriptor(stream), text.data(), text.size()), error);
}

}  // namespace slidebase::cli
