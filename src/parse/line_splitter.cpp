#include "parse/line_splitter.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "slidebase/text.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

constexpr std::string_view kByteOrderMark = "\uFEFF";

/// Returns the offset of the first \n or \r, or `text.size()`.
std::size_t find_line_end(std::string_view text) {
  // Lines are short, so avoid a library call: a SWAR test finds bytes <= '\r', eight at a time.
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  std::size_t offset = 0;
  for (std::uint64_t word = 0; offset + sizeof word <= text.size(); offset += sizeof word) {
    std::memcpy(&word, text.data() + offset, sizeof word);
    const std::uint64_t matches = (word - kOnes * ('\r' + 1)) & ~word & kOnes * 0x80;
    if (matches == 0) continue;
    offset += std::countr_zero(matches) / 8;
    break;
  }
  while (offset < text.size() && text[offset] != '\n' && text[offset] != '\r') ++offset;
  return offset;
}

}  // namespace

bool LineSplitter::read_line(Line& line) {
  if (!can_use_fast_path_) return read_line_slow(line);
  const char* const start = unread_.data();
  const std::size_t size = unread_.size();
  const std::size_t length = find_line_end({start, size});
  // Detecting \r\n requires a byte after the terminator. Only the slow path checks the other cases.
  if (length + 1 >= size || start[0] == kByteOrderMark[0] || length > kMaxLineBytes)
    return read_line_slow(line);
  const std::size_t terminator_bytes = start[length] == '\r' && start[length + 1] == '\n' ? 2 : 1;
  line = {{start, length}, line_number_++, terminator_bytes};
  unread_ = {start + length + terminator_bytes, size - length - terminator_bytes};
  return true;
}

bool LineSplitter::read_line_slow(Line& line) {
  can_use_fast_path_ = false;
  if (std::exchange(is_buffer_consumed_, false)) line_buffer_.clear();
  if (!unread_.empty() && std::exchange(is_after_carriage_return_, false) && unread_[0] == '\n') {
    unread_.remove_prefix(1);
  }
  const std::string_view fragment = unread_.substr(0, find_line_end(unread_));
  if (line_buffer_.size() + fragment.size() > kMaxLineBytes) {
    throw_error(ErrorCode::limit, "line ", line_number_, ": a line may have at most ",
                format_thousands(kMaxLineBytes), " bytes");
  }
  unread_.remove_prefix(fragment.size());
  const std::string_view terminator = unread_.substr(0, unread_.starts_with("\r\n") ? 2 : 1);
  unread_.remove_prefix(terminator.size());

  line = {fragment, line_number_, terminator.size()};
  if (has_partial_line_ || terminator.empty()) {
    line = {line_buffer_ += fragment, line_number_, /*terminator_bytes=*/0};
    has_partial_line_ = has_partial_line_ || !fragment.empty();
    if (terminator.empty() && !(is_closed_ && has_partial_line_)) return false;
    is_buffer_consumed_ = true;
  }
  if (line_number_ == 1) has_byte_order_mark_ = line.text.starts_with(kByteOrderMark);
  if (line.text.starts_with(kByteOrderMark)) line.text.remove_prefix(kByteOrderMark.size());
  if (line_number_ <= 2 && line.text.find('\0') != std::string_view::npos) {
    throw_bad_input(
        "the input is not UTF-8 text; save it as UTF-8, or as \"CSV UTF-8\" from a spreadsheet");
  }
  has_partial_line_ = false;
  is_after_carriage_return_ = terminator == "\r" && unread_.empty();
  can_use_fast_path_ = ++line_number_ > 2 && !is_buffer_consumed_ && !is_after_carriage_return_;
  return true;
}

void LineSplitter::discard_partial_line() { line_buffer_.clear(); }

}  // namespace slidebase
