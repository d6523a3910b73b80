#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "table/format.hpp"

struct ZSTD_DCtx_s;

namespace slidebase {

/// An open table file whose header and seek table have been validated. Its *array* is the
/// concatenated decompressed content of its data frames. Thread-safe.
class TableFile {
 public:
  /// A reusable zstd context and input buffer for read_frame(). Each thread needs its own.
  class ReadContext {
    friend class TableFile;
    struct ContextDeleter {
      void operator()(ZSTD_DCtx_s* context) const;
    };
    std::unique_ptr<ZSTD_DCtx_s, ContextDeleter> context_;
    Bytes frame_buffer_;
  };

  explicit TableFile(std::unique_ptr<RandomAccessFile> source);

  const std::string& get_name() const { return name_; }
  const TableHeader& get_header() const { return header_; }

  std::size_t get_frame_count() const { return frame_count_; }
  /// Returns the array offset of the frame's content, or the array's size if `frame_index` equals
  /// get_frame_count().
  std::uint64_t get_array_offset(std::size_t frame_index) const {
    return get_frame_offsets(frame_index).array_offset;
  }
  std::size_t find_frame_index(std::uint64_t array_offset) const;
  std::size_t get_content_bytes(std::size_t frame_index) const {
    return static_cast<std::size_t>(get_array_offset(frame_index + 1) -
                                    get_array_offset(frame_index));
  }

  /// Reads a frame, verifies its checksum, and decompresses get_content_bytes(frame_index) bytes to
  /// `out`. Throws ErrorCode::damaged or ErrorCode::io.
  void read_frame(std::size_t frame_index, std::uint8_t* out, ReadContext& read_context) const;

  /// Throws ErrorCode::damaged with the file name and `cause`.
  [[noreturn]] void throw_corruption(const std::string& cause) const;
  /// Throws ErrorCode::damaged for entries that pass their checksums but contradict each other.
  [[noreturn]] void throw_inconsistent_entries() const;

 private:
  struct FrameOffsets {
    std::uint64_t file_offset;
    std::uint64_t array_offset;
  };

  Bytes read(std::uint64_t offset, std::uint64_t size) const;
  /// Also sets header_checksum_ and the first frame offset. The next two set the other offsets.
  TableHeader read_header();
  void read_seek_table();
  void count_fixed_size_frames();
  FrameOffsets get_frame_offsets(std::size_t frame_index) const;
  /// Returns the zstd frame in `bytes`, without any trailer, or nullopt on a checksum mismatch.
  std::optional<ByteView> verify_frame(std::size_t frame_index, ByteView bytes) const;

  std::unique_ptr<RandomAccessFile> file_;
  std::string name_;
  // The start of each frame, then the end of the last. For fixed-size frames, only the first start
  // and the end.
  std::vector<FrameOffsets> frame_offsets_;
  std::size_t frame_count_ = 0;
  std::uint64_t header_checksum_ = 0;
  TableHeader header_;
};

}  // namespace slidebase
