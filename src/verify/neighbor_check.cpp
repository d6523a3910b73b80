// The checks for the encoding `moves`, whose entry is distance / 2 * 4 + the first optimal move.
// A state is a *configuration*, the blank's scan index, and an *offset*, its permutation rank / 2.

#include <mutex>

#include "util/parallel.hpp"
#include "verify/verification_target.hpp"

namespace slidebase {
namespace {

using DepthCounts = std::array<std::uint64_t, 128>;  // An entry encodes distances up to 127.

/// States with the same blank cell are verified in batches of this size, in structure-of-arrays
/// form, so that the compiler can vectorize the scalar arithmetic.
constexpr std::size_t kLaneCount = 64;
template <class Item>
using Lanes = std::array<Item, kLaneCount>;
using ByteLanes = Lanes<std::uint8_t>;
using PermutationLanes = std::array<ByteLanes, kMaxSmallCells>;  // Indexed by position, then lane.

/// Decodes `offsets`, each a rank / 2, into the solvable permutations for scan index `blank`.
SLIDEBASE_KERNEL PermutationLanes decode_permutations(const PatternIndexer& indexer, int blank,
                                                      Lanes<std::uint32_t> offsets) {
  const int tile_count = indexer.get_tile_count();
  PermutationLanes permutations{};  // Contains Lehmer digits until the last loop.
  // An offset omits the radix-2 digit, which is the permutation parity XOR the other digits.
  permutations[tile_count - 2].fill(
      static_cast<std::uint8_t>(indexer.get_permutation_parity(blank)));
#pragma GCC unroll 16
  for (int radix = 3; radix < kMaxSmallCells; ++radix) {
    if (radix > tile_count) break;
    ByteLanes digits;
    for (std::size_t lane = 0; lane < kLaneCount; ++lane) {
      digits[lane] = static_cast<std::uint8_t>(offsets[lane] % radix);
      offsets[lane] /= radix;
    }
    permutations[tile_count - radix] = digits;
    for (std::size_t lane = 0; lane < kLaneCount; ++lane)
      permutations[tile_count - 2][lane] ^= digits[lane] & 1;
  }
  for (int i = tile_count - 2; i >= 0; --i) {
    const ByteLanes tile = permutations[i];
    for (int j = i + 1; j < tile_count; ++j) {
      prevent_unroll_and_jam();
      for (std::size_t lane = 0; lane < kLaneCount; ++lane)
        permutations[j][lane] += permutations[j][lane] >= tile[lane] ? 1 : 0;
    }
  }
  return permutations;
}

/// Moves the tile at scan index `tile_cell` to `blank`, and returns each resulting rank / 2,
/// computed from scratch.
SLIDEBASE_KERNEL Lanes<std::uint32_t> rank_successors(const PermutationLanes& permutations,
                                                      int tile_count, int blank, int tile_cell) {
  // Returns the tiles at `position` of the permutations after the move.
  const auto get_tiles = [&](int position) -> const ByteLanes& {
    const int new_cell = position + (position >= tile_cell ? 1 : 0);
    const int old_cell = new_cell == blank ? tile_cell : new_cell;
    return permutations[old_cell - (old_cell > blank ? 1 : 0)];
  };
  Lanes<std::uint32_t> offsets{};
  for (int i = 0; i < tile_count - 2; ++i) {
    const ByteLanes tile = get_tiles(i);
    ByteLanes digits{};
    for (int j = i + 1; j < tile_count; ++j) {
      prevent_unroll_and_jam();
      const ByteLanes& other = get_tiles(j);
      for (std::size_t lane = 0; lane < kLaneCount; ++lane)
        digits[lane] += other[lane] < tile[lane] ? 1 : 0;
    }
    for (std::size_t lane = 0; lane < kLaneCount; ++lane)
      offsets[lane] = offsets[lane] * (tile_count - i) + digits[lane];
  }
  return offsets;
}

/// Reads the entries of the states at `offsets` whose blank is at scan index `blank`.
SLIDEBASE_KERNEL ByteLanes gather_entries(const VerificationTarget& target, std::uint32_t blank,
                                          const Lanes<std::uint32_t>& offsets) {
  const FrameCache::Reader bytes = target.bytes;
  const std::uint64_t first = target.indexer.to_index({blank, /*offset=*/0});
  ByteLanes entries;
  for (std::size_t lane = 0; lane < kLaneCount; ++lane)
    entries[lane] = bytes[first + offsets[lane]];
  return entries;
}

/// Verifies the first `lane_count` states against their neighbors, and adds their distances to the
/// histogram `counts`.
SLIDEBASE_KERNEL void verify_batch(const VerificationTarget& target, std::uint32_t blank,
                                   const Lanes<std::uint32_t>& offsets, std::size_t lane_count,
                                   DepthCounts& counts) {
  constexpr std::uint8_t kNoMove = 4;
  const PatternIndexer& indexer = target.indexer.get_pattern_indexer();
  const auto parity = static_cast<int>(indexer.get_distance_parity(blank));
  const auto blank_cell = static_cast<int>(blank);
  const PermutationLanes permutations = decode_permutations(indexer, blank_cell, offsets);
  const ByteLanes entries = gather_entries(target, blank, offsets);
  ByteLanes is_inconsistent{};
  ByteLanes best_moves;
  best_moves.fill(kNoMove);
  // Reverse move order, so that the first optimal move overwrites the later moves.
  for (const Move move : {Move::right, Move::left, Move::down, Move::up}) {
    const int tile_cell = indexer.get_scan_order().get_neighbor(blank_cell, move);
    if (tile_cell < 0) continue;
    const ByteLanes next_entries = gather_entries(
        target, tile_cell,
        rank_successors(permutations, indexer.get_tile_count(), blank_cell, tile_cell));
    const auto move_index = static_cast<std::uint8_t>(to_index(move));
    for (std::size_t lane = 0; lane < kLaneCount; ++lane) {
      const auto delta = static_cast<std::int8_t>((next_entries[lane] / 4 * 2 + 1 - parity) -
                                                  (entries[lane] / 4 * 2 + parity));
      is_inconsistent[lane] |= delta != 1 && delta != -1 ? 1 : 0;
      best_moves[lane] = delta < 0 ? move_index : best_moves[lane];
    }
  }
  const auto reject = [&target](ReferenceIndexer::StateId state, std::string_view reason) {
    throw_bad_entry(target.table, target.indexer.to_index(state), reason);
  };
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const ReferenceIndexer::StateId state{blank, offsets[lane]};
    if (is_inconsistent[lane] != 0) reject(state, "differs from a neighbor by more than one move");
    if (state == target.indexer.get_goal_state()) {
      if (entries[lane] != 0) reject(state, "belongs to the goal, but is not 0");
    } else if (best_moves[lane] == kNoMove) {
      reject(state, "has no neighbor closer to the goal");
    } else if (entries[lane] % 4 != best_moves[lane]) {
      reject(state, "does not store the first optimal move");
    }
    ++counts[entries[lane] / 4 * 2 + parity];
  }
}

/// Calls verify_batch() for the states of first.configuration with offsets in [first.offset, end).
void verify_range(const VerificationTarget& target, ReferenceIndexer::StateId first,
                  std::uint64_t end, DepthCounts& counts) {
  dispatch_simd(get_best_instruction_set(), [&] {
    for (std::uint64_t start = first.offset; start < end; start += kLaneCount) {
      const auto lane_count =
          static_cast<std::uint32_t>(std::min<std::uint64_t>(end - start, kLaneCount));
      // Lanes from lane_count repeat the last offset, so that every lane is a valid state.
      Lanes<std::uint32_t> offsets;
      for (std::uint32_t lane = 0; lane < kLaneCount; ++lane)
        offsets[lane] = static_cast<std::uint32_t>(start) + std::min(lane, lane_count - 1);
      verify_batch(target, first.configuration, offsets, lane_count, counts);
    }
  });
}

}  // namespace

