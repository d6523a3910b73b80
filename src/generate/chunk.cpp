#include "generate/chunk.hpp"

#include "ranking/rank_delta.hpp"

namespace slidebase {
namespace {

/// A run is the states that share the first two Lehmer digits of the last `SuffixLength` tiles.
/// Returns the index of the run that `run` maps to when the first two of those tiles swap.
template <int SuffixLength>
constexpr int get_partner_run(int run) {
  const DigitPair digits =
      swap_adjacent_digits({run / (SuffixLength - 1), run % (SuffixLength - 1)});
  return digits.high * (SuffixLength - 1) + digits.low;
}

/// The swap for a suffix of seven or eight tiles: a run is one or more whole words.
template <int SuffixLength, class Emit>
SLIDEBASE_KERNEL void shuffle_words(const Word* __restrict source, int word_count,
                                    const Emit& emit) {
  constexpr int kRunLength = kFactorials[SuffixLength - 2] / kFactorials[kWordTiles];
  constexpr int kRunCount = SuffixLength * (SuffixLength - 1);
  for (int block = 0; block < word_count; block += kRunCount * kRunLength) {
    prevent_unroll_and_jam();
#ifndef __EMSCRIPTEN__  // WebAssembly is optimized for download size.
#pragma GCC unroll 56
#endif
    for (int run = 0; run < kRunCount; ++run) {
      const Word* source_run = source + block + get_partner_run<SuffixLength>(run) * kRunLength;
      for (int i = 0; i < kRunLength; ++i) emit(block + run * kRunLength + i, source_run[i]);
    }
  }
}

/// The swap for a suffix of six tiles: a run is a 12-bit field, which moves among six words.
template <class Emit>
SLIDEBASE_KERNEL void shuffle_fields(const Word* __restrict source, int word_count,
                                     const Emit& emit) {
  constexpr int kFieldBits = 12;
  for (int block = 0; block < word_count; block += 6) {
#pragma GCC unroll 6
    for (int high = 0; high < 6; ++high) {
      Word word = 0;
#pragma GCC unroll 5
      for (int low = 0; low < 5; ++low) {
        const DigitPair digits = swap_adjacent_digits({high, low});
        word |= (source[block + digits.high] >> kFieldBits * digits.low & make_low_mask(kFieldBits))
                << kFieldBits * low;
      }
      emit(block + high, word);
    }
  }
}

/// The swap for a suffix of four or five tiles: runs move within `word`. Each `Stage` is one delta
/// swap, which exchanges all pairs of runs that are kRunDistance apart.
template <int SuffixLength, int Stage = 1>
SLIDEBASE_KERNEL Word shuffle_bits(Word word) {
  if constexpr (Stage == SuffixLength) {
    return word;
  } else {
    constexpr int kRunLength = kFactorials[SuffixLength - 2] / 2;
    constexpr int kRunCount = SuffixLength * (SuffixLength - 1);
    // This stage maps the digits (a, b) to (b + 1, a), where b + 1 - a == Stage.
    constexpr int kRunDistance = (SuffixLength - 2) * Stage + 1;
    constexpr Word kLowerRunMask = [] {
      Word mask = 0;
      for (int run = 0; run * kRunLength < kStatesPerWord; ++run) {
        if (get_partner_run<SuffixLength>(run % kRunCount) == run % kRunCount + kRunDistance)
          mask |= make_low_mask(kRunLength) << run * kRunLength;
      }
      return mask;
    }();
    const Word delta = (word ^ word >> kRunDistance * kRunLength) & kLowerRunMask;
    return shuffle_bits<SuffixLength, Stage + 1>(word ^ delta ^ delta << kRunDistance * kRunLength);
  }
}

/// Selects the 3-bit groups, 20 per word, whose higher Lehmer digits have an even sum.
inline constexpr Chunk kEvenGroupMasks = [] {
  Chunk masks{};
  for (int group = 0; group < kChunkWords * 20; ++group) {
    int digit_sum = 0;
    for (int radix = 4, remaining = group; remaining > 0; remaining /= radix++)
      digit_sum += remaining % radix;
    if (digit_sum % 2 == 0) masks[group / 20] |= Word{7} << group % 20 * 3;
  }
  return masks;
}();

/// The swap for a suffix of three tiles. rank / 2 omits the last Lehmer digit, which follows from
/// the parity, so each 3-bit group rotates by one bit: left if in `left_mask`, otherwise right.
SLIDEBASE_KERNEL Word rotate_groups(Word word, Word left_mask) {
  constexpr Word kGroupLowBits = make_low_mask(kStatesPerWord) / 7;
  const Word rotated_left = (word << 1 & kGroupLowBits * 6) | (word >> 2 & kGroupLowBits);
  const Word rotated_right = (word >> 1 & kGroupLowBits * 3) | (word << 2 & kGroupLowBits * 4);
  return (rotated_left & left_mask) | (rotated_right & ~left_mask);
}

/// Swaps the first two of the last `suffix_length` tiles in every permutation of `source`, and
/// calls emit(word_index, word) for each word of the result.
template <class Emit>
SLIDEBASE_KERNEL void swap_adjacent_tiles(int suffix_length, const PermutationSuffix& suffix,
                                          const Word* __restrict source, const Emit& emit) {
  const int word_count = suffix.word_count;
  switch (suffix_length) {
    // A constant word count removes the outer loop, which is slow to compile.
    case 8: return shuffle_words<8>(source, kChunkWords, emit);
    case 7: return shuffle_words<7>(source, word_count, emit);
    case 6: return shuffle_fields(source, word_count, emit);
    case 5:
      for (int i = 0; i < word_count; ++i) emit(i, shuffle_bits<5>(source[i]));
      return;
    case 4:
      for (int i = 0; i < word_count; ++i) emit(i, shuffle_bits<4>(source[i]));
      return;
    case 3:
      for (int i = 0; i < word_count; ++i) {
        emit(i, rotate_groups(source[i], suffix.even_group_masks[i] ^ -Word{suffix.parity}));
      }
      return;
    default:  // Swapping the last two tiles leaves rank / 2 unchanged.
      for (int i = 0; i < word_count; ++i) emit(i, source[i]);
  }
}

/// Implements move_tile_in_chunk() as |from - to| adjacent swaps, each of which flips the parity.
SLIDEBASE_KERNEL void move_tile_kernel(PermutationSuffix suffix, int from, int to,
                                       const Word* source, Word* __restrict result) {
  const int step = from < to ? -1 : 1;
  // The suffix starts at the first tile of the pair to swap. Length 0 copies `source` unchanged.
  int suffix_length = from == to ? 0 : suffix.tile_count - from + (step > 0 ? 1 : 0);
  std::array<Chunk, 2> scratch;
  for (int swaps_left = (from - to) * step; swaps_left > 1; --swaps_left) {
    Word* __restrict out = scratch[swaps_left % 2].data();
    swap_adjacent_tiles(suffix_length, suffix, source, [out](int i, Word word) { out[i] = word; });
    source = out;
    suffix_length += step;
    suffix.parity ^= 1;
  }
  swap_adjacent_tiles(suffix_length, suffix, source,
                      [result](int i, Word word) { result[i] |= word; });
}

}  // namespace

Chunk make_even_group_masks(int words_per_slot) {
  Chunk masks;
  for (int i = 0; i < kChunkWords; ++i) masks[i] = kEvenGroupMasks[i % words_per_slot];
  return masks;
}

void move_tile_in_chunk(InstructionSet instruction_set, PermutationSuffix suffix, int from, int to,
                        const Word* source, Word* result) {
  dispatch_simd(instruction_set, [=] { move_tile_kernel(suffix, from, to, source, result); });
}

}  // namespace slidebase
