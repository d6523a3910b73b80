#include "ranking/state_indexer.hpp"

namespace slidebase {

StateIndexer::StateIndexer(const Board& goal) {
  if (goal.has_distinct_tiles()) {
    permutations_.emplace(goal);
  } else {
    multisets_.emplace(TileClasses(goal));
  }
}

StateIndexer::GoalView::GoalView(const StateIndexer& indexer, const Board& goal)
    : permutations_(indexer.permutations_ ? &*indexer.permutations_ : nullptr),
      multisets_(indexer.get_multiset_indexer()),
      scan_order_(permutations_ != nullptr ? permutations_->get_scan_order()
                                           : multisets_->get_scan_order()),
      classes_(goal) {
  if (permutations_ != nullptr) labels_ = permutations_->make_labels(goal);
}

StateIndexer::Node StateIndexer::GoalView::rank_board(const Board& board) const {
  if (permutations_ != nullptr) return {permutations_->rank_board(board, labels_), /*classes=*/{}};
  Node node{};
  for (int scan_index = 0; scan_index < scan_order_.get_cell_count(); ++scan_index)
    node.classes[scan_index] =
        static_cast<std::uint8_t>(classes_.get_tile_class(board[scan_order_.to_cell(scan_index)]));
  node.state = {compute_multiset_rank(node), scan_order_.to_scan_index(board.get_blank_cell())};
  return node;
}

std::uint32_t StateIndexer::GoalView::compute_multiset_rank(const Node& node) const {
  const auto get_class = [&node](int scan_index) { return node.classes[scan_index]; };
  return scan_order_.is_small() ? multisets_->compute_rank<kMaxSmallCells>(get_class)
                                : multisets_->compute_rank(get_class);
}

// The blank needs no test: if every tile is on a cell of its class, only the blank's cell remains.
bool StateIndexer::GoalView::is_goal(const Node& node) const {
  if (permutations_ != nullptr) return node.state == permutations_->get_goal_state();
  for (int scan_index = 0; scan_index < scan_order_.get_cell_count(); ++scan_index) {
    if (scan_index != node.state.blank &&
        node.classes[scan_index] != classes_.get_cell_class(scan_order_.to_cell(scan_index)))
      return false;
  }
  return true;
}

Board StateIndexer::GoalView::unrank_board(std::uint64_t index) const {
  if (permutations_ != nullptr) return permutations_->unrank_board(index, classes_.get_goal());
  MultisetIndexer::Unranker unranker(*multisets_);
  unranker.seek(static_cast<std::uint32_t>(index / scan_order_.get_cell_count()));
  const auto blank = static_cast<int>(index % scan_order_.get_cell_count());
  std::array<int, kMaxIndexedCells> classes{};
  for (int position = 0; position + 1 < scan_order_.get_cell_count(); ++position)
    classes[scan_order_.to_cell(position + (position >= blank ? 1 : 0))] = unranker[position];
  return classes_.to_board(std::span(classes).first(scan_order_.get_cell_count()));
}

}  // namespace slidebase
