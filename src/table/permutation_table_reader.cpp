#include <array>
#include <atomic>

#include "table/path_extraction.hpp"
#include "table/table_data.hpp"

namespace slidebase {
namespace {

/// Reads the encodings `moves` and `bits`, which are indexed by permutation rank.
class PermutationTableReader final : public TableReader {
 public:
  explicit PermutationTableReader(const TableData& data)
      : data_(data), indexer_(data.get_info().goal) {
    data.require_state_count(/*array_index=*/0, indexer_.get_state_count());
  }

  TileLabels make_labels(const Board& goal) const override { return indexer_.make_labels(goal); }

  int distance(Goal goal, std::span<const Tile> tiles) const override {
    return compute_distance(indexer_.rank_board(tiles, goal.labels));
  }

  std::optional<MoveSequence> solve(Goal goal, const Board& board, MoveOrder order) const override {
    const RankedState state = indexer_.rank_board(board, goal.labels);
    if (!state.is_solvable()) return {};
    SolveResult result;
    solve_states({&state, 1}, order, &result);
    return std::move(result.moves);
  }

  CountResult count(Goal goal, const Board& board) const override {
    const RankedState state = indexer_.rank_board(board, goal.labels);
    if (!state.is_solvable()) return {};
    const EntryDecoder decoder = make_path_decoder();
    const int distance = compute_distance(state);
    const SolutionCache* cache = get_solution_cache(/*order=*/{}, /*query_count=*/1);
    return {{SearchStatus::solved, distance},
            cache != nullptr ? cache->get_solution_count(indexer_.get_index(state))
                             : count_optimal_solutions(decoder, state, distance)};
  }

  void for_each_solution(Goal goal, const Board& board, MoveOrder order,
                         const std::function<bool(const MoveSequence&)>& visit) const override {
    const RankedState state = indexer_.rank_board(board, goal.labels);
    if (!state.is_solvable()) return;
    const EntryDecoder decoder = make_path_decoder();
    const int distance = compute_distance(state);
    enumerate_optimal_solutions(decoder, get_solution_cache(/*order=*/{}, /*query_count=*/1), order,
                                state, distance, visit);
  }

  int count_optimal_prefix_moves(Goal goal, const Board& board,
                                 const MoveSequence& moves) const override {
    RankedState state = indexer_.rank_board(board, goal.labels);
    if (!state.is_solvable()) return 0;
    const EntryDecoder decoder = make_path_decoder();
    const int distance_mod4 = decoder.read_distance_mod4(state);
    int optimal_count = 0;
    for (; optimal_count < moves.size(); ++optimal_count) {
      state = indexer_.get_successor(state, moves[optimal_count]);
      if (!state.is_solvable() || !decoder.is_closer(state, distance_mod4 - optimal_count)) break;
    }
    return optimal_count;
  }

  Board unrank_board(Goal goal, std::uint64_t index) const override {
    return indexer_.unrank_board(index, goal.board);
  }

  void filter_by_depth(Goal, DepthRange range, std::vector<std::uint64_t>& indices) const override {
    if (range.min <= 0 && range.max >= data_.get_info().radius) return;
    data_.get_frame_cache().hint_read_count(indices.size(), /*context=*/{});

    // One read rejects most states outside a narrow range. For `bits`, which gives the distance
    // modulo 4, each rejection avoids a path extraction.
    const EntryDecoder decoder = make_decoder();
    const auto may_be_in_range = [&](std::uint64_t index) {
      const RankedState state = indexer_.unrank_without_parity(index);
      if (decoder.has_moves()) return range.contains(decoder.read_distance(state));
      if (range.min == range.max && indexer_.get_distance_parity(state) != range.min % 2U)
        return false;
      // True if some distance in `range` has this value modulo 4.
      return ((decoder.read_distance_mod4(state) - range.min) & 3) <= range.max - range.min;
    };
    std::erase_if(indices, [&](std::uint64_t index) { return !may_be_in_range(index); });
    if (decoder.has_moves()) return;

    std::vector<RankedState> states;
    states.reserve(indices.size());
    for (const std::uint64_t index : indices) states.push_back(indexer_.unrank_state(index));
    std::vector<int> distances(states.size());
    compute_distances(states, distances.data());
    std::size_t match_count = 0;
    for (std::size_t i = 0; i < states.size(); ++i) {
      if (range.contains(distances[i])) indices[match_count++] = indices[i];
    }
    indices.resize(match_count);
  }

  // Jobs are larger where a query is a single read, of an entry or of the SolutionCache.
  BatchCost get_batch_cost(bool needs_moves) const override {
    const EntryDecoder decoder = make_decoder();
    if (!needs_moves && decoder.has_moves()) return {1, 128 * kBlockSize};
    return {decoder.get_radius() / 2,
            SolutionCache::supports_table(decoder) ? 128 * kBlockSize : 2 * kBlockSize};
  }

  void distance_block(Goal goal, BoardSpan boards, int* out) const override {
    StateBuffer buffer;
    compute_distances(rank_block(goal, boards, buffer), out);
  }

  void solve_block(Goal goal, BoardSpan boards, MoveOrder order, SolveResult* out) const override {
    StateBuffer buffer;
    solve_states(rank_block(goal, boards, buffer), order, out);
  }

  void hint_block(Goal goal, BoardSpan boards, HintResult* out) const override {
    StateBuffer buffer;
    const std::span<const RankedState> states = rank_block(goal, boards, buffer);
    const EntryDecoder decoder = make_path_decoder();
    std::array<int, kBlockSize> distances;
    compute_distances(states, distances.data());
    for (std::size_t i = 0; i < states.size(); ++i)
      out[i] = make_hint(decoder, states[i], distances[i]);
  }

