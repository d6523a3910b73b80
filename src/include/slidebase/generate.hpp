#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "slidebase/table.hpp"

namespace slidebase {

/// The specification of a table to generate.
struct Recipe : TableSpec {
  /// The default encoding is `moves` up to 12 cells, `bits` for 14, and `patterns` up to 64. With
  /// the multi-tile metric, duplicate tiles or wildcards, the default is `thirds` if the state
  /// count allows and otherwise `colours`; a request for `patterns` then also selects `colours`.
  /// Throws ErrorCode::limit, reporting the table's size, if the table is too large to generate.
  explicit Recipe(const Board& goal, std::optional<Encoding> encoding = {},
                  Metric metric = Metric::single);
  /// Specifies the complete table that uses the least memory. Supports up to 16 cells.
  static Recipe make_complete(const Board& goal, Metric metric = Metric::single);
  /// Specifies weaker pattern databases that need at most 1% of the default's time and memory.
  static Recipe make_small_pdb(const Board& goal, Metric metric = Metric::single);
  /// Specifies pattern databases for the default partition and several alternatives, among which a
  /// search selects per board. For 17 to 25 cells, with both dimensions above 2.
  static Recipe make_multi_partition_pdb(const Board& goal);
  /// Specifies pattern databases for `partition`, such as ". A B B/A A B B/...": one letter per
  /// non-blank cell of `goal`, and 3 to 8 cells per letter. Semicolons separate up to 16
  /// partitions.
  static Recipe make_custom_pdb(const Board& goal, std::string_view partition);

  /// Returns a description such as "the 4x3 moves table".
  std::string str() const;

  /// Slight overestimates of the resources that the table requires.
  struct ResourceEstimate {
    std::uint64_t to_make = 0;         ///< Peak bytes of memory for generate_file().
    std::uint64_t counting_bytes = 0;  ///< Peak bytes of memory for count_states().
    std::uint64_t resident_bytes = 0;  ///< Bytes of memory for the fully loaded table.
    std::uint64_t disk = 0;            ///< Bytes in the file.
    double build_seconds = 0;          ///< Approximate, on one core.

    /// Returns the peak for generate_any(), which holds the file image in addition to the BFS bit
    /// sets, and later in addition to the loaded table.
    std::uint64_t get_in_memory_peak_bytes() const {
      return std::max(to_make, resident_bytes) + resident_bytes;
    }
  };
  ResourceEstimate needs() const;
};

/// Returns the shape given by the slashes in `partition`. Without slashes, the row count is the
/// rounded square root of the cell count. Returns 3x3 unless the cells form such a rectangle.
Shape infer_partition_shape(std::string_view partition);

/// Generates a table in memory. Throws ErrorCode::limit before starting if that requires more than
/// `context.max_memory_bytes`, which defaults to the memory available to the process.
AnyTable generate_any(const Recipe& recipe, const ExecutionContext& context = {});
/// Like generate_any(), for a complete table. Throws ErrorCode::limit if the shape is too large for
/// a complete table, and ErrorCode::mismatch for any other pattern database recipe.
Table generate(const Recipe& recipe, const ExecutionContext& context = {});
/// Returns the number of states at each distance. Runs the BFS without storing a table.
std::vector<std::uint64_t> count_states(const Recipe& recipe, const ExecutionContext& context = {});
/// Returns the bytes that generate_file() would write.
std::vector<std::uint8_t> generate_bytes(const Recipe& recipe,
                                         const ExecutionContext& context = {});

/// When generate_file() may overwrite an existing file.
enum class ReplacePolicy : std::uint8_t {
  never,  ///< Open the existing file, even if another process has just created it.
  /// Replace only a writable file that is empty or is a table with the recipe's size, goal, metric,
  /// encoding and patterns. Any other file causes ErrorCode::io.
  matching_table,
  always,
};

/// Generates a table, writes it atomically to `path` and opens it. The bytes do not depend on the
/// thread count or the CPU. Checks memory, disk space and `replace_policy` before starting.
AnyTable generate_file(const Recipe& recipe, const std::string& path,
                       const ExecutionContext& context = {},
                       ReplacePolicy replace_policy = ReplacePolicy::matching_table);

/// Returns true if generation is divided among a Communicator's ranks: only for `bits` tables of 12
/// or more cells. Rank 0 generates any other table alone.
bool is_distributable(const Recipe& recipe);

enum class GenerationMode : std::uint8_t { count, write };

/// Returns a slight overestimate of the largest memory use of any rank.
std::uint64_t estimate_bytes_per_rank(const Recipe& recipe, GenerationMode mode,
                                      unsigned rank_count);
/// Throws ErrorCode::limit unless each rank on this host can use estimate_bytes_per_rank() bytes.
void require_memory(const Recipe& recipe, GenerationMode mode, const ExecutionContext& context);

/// Called by each rank of `context.communicator` except rank 0, while rank 0 calls generate_file().
void run_worker_rank(const Recipe& recipe, const ExecutionContext& context);

}  // namespace slidebase
