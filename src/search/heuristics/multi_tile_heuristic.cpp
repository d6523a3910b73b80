#include "search/heuristics/multi_tile_heuristic.hpp"

namespace slidebase {

bool MultiTileHeuristic16::supports_table(const PatternDatabase& table, const Board& goal) {
  return table.get_info().metric == Metric::multi && goal.has_distinct_tiles() &&
         goal.get_shape().get_cell_count() <= kMaxSmallCells;
}

MultiTileHeuristic16::MultiTileHeuristic16(const PatternDatabase& table, const Board& goal,
                                           const ExecutionContext& context)
    : classes_(goal),
      lookup_(table, context),
      effects_(std::size_t{kMaxSmallCells} * kMaxSmallCells) {
  const std::vector<AbstractionLookup::Projection> projections = lookup_.make_projections(classes_);
  projections_ = {projections.front(), projections.back()};
  const Shape shape = goal.get_shape();
  for (int to_cell = 0; to_cell < shape.get_cell_count(); ++to_cell) {
    goal_classes_ |= static_cast<Nibbles>(classes_.get_cell_class(to_cell)) << 4 * to_cell;
    for (int from_cell = 0; from_cell < shape.get_cell_count(); ++from_cell) {
      const bool is_in_line =
          from_cell / shape.get_column_count() == to_cell / shape.get_column_count() ||
          from_cell % shape.get_column_count() == to_cell % shape.get_column_count();
      if (is_in_line && from_cell != to_cell)
        effects_[to_cell * kMaxSmallCells + from_cell] = compute_effect(from_cell, to_cell);
    }
  }
}

MultiTileHeuristic16::MoveEffect MultiTileHeuristic16::compute_effect(int from_cell,
                                                                      int to_cell) const {
  const int tile_count = get_goal().get_shape().get_manhattan_distance(from_cell, to_cell);
  const auto make_shift = [tile_count](int source, int target) {
    const int stride = (source - target) / tile_count;
    NibbleShift result{/*mask=*/0, /*rotation_bits=*/-4 * stride};
    for (int tile = 1; tile <= tile_count; ++tile)
      result.mask |= Nibbles{15} << 4 * (target + tile * stride);
    return result;
  };
  MoveEffect effect{make_shift(from_cell, to_cell), {}, {}, {}, 0};
  const int line_length = lookup_.get_indexer().get_scan_order().get_line_length();
  for (std::size_t i = 0; i < kProjectionCount; ++i) {
    effect.shift_colors[i] =
        make_shift(projections_[i].scan_indices[from_cell], projections_[i].scan_indices[to_cell]);
    // A shift by one nibble means consecutive scan indices.
    effect.stays_in_line[i] = std::abs(effect.shift_colors[i].rotation_bits) == 4;
    effect.line_starts[i] = static_cast<std::uint8_t>(projections_[i].scan_indices[from_cell] /
                                                      line_length * line_length);
  }
  effect.first_projection = effect.stays_in_line[0] ? 0 : 1;
  return effect;
}

MultiTileHeuristic16::State MultiTileHeuristic16::make_state(const Board& board) const {
  State state{};
  for (int cell = 0; cell < board.get_shape().get_cell_count(); ++cell) {
    const auto tile_class = static_cast<Nibbles>(classes_.get_tile_class(board[cell]));
    state.classes |= tile_class << 4 * cell;
    for (std::size_t i = 0; i < kProjectionCount; ++i)
      state.colors[i] |= Nibbles{projections_[i].colors[tile_class]}
                         << 4 * projections_[i].scan_indices[cell];
  }
  for (std::size_t i = 0; i < kProjectionCount; ++i) {
    state.abstract[i] = lookup_.probe_root(compute_rank(state.colors[i]),
                                           projections_[i].scan_indices[board.get_blank_cell()]);
  }
  update_h(state);
  return state;
}

}  // namespace slidebase
