#include "suboptimal/beam_search.hpp"

#include <algorithm>
#include <bit>
#include <climits>

#include "search/heuristics/pdb_heuristic.hpp"
#include "suboptimal/beam_tree.hpp"
#include "util/cpu.hpp"

namespace slidebase {
namespace {

using PaddedIndex = PaddedBoard::Index;
using FivePatternPdb = PdbHeuristic</*MaxCells=*/26, /*MaxPatterns=*/5, /*MaxLookups=*/2>;
using NinePatternPdb = PdbHeuristic</*MaxCells=*/39, /*MaxPatterns=*/9, /*MaxLookups=*/2>;

/// An evaluator adds a heuristic term to a board's cost. queue_move() collects a batch of moves,
/// run() evaluates them together so that their cache misses overlap, and get_cost_delta() returns
/// each move's cost change and fills the Delta for apply_delta(). This evaluator adds nothing.
struct NullEvaluator {
  struct State {};
  struct Delta {};

  static State make_root_state() { return {}; }
  static void queue_move(std::size_t, const State&, int, int, int) {}
  static void run(std::size_t) {}
  static int get_cost_delta(std::size_t, Delta&) { return 0; }
  static void apply_delta(const State&, const Delta&, State&) {}
};

/// Adds the additive PDB heuristic, averaged over its lookups. A *lookup* is one partition of the
/// tiles into patterns, under one symmetry of the goal.
template <class Heuristic>
class PdbEvaluator {
 public:
  using State = typename Heuristic::PatternStates;
  struct Delta {
    std::array<typename Heuristic::PatternState, 2> patterns;
    std::array<std::uint8_t, 2> state_indices;
  };

  PdbEvaluator(const PaddedBoard& board, const ResidualProblem& residual)
      : residual_(residual),
        heuristic_(residual.pdb, residual.goal, /*context=*/{/*thread_count=*/1}),
        cells_(board.size()),
        weight_(residual.pdb_weight / static_cast<int>(heuristic_.get_lookup_count())) {
    const int column_count = residual.goal.get_shape().get_column_count();
    for (int cell = 0; cell < residual.goal.get_shape().get_cell_count(); ++cell) {
      cells_[residual.top_left + board.to_index(cell / column_count, cell % column_count) -
             board.to_index(0, 0)] = cell;
    }
  }

  State make_root_state() const { return heuristic_.make_state(residual_.start).patterns; }
  void queue_move(std::size_t move_index, const State& state, int tile, int from, int to) {
    for (std::size_t lookup = 0, lookup_count = heuristic_.get_lookup_count();
         lookup < lookup_count; ++lookup) {
      heuristic_.set_probe(probes_, move_index * lookup_count + lookup, state, cells_[tile],
                           cells_[from], cells_[to], lookup);
    }
  }
  void run(std::size_t move_count) {
    dispatch_simd(get_best_instruction_set(),
                  [&] { probes_.run(move_count * heuristic_.get_lookup_count()); });
  }
  int get_cost_delta(std::size_t move_index, Delta& delta) const {
    int h_delta = 0;
    for (std::size_t lookup = 0, lookup_count = heuristic_.get_lookup_count();
         lookup < lookup_count; ++lookup) {
      const std::size_t probe = move_index * lookup_count + lookup;
      h_delta += probes_.get_h_delta(probe);
      delta.patterns[lookup] = probes_.get_pattern_state(probe);
      delta.state_indices[lookup] =
          static_cast<std::uint8_t>(probes_.get_descriptor(probe).state_index);
    }
    return h_delta * weight_;
  }
  void apply_delta(const State& parent, const Delta& delta, State& state) const {
    copy_in_blocks(parent, state);
    for (std::size_t lookup = 0; lookup < heuristic_.get_lookup_count(); ++lookup)
      state[delta.state_indices[lookup]] = delta.patterns[lookup];
  }

