#pragma once

#include <vector>

#include "table/table_data.hpp"
#include "verify/reference_indexer.hpp"

namespace slidebase {

/// One array of a table file (a complete table or one pattern), and its depth counts from the
/// header. The verify_* functions throw ErrorCode::damaged at the first inconsistency.
struct VerificationTarget {
  const TableData& table;
  ReferenceIndexer indexer;
  FrameCache::Reader bytes;
  std::uint64_t byte_offset;  ///< The start of this array in `bytes`.
  const std::vector<std::uint64_t>& depth_counts;
};

[[noreturn]] inline void throw_bad_entry(const TableData& table, std::uint64_t index,
                                         std::string_view reason) {
  table.get_file().throw_corruption(str_cat("the entry at index ", index, " ", reason));
}

/// Throws ErrorCode::damaged unless `depth_counts`, extended by zeros, has `state_count` at
/// `depth`.
inline void require_depth_count(const TableData& table,
                                const std::vector<std::uint64_t>& depth_counts, int depth,
                                std::uint64_t state_count) {
  const std::uint64_t expected = depth < std::ssize(depth_counts) ? depth_counts[depth] : 0;
  if (state_count == expected) return;
  table.get_file().throw_corruption(
      str_cat("state count at depth ", depth, ": expected ", expected, ", found ", state_count));
}

/// For the encoding `moves`. Checks that only the goal has distance 0, that neighbors differ by
/// exactly 1, and that each stored move is the first optimal move. By induction, every distance is
/// then exact.
void verify_moves_fully(const VerificationTarget& target, const ExecutionContext& context);
void verify_moves_sample(const VerificationTarget& target,
                         const std::vector<std::uint64_t>& indices);

/// For one-bit and mod 3 entries, where local checks prove nothing: recompute every distance by
/// BFS.
void verify_bits_fully(const VerificationTarget& target, const ExecutionContext& context);
void verify_mod3_fully(const TableData& table, const ExecutionContext& context);

/// Descend to the goal from each state in `indices` and from its neighbors, and check that the path
/// lengths differ by at most 1.
void verify_bits_sample(const VerificationTarget& target, const std::vector<std::uint64_t>& indices,
                        const ExecutionContext& context);
void verify_mod3_sample(const TableData& table, const std::vector<std::uint64_t>& indices,
                        const ExecutionContext& context);

}  // namespace slidebase
