#pragma once

#include <cstdlib>
#include <optional>

#include "ranking/multiset_indexer.hpp"
#include "ranking/permutation_indexer.hpp"

namespace slidebase {

/// Indexes the states of a complete table: with a PermutationIndexer if the goal has distinct
/// tiles, and otherwise with a MultisetIndexer.
class StateIndexer {
 public:
  static constexpr std::uint64_t kNoIndex = UINT64_MAX;

  /// The indexer supports every goal for which is_equivalent_goal() with `goal` is true.
  explicit StateIndexer(const Board& goal);

  std::uint64_t get_index_count() const {
    return permutations_ ? permutations_->get_state_count() : multisets_->get_state_count();
  }
  /// Returns null if the goal has distinct tiles.
  const MultisetIndexer* get_multiset_indexer() const {
    return multisets_ ? &*multisets_ : nullptr;
  }

  /// A state in a representation that supports incremental moves.
  struct Node {
    RankedState state;
    /// The tile class at each scan index. Used only with a MultisetIndexer.
    std::array<std::uint8_t, kMaxIndexedCells> classes;
  };

  /// A StateIndexer bound to one goal. Must not outlive the StateIndexer.
  class GoalView {
   public:
    GoalView(const StateIndexer& indexer, const Board& goal);

    /// `board` must have the same tiles as the goal.
    Node rank_board(const Board& board) const;
    /// Returns kNoIndex for an unsolvable permutation. Multiset states always have an index.
    std::uint64_t get_index(const Node& node) const {
      const auto [rank, blank] = node.state;
      if (permutations_ == nullptr)
        return multisets_->get_index(static_cast<std::uint32_t>(rank), blank);
      return node.state.is_solvable() ? permutations_->get_index(node.state) : kNoIndex;
    }
    std::uint64_t get_index(const Board& board) const { return get_index(rank_board(board)); }
    bool is_goal(const Node& node) const;

    /// Applies `move` to `node`. Returns false, with `node` unchanged, if the blank would leave the
    /// board.
    bool try_move(Node& node, Move move) const {
      const int from = node.state.blank;
      const int to = scan_order_.get_neighbor(from, move);
      if (to < 0) return false;
      if (permutations_ != nullptr) {
        node.state = permutations_->get_successor(node.state, move);
        return true;
      }
      std::swap(node.classes[from], node.classes[to]);
      node.state.blank = to;
      // A move within a line does not reorder the tiles.
      if (std::abs(to - from) > 1) node.state.rank = compute_multiset_rank(node);
      return true;
    }

    const ScanOrder& get_scan_order() const { return scan_order_; }
    Board unrank_board(std::uint64_t index) const;
    const TileClasses& get_tile_classes() const { return classes_; }

   private:
    std::uint32_t compute_multiset_rank(const Node& node) const;

    const PermutationIndexer* permutations_;  // Exactly one of the two indexers is non-null.
    const MultisetIndexer* multisets_;
    const ScanOrder& scan_order_;
    TileClasses classes_;
    TileLabels labels_{};
  };

 private:
  std::optional<PermutationIndexer> permutations_;
  std::optional<MultisetIndexer> multisets_;
};

}  // namespace slidebase
