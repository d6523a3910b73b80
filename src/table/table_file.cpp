#include "table/table_file.hpp"

#include <zstd.h>

#include <algorithm>

#include "util/parallel.hpp"

namespace slidebase {
namespace {

/// Runs `action`, and prefixes the file name `name` to any `damaged` or `unsupported` error.
template <class Action>
auto run_with_file_context(const std::string& name, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::damaged)
      throw_error(error.code(), name, " is damaged: ", error.what());
    if (error.code() == ErrorCode::unsupported) {
      throw_error(error.code(), name, " needs a newer slidebase: ", error.what());
    }
    throw;
  }
}

/// Rewrites a zstd frame in place as one with no content checksum, and returns it. The caller has
/// verified the frame's XXH3, and zstd's stable API has no option to skip a second verification.
ByteView strip_content_checksum(std::span<std::uint8_t> frame) {
  constexpr std::size_t kDescriptorOffset = sizeof kZstdMagic;
  if (frame.size() <= kDescriptorOffset + kContentChecksumBytes ||
      ByteReader(frame).read_uint(sizeof kZstdMagic) != kZstdMagic ||
      (frame[kDescriptorOffset] & kContentChecksumFlag) == 0) {
    return frame;
  }
  frame[kDescriptorOffset] ^= kContentChecksumFlag;
  return frame.first(frame.size() - kContentChecksumBytes);
}

/// Returns the bytes that a fixed-size frame and its FrameTrailer take beyond the frame's content.
std::uint64_t get_fixed_overhead(const TableHeader& header) {
  return header.fixed_overhead_bytes + sizeof(FrameTrailer);
}

}  // namespace

void TableFile::ReadContext::ContextDeleter::operator()(ZSTD_DCtx* context) const {
  ZSTD_freeDCtx(context);
}

TableFile::TableFile(std::unique_ptr<RandomAccessFile> source)
    : file_(std::move(source)), name_(file_->get_name()), header_(read_header()) {
  run_with_file_context(name_, [this] {
    return header_.fixed_content_bytes > 0 ? count_fixed_size_frames() : read_seek_table();
  });
}

Bytes TableFile::read(std::uint64_t offset, std::uint64_t size) const {
  Bytes bytes(static_cast<std::size_t>(size));
  file_->read(offset, bytes);
  return bytes;
}

TableHeader TableFile::read_header() {
  const std::uint64_t file_bytes = file_->size();
  const Bytes preamble = run_with_file_context(name_, [&] {
    return read(/*offset=*/0, std::min<std::uint64_t>(file_bytes, kPreambleBytes));
  });
  if (!has_table_signature(preamble)) {
    throw_error(ErrorCode::damaged, name_, " is not a slidebase table",
                file_bytes == 0 ? ": the file is empty" : "");
  }
  return run_with_file_context(name_, [&] {
    const std::uint64_t size = decode_header_size(preamble);
    require_valid(size <= std::min(file_bytes, kMaxHeaderBytes),
                  "the header is truncated or too long");
    const Bytes frame = read(/*offset=*/0, size);
    TableHeader header = decode_header(frame);
    if (header.file_bytes != file_bytes)
      throw_error(ErrorCode::damaged, "file size: expected ",
                  format_plural(header.file_bytes, "byte"), ", found ",
                  format_thousands(file_bytes));
    header_checksum_ = decode_header_checksum(frame);
    frame_offsets_.push_back({size, /*array_offset=*/0});
    return header;
  });
}

void TableFile::read_seek_table() {
  const std::uint64_t size = get_seek_table_bytes(header_.frame_checksums.size() + 1);
  require_valid(size <= header_.file_bytes, "the seek table is truncated");
  const Bytes frame = read(header_.file_bytes - size, size);
  require_valid(compute_checksum(frame) == header_.seek_table_checksum,
                "checksum mismatch in the seek table");
  const std::vector<SeekEntry> entries = decode_seek_table(frame);
  // Entry 0 describes the header frame, which has no content.
  bool is_valid =
      entries[0].frame_bytes == frame_offsets_[0].file_offset && entries[0].content_bytes == 0;
  frame_offsets_.reserve(entries.size());
  for (const SeekEntry& entry : std::span(entries).subspan(1)) {
    is_valid = is_valid && entry.frame_bytes <= kMaxFrameBytes && entry.content_bytes > 0 &&
               entry.content_bytes <= kMaxFrameContentBytes;
    const FrameOffsets previous = frame_offsets_.back();
    frame_offsets_.push_back(
        {previous.file_offset + entry.frame_bytes, previous.array_offset + entry.content_bytes});
  }
  require_valid(is_valid && frame_offsets_.back().file_offset == header_.file_bytes - size,
                "invalid seek table");
  frame_count_ = frame_offsets_.size() - 1;
}

