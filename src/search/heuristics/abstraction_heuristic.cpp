#include "search/heuristics/abstraction_heuristic.hpp"

namespace slidebase {

AbstractionHeuristic::AbstractionHeuristic(const Board& goal, Metric metric,
                                           const PatternDatabase* table,
                                           const ExecutionContext& context)
    : classes_(std::make_shared<const TileClasses>(goal)),
      manhattan_(*classes_, metric),
      cell_count_(goal.get_shape().get_cell_count()),
      column_count_(goal.get_shape().get_column_count()),
      line_length_(std::min(goal.get_shape().get_row_count(), column_count_)) {
  for (int tile_class = 0; tile_class <= classes_->get_class_count(); ++tile_class) {
    for (int cell = 0; cell < goal.get_shape().get_cell_count(); ++cell)
      tile_distances_.push_back(manhattan_.get_tile_distances(tile_class, cell));
  }
  if (table != nullptr)
    projection_ = lookup_.emplace(*table, context).make_projections(*classes_).front();
}

AbstractionHeuristic::State AbstractionHeuristic::make_state(const Board& board) const {
  State state{};
  for (int cell = 0; cell < board.get_shape().get_cell_count(); ++cell) {
    const int tile_class = classes_->get_tile_class(board[cell]);
    state.classes[cell] = static_cast<std::uint8_t>(tile_class);
    state.manhattan += manhattan_.get_tile_distances(tile_class, cell);
    if (lookup_) state.colors[projection_.scan_indices[cell]] = projection_.colors[tile_class];
  }
  if (lookup_) {
    const std::uint32_t rank = lookup_->get_indexer().compute_rank(
        [&](int scan_index) { return state.colors[scan_index]; });
    state.abstract = lookup_->probe_root(rank, projection_.scan_indices[board.get_blank_cell()]);
  }
  update_h(state);
  return state;
}

}  // namespace slidebase
