#include "stream/fixed_format_parser.hpp"

#include <algorithm>
#include <cstring>

#include "parse/cell_tokenizer.hpp"
#include "parse/characters.hpp"

namespace slidebase {
namespace {

constexpr std::size_t kWordBytes = sizeof(std::uint64_t);

/// Returns a unique index for the tile string at `text`: one character, followed by a digit if
/// `extra_digit` is 1. Branchless, because the width is unpredictable.
std::size_t get_tile_key(const char* text, std::size_t extra_digit) {
  return static_cast<unsigned char>(text[0]) + extra_digit * 256 * (text[1] - '0' + 1);
}

bool is_separator_char(char c) { return parse_cell_char(c) == kInvalidCell; }

}  // namespace

void FixedFormatParser::BytePattern::set_byte(std::size_t index, char c) {
  bytes |= std::uint64_t{static_cast<unsigned char>(c)} << 8 * index;
  mask |= std::uint64_t{0xFF} << 8 * index;
}

std::uint64_t FixedFormatParser::BytePattern::get_mismatch(const char* text) const {
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return (word ^ bytes) & mask;
}

bool FixedFormatParser::infer_format(std::string_view line, const Board& board) {
  line_bytes_ = line.size();
  cell_count_ = board.get_shape().get_cell_count();
  has_fixed_offsets_ = line_bytes_ == cell_count_ + count_chars(line, is_separator_char) &&
                       line_bytes_ <= kMaxWordCount * kWordBytes;
  std::size_t offset = get_prefix(line, is_separator_char).size();
  if (cell_count_ > kMaxCellCount || offset > kWordBytes) return false;
  line_words_ = {};
  for (std::size_t i = 0; i < (has_fixed_offsets_ ? line_bytes_ : offset); ++i) {
    if (is_separator_char(line[i])) line_words_[i / kWordBytes].set_byte(i % kWordBytes, line[i]);
  }

  tile_by_key_.fill(kMaxCellCount);
  line.remove_prefix(offset);
  for (std::size_t cell = 0; cell < cell_count_; ++cell) {
    if (line.size() < 2) return false;  // At least a tile and the line terminator must remain.
    const bool is_wide = !has_fixed_offsets_ && is_digit(line[0]) && is_digit(line[1]);
    const int value = is_wide ? 10 * (line[0] - '0') + (line[1] - '0') : parse_cell_char(line[0]);
    if ((value == kBlankSymbol ? 0 : value) != board.tiles()[cell]) return false;
    tile_by_key_[get_tile_key(line.data(), is_wide ? 1 : 0)] = board.tiles()[cell];
    line.remove_prefix(is_wide ? 2 : 1);

    const std::string_view separator = get_prefix(line, is_separator_char);
    if (separator.size() > kWordBytes || (separator.empty() && !has_fixed_offsets_)) return false;
    separators_[cell] = {};
    for (std::size_t i = 0; i < separator.size(); ++i) separators_[cell].set_byte(i, separator[i]);
    tile_offsets_[cell] = static_cast<std::uint16_t>(offset);
    offset += 1 + separator.size();
    line.remove_prefix(separator.size());
  }
  return line.empty();
}

template <std::size_t kCellCount, std::size_t kWordCount, bool kHasFixedOffsets>
std::size_t FixedFormatParser::parse_matching_lines(const char* line, std::size_t line_count,
                                                    Tile* __restrict tiles) const {
  const std::size_t cell_count = kCellCount > 0 ? kCellCount : cell_count_;
  for (std::size_t i = 0; i < line_count; ++i, line += line_bytes_, tiles += cell_count) {
    std::uint64_t mismatch = 0;
    for (std::size_t word = 0; word < kWordCount; ++word)
      mismatch |= line_words_[word].get_mismatch(line + word * kWordBytes);
    std::uint64_t seen_tiles = 0;
    for (std::size_t cell = 0, wide_count = 0; cell < cell_count; ++cell) {
      const char* const text = line + tile_offsets_[cell] + wide_count;
      const std::size_t extra_digit = !kHasFixedOffsets && is_digit(text[1]) ? 1 : 0;
      if (!kHasFixedOffsets) mismatch |= separators_[cell].get_mismatch(text + 1 + extra_digit);
      tiles[cell] = tile_by_key_[get_tile_key(text, extra_digit)];
      seen_tiles |= std::uint64_t{1} << tiles[cell];
      wide_count += extra_digit;
    }
    // The tiles are a permutation exactly if the low `cell_count` bits of `seen_tiles` are set.
    if (mismatch != 0 || seen_tiles + 1 != std::uint64_t{1} << cell_count) return i;
  }
  return line_count;
}

std::size_t FixedFormatParser::parse_lines(std::string_view text, std::size_t max_lines,
                                           Tile* tiles) const {
  // Loads extend past the end of a line: by whole words, and by a byte per unexpected digit.
  constexpr std::size_t kMarginBytes = kMaxWordCount * kWordBytes + kMaxCellCount;
  if (text.size() < kMarginBytes) return 0;
  const std::size_t line_count = std::min(max_lines, (text.size() - kMarginBytes) / line_bytes_);
  if (!has_fixed_offsets_)
    return parse_matching_lines</*kCellCount=*/0, /*kWordCount=*/1, /*kHasFixedOffsets=*/false>(
        text.data(), line_count, tiles);
  constexpr std::size_t kWordsFor3x3 = 3;
  return cell_count_ == 9 && line_bytes_ <= kWordsFor3x3 * kWordBytes
             ? parse_matching_lines</*kCellCount=*/9, kWordsFor3x3, /*kHasFixedOffsets=*/true>(
                   text.data(), line_count, tiles)
             : parse_matching_lines</*kCellCount=*/0, kMaxWordCount, /*kHasFixedOffsets=*/true>(
                   text.data(), line_count, tiles);
}

}  // namespace slidebase
