#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

#include "search/ida_star.hpp"
#include "search/move_pruning_table.hpp"
#include "util/cpu.hpp"

namespace slidebase {

/// The cost-bounded depth-first search of IDA*. Expands nodes in batches, so that their cache
/// misses overlap. The stack stays sorted by path, with the first path in move order on top, so
/// solutions are found in move order for any heuristic and batch size. Nodes of equal depth are
/// also visited in move order, because depth never decreases toward the top of the stack.
template <class HeuristicT>
class BoundedDfs {
 public:
  using MoveGenerator = typename HeuristicT::MoveGenerator;

  struct Node {
    typename HeuristicT::State state;
    typename MoveGenerator::NodePath path;
    MovePruningTable::History history;
    int blank_cell;
    int h_value;
  };

  static constexpr int kNoSplit = -1;

  struct Config {
    const HeuristicT* heuristic;
    const MoveGenerator* move_generator;
    int f_bound;
    int split_depth = kNoSplit;
    TranspositionTable* transpositions = nullptr;  ///< Used only if kHasTranspositionKey.
    std::uint16_t subtree_index = 0;               ///< The root's index among the subtrees.
  };
  using LeafCallback = std::function<bool(const Node&)>;

  /// Whether the state has a `goal_cells` array that fits in a transposition table key.
  static constexpr bool kHasTranspositionKey = requires(Node node) {
    requires sizeof(node.state.goal_cells) <= sizeof(TranspositionTable::Key);
  };

  /// Calls `on_leaf`, in move order, for each goal node or node at `config.split_depth` below
  /// `root`. Periodically reports generated nodes to `on_nodes`, which may be empty. Stops if
  /// either callback returns false. Returns the number of generated nodes not yet reported.
  std::uint64_t run(const Node& root, const Config& config, const LeafCallback& on_leaf,
                    const SearchSpace::NodeCallback& on_nodes) {
    constexpr std::uint64_t kNodesPerReport = 256;
    config_ = config;
    std::uint64_t unreported_nodes = 0;
    while (stack_size_ > 0) free_slots_[free_count_++] = stack_[--stack_size_];
    reserve_slots();
    stack_[stack_size_++] = free_slots_[--free_count_];
    nodes_[stack_[0]] = root;
    const InstructionSet instruction_set = get_best_instruction_set();
    while (stack_size_ > 0) {
      if (const Node& top = nodes_[stack_[stack_size_ - 1]]; is_leaf(top)) {
        free_slots_[free_count_++] = stack_[--stack_size_];
        if (!on_leaf(top)) break;
        continue;
      }
      reserve_slots();
      unreported_nodes += dispatch_simd(instruction_set, [this] { return expand_batch(); });
      if (unreported_nodes >= kNodesPerReport && on_nodes &&
          !on_nodes(std::exchange(unreported_nodes, 0)))
        break;
    }
    return unreported_nodes;
  }

 private:
  using Slot = std::uint32_t;  // An index into nodes_.
  using OperatorCode = typename MoveGenerator::OperatorCode;
  using Successor = typename HeuristicT::Successor;

  static constexpr std::size_t kBatchSize = HeuristicT::kBatchSize;
  static constexpr std::size_t kMaxChildren = MoveGenerator::kMaxBranching * kBatchSize;
  static constexpr std::size_t kOperatorCount = MoveGenerator::kOperatorCount;
  static_assert(kOperatorCount * kBatchSize - 1 <= std::numeric_limits<OperatorCode>::max());

  bool is_leaf(const Node& node) const {
    return node.h_value == 0 || node.path.size() == config_.split_depth;
  }
  /// Returns the f-bound minus the f-value of `node`.
  int get_f_slack(const Node& node) const {
    return config_.f_bound - node.path.size() - node.h_value;
  }

  static TranspositionTable::Key make_key(const Node& node) {
    TranspositionTable::Key key{};
    std::memcpy(key.data(), node.state.goal_cells.data(), node.state.goal_cells.size());
    return key;
  }

  /// Grows the node pool, if necessary, so that the children of a full batch fit.
  void reserve_slots() {
    if (free_count_ > kMaxChildren) return;
    const std::size_t old_size = nodes_.size();
    nodes_.resize(old_size + old_size / 2 + kMaxChildren + 1);
    stack_.resize(nodes_.size());
    free_slots_.resize(nodes_.size() + 1);  // + 1 for push_children()'s unconditional store.
    for (std::size_t slot = old_size; slot < nodes_.size(); ++slot)
      free_slots_[free_count_++] = static_cast<Slot>(slot);
  }

  /// Replaces the top nodes of the stack with their children within the f-bound, and returns the
  /// number of successors generated. The loops avoid data-dependent branches.
  SLIDEBASE_KERNEL std::size_t expand_batch() {
    // A large batch overshoots the first solution, which matters most in an iteration that is too
    // small to split. Such an iteration runs as subtree 0, so that subtree uses half the size.
    const std::size_t max_parents = config_.subtree_index > 0 ? kBatchSize : kBatchSize / 2;
    std::size_t parent_count = 1;
    while (parent_count < std::min(max_parents, stack_size_) &&
           !is_leaf(nodes_[stack_[stack_size_ - 1 - parent_count]]))
      ++parent_count;
    stack_size_ -= parent_count;
    for (std::size_t i = 0; i < parent_count; ++i) {
      parent_slots_[i] = stack_[stack_size_ + i];
      const Node& parent = *(parents_[i] = &nodes_[parent_slots_[i]]);
      operator_sets_[i] = config_.move_generator->get_operator_set(
          parent.blank_cell, parent.path.size(), parent.history);
    }
    if constexpr (kHasTranspositionKey) prune_transpositions(parent_count);

    const std::size_t successor_count = generate_successors(parent_count);
    config_.heuristic->evaluate_successors(std::span(successors_).first(successor_count), scratch_);
    push_children(parent_count, successor_count);
    return successor_count;
  }