 private:
  using StateBuffer = std::array<RankedState, kBlockSize>;

  std::span<const RankedState> rank_block(Goal goal, BoardSpan boards, StateBuffer& buffer) const {
    indexer_.rank_boards(boards, goal.labels, buffer.data());
    return {buffer.data(), boards.size()};
  }

  EntryDecoder make_decoder() const {
    return {data_.get_file(), data_.get_frame_cache(), indexer_};
  }

  /// Returns a decoder for a query that reads several entries. The hint loads a table of few frames
  /// entirely, because such a query would read most of the frames.
  EntryDecoder make_path_decoder() const {
    data_.get_frame_cache().hint_read_count(/*read_count=*/2, /*context=*/{});
    return make_decoder();
  }

  /// Records `query_count` more queries. Returns null until the total amortizes building the cache,
  /// and always if the table is too large for a SolutionCache.
  const SolutionCache* get_solution_cache(MoveOrder order, std::uint64_t query_count) const {
    const SolutionCache* cache = solution_caches_[order.get_index()].get_if_created();
    return cache != nullptr ? cache : build_solution_cache_if_amortized(order, query_count);
  }

  /// The slow path of get_solution_cache(), which is separate so that the fast path is inlined.
  const SolutionCache* build_solution_cache_if_amortized(MoveOrder order,
                                                         std::uint64_t query_count) const {
    if (!SolutionCache::supports_table(make_decoder()) ||
        (query_count_ += query_count) < indexer_.get_state_count() / 32)
      return nullptr;
    return &solution_caches_[order.get_index()].get_or_create([&] {
      data_.get_frame_cache().load_all(/*context=*/{});
      return SolutionCache(make_decoder(), order);
    });
  }

  /// Like get_solution_cache(), for tables that are too large for a SolutionCache.
  const SuffixCache* get_suffix_cache(MoveOrder order, std::uint64_t query_count) const {
    constexpr std::uint64_t kMinQueries = 20'000;
    if (SolutionCache::supports_table(make_decoder()) || !SuffixCache::supports_table(indexer_))
      return nullptr;
    if (query_count_ < kMinQueries && (query_count_ += query_count) < kMinQueries) return nullptr;
    return &suffix_caches_[order.get_index()].get_or_create([] { return SuffixCache(); });
  }

  /// Writes the first optimal solution of states[i] to out[i].
  void solve_states(std::span<const RankedState> states, MoveOrder order, SolveResult* out) const {
    const EntryDecoder decoder = make_path_decoder();
    const SolutionCache* cache = get_solution_cache(order, states.size());
    if (cache == nullptr)
      return extract_solutions(decoder, get_suffix_cache(order, states.size()), order, states, out);
    for (const RankedState state : states) {
      if (state.is_solvable()) {
        cache->copy_solution(indexer_.get_index(state), out->moves);
        static_cast<DistanceResult&>(*out) = {SearchStatus::solved, out->moves.size()};
      } else {
        static_cast<DistanceResult&>(*out) = {};
        out->moves.assign(/*packed_steps=*/0, /*size=*/0);
      }
      ++out;
    }
  }

  void compute_distances(std::span<const RankedState> states, int* __restrict out) const {
    const EntryDecoder decoder = make_decoder();
    const auto write_distances = [&](const auto& get_distance) {
      for (const RankedState state : states)
        *out++ = get_distance(state.clamp_to_valid()) | state.blank >> 31;  // -1 if unsolvable.
    };
    if (decoder.has_moves()) {
      write_distances([&](RankedState state) { return decoder.read_distance(state); });
    } else if (const SolutionCache* cache = get_solution_cache(/*order=*/{}, states.size())) {
      write_distances(
          [&](RankedState state) { return cache->get_distance(indexer_.get_index(state)); });
    } else {
      std::vector<SolveResult> results(states.size());
      extract_solutions(decoder, get_suffix_cache(/*order=*/{}, states.size()), /*order=*/{},
                        states, results.data());
      for (const SolveResult& result : results) *out++ = result.distance;
    }
  }

  int compute_distance(RankedState state) const {
    if (!state.is_solvable()) return kUnsolvable;
    const EntryDecoder decoder = make_decoder();
    if (decoder.has_moves()) return decoder.read_distance(state);
    int distance = 0;
    compute_distances({&state, 1}, &distance);
    return distance;
  }

  HintResult make_hint(const EntryDecoder& decoder, RankedState state, int distance) const {
    if (!state.is_solvable()) return {};
    HintResult hint{{SearchStatus::solved, distance}};
    const unsigned optimal_moves = decoder.find_optimal_moves(state, distance);
    for (const Move move : kMoves) {
      const bool is_legal = indexer_.get_scan_order().get_neighbor(state.blank, move) >= 0;
      // Every move changes the distance by exactly 1: -1 if it is optimal, and otherwise +1.
      const int next_distance =
          distance + 1 - 2 * static_cast<int>(optimal_moves >> to_index(move) & 1);
      hint.single_tile_distances[to_index(move)] = is_legal ? next_distance : HintResult::kIllegal;
    }
    return hint;
  }

  const TableData& data_;
  PermutationIndexer indexer_;
  std::array<Lazy<SolutionCache>, MoveOrder::kOrderCount> solution_caches_;
  std::array<Lazy<SuffixCache>, MoveOrder::kOrderCount> suffix_caches_;
  mutable std::atomic<std::uint64_t> query_count_ = 0;
};

}  // namespace

std::unique_ptr<const TableReader> make_permutation_table_reader(const TableData& data) {
  return std::make_unique<const PermutationTableReader>(data);
}

}  // namespace slidebase
