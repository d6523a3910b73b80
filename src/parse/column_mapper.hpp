#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "slidebase/reader.hpp"

namespace slidebase {

/// A CSV row or a JSON object, with its board and goal still as text.
struct Record {
  std::string board;
  std::string goal;  ///< Empty for the default goal.
  RecordMetadata metadata;
  std::optional<Error> error;  ///< Set if the record is invalid.
  std::string ignored_column;  ///< A column that contains a board but has no role, or empty.

  void clear() {
    board.clear();
    goal.clear();
    ignored_column.clear();
    error.reset();
    metadata = {};
  }
};

/// Assigns the roles board, goal, moves and id to CSV columns or JSON keys: from ColumnOptions
/// first, then by column name, then from the contents of the first records.
class ColumnMapper {
 public:
  using Values = std::span<const std::string_view>;

  ColumnMapper(std::vector<std::string> names, const ColumnOptions& options);

  const std::vector<std::string>& get_names() const { return *names_; }
  /// Before the first record, this is true only if a name identifies the board column.
  bool has_board_column() const { return board_range_.has_value(); }
  /// Counts the columns whose names indicate moves, a goal or an id.
  int count_recognized_names() const;
  std::optional<std::size_t> get_id_column() const { return id_column_; }
  bool has_moves_column() const { return !moves_columns_.empty(); }
  bool is_moves_column(std::size_t column) const;

  /// Returns true if at least one unassigned column of `values` resembles a board, valid or not.
  bool has_board_candidate(Values values);
  /// Overwrites `record` from `values`. Missing trailing values count as empty, unless the
  /// remaining values may be in the wrong columns.
  void fill_record(Values values, Record& record);

 private:
  /// One column that may contain boards, or consecutive numbered columns with one cell each.
  struct ColumnRange {
    std::size_t first;
    std::size_t count;
    bool is_examined = false;
  };

  std::optional<std::size_t> resolve_column(const std::string& name);
  void assign_roles_by_name(const ColumnOptions& options);
  void build_column_ranges();
  void release_goal_candidates();
  void sort_numbered_columns(const ColumnRange& range);
  std::string_view get_range_text(const ColumnRange& range, Values values);
  bool may_contain_2x2_board(const ColumnRange& range, Values values);
  bool may_be_shifted(Values values) const;
  std::vector<ColumnRange> find_board_candidates(Values values);
  void detect_board(Values values, Record& record);
  void detect_goal(Values values, Record& record);
  void select_moves(Values values, Record& record) const;
  void detect_ignored_boards(Values values, Record& record);

  RawRecord::SharedNames names_;
  bool retains_raw_records_;
  bool detects_board_;
  std::vector<std::string> normalized_names_;  // Letters and digits only, in lowercase.
  std::optional<Error> header_error_;
  std::optional<ColumnRange> board_range_;
  std::optional<ColumnRange> goal_range_;
  std::optional<std::size_t> id_column_;
  std::vector<std::size_t> moves_columns_;    // Most likely first.
  std::vector<ColumnRange> goal_candidates_;  // Named like goals, unconfirmed; likeliest first.
  std::vector<ColumnRange> unassigned_ranges_;
  std::vector<std::size_t> sorted_columns_;  // Column indices, each range in cell order.
  std::string joined_text_;
};

}  // namespace slidebase
