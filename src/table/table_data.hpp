#pragma once

#include <memory>
#include <vector>

#include "ranking/pattern_indexer.hpp"
#include "ranking/rank_delta.hpp"
#include "slidebase/table.hpp"
#include "table/frame_cache.hpp"
#include "table/mod3_reader.hpp"
#include "table/table_reader.hpp"

namespace slidebase {

/// The state common to complete tables and pattern databases: the file, its array and its metadata.
class TableData {
 public:
  const TableFile& get_file() const { return *file_; }
  const FrameCache& get_frame_cache() const { return frame_cache_; }
  const TableInfo& get_info() const { return info_; }
  /// Returns the sorted indices of all states at `depth`, or an empty span if the header omits
  /// them.
  std::span<const std::uint64_t> get_deepest_indices(int depth) const;

  /// Null unless the encoding is `thirds` or `colours`, which make_mod3_reader() requires.
  const StateIndexer* get_mod3_indexer() const { return mod3_indexer_.get(); }
  Mod3Reader make_mod3_reader(const Board& goal) const {
    return {*file_, frame_cache_, *mod3_indexer_, goal};
  }
  Mod3Reader make_mod3_reader() const {
    return make_mod3_reader(file_->get_header().get_indexed_goal());
  }

  /// Throws ErrorCode::mismatch with the reason why the table does not support `goal` or `shape`.
  [[noreturn]] void throw_mismatch(const Board& goal) const;
  [[noreturn]] void throw_mismatch(Shape shape) const;
  /// Throws ErrorCode::damaged unless the depth counts of array `array_index` sum to `state_count`.
  void require_state_count(std::size_t array_index, std::uint64_t state_count) const;

 protected:
  TableData(std::unique_ptr<const TableFile> file, const ExecutionContext& context);

 private:
  std::unique_ptr<const TableFile> file_;
  FrameCache frame_cache_;
  TableInfo info_;
  std::unique_ptr<const StateIndexer> mod3_indexer_;
};

const TableData& get_table_data(const AnyTable& table);

/// One pattern of a pattern database file.
struct StoredPattern {
  PatternIndexer indexer;
  std::shared_ptr<const RankDeltaTable> rank_deltas;
  std::uint64_t byte_offset;  ///< The start of the pattern's entries in the file's array.
};

/// The state shared by all copies of a PatternDatabase.
class PatternDatabase::Impl : public TableData {
 public:
  Impl(std::unique_ptr<const TableFile> file, const ExecutionContext& context);

  const std::vector<StoredPattern>& get_patterns() const { return patterns_; }
  /// Each partition is a range of disjoint patterns that together contain every tile.
  const std::vector<std::span<const StoredPattern>>& get_partitions() const { return partitions_; }

 private:
  std::vector<StoredPattern> patterns_;
  std::vector<std::span<const StoredPattern>> partitions_;
};

/// The state shared by all copies of a Table.
class Table::Impl : public TableData {
 public:
  Impl(std::unique_ptr<const TableFile> file, const ExecutionContext& context);

  const TableReader& get_reader() const { return *reader_; }

 private:
  std::unique_ptr<const TableReader> reader_;
};

}  // namespace slidebase