void TableFile::count_fixed_size_frames() {
  const std::uint64_t data_bytes = header_.file_bytes - frame_offsets_[0].file_offset;
  const std::uint64_t overhead = get_fixed_overhead(header_);
  const std::uint64_t stride = header_.fixed_content_bytes + overhead;
  const std::uint64_t frame_count = ceil_div(data_bytes, stride);
  require_valid(frame_count > 0 && data_bytes - (frame_count - 1) * stride > overhead,
                "the last frame is empty");
  frame_count_ = static_cast<std::size_t>(frame_count);
  frame_offsets_.push_back({header_.file_bytes, data_bytes - frame_count * overhead});
}

TableFile::FrameOffsets TableFile::get_frame_offsets(std::size_t frame_index) const {
  const std::uint64_t content_bytes = header_.fixed_content_bytes;
  if (content_bytes == 0) return frame_offsets_[frame_index];
  if (frame_index == frame_count_) return frame_offsets_.back();
  return {
      frame_offsets_[0].file_offset + frame_index * (content_bytes + get_fixed_overhead(header_)),
      frame_index * content_bytes};
}

std::optional<ByteView> TableFile::verify_frame(std::size_t frame_index, ByteView bytes) const {
  if (header_.fixed_content_bytes == 0)
    return compute_checksum(bytes) == header_.frame_checksums[frame_index] ? std::optional(bytes)
                                                                           : std::nullopt;
  const ByteView body = bytes.first(bytes.size() - sizeof(FrameTrailer));
  const FrameTrailer trailer = make_frame_trailer(body, header_checksum_, frame_index);
  if (!std::equal(trailer.begin(), trailer.end(), bytes.last(trailer.size()).begin())) return {};
  return body;
}

std::size_t TableFile::find_frame_index(std::uint64_t array_offset) const {
  if (header_.fixed_content_bytes > 0)
    return static_cast<std::size_t>(array_offset / header_.fixed_content_bytes);
  const auto next_frame = std::partition_point(
      frame_offsets_.begin(), frame_offsets_.end(),
      [&](const FrameOffsets& offsets) { return offsets.array_offset <= array_offset; });
  return static_cast<std::size_t>(next_frame - frame_offsets_.begin() - 1);
}

void TableFile::read_frame(std::size_t frame_index, std::uint8_t* out,
                           ReadContext& read_context) const {
  Bytes& bytes = read_context.frame_buffer_;
  bytes.reserve(kMaxFrameContentBytes / 2);  // Avoids reallocating for a later, larger frame.
  const std::uint64_t offset = get_frame_offsets(frame_index).file_offset;
  bytes.resize(static_cast<std::size_t>(get_frame_offsets(frame_index + 1).file_offset - offset));
  run_with_file_context(name_, [&] { file_->read(offset, bytes); });
  const std::optional<ByteView> body = verify_frame(frame_index, bytes);
  if (!body) throw_corruption(str_cat("checksum mismatch in the frame at byte ", offset));
  const ByteView input = strip_content_checksum({bytes.data(), body->size()});
  if (!read_context.context_) read_context.context_.reset(ZSTD_createDCtx());
  if (!read_context.context_) throw std::bad_alloc();
  // zstd writes at most `size` bytes, and no zstd error code equals a valid size.
  const std::size_t size = get_content_bytes(frame_index);
  if (ZSTD_decompressDCtx(read_context.context_.get(), out, size, input.data(), input.size()) !=
      size) {
    throw_corruption(
        str_cat("the frame at byte ", offset, " does not decompress to its stated size"));
  }
}

void TableFile::throw_corruption(const std::string& cause) const {
  throw_error(ErrorCode::damaged, name_, " is damaged: ", cause);
}

void TableFile::throw_inconsistent_entries() const {
  throw_corruption("the entries do not lead to the goal");
}

}  // namespace slidebase
