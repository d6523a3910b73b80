#pragma once

#include <array>
#include <memory>
#include <optional>

#include "puzzle/manhattan_distance.hpp"
#include "search/heuristics/abstraction_lookup.hpp"
#include "search/heuristics/successor.hpp"
#include "search/multi_tile_move_generator.hpp"
#include "util/cpu.hpp"

namespace slidebase {

/// The heuristic for any goal and metric on a packed board: the maximum of the Manhattan bound and
/// the distance in a domain abstraction, which maps tile classes to fewer *colors*. Even with a
/// corrupt table, h is 0 only at the goal. successor.hpp describes the interface. The table
/// reads the cells in *lines* parallel to the shorter side; a *scan index* is a position in that
/// order.
class AbstractionHeuristic {
  using Colors = std::array<std::uint8_t, kMaxIndexedCells>;

 public:
  struct StateUpdate {
    AbstractionLookup::AbstractDistance abstract;
    ManhattanDistance::AxisDistances manhattan;
  };
  struct State : StateUpdate {
    int h_value;
    Colors colors;                                      ///< Indexed by scan index.
    std::array<std::uint8_t, kMaxPackedCells> classes;  ///< Indexed by cell.
  };
  struct Scratch {};
  using Successor = BasicSuccessor<State, StateUpdate>;
  using MoveGenerator = MultiTileMoveGenerator;

  static constexpr std::size_t kBatchSize = 64;

  /// If `table` is null, only the Manhattan bound is used.
  AbstractionHeuristic(const Board& goal, Metric metric, const PatternDatabase* table,
                       const ExecutionContext& context);

  const Board& get_goal() const { return classes_->get_goal(); }
  State make_state(const Board& board) const;
  static int get_h(const State& state) { return state.h_value; }

  /// Filters by the Manhattan bound, then prefetches and probes the table for the survivors.
  SLIDEBASE_KERNEL void evaluate_successors(std::span<Successor> successors, Scratch&) const {
    const auto test_manhattan = [this](Successor& successor) SLIDEBASE_INLINE_LAMBDA {
      successor.update = {/*abstract=*/{}, compute_manhattan(successor)};
      return manhattan_.compute_lower_bound(successor.update.manhattan) <= successor.max_h;
    };
    std::array<Successor*, kBatchSize * MoveGenerator::kMaxBranching> buffer;
    const std::span<Successor*> survivors = filter_successors(successors, buffer, test_manhattan);
    if (!lookup_) return;
    for (Successor* successor : survivors) {
      successor->update.abstract.rank = compute_rank(*successor);
      lookup_->prefetch(successor->update.abstract.rank,
                        projection_.scan_indices[successor->from_cell]);
    }
    for (Successor* successor : survivors) {
      AbstractionLookup::AbstractDistance& abstract = successor->update.abstract;
      abstract = lookup_->probe_successor(successor->parent->abstract, abstract.rank,
                                          projection_.scan_indices[successor->from_cell]);
      successor->is_within_bound = abstract.distance <= successor->max_h;
    }
  }

  SLIDEBASE_KERNEL void apply_successor(State& state, const Successor& successor) const {
    static_cast<StateUpdate&>(state) = successor.update;
    shift_tiles(state.classes, successor.from_cell, successor.to_cell, column_count_);
    if (lookup_)
      shift_tiles(state.colors, projection_.scan_indices[successor.from_cell],
                  projection_.scan_indices[successor.to_cell], line_length_);
    update_h(state);
  }

 private:
  /// Returns the index step from `target` toward `source` in a grid of `line_length` columns.
  static int get_stride(int source, int target, int line_length) {
    return (std::abs(source - target) < line_length ? 1 : line_length) * (source > target ? 1 : -1);
  }

  /// Slides the tiles from index `source` toward the blank at index `target`, one position each.
  template <class TileArray>
  SLIDEBASE_KERNEL static void shift_tiles(TileArray& tiles, int source, int target,
                                           int line_length) {
    for (const int stride = get_stride(source, target, line_length); target != source;
         target += stride)
      tiles[target] = tiles[target + stride];
    tiles[source] = 0;
  }

  /// Returns the parent's distances, updated for each tile that the move slides.
  SLIDEBASE_KERNEL ManhattanDistance::AxisDistances compute_manhattan(
      const Successor& successor) const {
    ManhattanDistance::AxisDistances distances = successor.parent->manhattan;
    for (int to_cell = successor.to_cell,
             stride = get_stride(successor.from_cell, to_cell, column_count_);
         to_cell != successor.from_cell; to_cell += stride) {
      const ManhattanDistance::AxisDistances* by_cell =
          &tile_distances_[successor.parent->classes[to_cell + stride] * cell_count_];
      distances += by_cell[to_cell] - by_cell[to_cell + stride];
    }
    return distances;
  }

  SLIDEBASE_KERNEL std::uint32_t compute_rank(const Successor& successor) const {
    const int source = projection_.scan_indices[successor.from_cell];
    const int target = projection_.scan_indices[successor.to_cell];
    // A move within a line leaves the tile sequence, and therefore the rank, unchanged.
    if (std::abs(source - target) < line_length_) return successor.parent->abstract.rank;
    Colors colors = successor.parent->colors;
    shift_tiles(colors, source, target, line_length_);
    return lookup_->get_indexer().compute_rank([&](int scan_index) { return colors[scan_index]; });
  }

  /// Recomputes `state.h_value` from the other fields.
  void update_h(State& state) const {
    state.h_value = std::max<int>(static_cast<int>(manhattan_.compute_lower_bound(state.manhattan)),
                                  state.abstract.distance);
  }

  std::shared_ptr<const TileClasses> classes_;  // A stable address, which manhattan_ refers to.
  ManhattanDistance manhattan_;
  std::size_t cell_count_;
  int column_count_;
  int line_length_;  // The line length of the table's scan order.
  std::vector<ManhattanDistance::AxisDistances> tile_distances_;  // [class * cell_count_ + cell]
  std::optional<AbstractionLookup> lookup_;
  AbstractionLookup::Projection projection_{};
};

}  // namespace slidebase
