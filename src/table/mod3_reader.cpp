#include "table/mod3_reader.hpp"

#include "table/interleave.hpp"

namespace slidebase {

/// Greedy descent: probes the neighbors in move order until an entry shows a smaller distance.
/// Implements the `Extractor` interface of interleave.hpp.
class Mod3Reader::PathExtractor {
 public:
  /// The state of one board's descent. `untried_moves` is a MoveMaskTable mask.
  struct LookupState {
    StateIndexer::Node current;
    StateIndexer::Node next;  // After moving `tile_count` tiles in the first untried direction.
    int tile_count;
    unsigned untried_moves;
    unsigned expected_entry;  // The entry of a neighbor that is closer than `current`.
    SolveResult* result;
  };

  PathExtractor(const Mod3Reader& reader, MoveOrder order, BoardSpan boards, SolveResult* out)
      : reader_(reader),
        move_masks_(view_.get_scan_order(), order, reader.get_metric()),
        boards_(boards),
        out_(out) {}

  bool start(std::size_t query_index, LookupState& lookup) const {
    const Board board = boards_[query_index];
    board.require_goal_tiles(reader_.goal_);
    lookup.current = view_.rank_board(board);
    lookup.result = out_ + query_index;
    *lookup.result = {};
    const unsigned entry = reader_.read_entry(view_.get_index(lookup.current));
    if (entry == kMod3Unreachable) {
      if (board.is_solvable_to(reader_.goal_)) reader_.throw_corruption();
      return false;
    }
    *lookup.result = {{SearchStatus::solved, /*distance=*/0}, /*moves=*/{}};
    return continue_descent(lookup, entry, move_masks_.get_legal_moves(lookup.current.state.blank));
  }

  bool step(LookupState& lookup) const {
    const Move move = move_masks_.get_first_move(lookup.untried_moves);
    if (reader_.read_entry(view_.get_index(lookup.next)) == lookup.expected_entry) {
      if (lookup.result->distance++ == reader_.radius_) reader_.throw_corruption();
      for (int tile = 0; tile < lookup.tile_count; ++tile) lookup.result->moves.push_back(move);
      lookup.current = lookup.next;
      return continue_descent(lookup, lookup.expected_entry,
                              move_masks_.get_moves_after(move, lookup.current.state.blank));
    }
    // Not closer: slide one more tile in this direction if possible, or try the next direction.
    if (lookup.tile_count++ < reader_.max_tiles_per_move_ && view_.try_move(lookup.next, move)) {
      prefetch(lookup.next);
    } else {
      select_next_move(lookup, MoveMaskTable::remove_first_move(lookup.untried_moves));
    }
    return true;
  }

 private:
  /// Returns false at the goal. Otherwise starts probing the neighbors of `lookup.current`.
  bool continue_descent(LookupState& lookup, unsigned entry, unsigned untried_moves) const {
    if (entry == 0 && view_.is_goal(lookup.current)) return false;
    lookup.expected_entry = decrement_mod3(entry);
    select_next_move(lookup, untried_moves);
    return true;
  }

  /// Applies the first move of `untried_moves`, and prefetches the resulting entry.
  void select_next_move(LookupState& lookup, unsigned untried_moves) const {
    if (untried_moves == 0) reader_.throw_corruption();
    lookup.untried_moves = untried_moves;
    lookup.tile_count = 1;
    lookup.next = lookup.current;
    view_.try_move(lookup.next, move_masks_.get_first_move(untried_moves));
    prefetch(lookup.next);
  }

  void prefetch(const StateIndexer::Node& node) const {
    reader_.bytes_.prefetch(view_.get_index(node) / 4);  // Four entries per byte.
  }

  const Mod3Reader& reader_;
  const StateIndexer::GoalView& view_ = reader_.indexer_;
  MoveMaskTable move_masks_;
  BoardSpan boards_;
  SolveResult* out_;
};

Mod3Reader::Mod3Reader(const TableFile& file, const FrameCache& frame_cache,
                       const StateIndexer& indexer, const Board& goal)
    : file_(file),
      bytes_(frame_cache),
      indexer_(indexer, goal),
      radius_(static_cast<int>(file.get_header().depth_counts[0].size()) - 1),
      max_tiles_per_move_(get_metric() == Metric::multi ? kMaxIndexedCells : 1) {}

void Mod3Reader::solve(BoardSpan boards, MoveOrder order, SolveResult* out) const {
  interleave_lookups(PathExtractor(*this, order, boards, out), boards.size());
}

SolveResult Mod3Reader::solve(const Board& board, MoveOrder order) const {
  SolveResult result;
  solve(BoardSpan(board), order, &result);
  return result;
}

}  // namespace slidebase
