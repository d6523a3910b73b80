#pragma once

#include <array>
#include <bit>
#include <span>

#include "search/heuristics/abstraction_lookup.hpp"
#include "search/heuristics/successor.hpp"
#include "search/multi_tile_move_generator.hpp"

namespace slidebase {

/// The heuristic for the multi-tile metric on up to 16 cells: the maximum of a domain abstraction's
/// distances under two symmetries, or *projections*. A board is one 64-bit word, so a move of any
/// length takes constant time. successor.hpp describes the interface. The table reads the cells
/// in *lines* parallel to the shorter side; a *scan index* is a position in that order.
class MultiTileHeuristic16 {
  static constexpr std::size_t kProjectionCount = 2;
  using Nibbles = std::uint64_t;  // Four bits per position, with 0 for the blank.

 public:
  using StateUpdate = std::array<AbstractionLookup::AbstractDistance, kProjectionCount>;
  struct State {
    StateUpdate abstract;
    std::array<Nibbles, kProjectionCount> colors;  ///< Indexed by scan index.
    Nibbles classes;                               ///< Indexed by cell.
    int h_value;
  };
  struct Scratch {};
  using Successor = BasicSuccessor<State, StateUpdate>;
  using MoveGenerator = MultiTileMoveGenerator;

  static constexpr std::size_t kBatchSize = 64;

  static bool supports_table(const PatternDatabase& table, const Board& goal);
  MultiTileHeuristic16(const PatternDatabase& table, const Board& goal,
                       const ExecutionContext& context);

  const Board& get_goal() const { return classes_.get_goal(); }
  State make_state(const Board& board) const;
  static int get_h(const State& state) { return state.h_value; }

  /// Probes first the projection in which the move stays within a scan line, if there is one: the
  /// rank is unchanged, so the entry is in the CPU cache. That probe prunes most successors.
  SLIDEBASE_KERNEL void evaluate_successors(std::span<Successor> successors, Scratch&) const {
    const auto test_first_projection = [this](Successor& successor) SLIDEBASE_INLINE_LAMBDA {
      const MoveEffect& effect = get_effect(successor);
      const std::size_t projection = effect.first_projection;
      const bool keeps_rank = effect.stays_in_line[projection];
      return probe_projection(successor, projection,
                              keeps_rank ? successor.parent->abstract[projection].rank
                                         : compute_rank(successor, projection));
    };
    std::array<Successor*, kBatchSize * MoveGenerator::kMaxBranching> buffer;
    const std::span<Successor*> survivors =
        filter_successors(successors, buffer, test_first_projection);
    for (Successor* successor : survivors) {
      const std::size_t projection = 1 - get_effect(*successor).first_projection;
      successor->update[projection].rank = compute_rank(*successor, projection);
      lookup_.prefetch(successor->update[projection].rank,
                       projections_[projection].scan_indices[successor->from_cell]);
    }
    for (Successor* successor : survivors) {
      const MoveEffect& effect = get_effect(*successor);
      const std::size_t projection = 1 - effect.first_projection;
      probe_projection(*successor, projection, successor->update[projection].rank);
      const AbstractionLookup::AbstractDistance& abstract = successor->update[projection];
      // A move across scan lines must be followed by a move along a line. If no such move gets
      // closer to the goal, the bound increases by 1.
      const bool has_closer =
          lookup_.has_closer_state_in_line(abstract, effect.line_starts[projection]);
      const bool needs_extra_move =
          !effect.stays_in_line[projection] && abstract.distance > 0 && !has_closer;
      successor->is_within_bound =
          abstract.distance + (needs_extra_move ? 1 : 0) <= successor->max_h;
    }
  }

  SLIDEBASE_KERNEL void apply_successor(State& state, const Successor& successor) const {
    const MoveEffect& effect = get_effect(successor);
    state.abstract = successor.update;
    state.classes = effect.shift_classes(state.classes);
    for (std::size_t i = 0; i < kProjectionCount; ++i)
      state.colors[i] = effect.shift_colors[i](state.colors[i]);
    update_h(state);
  }

 private:
  /// Slides the nibbles in `mask` one position toward the blank.
  struct NibbleShift {
    Nibbles mask;
    int rotation_bits;

    Nibbles operator()(Nibbles board) const {
      return (board & ~mask) | std::rotl(board & mask, rotation_bits);
    }
  };

  /// The precomputed effect of one move.
  struct alignas(64) MoveEffect {
    NibbleShift shift_classes;
    std::array<NibbleShift, kProjectionCount> shift_colors;
    std::array<bool, kProjectionCount> stays_in_line;
    /// The first scan index of the blank's line after the move.
    std::array<std::uint8_t, kProjectionCount> line_starts;
    std::uint8_t first_projection;  ///< The projection to probe first.
  };

  MoveEffect compute_effect(int from_cell, int to_cell) const;
  const MoveEffect& get_effect(const Successor& successor) const {
    return effects_[successor.to_cell * kMaxSmallCells + successor.from_cell];
  }

  SLIDEBASE_KERNEL std::uint32_t compute_rank(Nibbles colors) const {
    return lookup_.get_indexer().compute_rank<kMaxSmallCells>(
        [colors](int scan_index) { return colors >> 4 * scan_index & 15; });
  }
  SLIDEBASE_KERNEL std::uint32_t compute_rank(const Successor& successor,
                                              std::size_t projection) const {
    return compute_rank(
        get_effect(successor).shift_colors[projection](successor.parent->colors[projection]));
  }

  /// Stores the distance under `projection` in `successor`, and returns true if it is <= max_h.
  SLIDEBASE_KERNEL bool probe_projection(Successor& successor, std::size_t projection,
                                         std::uint32_t rank) const {
    successor.update[projection] =
        lookup_.probe_successor(successor.parent->abstract[projection], rank,
                                projections_[projection].scan_indices[successor.from_cell]);
    return successor.update[projection].distance <= successor.max_h;
  }

  /// Recomputes `state.h_value`, which is 0 only at the goal, even with a corrupt table.
  SLIDEBASE_KERNEL void update_h(State& state) const {
    state.h_value = std::max<int>(std::max(state.abstract[0].distance, state.abstract[1].distance),
                                  state.classes != goal_classes_ ? 1 : 0);
  }

  TileClasses classes_;
  Nibbles goal_classes_ = 0;
  AbstractionLookup lookup_;
  std::array<AbstractionLookup::Projection, kProjectionCount> projections_{};
  std::vector<MoveEffect> effects_;  // [to_cell * kMaxSmallCells + from_cell]
};

}  // namespace slidebase
