#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "slidebase/moves.hpp"
#include "util/errors.hpp"

/// Algorithms on the DAG of optimal moves from a state to the goal, for any table, metric and goal.
/// A `Dag` type provides:
///
///     Node, get_index(node), is_goal(node)
///     for_each_child(node, distance, order, visit)
///         Calls visit(move, child) for each neighbor at distance - 1, until it returns false.
///     skip_forced_moves(node, path)
///         Applies moves known to be the only optimal move, and returns their count.
///     throw_corruption()
///         Reports inconsistent table entries.
namespace slidebase {

/// Counts the paths from `start`, which is at `distance`, to the goal, by dynamic programming over
/// the levels of the DAG. Throws ErrorCode::limit if the count exceeds INT64_MAX.
template <class Dag>
std::uint64_t count_optimal_paths(const Dag& dag, typename Dag::Node start, int distance) {
  // Far above any valid level's size. Bounds the exponential growth that a corrupt table can cause.
  constexpr std::size_t kMaxLevelSize = 1 << 22;
  struct CountedNode {
    typename Dag::Node node;
    std::uint64_t path_count;
  };
  const auto add_checked = [](std::uint64_t& sum, std::uint64_t addend) {
    sum += addend;
    if (sum > INT64_MAX) throw_error(ErrorCode::limit, "the solution count exceeds 2^63");
  };
  std::vector<CountedNode> level{{start, /*path_count=*/1}};
  std::vector<CountedNode> children;
  // Pairs of state index and position in `children`, sorted to merge duplicate states.
  std::vector<std::pair<std::uint64_t, std::size_t>> by_index;
  for (; distance > 0; --distance) {
    children.clear();
    by_index.clear();
    for (const CountedNode& parent : level) {
      dag.for_each_child(parent.node, distance, /*order=*/{},
                         [&](MultiTileMove, const typename Dag::Node& child) {
                           by_index.emplace_back(dag.get_index(child), children.size());
                           children.push_back({child, parent.path_count});
                           return true;
                         });
    }
    std::sort(by_index.begin(), by_index.end());
    level.clear();
    for (std::size_t i = 0; i < by_index.size(); ++i) {
      const CountedNode& child = children[by_index[i].second];
      if (i == 0 || by_index[i].first != by_index[i - 1].first) level.push_back({child.node, 0});
      add_checked(level.back().path_count, child.path_count);
    }
    if (level.empty() || level.size() > kMaxLevelSize) dag.throw_corruption();
  }
  std::uint64_t path_count = 0;
  for (const CountedNode& leaf : level) {
    if (!dag.is_goal(leaf.node)) dag.throw_corruption();
    add_checked(path_count, leaf.path_count);
  }
  return path_count;
}

/// Calls `visit` with `path` extended by each optimal path from `node`, in lexicographic `order`.
/// Stops and returns false as soon as `visit` returns false.
template <class Dag>
bool enumerate_optimal_paths(const Dag& dag, typename Dag::Node node, int distance, MoveOrder order,
                             MoveSequence& path,
                             const std::function<bool(const MoveSequence&)>& visit) {
  distance -= dag.skip_forced_moves(node, path);
  if (distance <= 0 && !dag.is_goal(node)) dag.throw_corruption();
  if (distance <= 0) return visit(path);
  const int prefix_length = path.size();
  bool has_child = false;
  bool should_continue = true;
  dag.for_each_child(
      node, distance, order, [&](MultiTileMove move, const typename Dag::Node& child) {
        if (std::exchange(has_child, true)) path.truncate(prefix_length);
        for (int tile = 0; tile < move.tile_count; ++tile) path.push_back(move.direction);
        should_continue = enumerate_optimal_paths(dag, child, distance - 1, order, path, visit);
        return should_continue;
      });
  if (!has_child) dag.throw_corruption();
  return should_continue;
}

}  // namespace slidebase
