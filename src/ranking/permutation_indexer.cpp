#include "ranking/permutation_indexer.hpp"

#include <algorithm>

#include "ranking/lehmer_code.hpp"
#include "ranking/pattern_indexer.hpp"

namespace slidebase {

PermutationIndexer::PermutationIndexer(const Board& goal, InstructionSet instruction_set)
    : scan_order_(goal.get_shape()),
      goal_blank_(scan_order_.to_scan_index(goal.get_blank_cell())),
      states_per_blank_(kFactorials[scan_order_.get_cell_count() - 1] / 2),
      instruction_set_(instruction_set),
      rank_deltas_(scan_order_, scan_order_.get_cell_count() - 1) {
  // A PSHUFB index with the high bit set produces zero.
  constexpr std::uint8_t kZeroLane = 0x80;
  const int tile_count = scan_order_.get_cell_count() - 1;
  scan_shuffle_.fill(kZeroLane);
  for (int blank = 0; blank < scan_order_.get_cell_count(); ++blank) {
    distance_parities_ |=
        (scan_order_.get_cell_parity(blank) ^ scan_order_.get_cell_parity(goal_blank_)) << blank;
    solvable_parities_ |= get_solvable_parity(scan_order_, blank, goal_blank_) << blank;
    for (const Move move : kMoves) {
      const int neighbor = scan_order_.get_neighbor(blank, move);
      MoveEffect& effect = move_effects_[blank][to_index(move)];
      effect.blank = neighbor;
      // The tile takes the blank's scan index. A position in the permutation skips the blank.
      if (neighbor < 0) {
        effect.rank_delta = rank_deltas_(/*from=*/0, /*to=*/0);  // The identity.
      } else {
        effect.rank_delta = neighbor < blank ? rank_deltas_(neighbor, blank - 1)
                                             : rank_deltas_(neighbor - 1, blank);
      }
    }
    scan_shuffle_[blank] = static_cast<std::uint8_t>(scan_order_.to_cell(blank));
    skip_blank_shuffles_[blank].fill(kZeroLane);
    for (int i = 0; i < tile_count; ++i) {
      skip_blank_shuffles_[blank][kMaxSmallCells - tile_count + i] =
          static_cast<std::uint8_t>(i < blank ? i : i + 1);
    }
  }
}

TileLabels PermutationIndexer::make_labels(const Board& goal) const {
  TileLabels labels{};
  std::uint8_t next_label = 0;
  for (int scan_index = 0; scan_index < scan_order_.get_cell_count(); ++scan_index) {
    if (const int tile = goal[scan_order_.to_cell(scan_index)]) labels[tile] = next_label++;
  }
  return labels;
}

RankedState PermutationIndexer::unrank_state(std::uint64_t index) const {
  const auto [even_rank, blank] = unrank_without_parity(index);
  // Selects whichever of even_rank and even_rank + 1 has the solvable parity for `blank`.
  return {even_rank + ((compute_rank_parity(even_rank) ^ solvable_parities_ >> blank) & 1), blank};
}

Board PermutationIndexer::unrank_board(std::uint64_t index, const Board& goal) const {
  const auto [even_rank, blank] = unrank_without_parity(index);
  const int tile_count = scan_order_.get_cell_count() - 1;
  std::array<std::uint8_t, kMaxSmallCells> permutation;
  const unsigned parity = unrank_permutation(even_rank, std::span(permutation).first(tile_count));
  // Ranks 2k and 2k + 1 differ by a swap of the last two tiles, and exactly one is solvable.
  if (((parity ^ solvable_parities_ >> blank) & 1) != 0)
    std::swap(permutation[tile_count - 2], permutation[tile_count - 1]);

  std::array<Tile, kMaxSmallCells> tiles{};
  for (int i = 0; i < tile_count; ++i) {
    const int goal_index = permutation[i] + (permutation[i] >= goal_blank_ ? 1 : 0);
    tiles[scan_order_.to_cell(i + (i >= blank ? 1 : 0))] =
        goal.tiles()[scan_order_.to_cell(goal_index)];
  }
  return {scan_order_.get_shape(),
          std::span<const Tile>(tiles).first(scan_order_.get_cell_count())};
}

RankedState PermutationIndexer::rank_board_scalar(const Board& board,
                                                  const TileLabels& labels) const {
  std::array<std::uint8_t, kMaxSmallCells> permutation;
  std::size_t tile_count = 0;
  for (int scan_index = 0; scan_index < scan_order_.get_cell_count(); ++scan_index) {
    const int tile = board[scan_order_.to_cell(scan_index)];
    permutation[tile_count] = labels[tile];
    tile_count += tile != 0 ? 1 : 0;
  }
  const PermutationRank ranked = rank_permutation(std::span(permutation).first(tile_count));
  return make_state(ranked.rank, ranked.parity, scan_order_.to_scan_index(board.get_blank_cell()));
}

RankedState PermutationIndexer::rank_board(std::span<const Tile> tiles,
                                           const TileLabels& labels) const {
#ifdef SLIDEBASE_HAS_SIMD_DISPATCH
  if (RankedState state{}; instruction_set_ >= InstructionSet::avx2 &&
                           std::ssize(tiles) == scan_order_.get_cell_count() &&
                           rank_board_simd(tiles, labels, state)) {
    return state;
  }
#endif
  // Invalid tiles also arrive here, and the Board constructor reports them.
  return rank_board_scalar({scan_order_.get_shape(), tiles}, labels);
}

void PermutationIndexer::rank_boards(BoardSpan boards, const TileLabels& labels,
                                     RankedState* out) const {
  std::size_t ranked_count = 0;
#ifdef SLIDEBASE_HAS_SIMD_DISPATCH
  // A 16-byte load from one of the last `tail_count` boards would read past the end.
  const std::size_t tail_count = (kMaxSmallCells - 1) / scan_order_.get_cell_count();
  if (instruction_set_ >= InstructionSet::avx2 && boards.size() > tail_count)
    ranked_count = rank_boards_simd(boards.get_tiles(), boards.size() - tail_count, labels, out);
#endif
  for (; ranked_count < boards.size(); ++ranked_count)
    out[ranked_count] = rank_board(boards[ranked_count], labels);
}

}  // namespace slidebase
