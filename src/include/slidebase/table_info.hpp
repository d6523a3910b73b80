#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "slidebase/board.hpp"
#include "slidebase/moves.hpp"

/// Types common to all kinds of table file.
namespace slidebase {

enum class Encoding : std::uint8_t {
  moves = 1,     ///< One byte per state: the distance and an optimal move. The fastest to query.
  bits = 2,      ///< One bit per state. The smallest complete table.
  patterns = 3,  ///< Additive pattern databases, for shapes too large for a complete table.
  thirds = 4,    ///< Distance mod 3, for the multi-tile metric, duplicate tiles or wildcards.
  colours = 5,   ///< A domain abstraction, stored like `thirds`: lower bounds for those rules.
};

std::string_view to_name(Encoding encoding);
/// Throws ErrorCode::bad_input for an unknown name.
Encoding parse_encoding(std::string_view name);

/// Read-only access to the bytes of a table file.
class RandomAccessFile {
 public:
  virtual ~RandomAccessFile() = default;

  /// Returns the name to use in error messages.
  virtual std::string get_name() const = 0;
  virtual std::uint64_t size() const = 0;
  /// Reads `out.size()` bytes at `offset`, a range within size(), or throws. Must be thread-safe.
  virtual void read(std::uint64_t offset, std::span<std::uint8_t> out) const = 0;
};

/// Identifies a table: equal specifications have equal arrays.
struct TableSpec {
  Board goal;
  Encoding encoding;
  Metric metric = Metric::single;
  /// For `patterns`: one bit mask per pattern, of its tiles' goal cells in scan order
  /// (docs/format.md). The patterns of each partition are consecutive.
  std::vector<std::uint64_t> patterns = {};
  /// For `colours`: the domain abstraction, as a goal that merges some tile classes of `goal`.
  std::optional<Board> abstract_goal = {};

  /// Returns true if the table stores exact distances instead of lower bounds.
  bool is_complete() const { return encoding != Encoding::patterns && !abstract_goal; }
  /// Returns true if the entries are distances modulo 3.
  bool is_mod3() const { return encoding == Encoding::thirds || encoding == Encoding::colours; }
  /// Returns the goal whose distances the table stores.
  const Board& get_indexed_goal() const { return abstract_goal ? *abstract_goal : goal; }

  bool operator==(const TableSpec&) const = default;
};

/// The metadata of an open table. `goal` is the goal in the file, which Table::with_goal() does not
/// change.
struct TableInfo : TableSpec {
  std::string name = {};  ///< RandomAccessFile::get_name(): the path, for a file on disk.
  std::uint64_t file_bytes = 0;
  std::uint64_t state_count = 0;
  /// Equals `state_count`, except for a partial goal that half of the boards cannot reach.
  std::uint64_t index_count = 0;
  /// The maximum distance; for pattern databases, the maximum over all patterns.
  int radius = 0;
  /// The number of states at each distance. Empty for pattern databases.
  std::vector<std::uint64_t> state_counts = {};
  /// The file lists the index of every state at this distance or more; radius + 1 if it lists none.
  int min_stored_depth = 0;

  /// Returns the mean distance to the goal over all states, or 0 if `state_counts` is empty.
  double compute_mean_distance() const;
};

}  // namespace slidebase
