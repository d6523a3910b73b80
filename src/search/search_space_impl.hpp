#pragma once

#include <memory>
#include <vector>

#include "search/bounded_dfs.hpp"
#include "util/parallel.hpp"

namespace slidebase {

/// Implements SearchSpace with a BoundedDfs per thread. heuristics/successor.hpp describes the
/// requirements on HeuristicT.
template <class HeuristicT>
class SearchSpaceImpl final : public SearchSpace {
 public:
  /// `start` and `heuristic` must outlive this object.
  SearchSpaceImpl(const Board& start, const HeuristicT& heuristic, const SearchRequest& request)
      : start_(start),
        heuristic_(&heuristic),
        move_order_(request.move_order),
        move_generator_(make_move_generator(start.get_shape(), request)),
        root_(make_root(heuristic)) {}

  int get_root_h() const override { return root_.h_value; }
  bool supports_transpositions() const override { return Dfs::kHasTranspositionKey; }

  void enable_move_pruning() override {
    if constexpr (std::is_same_v<MoveGenerator, SingleTileMoveGenerator>)
      move_generator_.enable_pruning(MovePruningTable::get_instance(move_order_));
  }

  void select_lookups(int f_bound, std::uint64_t max_nodes, const SearchBudget& budget) override {
    if constexpr (std::is_same_v<HeuristicT, PdbHeuristic26>) {
      if (heuristic_->get_candidate_count() == heuristic_->get_lookup_count()) return;
      if (!tuned_heuristic_)
        heuristic_ = (tuned_heuristic_ = std::make_unique<HeuristicT>(*heuristic_)).get();
      max_nodes = count_trial_nodes(f_bound, *tuned_heuristic_, max_nodes);
      for (std::size_t lookup_index = tuned_heuristic_->get_lookup_count(); lookup_index-- > 0;)
        max_nodes = select_best_candidate(lookup_index, f_bound, max_nodes, budget);
      root_ = make_root(*tuned_heuristic_);
    }
  }

  std::size_t begin_iteration(const IterationConfig& config, unsigned thread_count,
                              SearchBudget& budget) override {
    config_ = config;
    dfs_by_thread_.resize(thread_count);
    subtree_roots_.assign(1, root_);
    const typename Dfs::LeafCallback add_subtree = [this](const Node& node) {
      subtree_roots_.push_back(node);
      return true;
    };
    for (int depth = 1; subtree_roots_.size() < config.min_subtree_count && depth < config.f_bound;
         ++depth) {
      for (const Node& root : std::exchange(subtree_roots_, {}))
        budget.add_nodes(get_dfs(0).run(
            root, {heuristic_, &move_generator_, config.f_bound, /*split_depth=*/depth},
            add_subtree, /*on_nodes=*/{}));
    }
    return subtree_roots_.size();
  }

  std::uint64_t search_subtree(std::size_t subtree_index, unsigned thread_index,
                               const SolutionCallback& on_solution,
                               const NodeCallback& on_nodes) override {
    const auto on_goal = [&](const Node& goal) {
      const MoveSequence path = goal.path.to_move_sequence();
      if constexpr (std::is_base_of_v<PdbLookupSet, HeuristicT>)
        heuristic_->validate_solution(start_, path);
      return on_solution(path);
    };
    const typename Dfs::Config config{.heuristic = heuristic_,
                                      .move_generator = &move_generator_,
                                      .f_bound = config_.f_bound,
                                      .transpositions = config_.transpositions,
                                      .subtree_index = static_cast<std::uint16_t>(subtree_index)};
    return get_dfs(thread_index).run(subtree_roots_[subtree_index], config, on_goal, on_nodes);
  }

 private:
  using Dfs = BoundedDfs<HeuristicT>;
  using Node = typename Dfs::Node;
  using MoveGenerator = typename Dfs::MoveGenerator;

  static MoveGenerator make_move_generator(Shape shape, const SearchRequest& request) {
    if constexpr (std::is_same_v<MoveGenerator, MultiTileMoveGenerator>) {
      return {shape, request.move_order, request.metric};
    } else {
      return {shape, request.move_order};
    }
  }

  Node make_root(const HeuristicT& heuristic) const {
    const typename HeuristicT::State state = heuristic.make_state(start_);
    return {state, /*path=*/{}, /*history=*/0, start_.get_blank_cell(), HeuristicT::get_h(state)};
  }

  Dfs& get_dfs(unsigned thread_index) {
    // NOLINTNEXTLINE(*-make-unique): zeroing the batch arrays takes longer than a shallow search.
    if (!dfs_by_thread_[thread_index]) dfs_by_thread_[thread_index].reset(new Dfs);
    return *dfs_by_thread_[thread_index];
  }

  /// Tries each unselected candidate as lookup `lookup_index`, and selects the best if it generates
  /// fewer than `best_nodes` nodes. Returns the new minimum node count.
  std::uint64_t select_best_candidate(std::size_t lookup_index, int f_bound,
                                      std::uint64_t best_nodes, const SearchBudget& budget) {
    std::vector<std::uint64_t> node_counts(tuned_heuristic_->get_candidate_count(), best_nodes);
    const auto try_candidate = [&](std::size_t candidate, const Worker&) {
      if (tuned_heuristic_->is_selected(candidate) || budget.get_deadline().is_expired()) return;
      HeuristicT trial = *tuned_heuristic_;
      trial.select_lookup(lookup_index, candidate);
      node_counts[candidate] = count_trial_nodes(f_bound, trial, best_nodes);
    };
    parallel_for(node_counts.size(),
                 choose_thread_count({budget.get_thread_count()}, node_counts.size()),
                 try_candidate, [&] { budget.report_progress(); });
    const auto best = std::min_element(node_counts.begin(), node_counts.end());
    if (*best >= best_nodes) return best_nodes;
    tuned_heuristic_->select_lookup(lookup_index,
                                    static_cast<std::size_t>(best - node_counts.begin()));
    return *best;
  }

  /// Counts the nodes of an iteration with `heuristic`, stopping soon after `max_nodes`.
  std::uint64_t count_trial_nodes(int f_bound, const HeuristicT& heuristic,
                                  std::uint64_t max_nodes) const {
    std::uint64_t node_count = 0;
    const std::uint64_t unreported_nodes = std::make_unique<Dfs>()->run(
        make_root(heuristic), {&heuristic, &move_generator_, f_bound},
        [](const Node&) { return true; },
        [&](std::uint64_t new_nodes) { return (node_count += new_nodes) < max_nodes; });
    return node_count + unreported_nodes;
  }

  const Board& start_;
  const HeuristicT* heuristic_;
  std::unique_ptr<HeuristicT> tuned_heuristic_;  // The copy that select_lookups() modifies.
  MoveOrder move_order_;
  MoveGenerator move_generator_;
  Node root_;

  // The current iteration.
  IterationConfig config_{};
  std::vector<Node> subtree_roots_;
  std::vector<std::unique_ptr<Dfs>> dfs_by_thread_;
};

}  // namespace slidebase
