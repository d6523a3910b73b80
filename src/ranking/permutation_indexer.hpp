#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "ranking/rank_delta.hpp"
#include "ranking/scan_order.hpp"
#include "util/cpu.hpp"

namespace slidebase {

/// A board of a complete table, as a permutation rank and a blank position.
struct RankedState {
  static constexpr int kNoBlank = -1;

  std::uint64_t rank;  ///< The rank of the tile labels' permutation in scan order.
  int blank;           ///< The blank's scan index, or kNoBlank if the board is unsolvable.

  bool is_solvable() const { return blank != kNoBlank; }
  /// Replaces kNoBlank by 0, so that the caller can read an entry without a branch.
  RankedState clamp_to_valid() const { return {rank, blank & ~(blank >> 31)}; }
  bool operator==(const RankedState&) const = default;
};

/// Maps each tile to its position among the goal's tiles in scan order.
using TileLabels = std::array<std::uint8_t, kMaxSmallCells>;

/// A minimal perfect hash of the solvable boards with distinct tiles and at most 16 cells. Ranks
/// and unranks boards, and applies moves directly to ranks.
class PermutationIndexer {
 public:
  /// The indexer supports every goal with the same shape and blank cell as `goal`.
  explicit PermutationIndexer(const Board& goal,
                              InstructionSet instruction_set = get_best_instruction_set());

  TileLabels make_labels(const Board& goal) const;

  const ScanOrder& get_scan_order() const { return scan_order_; }
  std::uint64_t get_state_count() const { return scan_order_.get_cell_count() * states_per_blank_; }
  RankedState get_goal_state() const { return {/*rank=*/0, goal_blank_}; }
  /// Returns the distance of `state` modulo 2.
  unsigned get_distance_parity(RankedState state) const {
    return distance_parities_ >> state.blank & 1;
  }

  std::uint64_t get_index(RankedState state) const {
    return state.blank * states_per_blank_ + state.rank / 2;
  }
  RankedState unrank_state(std::uint64_t index) const;
  /// Faster than unrank_state(), but bit 0 of the rank is always 0. The result is valid for reading
  /// an entry, but not for get_successor().
  RankedState unrank_without_parity(std::uint64_t index) const {
    return {index % states_per_blank_ * 2, static_cast<int>(index / states_per_blank_)};
  }
  Board unrank_board(std::uint64_t index, const Board& goal) const;

  RankedState rank_board(const Board& board, const TileLabels& labels) const {
    return rank_board(board.tiles(), labels);
  }
  /// These two throw ErrorCode::bad_input if the tiles are not a valid board.
  RankedState rank_board(std::span<const Tile> tiles, const TileLabels& labels) const;
  void rank_boards(BoardSpan boards, const TileLabels& labels, RankedState* out) const;

  /// Returns an unsolvable state if `move` would take the blank off the board.
  RankedState get_successor(RankedState state, Move move) const {
    const MoveEffect& effect = move_effects_[state.blank][to_index(move)];
    return {effect.rank_delta(state.rank), effect.blank};
  }

 private:
  struct MoveEffect {
    RankDelta rank_delta;
    int blank = RankedState::kNoBlank;
  };

  RankedState rank_board_scalar(const Board& board, const TileLabels& labels) const;
  /// Requires AVX2, and one element of `tiles` per cell. Returns false if the board is invalid.
  bool rank_board_simd(std::span<const Tile> tiles, const TileLabels& labels,
                       RankedState& out) const;
  /// Requires AVX2, and 16 readable bytes from the start of each board. Returns the number of
  /// boards ranked before the first invalid board.
  std::size_t rank_boards_simd(const Tile* tiles, std::size_t board_count, const TileLabels& labels,
                               RankedState* out) const;
  template <int CellCount>
  std::size_t rank_boards_simd(const Tile* tiles, std::size_t board_count, const TileLabels& labels,
                               RankedState* out) const;

  /// Returns an unsolvable state if `parity` is not the solvable parity for `blank`.
  RankedState make_state(std::uint64_t rank, unsigned parity, int blank) const {
    // Branchless, because half of all boards are unsolvable, unpredictably.
    return {rank, blank | -static_cast<int>((parity ^ solvable_parities_ >> blank) & 1)};
  }

  ScanOrder scan_order_;
  int goal_blank_;
  std::uint64_t states_per_blank_;
  InstructionSet instruction_set_;
  // Bit sets, indexed by the blank's scan index.
  unsigned distance_parities_ = 0;
  unsigned solvable_parities_ = 0;
  RankDeltaTable rank_deltas_;
  std::array<std::array<MoveEffect, 4>, kMaxCompleteCells> move_effects_;
  /// Byte shuffles for the SIMD code. The first converts row-major order to scan order. The second,
  /// by blank index, removes the blank and aligns the tiles to the highest lane.
  std::array<std::uint8_t, kMaxSmallCells> scan_shuffle_{};
  std::array<std::array<std::uint8_t, kMaxSmallCells>, kMaxSmallCells + 1> skip_blank_shuffles_{};
};

}  // namespace slidebase
