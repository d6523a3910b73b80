#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "util/errors.hpp"

namespace slidebase {

static_assert(std::endian::native == std::endian::little, "arrays are packed a word at a time");

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// Returns the 64-bit XXH3 hash of `bytes`.
std::uint64_t compute_checksum(ByteView bytes, std::uint64_t seed = 0);
/// Returns zstd's Content_Checksum: the low 32 bits of XXH64.
std::uint32_t compute_content_checksum(ByteView content);

inline std::string_view to_string_view(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Throws ErrorCode::damaged with `message` unless `condition` is true.
inline void require_valid(bool condition, std::string_view message) {
  if (!condition) throw_error(ErrorCode::damaged, message);
}

/// Appends the low `byte_count` bytes of `value` in little-endian order.
inline void append_uint(Bytes& out, std::uint64_t value, int byte_count) {
  for (int i = 0; i < byte_count; ++i) out.push_back(static_cast<std::uint8_t>(value >> 8 * i));
}

/// Appends `value` as unsigned LEB128.
inline void append_varint(Bytes& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<std::uint8_t>(value | 0x80));
  out.push_back(static_cast<std::uint8_t>(value));
}

/// Decodes the output of append_uint() and append_varint(). A read past the end throws
/// ErrorCode::damaged.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : remaining_(bytes) {}

  std::size_t get_remaining_bytes() const { return remaining_.size(); }

  ByteView read_bytes(std::uint64_t byte_count) {
    require_valid(byte_count <= remaining_.size(), "a header section is truncated");
    const ByteView bytes = remaining_.first(static_cast<std::size_t>(byte_count));
    remaining_ = remaining_.subspan(bytes.size());
    return bytes;
  }

  std::uint64_t read_uint(int byte_count) {
    const ByteView bytes = read_bytes(byte_count);
    std::uint64_t value = 0;
    for (int i = 0; i < byte_count; ++i) value |= std::uint64_t{bytes[i]} << 8 * i;
    return value;
  }

  /// Accepts only values below 2^56, so that a sum of a few values cannot overflow.
  std::uint64_t read_varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 56; shift += 7) {
      const std::uint64_t byte = read_uint(1);
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80) return value;
    }
    throw_error(ErrorCode::damaged, "a number in the header is out of range");
  }

 private:
  ByteView remaining_;
};

}  // namespace slidebase
