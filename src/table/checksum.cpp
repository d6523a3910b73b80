#define XXH_INLINE_ALL
#include <xxhash.h>

#include "table/bytes.hpp"

static_assert(XXH_VERSION_NUMBER >= 800, "before xxHash 0.8.0, XXH3 gave other values");

namespace slidebase {

std::uint64_t compute_checksum(ByteView bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint32_t compute_content_checksum(ByteView content) {
  return static_cast<std::uint32_t>(XXH64(content.data(), content.size(), /*seed=*/0));
}

}  // namespace slidebase
