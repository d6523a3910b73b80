// The methods of PermutationIndexer that rank a board in one 128-bit vector register.

#include "ranking/permutation_indexer.hpp"

#ifdef SLIDEBASE_HAS_SIMD_DISPATCH

#include <immintrin.h>

#include <bit>
#include <cstring>

#include "ranking/lehmer_code.hpp"

namespace slidebase {
namespace {

SLIDEBASE_KERNEL __m128i load_vector(const std::uint8_t* bytes) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}

/// Counts, for each lane, the greater values among the next `Count` lanes.
template <int Count>
SLIDEBASE_KERNEL __m128i count_greater_after(__m128i lanes) {
  if constexpr (Count == 0) {
    return _mm_setzero_si128();
  } else {
    const __m128i greater = _mm_cmpgt_epi8(_mm_srli_si128(lanes, Count), lanes);
    return _mm_sub_epi8(count_greater_after<Count - 1>(lanes), greater);
  }
}

}  // namespace

template <int CellCount>
[[gnu::target("avx2,bmi,bmi2")]] std::size_t PermutationIndexer::rank_boards_simd(
    const Tile* tiles, std::size_t board_count, const TileLabels& labels,
    RankedState* __restrict out) const {
  const __m128i zero = _mm_setzero_si128();
  const __m128i scan_shuffle = load_vector(scan_shuffle_.data());
  // Labels are reversed and positive, so that zeros shifted into the register never count as
  // greater.
  const __m128i reversed_labels =
      _mm_sub_epi8(_mm_set1_epi8(kMaxSmallCells), load_vector(labels.data()));
  const __m128i low_powers = _mm_setr_epi8(0, 1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0);
  [[maybe_unused]] const __m128i high_powers = _mm_slli_si128(low_powers, 8);

  // The lanes before the permutation, which have weight 0.
  constexpr int kPaddingLanes = kMaxSmallCells - (CellCount - 1);
  const __m128i pair_weights = _mm_slli_si128(
      _mm_srli_si128(_mm_setr_epi8(15, 1, 13, 1, 11, 1, 9, 1, 7, 1, 5, 1, 3, 1, 1, 1),
                     kPaddingLanes),
      kPaddingLanes);

#pragma GCC unroll 2
  for (std::size_t i = 0; i < board_count; ++i, tiles += CellCount) {
    // Clamps out-of-range tiles to CellCount, which the validation below rejects.
    const __m128i board =
        _mm_min_epu8(_mm_shuffle_epi8(load_vector(tiles), scan_shuffle), _mm_set1_epi8(CellCount));
    const int blank =
        std::countr_zero(static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(board, zero))));

    // Validates the board: the sum of 2^(tile - 1) has CellCount - 1 one bits only if all tiles are
    // distinct. The blank adds 0.
    __m128i powers = _mm_sad_epu8(_mm_shuffle_epi8(low_powers, board), zero);
    if constexpr (CellCount > 9) {
      powers = _mm_add_epi64(
          powers, _mm_slli_epi64(_mm_sad_epu8(_mm_shuffle_epi8(high_powers, board), zero), 8));
    }
    const int sum = _mm_cvtsi128_si32(_mm_add_epi64(powers, _mm_srli_si128(powers, 8)));
    if (sum != (1 << (CellCount - 1)) - 1 || blank >= CellCount) return i;

    const __m128i skip_blank = load_vector(skip_blank_shuffles_[blank].data());
    const __m128i permutation =
        _mm_shuffle_epi8(_mm_shuffle_epi8(reversed_labels, board), skip_blank);
    const __m128i digits = count_greater_after<CellCount - 2>(permutation);

    // Lane j has radix 16 - j. Combines the Lehmer digits in groups of 2, then 4, then 8.
    const __m128i pairs = _mm_maddubs_epi16(digits, pair_weights);
    const __m128i quads =
        _mm_madd_epi16(pairs, _mm_setr_epi16(14 * 13, 1, 10 * 9, 1, 6 * 5, 1, 2, 1));
    const __m128i octets =
        _mm_add_epi64(_mm_mul_epu32(quads, _mm_setr_epi32(12 * 11 * 10 * 9, 0, 4 * 3 * 2, 0)),
                      _mm_srli_epi64(quads, 32));
    auto rank = static_cast<std::uint64_t>(_mm_extract_epi64(octets, 1));
    if constexpr (kPaddingLanes < 8)
      rank += static_cast<std::uint64_t>(_mm_cvtsi128_si64(octets)) * kFactorials[8];
    const int parity = std::popcount(
        static_cast<unsigned>(_mm_movemask_epi8(_mm_slli_epi16(digits, 7))) >> kPaddingLanes);
    out[i] = make_state(rank, static_cast<unsigned>(parity), blank);
  }
  return board_count;
}

std::size_t PermutationIndexer::rank_boards_simd(const Tile* tiles, std::size_t board_count,
                                                 const TileLabels& labels, RankedState* out) const {
  switch (scan_order_.get_cell_count()) {
    case 4: return rank_boards_simd<4>(tiles, board_count, labels, out);
    case 6: return rank_boards_simd<6>(tiles, board_count, labels, out);
    case 8: return rank_boards_simd<8>(tiles, board_count, labels, out);
    case 9: return rank_boards_simd<9>(tiles, board_count, labels, out);
    case 10: return rank_boards_simd<10>(tiles, board_count, labels, out);
    case 12: return rank_boards_simd<12>(tiles, board_count, labels, out);
    case 14: return rank_boards_simd<14>(tiles, board_count, labels, out);
    case 15: return rank_boards_simd<15>(tiles, board_count, labels, out);
    default: return rank_boards_simd<kMaxCompleteCells>(tiles, board_count, labels, out);
  }
}

bool PermutationIndexer::rank_board_simd(std::span<const Tile> tiles, const TileLabels& labels,
                                         RankedState& out) const {
  // Two overlapping loads fill the register without reading past the end of `tiles`, and avoid the
  // store-forwarding stall of a vector load from a temporary copy.
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  if (tiles.size() > sizeof low) {
    std::memcpy(&low, tiles.data(), sizeof low);
    std::memcpy(&high, tiles.data() + tiles.size() - sizeof high, sizeof high);
    high >>= 8 * (2 * sizeof high - tiles.size());
  } else {
    std::memcpy(&low, tiles.data(), tiles.size());
  }
  const __m128i board = _mm_set_epi64x(static_cast<long long>(high), static_cast<long long>(low));
  return rank_boards_simd(reinterpret_cast<const Tile*>(&board), 1, labels, &out) == 1;
}

}  // namespace slidebase

#endif
