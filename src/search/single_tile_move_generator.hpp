#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "search/inline_path.hpp"
#include "search/move_pruning_table.hpp"
#include "slidebase/board.hpp"

namespace slidebase {

/// The move generator of BoundedDfs for the single-tile metric. An operator index is a move's
/// position in the reversed move order, because the last operator is pushed on top of the stack.
class SingleTileMoveGenerator {
 public:
  using NodePath = InlinePath;
  /// An operator index plus kOperatorCount times the parent's index in the batch.
  using OperatorCode = std::uint8_t;
  static constexpr std::size_t kOperatorCount = 4;
  static constexpr std::size_t kMaxBranching = 4;  ///< The maximum number of successors of a node.

  SingleTileMoveGenerator(Shape shape, MoveOrder order);

  /// Omits the moves that `pruning` marks as redundant. `pruning` must outlive this object.
  void enable_pruning(const MovePruningTable& pruning) { pruning_ = &pruning; }

  /// Returns the change in the blank's cell index.
  int get_blank_offset(std::size_t operator_index) const { return strides_[operator_index]; }

  /// Returns a bit mask of the operators to try at a node. 0 is the empty set.
  unsigned get_operator_set(int blank_cell, int depth, MovePruningTable::History history) const {
    unsigned pruned_moves = depth > 0 ? 1U << to_index(get_opposite(kMoves[history & 3])) : 0;
    if (pruning_ != nullptr && depth >= MovePruningTable::kHistoryLength)
      pruned_moves |= pruning_->get_redundant_moves(history);
    return operator_masks_[legal_moves_[blank_cell] & ~pruned_moves];
  }

  /// Writes `base` + operator index to `out` for each operator in `operator_set`, and returns their
  /// number. Always writes 4 bytes.
  static std::size_t write_codes(unsigned operator_set, std::uint8_t base, std::uint8_t* out) {
    static constexpr auto kLists = [] {
      std::array<std::array<std::uint8_t, 5>, 16> lists{};  // The operators, then their count.
      for (unsigned set = 0; set < lists.size(); ++set) {
        for (std::uint8_t i = 0; i < 4; ++i) {
          if ((set >> i & 1) != 0) lists[set][lists[set][4]++] = i;
        }
      }
      return lists;
    }();
    std::uint32_t packed_codes = 0;
    std::memcpy(&packed_codes, kLists[operator_set].data(), sizeof packed_codes);
    // Adds `base` to all four bytes at once.
    packed_codes += base * 0x01010101U;
    std::memcpy(out, &packed_codes, sizeof packed_codes);
    return kLists[operator_set][4];
  }

  void apply_operator(std::size_t operator_index, NodePath& path,
                      MovePruningTable::History& history) const {
    path.push_back(moves_[operator_index]);
    history =
        history << 2 | static_cast<MovePruningTable::History>(to_index(moves_[operator_index]));
  }

 private:
  std::array<Move, 4> moves_{};
  std::array<int, 4> strides_{};
  // Maps a bit mask of moves to a bit mask of operators.
  std::array<std::uint8_t, 16> operator_masks_{};
  std::vector<std::uint8_t> legal_moves_;  // A bit mask of moves for each blank cell.
  const MovePruningTable* pruning_ = nullptr;
};

}  // namespace slidebase
