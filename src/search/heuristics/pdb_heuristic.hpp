#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "search/heuristics/pdb_probe_batch.hpp"
#include "search/heuristics/successor.hpp"
#include "search/single_tile_move_generator.hpp"
#include "table/table_data.hpp"
#include "util/cpu.hpp"

namespace slidebase {

/// The part of PdbHeuristic that is independent of the template parameters. A *lookup* is one of
/// the database's partitions under one symmetry that maps the goal onto the database's goal. Tiles
/// are identified by their goal cells. A *scan index* is a cell's position in the database's cell
/// order. A pattern's *configuration* is its occupied cells, the free region that contains the
/// blank, and its permutation's parity.
class PdbLookupSet {
 public:
  /// Loads the entire database, because even one search reads much of it.
  PdbLookupSet(const PatternDatabase& pdb, const Board& goal, const ExecutionContext& context);

  const Board& get_goal() const { return goal_; }
  /// Returns the number of lookups available for selection.
  std::size_t get_candidate_count() const { return candidates_.size(); }

  /// Throws ErrorCode::damaged if `solution` does not solve `start`, which implies a corrupt PDB.
  void validate_solution(Board start, const MoveSequence& solution) const;

 protected:
  using CellArray = std::array<std::uint8_t, kMaxIndexedCells>;

  struct SymmetricLookup {
    std::span<const StoredPattern> patterns;
    CellArray scan_indices;  ///< The database's scan index for each cell.
  };

  struct ProjectedPattern {
    CellMask occupied;
    PermutationRank permutation;
    int distance;
  };

  /// Returns the abstract state of `board` for `pattern` under `lookup`, with its exact distance.
  ProjectedPattern project_pattern(const Board& board, const SymmetricLookup& lookup,
                                   const StoredPattern& pattern) const;

  const std::uint8_t* entries_;
  // Ordered in pairs: a partition and its mirror image, then the next partition.
  std::vector<SymmetricLookup> candidates_;
  CellArray goal_cell_by_tile_{};

 private:
  int compute_root_distance(const StoredPattern& pattern, std::uint32_t configuration,
                            std::uint64_t rank) const;

  PatternDatabase table_;
  Board goal_;
};

/// The additive pattern database heuristic: the maximum, over the selected lookups, of the sum of
/// the pattern distances. successor.hpp describes the interface. Search speed depends on node size,
/// so the template parameters bound the cells, patterns per partition and selected lookups.
template <int MaxCells, std::size_t MaxPatterns, std::size_t MaxLookups>
class PdbHeuristic : public PdbLookupSet {
 public:
  using Scratch = PdbProbeBatch<MaxCells>;
  using PatternState = typename Scratch::PatternState;
  using PatternStates = std::array<PatternState, MaxLookups * MaxPatterns>;

  struct State {
    PatternStates patterns;
    std::array<std::int16_t, MaxLookups> sums;
    std::array<std::uint8_t, MaxCells> goal_cells;  ///< By cell; kNoTile for the blank.
    std::uint16_t best_lookup;                      ///< The lookup with the largest sum.
  };

  struct StateUpdate {
    std::array<PatternState, MaxLookups> patterns;
    std::array<std::int16_t, MaxLookups> sums;
  };
  using Successor = BasicSuccessor<State, StateUpdate>;
  using MoveGenerator = SingleTileMoveGenerator;

  static constexpr std::size_t kBatchSize = 64;
  static_assert(4 * kBatchSize <= Scratch::kCapacity);  // A node has at most 4 successors.

  static bool supports_table(const PatternDatabase& pdb) {
    const int cell_count = pdb.get_shape().get_cell_count();
    // SizeClass::up_to_26 cannot read the region index of a board of at most kMaxSmallCells cells.
    bool is_supported =
        cell_count <= MaxCells && (Scratch::kSizeClass != ZeroRegionIndex::SizeClass::up_to_26 ||
                                   cell_count > kMaxSmallCells);
    for (const std::span<const StoredPattern> partition : pdb.get_impl().get_partitions())
      is_supported &= partition.size() <= MaxPatterns;
    return is_supported;
  }

  PdbHeuristic(const PatternDatabase& pdb, const Board& goal, const ExecutionContext& context)
      : PdbLookupSet(pdb, goal, context),
        lookup_count_(std::bit_floor(std::min(get_candidate_count(), MaxLookups))) {
    for (std::size_t lookup = 0; lookup < lookup_count_; ++lookup) select_lookup(lookup, lookup);
  }

  /// Returns the number of selected lookups, which is a power of two.
  std::size_t get_lookup_count() const { return lookup_count_; }
  bool is_selected(std::size_t candidate) const {
    return std::count(selected_.begin(), selected_.begin() + lookup_count_, candidate) > 0;
  }

  /// Replaces selected lookup number `lookup` with `candidate`, which is < get_candidate_count().
  void select_lookup(std::size_t lookup, std::size_t candidate) {
    selected_[lookup] = candidate;
    const auto& [patterns, scan_indices] = candidates_[candidate];
    for (int cell = 0; cell < get_goal().get_shape().get_cell_count(); ++cell)
      scan_bits_[cell][lookup] = Mask{1} << scan_indices[cell];
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      const auto& [indexer, rank_deltas, byte_offset] = patterns[i];
      for (int goal_cell = 0; goal_cell < get_goal().get_shape().get_cell_count(); ++goal_cell) {
        if (!contains_cell(indexer.get_pattern_mask(), scan_indices[goal_cell])) continue;
        descriptors_[goal_cell][lookup] = {
            indexer.get_regions().make_lookup(), &(*rank_deltas)(0, 0), entries_ + byte_offset,
            static_cast<std::uint32_t>(indexer.get_states_per_configuration()),
            static_cast<std::uint32_t>(lookup * MaxPatterns + i)};
      }
    }
  }

