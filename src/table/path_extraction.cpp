#include "table/path_extraction.hpp"

#include "table/interleave.hpp"
#include "table/shortest_path_dag.hpp"

namespace slidebase {
namespace {

/// The common base of the two implementations of the `Extractor` interface of interleave.hpp.
class ExtractorBase {
 public:
  ExtractorBase(const EntryDecoder& decoder, const SuffixCache* suffix_cache,
                std::span<const RankedState> states, SolveResult* out)
      : decoder_(decoder), suffix_cache_(suffix_cache), states_(states), out_(out) {}

 protected:
  struct DescentState {
    RankedState current;
    SolveResult* result;
  };

  /// begin_descent(), apply_move() and probe_suffix_cache() return true while moves remain.
  bool begin_descent(std::size_t query_index, DescentState& descent) const {
    descent = {states_[query_index], out_ + query_index};
    static_cast<DistanceResult&>(*descent.result) = {};
    descent.result->moves.assign(/*packed_steps=*/0, /*size=*/0);
    if (!descent.current.is_solvable()) return false;
    decoder_.prefetch(descent.current);
    return descent.current != decoder_.get_indexer().get_goal_state() || finish_descent(descent);
  }

  bool apply_move(DescentState& descent, Move move, RankedState next) const {
    MoveSequence& moves = descent.result->moves;
    if (!next.is_solvable() || moves.size() >= decoder_.get_radius()) decoder_.throw_corruption();
    moves.push_back(move);
    descent.current = next;
    if (next != decoder_.get_indexer().get_goal_state()) return true;
    if (suffix_cache_ != nullptr) suffix_cache_->store_suffix(moves, decoder_.get_indexer());
    return finish_descent(descent);
  }

  bool probe_suffix_cache(DescentState& descent) const {
    const bool is_hit =
        suffix_cache_ != nullptr &&
        suffix_cache_->try_append_suffix(decoder_.get_indexer().get_index(descent.current),
                                         descent.result->moves);
    return !is_hit || finish_descent(descent);
  }

  void prefetch_suffix(RankedState state) const {
    if (suffix_cache_ != nullptr) suffix_cache_->prefetch(decoder_.get_indexer().get_index(state));
  }

  EntryDecoder decoder_;

 private:
  /// Marks the result as solved. Returns false, because no moves remain.
  static bool finish_descent(DescentState& descent) {
    descent.result->status = SearchStatus::solved;
    descent.result->distance = descent.result->moves.size();
    return false;
  }

  const SuffixCache* suffix_cache_;
  std::span<const RankedState> states_;
  SolveResult* out_;
};

/// Follows the best moves that the `moves` encoding stores.
class StoredMoveExtractor : ExtractorBase {
 public:
  using LookupState = DescentState;

  explicit StoredMoveExtractor(const ExtractorBase& base) : ExtractorBase(base) {}

  bool start(std::size_t query_index, LookupState& lookup) const {
    return begin_descent(query_index, lookup);
  }

  bool step(LookupState& lookup) const {
    const int distance = decoder_.read_distance(lookup.current);
    const Move move = decoder_.read_move(lookup.current);
    if (distance == SuffixCache::kSuffixLength && !probe_suffix_cache(lookup)) return false;
    if (!apply_move(lookup, move, decoder_.get_indexer().get_successor(lookup.current, move)))
      return false;
    decoder_.prefetch(lookup.current);
    if (distance == SuffixCache::kSuffixLength + 1) prefetch_suffix(lookup.current);
    return true;
  }
};

/// Probes the neighbors in move order until an entry shows a smaller distance. Reads only bit 1 of
/// each distance, so it supports both encodings and any move order.
class NeighborProbeExtractor : ExtractorBase {
 public:
  struct LookupState : DescentState {
    RankedState next;  // The state after the first untried move.
    unsigned untried_moves;
    int distance_mod4;  // Of `current`; kUnread before the first step.
  };

  NeighborProbeExtractor(const ExtractorBase& base, MoveOrder order)
      : ExtractorBase(base),
        move_masks_(decoder_.get_indexer().get_scan_order(), order, Metric::single) {}

  bool start(std::size_t query_index, LookupState& lookup) const {
    if (!begin_descent(query_index, lookup)) return false;
    lookup.distance_mod4 = kUnread;
    select_next_move(lookup, move_masks_.get_legal_moves(lookup.current.blank));
    return true;
  }

