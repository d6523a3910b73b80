#include "table/random_access_file.hpp"

#include <algorithm>

#include "slidebase/table.hpp"
#include "table/format.hpp"
#include "util/os.hpp"

namespace slidebase {
namespace {

class DiskFile final : public RandomAccessFile {
 public:
  explicit DiskFile(const std::string& path) : path_(path), file_(os::File::open(path)) {}

  std::string get_name() const override { return path_; }
  std::uint64_t size() const override { return file_->size(); }

  void read(std::uint64_t offset, std::span<std::uint8_t> out) const override {
    while (!out.empty()) {
      const std::size_t read_bytes = file_->read_some(offset, out);
      require_valid(read_bytes > 0, "the file was truncated while open");
      out = out.subspan(read_bytes);
      offset += read_bytes;
    }
  }

 private:
  std::string path_;
  std::unique_ptr<os::File> file_;
};

class MemoryFile final : public RandomAccessFile {
 public:
  explicit MemoryFile(Bytes bytes) : bytes_(std::move(bytes)) {}

  std::string get_name() const override { return "the table in memory"; }
  std::uint64_t size() const override { return bytes_.size(); }
  void read(std::uint64_t offset, std::span<std::uint8_t> out) const override {
    std::copy_n(bytes_.data() + offset, out.size(), out.data());
  }

 private:
  Bytes bytes_;
};

}  // namespace

std::unique_ptr<RandomAccessFile> open_disk_file(const std::string& path) {
  return std::make_unique<DiskFile>(path);
}

std::unique_ptr<RandomAccessFile> open_memory_file(Bytes bytes) {
  return std::make_unique<MemoryFile>(std::move(bytes));
}

bool is_table_file(const std::string& path) {
  try {
    std::array<std::uint8_t, kPreambleBytes> preamble{};
    DiskFile(path).read(/*offset=*/0, preamble);
    return has_table_signature(preamble);
  } catch (const Error&) {
    return false;
  }
}

// Defined in this file, so that a program that opens no files does not link the file I/O code.
Table Table::open(const std::string& path, const ExecutionContext& context) {
  return open(open_disk_file(path), context);
}
AnyTable AnyTable::open(const std::string& path, const ExecutionContext& context) {
  return open(open_disk_file(path), context);
}

}  // namespace slidebase
