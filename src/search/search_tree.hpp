#pragma once

#include <algorithm>
#include <vector>

#include "puzzle/neighbors.hpp"
#include "search/board_set.hpp"

namespace slidebase {

/// The nodes that BFS or A* has generated, each with the move from its parent. The root has ID 0.
class SearchTree {
 public:
  using Id = BoardSet::Id;

  /// `extra_bytes` is the caller's own memory per node, which counts toward `memory_bytes`.
  /// parent_moves_ counts 3 times, which is a vector's peak size while it doubles.
  SearchTree(const Board& root, Metric metric, std::uint64_t memory_bytes,
             std::size_t extra_bytes = 0)
      : boards_(root.get_shape(), root.has_duplicates()),
        metric_(metric),
        capacity_(std::min<std::uint64_t>(memory_bytes / (boards_.get_bytes_per_board() +
                                                          3 * sizeof(MultiTileMove) + extra_bytes),
                                          1U << 30)) {
    insert(root, Move::up);  // The root's parent move is ignored.
  }

  const BoardSet& get_boards() const { return boards_; }
  bool is_full() const { return boards_.size() >= capacity_; }

  BoardSet::InsertResult insert(const Board& board, MultiTileMove parent_move) {
    const BoardSet::InsertResult result = boards_.insert(board);
    if (result.is_new) parent_moves_.push_back(parent_move);
    return result;
  }
  void set_parent_move(Id id, MultiTileMove parent_move) { parent_moves_[id] = parent_move; }

  /// Calls visit(child, move) for each move that may follow the parent move of node `id`.
  template <class Visitor>
  void for_each_child(Id id, const Visitor& visit) const {
    Board board = boards_[id];
    const Move last_direction = parent_moves_[id].direction;
    for_each_neighbor(board, metric_, /*order=*/{}, [&](MultiTileMove move) {
      if (id == 0 || can_follow_move(last_direction, move.direction, metric_)) visit(board, move);
      return true;
    });
  }

  /// Returns the moves from `board`, which must be in the tree, to the root.
  MoveSequence get_path_to_root(Board board) const {
    MoveSequence path;
    for (Id id = boards_.find(board).value_or(0); id > 0; id = boards_.find(board).value_or(0)) {
      const MultiTileMove inverse = parent_moves_[id].get_inverse();
      path.append(inverse.direction, inverse.tile_count);
      board.slide_tiles(inverse);
    }
    return path;
  }

  MoveSequence get_path_from_root(const Board& board) const {
    return get_path_to_root(board).get_inverse();
  }

 private:
  BoardSet boards_;
  Metric metric_;
  std::uint64_t capacity_;
  std::vector<MultiTileMove> parent_moves_;
};

}  // namespace slidebase
