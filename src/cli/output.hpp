#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>

#include "api/serialize.hpp"
#include "src/cli/program.hpp"
#include "src/cli/progress_bar.hpp"

namespace slidebase::cli {

/// A command's buffered stdout, progress bar and exit status.
class Output {
 public:
  /// Runs `body` with a new Output, and returns its exit status. Buffered text is flushed even if
  /// `body` throws an Error, unless the code is ErrorCode::cancelled.
  static ExitStatus run(const std::function<void(Output&)>& body);

  void flush();
  void flush_if_full() {
    if (text.size() >= kFlushBytes) flush();
  }
  /// Flushes stdout, to preserve the order of output, and then logs `message` to stderr.
  void log_message(std::string_view message);
  /// Sets the exit status to `status`, unless it is already higher.
  void raise_exit_status(ExitStatus status) { exit_status_ = std::max(exit_status_, status); }
  ExitStatus get_exit_status() const { return exit_status_; }

  /// Writes a JSON string field. Unlike JsonWriter::write_string(), escapes `value`.
  void write_escaped_string(std::string_view name, std::string_view value);
  /// Writes the path, size, goal, encoding and other properties of `table` as JSON fields.
  void write_table_fields(const AnyTable& table);

  std::string text;  ///< The stdout buffer.
  JsonWriter json{text};
  ProgressBar progress_bar;

 private:
  static constexpr std::size_t kFlushBytes = 1 << 16;

  ExitStatus exit_status_ = ExitStatus::ok;
};

}  // namespace slidebase::cli
