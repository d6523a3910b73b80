#include "search/move_pruning_table.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "util/lazy.hpp"

namespace slidebase {
namespace {

constexpr std::size_t kBucketCount = 1 << 15;
constexpr int kNoEffect = -1;

/// The effect of a move sequence on an unbounded board, relative to the blank's initial cell.
struct MoveSequenceEffect {
  struct Offset {
    std::int8_t row = 0;
    std::int8_t column = 0;
    bool operator==(const Offset&) const = default;
  };
  struct Displacement {
    Offset current;
    Offset origin;
    bool operator==(const Displacement&) const = default;
  };

  MovePruningTable::History history = 0;
  Offset blank;
  // The bounding box of the blank's path.
  Offset box_min;
  Offset box_max;
  // The tiles that are not on their initial cells.
  std::array<Displacement, MovePruningTable::kHistoryLength + 1> displaced{};
  std::size_t displaced_count = 0;
  int next_in_bucket = kNoEffect;

  MoveSequenceEffect append_move(Move move) const {
    MoveSequenceEffect effect = *this;
    effect.history = history << 2 | static_cast<MovePruningTable::History>(to_index(move));
    effect.blank = {static_cast<std::int8_t>(blank.row + get_row_delta(move)),
                    static_cast<std::int8_t>(blank.column + get_column_delta(move))};
    effect.box_min = {std::min(box_min.row, effect.blank.row),
                      std::min(box_min.column, effect.blank.column)};
    effect.box_max = {std::max(box_max.row, effect.blank.row),
                      std::max(box_max.column, effect.blank.column)};
    // The tile on the blank's new cell slides to the old cell. A tile that returns to its origin
    // leaves `displaced`.
    std::size_t i = 0;
    while (i < displaced_count && displaced[i].current != effect.blank) ++i;
    if (i == displaced_count) effect.displaced[effect.displaced_count++].origin = effect.blank;
    effect.displaced[i].current = blank;
    if (effect.displaced[i].origin == blank)
      effect.displaced[i] = effect.displaced[--effect.displaced_count];
    return effect;
  }

  /// The hash is independent of the order of `displaced`, so equal effects share a bucket.
  std::size_t compute_bucket() const {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < displaced_count; ++i) {
      const auto [current, origin] = displaced[i];
      const auto mixed =
          static_cast<std::uint64_t>(((current.row * 64 + current.column) * 64 + origin.row) * 64 +
                                     origin.column) *
          0x9E3779B97F4A7C15;
      sum += mixed ^ mixed >> 29;
    }
    return static_cast<std::size_t>(sum % kBucketCount);
  }

  /// Returns true if this sequence has the effect of `other` within the bounding box of `other`.
  bool can_replace(const MoveSequenceEffect& other) const {
    return box_min.row >= other.box_min.row && box_min.column >= other.box_min.column &&
           box_max.row <= other.box_max.row && box_max.column <= other.box_max.column &&
           displaced_count == other.displaced_count &&
           std::is_permutation(displaced.begin(), displaced.begin() + displaced_count,
                               other.displaced.begin());
  }
};

}  // namespace

MovePruningTable::MovePruningTable(MoveOrder order) : redundant_moves_(kHistoryCount) {
  // Breadth-first enumeration of the nonredundant sequences, by length and then in move order.
  std::vector<MoveSequenceEffect> effects{MoveSequenceEffect{}};
  std::vector<int> bucket_heads(kBucketCount, kNoEffect);
  bucket_heads[effects[0].compute_bucket()] = 0;
  std::size_t parent_index = 0;
  for (int length = 0; length <= kHistoryLength; ++length) {
    for (const std::size_t level_end = effects.size(); parent_index < level_end; ++parent_index) {
      const History history = effects[parent_index].history;
      for (const Move move : order) {
        const auto move_bit = static_cast<std::uint8_t>(1U << to_index(move));
        if (length > 0 && (history & 3) == to_index(get_opposite(move))) continue;
        MoveSequenceEffect effect = effects[parent_index].append_move(move);
        int& head = bucket_heads[effect.compute_bucket()];
        int match = head;
        while (match != kNoEffect && !effects[match].can_replace(effect))
          match = effects[match].next_in_bucket;
        if (match != kNoEffect) {
          // Mark `move` as redundant after every full-length history that ends in `history`.
          for (History prefix = 0; prefix < kHistoryCount; prefix += History{1} << 2 * length) {
            redundant_moves_[prefix + history] |= move_bit;
          }
        } else {
          effect.next_in_bucket = std::exchange(head, static_cast<int>(effects.size()));
          effects.push_back(effect);
        }
      }
    }
  }
}

const MovePruningTable& MovePruningTable::get_instance(MoveOrder order) {
  // Intentionally leaked, because a thread may still be searching when the process exits.
  static const auto* const instances =
      new std::array<Lazy<MovePruningTable>, MoveOrder::kOrderCount>;
  return (*instances)[order.get_index()].get_or_create([order] { return MovePruningTable(order); });
}

}  // namespace slidebase
