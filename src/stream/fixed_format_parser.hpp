#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "slidebase/board.hpp"

namespace slidebase {

/// The fast path for long inputs, which usually format every board identically. Given a sample line
/// that MultiLineParser has accepted, parses the lines that have the sample's separators and any
/// permutation of its tile strings. All such lines have the same length.
class FixedFormatParser {
 public:
  /// Infers the format from `line`, which includes its terminator and was parsed as `board`.
  /// Returns false if the format is unsupported.
  bool infer_format(std::string_view line, const Board& board);

  /// Parses up to `max_lines` leading lines of `text` into `tiles`, stopping at the first mismatch.
  /// Returns the line count. Requires that infer_format() has returned true.
  std::size_t parse_lines(std::string_view text, std::size_t max_lines, Tile* tiles) const;

 private:
  static constexpr std::size_t kMaxCellCount = 63;  // One bit per tile, and one for other text.
  static constexpr std::size_t kMaxWordCount = 8;

  /// Up to eight bytes of the sample, for a masked comparison with a little-endian 64-bit word.
  struct BytePattern {
    void set_byte(std::size_t index, char c);
    /// Returns 0 exactly if the eight bytes at `text` match.
    std::uint64_t get_mismatch(const char* text) const;

    std::uint64_t bytes = 0;
    std::uint64_t mask = 0;
  };

  /// `kCellCount` is `cell_count_`, or 0 for a loop that is not unrolled. Compares the first
  /// `kWordCount` of `line_words_`.
  template <std::size_t kCellCount, std::size_t kWordCount, bool kHasFixedOffsets>
  std::size_t parse_matching_lines(const char* line, std::size_t line_count, Tile* tiles) const;

  std::size_t line_bytes_ = 0;
  std::size_t cell_count_ = 0;
  bool has_fixed_offsets_ = false;                           // Each tile is one character.
  std::array<std::uint16_t, kMaxCellCount> tile_offsets_{};  // As if each tile were one character.
  std::array<BytePattern, kMaxCellCount> separators_;        // The text after each tile.
  /// The separators in each word of the line. Without fixed offsets, only those before any tile.
  std::array<BytePattern, kMaxWordCount> line_words_;
  /// Indexed by get_tile_key(). Other text than the sample's tile strings gives kMaxCellCount.
  /// Each of the 256 first bytes has 11 keys: no second digit, or 0 to 9.
  std::array<Tile, 11 * 256> tile_by_key_{};
};

}  // namespace slidebase
