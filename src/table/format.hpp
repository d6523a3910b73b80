#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ranking/scan_order.hpp"
#include "slidebase/table_info.hpp"
#include "table/bytes.hpp"

/// Encoding and decoding of the table file format in docs/format.md, which also sets the limits
/// below. A file's zstd data frames decompress to one *array* of entries. Decoders validate all
/// input, and throw ErrorCode::damaged or ErrorCode::unsupported; the caller adds the file name.
namespace slidebase {

inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::uint64_t kMaxHeaderBytes = 16 << 20;
/// The maximum decompressed size and the maximum stored size of a data frame.
inline constexpr std::uint32_t kMaxFrameContentBytes = 128 << 10;
inline constexpr std::uint32_t kMaxFrameBytes = kMaxFrameContentBytes + 1024;

/// From RFC 8878: a frame's magic number, the bit of the next byte that announces a content
/// checksum, and the size of that checksum, which ends the frame.
inline constexpr std::uint32_t kZstdMagic = 0xFD2FB528;
inline constexpr std::uint8_t kContentChecksumFlag = 0x04;
inline constexpr int kContentChecksumBytes = 4;

/// The bytes that an uncompressed zstd frame takes beyond its content.
inline constexpr std::uint32_t kRawFrameOverheadBytes = 12 + kContentChecksumBytes;
/// The skippable frame that follows each fixed-size data frame and contains its checksum.
using FrameTrailer = std::array<std::uint8_t, 16>;
inline constexpr std::uint32_t kFixedFrameOverheadBytes =
    kRawFrameOverheadBytes + sizeof(FrameTrailer);

/// The maximum cell count of a `thirds` table whose goal has distinct tiles.
inline constexpr int kMaxMod3Cells = 12;

/// Returns the maximum cell count for `encoding`. Distances on 15 and 16 cells can overflow the
/// one-byte entries of `moves`.
constexpr int get_max_cells(Encoding encoding) {
  if (encoding == Encoding::moves) return kMaxSingleHostCells;
  return encoding == Encoding::bits ? kMaxCompleteCells : kMaxIndexedCells;
}

/// Returns true if a `thirds` table for `goal` is within the format's size limits.
bool supports_mod3_encoding(const Board& goal);

inline constexpr int kMinPatternTiles = 3;
inline constexpr int kMaxPatternTiles = 8;
/// The maximum of C(cell count, tile count) for one pattern.
inline constexpr double kMaxPlacements = 1 << 24;
inline constexpr std::size_t kMaxPartitions = 16;

struct TableHeader : TableSpec {
  /// The state count at each distance, for each pattern or for the single complete table.
  std::vector<std::vector<std::uint64_t>> depth_counts = {};
  /// The sorted state indices at each of the greatest distances, deepest level first.
  std::vector<std::vector<std::uint64_t>> deepest_indices = {};
  std::uint64_t file_bytes = 0;
  std::uint64_t seek_table_checksum = 0;
  std::vector<std::uint64_t> frame_checksums = {};
  /// If nonzero, the content size of every frame but the last, and each frame has a FrameTrailer.
  /// The file then has no seek table or checksum list, which for the largest tables would take too
  /// long to read on opening.
  std::uint32_t fixed_content_bytes = 0;
  /// The bytes that each fixed-size frame takes beyond its content, excluding its FrameTrailer.
  std::uint32_t fixed_overhead_bytes = kRawFrameOverheadBytes;
};

/// Returns the longest prefix of `patterns` whose masks are disjoint.
std::span<const CellMask> get_first_partition(std::span<const CellMask> patterns);

struct SeekEntry {
  std::uint32_t frame_bytes;
  std::uint32_t content_bytes;
};

/// The length of the file prefix that has_table_signature() and decode_header_size() read.
inline constexpr std::size_t kPreambleBytes = 16;
bool has_table_signature(ByteView preamble);
/// Returns the size of the whole header frame.
std::uint64_t decode_header_size(ByteView preamble);

/// The encoded size depends on the frame count, but not on frame sizes or checksum values.
Bytes encode_header(const TableHeader& header);
TableHeader decode_header(ByteView frame);
std::uint64_t decode_header_checksum(ByteView frame);

/// The checksum is seeded with `header_checksum` and `frame_index`, so it also detects a frame at
/// the wrong offset or from another file.
FrameTrailer make_frame_trailer(ByteView frame, std::uint64_t header_checksum,
                                std::uint64_t frame_index);

/// `entry_count` includes entry 0, which describes the header frame.
std::uint64_t get_seek_table_bytes(std::uint64_t entry_count);
Bytes encode_seek_table(const std::vector<SeekEntry>& entries);
std::vector<SeekEntry> decode_seek_table(ByteView frame);

constexpr std::uint64_t get_array_bytes(Encoding encoding, std::uint64_t state_count) {
  if (encoding == Encoding::thirds || encoding == Encoding::colours) return (state_count + 3) / 4;
  return encoding == Encoding::moves ? state_count : (state_count + 7) / 8;
}

}  // namespace slidebase