  /// Fills codes_ and successors_ for the current batch, and returns the number of successors.
  SLIDEBASE_KERNEL std::size_t generate_successors(std::size_t parent_count) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < parent_count; ++i)
      count += config_.move_generator->write_codes(
          operator_sets_[i], static_cast<OperatorCode>(kOperatorCount * i), &codes_[count]);
    const MoveGenerator& move_generator = *config_.move_generator;
    const int f_bound = config_.f_bound;
    for (std::size_t i = 0; i < count; ++i) {
      const Node& parent = *parents_[codes_[i] / kOperatorCount];
      Successor& successor = successors_[i];
      successor.parent = &parent.state;
      successor.from_cell =
          parent.blank_cell + move_generator.get_blank_offset(codes_[i] % kOperatorCount);
      successor.to_cell = parent.blank_cell;
      successor.max_h = f_bound - parent.path.size() - 1;
    }
    return count;
  }

  /// Clears the operator set of each parent that the transposition table reports as a duplicate.
  /// A parent with no f-slack is not probed, because its subtree is small.
  SLIDEBASE_KERNEL void prune_transpositions(std::size_t parent_count) {
    if (config_.transpositions == nullptr) return;
    std::array<std::size_t, kBatchSize> probe_indices;
    std::size_t count = 0;
    for (std::size_t i = parent_count; i-- > 0;) {  // In move order, from the top of the stack.
      probe_indices[count] = i;
      count += get_f_slack(*parents_[i]) > 0 ? 1 : 0;
    }
    for (const std::size_t i : std::span(probe_indices).first(count)) {
      const Node& node = *parents_[i];
      if (!config_.transpositions->record_visit(make_key(node), node.path.size(), get_f_slack(node),
                                                config_.subtree_index))
        operator_sets_[i] = 0;
    }
  }

  /// Pushes the successors that are within the f-bound. The first child of each parent reuses the
  /// parent's slot, so most nodes are never copied.
  SLIDEBASE_KERNEL void push_children(std::size_t parent_count, std::size_t successor_count) {
    std::array<std::size_t, kMaxChildren> survivors;
    std::size_t child_count = 0;
    for (std::size_t i = 0; i < successor_count; ++i) {
      survivors[child_count] = i;
      child_count += successors_[i].is_within_bound ? 1 : 0;
    }
    Slot* const child_slots = stack_.data() + stack_size_;
    stack_size_ += child_count;
    std::array<bool, kBatchSize> has_child{};
    // Lists first the children that need a copy of their parent, and later the slots to prefetch.
    std::array<std::size_t, kMaxChildren> pending;
    std::size_t copy_count = 0;
    for (std::size_t i = 0; i < child_count; ++i) {
      const std::size_t parent_index = codes_[survivors[i]] / kOperatorCount;
      child_slots[i] = parent_slots_[parent_index];
      pending[copy_count] = i;
      copy_count += std::exchange(has_child[parent_index], true) ? 1 : 0;
    }
    std::size_t free_count = free_count_;
    for (const std::size_t i : std::span(pending).first(copy_count)) {
      const Node& parent = nodes_[child_slots[i]];
      child_slots[i] = free_slots_[--free_count];
      copy_in_blocks(parent, nodes_[child_slots[i]]);
    }
    for (std::size_t i = 0; i < parent_count; ++i) {
      free_slots_[free_count] = parent_slots_[i];
      free_count += has_child[i] ? 0 : 1;
    }
    free_count_ = free_count;

    std::size_t prefetch_count = 0;
    for (std::size_t i = 0; i < child_count; ++i) {
      Node& node = nodes_[child_slots[i]];
      advance_node(node, codes_[survivors[i]] % kOperatorCount, successors_[survivors[i]]);
      pending[prefetch_count] = child_slots[i];
      prefetch_count += get_f_slack(node) > 0 ? 1 : 0;
    }
    if constexpr (kHasTranspositionKey) {
      if (config_.transpositions == nullptr) return;
      for (const std::size_t slot : std::span(pending).first(prefetch_count))
        config_.transpositions->prefetch(make_key(nodes_[slot]));
    }
  }

  /// Turns `node`, a copy of the parent of `successor`, into that successor.
  SLIDEBASE_KERNEL void advance_node(Node& node, std::size_t operator_index,
                                     const Successor& successor) {
    node.blank_cell = successor.from_cell;
    config_.move_generator->apply_operator(operator_index, node.path, node.history);
    config_.heuristic->apply_successor(node.state, successor);
    node.h_value = HeuristicT::get_h(node.state);
  }

  Config config_{};

  std::vector<Node> nodes_;
  std::vector<Slot> stack_;  // stack_ and free_slots_ are each sized for all slots.
  std::vector<Slot> free_slots_;
  std::size_t stack_size_ = 0;
  std::size_t free_count_ = 0;

  // The current batch.
  std::array<Slot, kBatchSize> parent_slots_{};
  std::array<const Node*, kBatchSize> parents_{};
  std::array<unsigned, kBatchSize> operator_sets_{};
  std::array<Successor, kMaxChildren> successors_;
  std::array<OperatorCode, kMaxChildren> codes_{};  // parent * kOperatorCount + operator.
  typename HeuristicT::Scratch scratch_;
};

}  // namespace slidebase