void verify_moves_fully(const VerificationTarget& target, const ExecutionContext& context) {
  constexpr std::uint64_t kStatesPerJob = 1 << 16;
  const PatternIndexer& indexer = target.indexer.get_pattern_indexer();
  const std::uint64_t jobs_per_blank =
      ceil_div(indexer.get_states_per_configuration(), kStatesPerJob);
  DepthCounts counts{};
  std::mutex mutex;
  const auto run_job = [&](std::size_t job, const Worker&) {
    DepthCounts job_counts{};
    const std::uint64_t first = job % jobs_per_blank * kStatesPerJob;
    verify_range(target, {static_cast<std::uint32_t>(job / jobs_per_blank), first},
                 std::min(first + kStatesPerJob, indexer.get_states_per_configuration()),
                 job_counts);
    const std::lock_guard lock(mutex);
    for (std::size_t depth = 0; depth < counts.size(); ++depth) counts[depth] += job_counts[depth];
  };
  parallel_for(static_cast<std::size_t>(indexer.get_configuration_count() * jobs_per_blank),
               context, Progress::Stage::checking, run_job);

  for (int depth = 0; depth <= target.table.get_info().radius; ++depth) {
    require_depth_count(target.table, target.depth_counts, depth, counts[depth]);
    for (const std::uint64_t index : target.table.get_deepest_indices(depth)) {
      const unsigned parity =
          indexer.get_distance_parity(target.indexer.to_state(index).configuration);
      if (target.bytes[index] / 4 * 2 + static_cast<int>(parity) != depth)
        throw_bad_entry(target.table, index, "is listed at the wrong depth in the header");
    }
  }
}

void verify_moves_sample(const VerificationTarget& target,
                         const std::vector<std::uint64_t>& indices) {
  DepthCounts unused_counts{};
  for (const std::uint64_t index : indices) {
    const ReferenceIndexer::StateId state = target.indexer.to_state(index);
    verify_range(target, state, state.offset + 1, unused_counts);
  }
}

}  // namespace slidebase
