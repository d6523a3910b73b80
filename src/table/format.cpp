#include "table/format.hpp"

#include <cstring>

#include "ranking/multiset_indexer.hpp"
#include "table/header_sections.hpp"
#include "util/enum_names.hpp"

namespace slidebase {
namespace {

constexpr std::uint32_t kHeaderMagic = 0x184D2A53;     // A zstd skippable frame.
constexpr std::uint32_t kTrailerMagic = 0x184D2A54;    // A zstd skippable frame.
constexpr std::uint32_t kSeekTableMagic = 0x184D2A5E;  // From zstd's seekable format.
constexpr std::uint32_t kSeekableMagic = 0x8F92EAB1;
constexpr std::string_view kSignature = "SLIDETBL";
constexpr std::size_t kFramePrefixBytes = 8;  // A skippable frame's magic number and size.
constexpr std::size_t kSeekFooterBytes = 9;   // The entry count, a descriptor and kSeekableMagic.

constexpr std::array<std::string_view, 5> kEncodingNames{"moves", "bits", "patterns", "thirds",
                                                         "colours"};

}  // namespace

std::string_view to_name(Encoding encoding) {
  return kEncodingNames[static_cast<std::size_t>(encoding) - 1];
}

Encoding parse_encoding(std::string_view name) {
  return static_cast<Encoding>(parse_enum("encoding", name, kEncodingNames) + 1);
}

std::span<const CellMask> get_first_partition(std::span<const CellMask> patterns) {
  std::size_t size = 0;
  for (CellMask covered = 0; size < patterns.size() && (patterns[size] & covered) == 0; ++size)
    covered |= patterns[size];
  return patterns.first(size);
}

bool supports_mod3_encoding(const Board& goal) {
  if (goal.has_distinct_tiles()) return goal.get_shape().get_cell_count() <= kMaxMod3Cells;
  return goal.get_shape().get_cell_count() <= kMaxIndexedCells &&
         TileClasses(goal).count_arrangements() <= kMaxMultisetStates;
}

bool has_table_signature(ByteView preamble) {
  return preamble.size() >= kPreambleBytes && ByteReader(preamble).read_uint(4) == kHeaderMagic &&
         to_string_view(preamble.subspan(kFramePrefixBytes, kSignature.size())) == kSignature;
}

std::uint64_t decode_header_size(ByteView preamble) {
  return kFramePrefixBytes + ByteReader(preamble.subspan(4)).read_uint(4);
}

Bytes encode_header(const TableHeader& header) {
  const Bytes sections = encode_sections(header);
  Bytes frame;
  append_uint(frame, kHeaderMagic, 4);
  // The rest of the frame: the signature, a 4-byte version, the sections and an 8-byte checksum.
  append_uint(frame, kSignature.size() + 4 + sections.size() + 8, 4);
  for (const char c : kSignature) append_uint(frame, c, 1);
  append_uint(frame, kFormatVersion, 4);
  frame.insert(frame.end(), sections.begin(), sections.end());
  append_uint(frame, compute_checksum(frame), 8);
  return frame;
}

TableHeader decode_header(ByteView frame) {
  require_valid(frame.size() >= kPreambleBytes + 4 + 8, "the header is truncated");
  const ByteView checksummed = frame.first(frame.size() - 8);
  require_valid(compute_checksum(checksummed) == decode_header_checksum(frame),
                "checksum mismatch in the header");
  ByteReader body(checksummed.subspan(kPreambleBytes));
  const std::uint64_t version = body.read_uint(4);
  require_valid(version > 0, "invalid format version 0");
  if (version > kFormatVersion) {
    throw_error(ErrorCode::unsupported, "format version: expected at most ", kFormatVersion,
                ", found ", version);
  }
  return decode_sections(body);
}

std::uint64_t decode_header_checksum(ByteView frame) {
  return ByteReader(frame.last(8)).read_uint(8);
}

FrameTrailer make_frame_trailer(ByteView frame, std::uint64_t header_checksum,
                                std::uint64_t frame_index) {
  // The first word is the frame prefix: the magic number, then the checksum's size.
  const std::array<std::uint64_t, 2> words{kTrailerMagic | std::uint64_t{8} << 32,
                                           compute_checksum(frame, header_checksum + frame_index)};
  FrameTrailer trailer;
  std::memcpy(trailer.data(), words.data(), trailer.size());
  return trailer;
}

std::uint64_t get_seek_table_bytes(std::uint64_t entry_count) {
  return kFramePrefixBytes + 8 * entry_count + kSeekFooterBytes;
}

Bytes encode_seek_table(const std::vector<SeekEntry>& entries) {
  Bytes frame;
  append_uint(frame, kSeekTableMagic, 4);
  append_uint(frame, get_seek_table_bytes(entries.size()) - kFramePrefixBytes, 4);
  for (const SeekEntry& entry : entries) {
    append_uint(frame, entry.frame_bytes, 4);
    append_uint(frame, entry.content_bytes, 4);
  }
  append_uint(frame, entries.size(), 4);
  append_uint(frame, 0, 1);  // The descriptor: entries have no checksums.
  append_uint(frame, kSeekableMagic, 4);
  return frame;
}

std::vector<SeekEntry> decode_seek_table(ByteView frame) {
  ByteReader reader(frame);
  require_valid(reader.read_uint(4) == kSeekTableMagic &&
                    reader.read_uint(4) == frame.size() - kFramePrefixBytes,
                "invalid seek table");
  // An entry has 8 bytes, so the 9-byte footer adds 1 to the quotient.
  std::vector<SeekEntry> entries(reader.get_remaining_bytes() / 8 - 1);
  for (SeekEntry& entry : entries) {
    entry.frame_bytes = static_cast<std::uint32_t>(reader.read_uint(4));
    entry.content_bytes = static_cast<std::uint32_t>(reader.read_uint(4));
  }
  require_valid(reader.read_uint(4) == entries.size() && reader.read_uint(1) == 0 &&
                    reader.read_uint(4) == kSeekableMagic,
                "invalid seek table");
  return entries;
}

}  // namespace slidebase
