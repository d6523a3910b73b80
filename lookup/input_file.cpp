#include "lookup/input_file.hpp"

#include "src/cli/program.hpp"
#include "util/file_paths.hpp"

namespace slidebase::cli {

InputFile::InputFile(const std::string& path) : name_(path == "-" ? "stdin" : path) {
  buffer_.reset(new Buffer);  // NOLINT(*-make-unique): zeroing would touch every page.
  std::error_code error;
  if (path != "-") stream_ = open_input(path, error);
  if (error) throw make_file_error("read", name_, error);
}

InputFile::~InputFile() {
  if (stream_ != Stream::in) close_input(stream_);
}

std::string_view InputFile::read() {
  throw_if_interrupted();
  for (;;) {
    std::error_code error;
    const std::size_t size = read_some(stream_, *buffer_, error);
    throw_if_interrupted();
    if (!error) return {buffer_->data(), size};
    if (error != std::errc::interrupted) throw make_file_error("read", name_, error);
  }
}

std::optional<std::string_view> InputFile::read_line() {
  LineSplitter::Line line;
  while (!splitter_.read_line(line)) {
    if (is_eof_) return {};
    const std::string_view bytes = read();
    is_eof_ = bytes.empty();
    if (is_eof_) splitter_.close();
    splitter_.feed(bytes);
  }
  return line.text;
}

}  // namespace slidebase::cli