  State make_state(const Board& board) const {
    State state{};
    for (int cell = 0; cell < board.get_shape().get_cell_count(); ++cell) {
      state.goal_cells[cell] =
          cell == board.get_blank_cell() ? kNoTile : goal_cell_by_tile_[board[cell]];
    }
    for (std::size_t lookup = 0; lookup < lookup_count_; ++lookup) {
      const SymmetricLookup& selected = candidates_[selected_[lookup]];
      for (std::size_t i = 0; i < selected.patterns.size(); ++i) {
        const auto [occupied, permutation, distance] =
            project_pattern(board, selected, selected.patterns[i]);
        state.patterns[lookup * MaxPatterns + i] =
            Scratch::make_pattern_state(occupied, permutation, distance);
        state.sums[lookup] = static_cast<std::int16_t>(state.sums[lookup] + distance);
      }
      if (state.sums[lookup] > get_h(state)) state.best_lookup = static_cast<std::uint16_t>(lookup);
    }
    return state;
  }

  static int get_h(const State& state) { return state.sums[state.best_lookup]; }

  /// Probes the lookups lazily, and prunes a successor as soon as a sum exceeds `max_h`. The
  /// parent's best lookup is probed first, because it is the most likely to prune.
  SLIDEBASE_KERNEL void evaluate_successors(std::span<Successor> successors,
                                            Scratch& probes) const {
    std::array<Successor*, 4 * kBatchSize> survivors;
    std::size_t count = 0;
    for (Successor& successor : successors) survivors[count++] = &successor;
    // best_lookup ^ stage visits every lookup, because lookup_count_ is a power of two.
    for (std::size_t stage = 0; stage < lookup_count_; ++stage) {
      for (std::size_t i = 0; i < count; ++i) {
        const Successor& successor = *survivors[i];
        const State& state = *successor.parent;
        set_probe(probes, i, state.patterns, state.goal_cells[successor.from_cell],
                  successor.from_cell, successor.to_cell, state.best_lookup ^ stage);
      }
      probes.run(count);
      const std::size_t probe_count = std::exchange(count, 0);
      for (std::size_t i = 0; i < probe_count; ++i) {
        Successor& successor = *(survivors[count] = survivors[i]);
        const std::size_t lookup = successor.parent->best_lookup ^ stage;
        const int sum = successor.parent->sums[lookup] + probes.get_h_delta(i);
        successor.update.patterns[lookup] = probes.get_pattern_state(i);
        successor.update.sums[lookup] = static_cast<std::int16_t>(sum);
        successor.is_within_bound = sum <= successor.max_h;
        count += sum <= successor.max_h ? 1 : 0;
      }
    }
  }

  SLIDEBASE_KERNEL void apply_successor(State& state, const Successor& successor) const {
    const std::size_t goal_cell = state.goal_cells[successor.to_cell] =
        std::exchange(state.goal_cells[successor.from_cell], kNoTile);
    unsigned best_key = 0;  // sum * MaxLookups + lookup, for a branch-free argmax.
    for (unsigned lookup = 0; lookup < MaxLookups && lookup < lookup_count_; ++lookup) {
      state.patterns[descriptors_[goal_cell][lookup].state_index] =
          successor.update.patterns[lookup];
      state.sums[lookup] = successor.update.sums[lookup];
      best_key = std::max(best_key, successor.update.sums[lookup] * unsigned{MaxLookups} + lookup);
    }
    state.best_lookup = best_key % MaxLookups;
  }

  /// Sets probe `i` to move the tile of `goal_cell` from `from_cell` to `to_cell` under `lookup`.
  SLIDEBASE_KERNEL void set_probe(Scratch& probes, std::size_t i, const PatternStates& patterns,
                                  std::size_t goal_cell, std::size_t from_cell, std::size_t to_cell,
                                  std::size_t lookup) const {
    const PatternDescriptor& descriptor = descriptors_[goal_cell][lookup];
    probes.set_probe(i, descriptor, patterns[descriptor.state_index], scan_bits_[from_cell][lookup],
                     scan_bits_[to_cell][lookup]);
  }

 private:
  static constexpr std::uint8_t kNoTile = UINT8_MAX;

  using Mask = typename Scratch::Mask;
  using PatternDescriptor = typename Scratch::PatternDescriptor;

  std::size_t lookup_count_;
  std::array<std::size_t, MaxLookups> selected_{};
  // The bit 1 << scan index, by cell and lookup.
  std::array<std::array<Mask, MaxLookups>, MaxCells> scan_bits_{};
  // The pattern that contains a tile, by the tile's goal cell and lookup.
  std::array<std::array<PatternDescriptor, MaxLookups>, MaxCells> descriptors_{};
};

/// The instantiations that IDA* uses. PdbHeuristic64 supports every database.
using PdbHeuristic16 = PdbHeuristic<kMaxSmallCells, 3, 2>;
using PdbHeuristic26 = PdbHeuristic<26, 5, 4>;
using PdbHeuristic64 = PdbHeuristic<kMaxIndexedCells, kMaxIndexedCells / kMinPatternTiles, 2>;

}  // namespace slidebase
