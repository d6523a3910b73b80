#include "slidebase/moves.hpp"

#include <algorithm>
#include <cstring>

#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// The four letters for each byte of packed steps.
constexpr auto kLettersByByte = [] {
  std::array<std::array<char, 4>, 256> letters{};
  for (std::size_t packed_steps = 0; packed_steps < letters.size(); ++packed_steps) {
    for (std::size_t i = 0; i < 4; ++i)
      letters[packed_steps][i] = to_letter(kMoves[packed_steps >> 2 * i & 3]);
  }
  return letters;
}();

/// The 32 bytes from offset 32 - n form a mask that selects the first n bytes.
constexpr auto kPrefixMasks = [] {
  std::array<std::uint8_t, 64> mask{};
  for (std::size_t i = 0; i < 32; ++i) mask[i] = 0xFF;
  return mask;
}();

}  // namespace

MoveOrder::MoveOrder(std::string_view letters) {
  do {
    if (std::equal(letters.begin(), letters.end(), moves_.begin(), moves_.end(),
                   [](char letter, Move move) { return to_lower(letter) == to_letter(move); })) {
      return;
    }
    ++index_;
  } while (std::next_permutation(moves_.begin(), moves_.end()));
  throw_bad_input("the order must be the letters u, d, l and r, once each, not ",
                  quote_excerpt(letters));
}

char* MoveSequence::write_letters(char* out) const {
  // Convert whole words and mask the excess: a loop over the exact length would be mispredicted.
  for (int step = 0; step < size_; step += 32) {
    const std::uint64_t packed_steps = get_word(static_cast<unsigned>(step) / kStepsPerWord);
    std::array<std::uint32_t, 8> letters;
    std::array<std::uint32_t, 8> mask;
    std::memcpy(mask.data(), kPrefixMasks.data() + 32 - std::min(size_ - step, 32), sizeof mask);
    for (std::size_t i = 0; i < letters.size(); ++i) {
      std::memcpy(&letters[i], kLettersByByte[packed_steps >> 8 * i & 255].data(), 4);
      letters[i] &= mask[i];
    }
    std::memcpy(out + step, letters.data(), sizeof letters);
  }
  return out + size_;
}

std::string MoveSequence::str() const {
  std::string letters(get_letter_buffer_size(), '\0');
  write_letters(letters.data());
  letters.resize(size_);
  return letters;
}

void MoveSequence::push_overflow(Move move, unsigned index) {
  if (index % kStepsPerWord == 0) overflow_words_.push_back(0);
  overflow_words_.back() |= std::uint64_t{to_index(move)} << index % kStepsPerWord * 2;
}

// Fills whole words where possible, because a repeat count in the input can be large.
void MoveSequence::append(Move move, int count) {
  const auto is_at_overflow_word_start = [this] {
    return size_ >= int{kInlineWordCount * kStepsPerWord} && size_ % kStepsPerWord == 0;
  };
  for (; count > 0 && !is_at_overflow_word_start(); --count) push_back(move);
  const int word_count = count / int{kStepsPerWord};
  // UINT64_MAX / 3 is 0x5555..., so the product repeats `move` in every two-bit field.
  if (word_count > 0)
    overflow_words_.insert(overflow_words_.end(), word_count, UINT64_MAX / 3 * to_index(move));
  size_ += word_count * int{kStepsPerWord};
  for (count %= int{kStepsPerWord}; count > 0; --count) push_back(move);
}

void MoveSequence::append(const MoveSequence& suffix) {
  const auto index = static_cast<unsigned>(size_);
  // Fast path: `suffix` is one word, and both words that it can span here are inline.
  if (index < (kInlineWordCount - 1) * kStepsPerWord && suffix.size_ <= int{kStepsPerWord}) {
    const std::uint64_t packed_steps = suffix.inline_words_[0];
    const unsigned shift = index % kStepsPerWord * 2;
    inline_words_[index / kStepsPerWord] |= packed_steps << shift;
    // Two shifts, because a single shift by 64 is undefined.
    inline_words_[index / kStepsPerWord + 1] |= packed_steps >> 1 >> (63 - shift);
    size_ += suffix.size_;
  } else {
    for (const Move move : suffix) push_back(move);
  }
}

// Zeroes the removed steps, because push_back() and append() OR into the words, and == reads them.
void MoveSequence::truncate(int size) {
  size_ = size;
  const auto index = static_cast<unsigned>(size);
  const unsigned word_count = (index + kStepsPerWord - 1) / kStepsPerWord;
  overflow_words_.resize(std::max(word_count, kInlineWordCount) - kInlineWordCount);
  std::fill(inline_words_.begin() + std::min(word_count, kInlineWordCount), inline_words_.end(), 0);
  if (index % kStepsPerWord == 0) return;
  std::uint64_t& last_word =
      word_count <= kInlineWordCount ? inline_words_[word_count - 1] : overflow_words_.back();
  last_word &= (std::uint64_t{1} << index % kStepsPerWord * 2) - 1;
}

constexpr std::array<std::string_view, 2> kMetricNames{"single", "multi"};

std::string_view to_name(Metric metric) { return kMetricNames[static_cast<std::size_t>(metric)]; }

Metric parse_metric(std::string_view name) {
  return static_cast<Metric>(parse_enum("metric", name, kMetricNames));
}

int MoveSequence::count_multi_tile_moves() const {
  int move_count = 0;
  for_each_move(Metric::multi, [&](MultiTileMove) { return ++move_count > 0; });  // Never stops.
  return move_count;
}

MoveSequence MoveSequence::get_inverse() const {
  MoveSequence inverse;
  for (int step = size_ - 1; step >= 0; --step) inverse.push_back(get_opposite((*this)[step]));
  return inverse;
}

}  // namespace slidebase
