#include "ranking/rank_delta.hpp"

#include <algorithm>
#include <cstdlib>

#include "ranking/lehmer_code.hpp"

namespace slidebase {

RankDeltaTable::RankDeltaTable(const ScanOrder& scan_order, int tile_count)
    : deltas_(static_cast<std::size_t>(tile_count) * kMaxSmallCells) {
  // A move between lines passes line_length - 1 cells. If every tile is tracked, each of those
  // cells contains a tile; otherwise any number of them may.
  const int max_passed = scan_order.get_line_length() - 1;
  const int min_passed = tile_count == scan_order.get_cell_count() - 1 ? max_passed : 1;
  for (int from = 0; from < tile_count; ++from) {
    for (int to = 0; to < tile_count; ++to) {
      const int passed_count = std::abs(from - to);
      if (passed_count == 0 || (min_passed <= passed_count && passed_count <= max_passed)) {
        deltas_[from * kMaxSmallCells + to] = make_delta(tile_count, from, to);
      }
    }
  }
}

RankDelta RankDeltaTable::make_delta(int tile_count, int from, int to) {
  using Digits = std::array<int, 8>;  // A window spans at most one line: 8 cells on 8x8.
  const int top_radix = tile_count - std::min(from, to);
  const int digit_count = std::abs(from - to) + 1;
  RankDelta delta;
  const std::uint64_t period = kFactorials[top_radix];
  delta.reciprocal_ = UINT64_MAX / period;
  delta.reciprocal_fraction_ =
      static_cast<std::uint32_t>(((UINT64_MAX % period + 1) << RankDelta::kFractionBits) / period);
  delta.run_length_ = kFactorials[top_radix - digit_count];
  delta.window_value_count_ = static_cast<std::uint32_t>(period / delta.run_length_);

  std::vector<std::int16_t>& window_deltas = window_deltas_.emplace_back(delta.window_value_count_);
  // The digits of `window`, incremented as a mixed-radix counter.
  Digits window_digits{};
  // If `from` equals `to`, digit_count is 1 and every delta remains 0.
  for (int window = 0; digit_count > 1 && window < static_cast<int>(delta.window_value_count_);
       ++window) {
    Digits digits = window_digits;
    for (int swap_index = 0; swap_index + 1 < digit_count; ++swap_index) {
      const int position = from < to ? swap_index : digit_count - 2 - swap_index;
      const DigitPair pair = swap_adjacent_digits({digits[position], digits[position + 1]});
      digits[position] = pair.high;
      digits[position + 1] = pair.low;
    }
    int new_window = 0;
    for (int i = 0; i < digit_count; ++i) new_window = new_window * (top_radix - i) + digits[i];
    window_deltas[window] = static_cast<std::int16_t>(new_window - window);
    for (int i = digit_count - 1; i >= 0 && ++window_digits[i] == top_radix - i; --i)
      window_digits[i] = 0;
  }
  delta.window_deltas_ = window_deltas.data();
  return delta;
}

}  // namespace slidebase
