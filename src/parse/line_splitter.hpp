#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace slidebase {

/// Incrementally splits input into lines at \n, \r\n or \r, and removes byte order marks.
class LineSplitter {
 public:
  /// `text` is valid until the next call to the splitter.
  struct Line {
    std::string_view text;  ///< Excludes the line terminator.
    std::uint64_t number = 0;
    /// The terminator's size if it directly follows `text` in the buffer passed to feed(); else 0.
    std::size_t terminator_bytes = 0;
  };

  /// Supplies the next input, split anywhere. `bytes` must stay valid until read_line() is false.
  void feed(std::string_view bytes) { unread_ = bytes; }
  /// Marks the end of the input, so that read_line() returns a final unterminated line.
  void close() { is_closed_ = true; }

  /// Returns false if more input is required. Throws ErrorCode::limit for a line longer than
  /// kMaxLineBytes, and ErrorCode::bad_input if the first two lines contain a NUL byte.
  bool read_line(Line& line);

  /// Whether the first line started with a byte order mark.
  bool has_byte_order_mark() const { return has_byte_order_mark_; }

  /// Returns the buffered start of an unterminated line. A caller that parses the line
  /// incrementally then calls discard_partial_line().
  Line get_partial_line() const {
    return {is_buffer_consumed_ ? std::string_view() : line_buffer_, line_number_};
  }
  void discard_partial_line();

  /// Returns the input not yet split. A caller may parse fixed-length lines from it directly, and
  /// then call skip_lines().
  std::string_view get_unread_bytes() const { return unread_; }
  void skip_lines(std::uint64_t line_count, std::size_t bytes_per_line) {
    const std::size_t bytes = static_cast<std::size_t>(line_count) * bytes_per_line;
    // In a block of lines terminated by \r, the last line may be terminated by \r\n.
    const bool splits_crlf = bytes > 0 && unread_.substr(bytes - 1).starts_with("\r\n");
    unread_.remove_prefix(bytes + (splits_crlf ? 1 : 0));
    line_number_ += line_count;
  }

 private:
  bool read_line_slow(Line& line);

  std::string_view unread_;
  std::string line_buffer_;
  std::uint64_t line_number_ = 1;
  bool can_use_fast_path_ = false;         // Past line 2, and the next three flags are false.
  bool is_buffer_consumed_ = false;        // line_buffer_ has been returned as a complete line.
  bool has_partial_line_ = false;          // A line has started but has no terminator yet.
  bool is_after_carriage_return_ = false;  // The input ended with \r, so skip a following \n.
  bool is_closed_ = false;
  bool has_byte_order_mark_ = false;
};

}  // namespace slidebase
