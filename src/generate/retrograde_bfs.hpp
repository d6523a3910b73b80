#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "generate/bitset_transitions.hpp"
#include "slidebase/execution_context.hpp"
#include "util/memory.hpp"

namespace slidebase {

/// The number of bit planes that stores all of distance / 2.
inline constexpr std::size_t kMaxPlanes = 6;

/// The distance of every state from the goal.
struct BfsDistances {
  /// Plane p is the bitset of states whose distance / 2 has bit p set. Empty high planes are
  /// omitted. In the multi-tile metric, two planes store distance mod 3.
  std::vector<PageBuffer> planes;
  /// For each *slot* (one of the patterns that share the BFS), the state count at each distance.
  std::vector<std::vector<std::uint64_t>> depth_counts;
  /// For a complete table, the sorted state indices of each of the last few levels, deepest first.
  std::vector<std::vector<std::uint64_t>> deepest_indices;
};

struct BfsOptions {
  std::size_t max_planes = 1;  ///< If 0, the search only counts states.
  Metric metric = Metric::single;
  unsigned thread_count = 1;
  /// Called on the caller's thread with the current depth and the visited state count. May throw.
  std::function<void(int, std::uint64_t)> on_progress = {};
  /// The search uses a SparseFrontier until a level exceeds this many states per chunk.
  double max_sparse_states_per_chunk = 2;
  /// If set, the search stops at this depth, and allocates its bitsets as sparse memory.
  std::optional<int> max_depth = {};
};

/// Returns true if few enough states are unvisited to store the next level's indices. The deepest
/// states cannot be recovered from a table of one or two bits per state. The limit is that of the
/// `deep` section in docs/format.md.
inline bool should_record_deepest(std::uint64_t state_count, std::uint64_t visited_count) {
  return state_count - visited_count <= std::clamp<std::uint64_t>(state_count >> 18, 256, 1 << 18);
}

/// Runs a bit-parallel breadth-first search backward from the goal. Collective if sharded.
BfsDistances run_retrograde_bfs(const BitsetTransitions& transitions, const BfsOptions& options);

}  // namespace slidebase