 private:
  const ResidualProblem& residual_;
  Heuristic heuristic_;
  typename Heuristic::Scratch probes_;
  std::vector<int> cells_;  // Maps a PaddedBoard index to a cell of the residual problem.
  int weight_;
};

/// SplitMix64's finalizer.
std::uint64_t mix_bits(std::uint64_t value) {
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

/// Beam search with incremental costs and hashes. The boards of a level are stored in a BeamTree.
template <class Evaluator>
class BeamSearch {
 public:
  BeamSearch(PaddedBoard& board, const BeamConfig& config, Evaluator& evaluator)
      : board_(board),
        config_(config),
        evaluator_(evaluator),
        tree_(board),
        displacement_costs_(config.displacement_costs.data() +
                            config.displacement_costs.size() / 2),
        tile_info_(board.size()),
        min_cost_by_blank_(board.size(), INT_MAX),
        hash_table_(std::bit_ceil(config.width * 6 + 4096)),
        children_(3 * config.width + 1),
        states_(config.width, evaluator.make_root_state()),
        parent_states_(states_) {
    for (int index = 0; index < board.size(); ++index)
      tile_info_[index] = {kBlankKey, mix_bits(index + 1), config.tile_weights[index]};
    for (const PaddedIndex tile : config.hashed_tiles) tile_info_[tile].tile_key += mix_bits(~tile);
    for (const PaddedIndex tile : config.target_tiles) tile_info_[tile].is_target = 1;
  }

  bool run(SearchBudget& budget) {
    const auto is_misplaced = [this](PaddedIndex tile) { return !board_.is_at_goal(tile); };
    Node root{.blank = static_cast<PaddedIndex>(board_.get_blank())};
    root.misplaced_count = static_cast<PaddedIndex>(
        std::count_if(config_.target_tiles.begin(), config_.target_tiles.end(), is_misplaced));
    if (root.misplaced_count == 0) return true;
    expand_node(root, /*node_index=*/0);
    // The AVX2 limit applies to expand_selected() only: PdbEvaluator::run() dispatches separately.
    const InstructionSet instruction_set =
        std::min(get_best_instruction_set(), InstructionSet::avx2);
    std::int64_t cost = 0;  // The current level's minimum, relative to the root.
    std::int64_t best_cost = 0;
    int best_depth = 0;
    while (tree_.get_depth() - best_depth < config_.max_stagnant_depth && child_count_ > 0) {
      if (tree_.get_depth() % kLevelsPerPoll == 0 && !budget.check_limits()) break;
      cost += select_children();
      if (goal_node_ != nullptr) {
        tree_.begin_level();
        tree_.add_leaf(goal_node_->parent, goal_node_->blank);
        board_.move_blank(tree_.get_blank_path());
        return true;
      }
      if (selected_.empty()) break;
      dispatch_simd(instruction_set, [this] { expand_selected(); });
      if (cost < best_cost) {
        best_cost = cost;
        best_depth = tree_.get_depth();
      }
    }
    board_.move_blank(tree_.get_blank_path().first(best_depth));
    return false;
  }

 private:
  static constexpr int kPruned = INT_MAX;
  static constexpr int kLevelsPerPoll = 4;
  /// This many children plus one more expansion, at two lookups each, fill a PdbProbeBatch.
  static constexpr std::size_t kBatchSize = 124;
  /// The key of every tile outside hashed_tiles, so that its move hashes only the blank's position.
  static constexpr std::uint64_t kBlankKey = 0x9E3779B97F4A7C15;

  /// Data for a cell and for the tile whose goal it is. A board's hash is the sum of each tile's
  /// tile_key times the cell_key of its position, relative to the root.
  struct TileInfo {
    std::uint64_t tile_key;
    std::uint64_t cell_key;
    int weight;
    int is_target = 0;
  };

  struct Node {
    std::uint64_t hash = 0;
    int cost = 0;  // Relative to the previous level's minimum.
    std::uint32_t parent = 0;
    PaddedIndex blank = 0;
    PaddedIndex previous_blank = 0;
    PaddedIndex moved_tile = 0;
    PaddedIndex misplaced_count = 0;  // Among target_tiles.
    [[no_unique_address]] typename Evaluator::Delta delta = {};
  };

  /// A recently generated board: its low hash bits, and its index among all children so far.
  struct HashEntry {
    std::uint32_t signature;
    std::uint32_t sequence_number;
  };

  /// Appends the children of `node`, which must be the most recently added leaf of tree_.
  void expand_node(const Node& node, std::uint32_t node_index) {
    const PaddedIndex* tiles = tree_.get_tiles().data();
    const int to = node.blank;
    const int previous_offset = to - node.previous_blank;
    for (const int offset : board_.get_move_offsets()) {
      const int from = to + offset;
      if (from == node.previous_blank || !board_.is_open(from)) continue;
      const int tile = tiles[from];
      const TileInfo& info = tile_info_[tile];
      const int occupant = tiles[tile];  // The tile on the goal cell of `tile`.
      // 1 if the move puts `tile` and `occupant` on each other's goal cells, -1 if it undoes that.
      const int swap_delta = int{occupant == to} - int{occupant == from && tile != from};
      Node& child = children_[child_count_++];
      child.hash =
          node.hash + info.tile_key * (tile_info_[to].cell_key - tile_info_[from].cell_key);
      child.cost =
          node.cost +
          info.weight * (displacement_costs_[to - tile] - displacement_costs_[from - tile]) +
          swap_delta * config_.swap_cost * (info.weight + tile_info_[occupant].weight) +
          (offset == previous_offset ? 0 : config_.turn_cost);
      child.parent = node_index;
      child.blank = static_cast<PaddedIndex>(from);
      child.previous_blank = node.blank;
      child.moved_tile = static_cast<PaddedIndex>(tile);
      child.misplaced_count = static_cast<PaddedIndex>(
          node.misplaced_count + info.is_target * (int{tile == from} - int{tile == to}));
      prefetch_line(&hash_table_[(child.hash >> 32) & (hash_table_.size() - 1)]);
    }
  }

  /// Adds the evaluator's cost to the pending children, and prunes duplicates. Of duplicates within
  /// this level, the one with the lowest cost survives.
  void evaluate_children() {
    const std::size_t first = evaluated_count_;
    for (std::size_t i = first; i < child_count_; ++i) {
      Node& child = children_[i];
      evaluator_.queue_move(i - first, states_[child.parent], child.moved_tile, child.blank,
                            child.previous_blank);
    }
    evaluator_.run(child_count_ - first);
    for (; evaluated_count_ < child_count_; ++evaluated_count_) {
      Node& child = children_[evaluated_count_];
      child.cost += evaluator_.get_cost_delta(evaluated_count_ - first, child.delta);
      const auto signature = static_cast<std::uint32_t>(child.hash);
      HashEntry& entry = hash_table_[(child.hash >> 32) & (hash_table_.size() - 1)];
      bool is_new = entry.signature != signature;
      // For an entry of an earlier level, `duplicate` wraps around and fails the range check.
      if (const std::uint32_t duplicate = entry.sequence_number - first_sequence_number_;
          !is_new && duplicate < evaluated_count_ && child.cost < sort_keys_[duplicate]) {
        sort_keys_[duplicate] = kPruned;
        is_new = true;
      }
      if (is_new)
        entry = {signature, static_cast<std::uint32_t>(first_sequence_number_ + evaluated_count_)};
      if (child.misplaced_count == 0 && (goal_node_ == nullptr || child.cost < goal_node_->cost))
        goal_node_ = &child;
      sort_keys_.push_back(is_new ? child.cost : kPruned);
    }
  }

  /// Lowers each sort key by diversity_weight / 16 of the gap between `min_cost` and the minimum
  /// for the child's blank position, so that the beam retains varied blank positions.
  void apply_diversity_bonus(int min_cost) {
    for (std::size_t i = 0; i < child_count_; ++i) {
      int& blank_min_cost = min_cost_by_blank_[children_[i].blank];
      blank_min_cost = std::min(blank_min_cost, sort_keys_[i]);
    }
    for (std::size_t i = 0; i < child_count_; ++i) {
      if (sort_keys_[i] != kPruned)
        sort_keys_[i] -=
            (min_cost_by_blank_[children_[i].blank] - min_cost) / 16 * config_.diversity_weight;
    }
    for (std::size_t i = 0; i < child_count_; ++i) min_cost_by_blank_[children_[i].blank] = INT_MAX;
  }

  /// Fills selected_ with the best children, in generation order. Returns the minimum cost, or
  /// 0 with selected_ empty if every child is pruned.
  int select_children() {
    evaluate_children();
    selected_.clear();
    const int min_cost = *std::min_element(sort_keys_.begin(), sort_keys_.end());
    if (min_cost == kPruned) return 0;
    if (config_.diversity_weight > 0) apply_diversity_bonus(min_cost);

    // Bucket selection: a histogram gives the cutoff bucket, whose earliest children fill the beam.
    int range = 0;
    for (const int key : sort_keys_) range = std::max(range, key == kPruned ? 0 : key - min_cost);
    const std::size_t bucket_count =
        std::clamp<std::size_t>(std::bit_ceil(config_.width), 64, 2048);
    const auto shift = std::bit_width(static_cast<unsigned>(range) / bucket_count);
    histogram_.assign(bucket_count + 1, 0);
    for (int& key : sort_keys_) {
      key = key == kPruned ? static_cast<int>(bucket_count) : (key - min_cost) >> shift;
      ++histogram_[key];
    }
    std::size_t capacity = config_.width;
    int cutoff = 0;
    while (cutoff + 1 < static_cast<int>(bucket_count) && histogram_[cutoff] < capacity)
      capacity -= histogram_[cutoff++];

    selected_.resize(config_.width + 1);
    std::size_t selected_count = 0;
    for (std::size_t i = 0; i < child_count_; ++i) {
      const std::size_t is_tie_taken = sort_keys_[i] == cutoff && capacity > 0 ? 1 : 0;
      selected_[selected_count] = static_cast<std::uint32_t>(i);
      selected_count += is_tie_taken + (sort_keys_[i] < cutoff ? 1 : 0);
      capacity -= is_tie_taken;
    }
    selected_.resize(selected_count);
    min_cost_ = min_cost;
    return min_cost;
  }

  /// Adds the selected children to tree_ as the next level, and generates their children.
  void expand_selected() {
    tree_.begin_level();
    std::swap(states_, parent_states_);
    candidates_.resize(children_.size());
    std::swap(candidates_, children_);
    sort_keys_.clear();
    first_sequence_number_ += static_cast<std::uint32_t>(child_count_);
    child_count_ = evaluated_count_ = 0;
    for (std::uint32_t node_index = 0; node_index < selected_.size(); ++node_index) {
      Node& node = candidates_[selected_[node_index]];
      node.cost -= min_cost_;
      tree_.add_leaf(node.parent, node.blank);
      evaluator_.apply_delta(parent_states_[node.parent], node.delta, states_[node_index]);
      expand_node(node, node_index);
      if (child_count_ >= evaluated_count_ + kBatchSize) evaluate_children();
    }
  }

  PaddedBoard& board_;
  const BeamConfig& config_;
  Evaluator& evaluator_;
  BeamTree tree_;
  const int* displacement_costs_;
  std::vector<TileInfo> tile_info_;
  std::vector<int> min_cost_by_blank_;
  std::vector<HashEntry> hash_table_;
  std::uint32_t first_sequence_number_ = 0;  // Of children_[0].

  std::vector<Node> children_;  // Up to 3 per selected node, or 4 for the root.
  std::size_t child_count_ = 0;
  std::size_t evaluated_count_ = 0;
  const Node* goal_node_ = nullptr;
  std::vector<int> sort_keys_;
  std::vector<std::size_t> histogram_;
  int min_cost_ = 0;

  std::vector<Node> candidates_;
  std::vector<std::uint32_t> selected_;  // Indices into candidates_.
  std::vector<typename Evaluator::State> states_;
  std::vector<typename Evaluator::State> parent_states_;
};

template <class Heuristic>
bool run_pdb_beam_search(PaddedBoard& board, const BeamConfig& config,
                         const ResidualProblem& residual, SearchBudget& budget) {
  PdbEvaluator<Heuristic> evaluator(board, residual);
  return BeamSearch(board, config, evaluator).run(budget);
}

}  // namespace

bool can_guide_beam_search(const PatternDatabase& pdb) {
  return NinePatternPdb::supports_table(pdb);
}

bool run_beam_search(PaddedBoard& board, const BeamConfig& config, SearchBudget& budget) {
  NullEvaluator evaluator;
  return BeamSearch(board, config, evaluator).run(budget);
}

bool run_beam_search(PaddedBoard& board, const BeamConfig& config, const ResidualProblem& residual,
                     SearchBudget& budget) {
  if (FivePatternPdb::supports_table(residual.pdb))
    return run_pdb_beam_search<FivePatternPdb>(board, config, residual, budget);
  return run_pdb_beam_search<NinePatternPdb>(board, config, residual, budget);
}

}  // namespace slidebase