  bool step(LookupState& lookup) const {
    if (lookup.distance_mod4 == kUnread)
      lookup.distance_mod4 = decoder_.read_distance_mod4(lookup.current);
    if (!decoder_.is_closer(lookup.next, lookup.distance_mod4)) {
      select_next_move(lookup, MoveMaskTable::remove_first_move(lookup.untried_moves));
      return true;
    }
    const Move move = move_masks_.get_first_move(lookup.untried_moves);
    lookup.distance_mod4 = (lookup.distance_mod4 + 3) & 3;  // Decrements modulo 4.
    if (!apply_move(lookup, move, lookup.next)) return false;
    // The exact distance is unknown, so probe wherever it could equal kSuffixLength.
    if (lookup.distance_mod4 == SuffixCache::kSuffixLength % 4 && !probe_suffix_cache(lookup))
      return false;
    select_next_move(lookup, move_masks_.get_moves_after(move, lookup.current.blank));
    return true;
  }

 private:
  static constexpr int kUnread = -1;

  /// Applies the first move of `untried_moves`, and prefetches the resulting entry.
  void select_next_move(LookupState& lookup, unsigned untried_moves) const {
    if (untried_moves == 0) decoder_.throw_corruption();
    lookup.untried_moves = untried_moves;
    lookup.next = decoder_.get_indexer().get_successor(lookup.current,
                                                       move_masks_.get_first_move(untried_moves));
    decoder_.prefetch(lookup.next);
    if (lookup.distance_mod4 == (SuffixCache::kSuffixLength + 1) % 4) prefetch_suffix(lookup.next);
  }

  MoveMaskTable move_masks_;
};

/// Implements the `Dag` interface of shortest_path_dag.hpp for `moves` and `bits` tables.
struct PermutationDag {
  using Node = RankedState;

  const EntryDecoder& decoder;
  const SolutionCache* cache;

  std::uint64_t get_index(RankedState state) const {
    return decoder.get_indexer().get_index(state);
  }
  bool is_goal(RankedState state) const { return state == decoder.get_indexer().get_goal_state(); }
  [[noreturn]] void throw_corruption() const { decoder.throw_corruption(); }

  template <class Visitor>
  void for_each_child(RankedState state, int distance, MoveOrder order,
                      const Visitor& visit) const {
    // Permutes the mask into `order` without branches, because the optimal moves are unpredictable.
    const unsigned optimal_moves = decoder.find_optimal_moves(state, distance);
    unsigned ordered_mask = 0;
    for (std::size_t i = 0; i < kMoves.size(); ++i)
      ordered_mask |= (optimal_moves >> to_index(order[i]) & 1) << i;
    for (; ordered_mask != 0; ordered_mask &= ordered_mask - 1) {
      const Move move = order[std::countr_zero(ordered_mask)];
      if (!visit(MultiTileMove{move, /*count=*/1},
                 decoder.get_indexer().get_successor(state, move)))
        return;
    }
  }

  /// Advances `state` over forced moves, appends them to `path`, and returns their number. A move
  /// is forced if it leaves the solution count unchanged.
  int skip_forced_moves(RankedState& state, MoveSequence& path) const {
    if (cache == nullptr) return 0;
    const std::uint64_t solution_count = cache->get_solution_count(get_index(state));
    MoveSequence solution;
    cache->copy_solution(get_index(state), solution);
    if (solution_count == 1) {
      state = decoder.get_indexer().get_goal_state();
      path.append(solution);
      return solution.size();
    }
    int forced_count = 0;
    for (; forced_count < solution.size(); ++forced_count) {
      const RankedState next = decoder.get_indexer().get_successor(state, solution[forced_count]);
      if (cache->get_solution_count(get_index(next)) != solution_count) break;
      state = next;
      path.push_back(solution[forced_count]);
    }
    return forced_count;
  }
};

}  // namespace

void extract_solutions(const EntryDecoder& decoder, const SuffixCache* suffix_cache,
                       MoveOrder order, std::span<const RankedState> states, SolveResult* out) {
  const ExtractorBase base(decoder, suffix_cache, states, out);
  // The stored move is the first optimal move in the default order only.
  if (decoder.has_moves() && order == MoveOrder()) {
    interleave_lookups(StoredMoveExtractor(base), states.size());
  } else {
    interleave_lookups(NeighborProbeExtractor(base, order), states.size());
  }
}

std::uint64_t count_optimal_solutions(const EntryDecoder& decoder, RankedState start,
                                      int distance) {
  return count_optimal_paths(PermutationDag{decoder, /*cache=*/nullptr}, start, distance);
}

void enumerate_optimal_solutions(const EntryDecoder& decoder, const SolutionCache* cache,
                                 MoveOrder order, RankedState start, int distance,
                                 const std::function<bool(const MoveSequence&)>& visit) {
  MoveSequence path;
  enumerate_optimal_paths(PermutationDag{decoder, cache}, start, distance, order, path, visit);
}

}  // namespace slidebase
