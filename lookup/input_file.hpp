#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "parse/line_splitter.hpp"
#include "src/cli/os.hpp"

namespace slidebase::cli {

/// Reads a file, or stdin if `path` is "-". I/O errors throw ErrorCode::io, and an interrupt throws
/// ErrorCode::cancelled.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& get_name() const { return name_; }
  /// Blocks until bytes are available and returns them, valid until the next call; empty at EOF.
  std::string_view read();

  /// Returns the next line without its terminator, valid until the next call, or nullopt at EOF.
  /// Must not be mixed with read().
  std::optional<std::string_view> read_line();

 private:
  using Buffer = std::array<char, std::size_t{256} << 10>;

  std::string name_;
  Stream stream_ = Stream::in;
  std::unique_ptr<Buffer> buffer_;
  LineSplitter splitter_;
  bool is_eof_ = false;
};

}  // namespace slidebase::cli
