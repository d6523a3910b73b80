#include "search/heuristics/abstraction_lookup.hpp"

#include "puzzle/symmetry.hpp"

namespace slidebase {

AbstractionLookup::AbstractionLookup(const PatternDatabase& table, const ExecutionContext& context)
    : table_(table),
      indexer_(table.get_impl().get_mod3_indexer()->get_multiset_indexer()),
      entries_(table.get_impl().get_frame_cache().load_all(context)) {}

std::vector<AbstractionLookup::Projection> AbstractionLookup::make_projections(
    const TileClasses& classes) const {
  const Board& goal = classes.get_goal();
  const TileClasses colors(table_.get_impl().get_file().get_header().get_indexed_goal());
  std::vector<Symmetry> symmetries{{}};  // The identity.
  if (goal.has_distinct_tiles()) symmetries = find_symmetries(goal, table_.get_goal());
  std::vector<Projection> projections;
  for (const Symmetry& symmetry : symmetries) {
    Projection& projection = projections.emplace_back();
    for (int cell = 0; cell < goal.get_shape().get_cell_count(); ++cell) {
      const int image = symmetry.get_image(goal.get_shape(), cell);
      projection.scan_indices[cell] =
          static_cast<std::uint8_t>(indexer_->get_scan_order().to_scan_index(image));
      projection.colors[classes.get_cell_class(cell)] =
          static_cast<std::uint8_t>(colors.get_cell_class(image));
    }
  }
  return projections;
}

AbstractionLookup::AbstractDistance AbstractionLookup::probe_root(std::uint32_t rank,
                                                                  int blank_index) const {
  const Mod3Reader reader = table_.get_impl().make_mod3_reader();
  const Board board = reader.get_indexer().unrank_board(indexer_->get_index(rank, blank_index));
  const int distance = reader.solve(board).distance;
  return {rank, static_cast<std::int16_t>(distance), static_cast<std::uint16_t>(distance % 3)};
}

}  // namespace slidebase
