#pragma once

#include <memory>
#include <optional>

#include "cache/table_selection_policy.hpp"
#include "puzzle/tile_classes.hpp"
#include "search/deadline.hpp"
#include "solver/solver_backend.hpp"

namespace slidebase {

/// Returns true if another copy of the table that was being read might avoid `error`.
inline bool is_table_read_error(const Error& error) {
  return error.code() == ErrorCode::damaged || error.code() == ErrorCode::io;
}

/// Owns the current table and backend for a set of equivalent goals, and loads the tables that
/// TableSelectionPolicy selects. An *upgrade* replaces the table with the next *tier*, a table with
/// faster queries. A method starts its `deadline` argument if it loads a table.
class BackendProvider {
 public:
  /// `is_only_goal` is as in TableSelectionPolicy::Selection.
  BackendProvider(const Board& goal, const Options& options, Tables& tables, bool is_only_goal);
  BackendProvider(const BackendProvider&) = delete;
  BackendProvider& operator=(const BackendProvider&) = delete;

  bool supports_goal(const Board& goal) const { return is_equivalent_goal(goal, goal_); }

  /// Performs a pending upgrade if `deadline` allows. The reference is valid until the next call to
  /// a non-const method.
  const SolverBackend& get_backend(const Board& goal, Deadline& deadline);
  /// Returns the number of nodes after which a single search should call request_upgrade(), or
  /// SearchBudget::kNoNodeLimit if no tier can be ready in time or `seconds_per_node` is 0.
  std::uint64_t get_escalation_nodes(double seconds_per_node, double remaining_seconds);
  /// Records that `answered_count` boards cost `seconds`, and requests an upgrade if the policy
  /// calls for one. Must follow get_escalation_nodes().
  void record_cost(double seconds, std::size_t answered_count, std::size_t remaining_count);
  void request_upgrade() { is_upgrade_pending_ = true; }

  /// Returns action(). After a table read error, replaces the current table and calls `action`
  /// again. Rethrows that error if the table cannot be replaced, as when the user supplied it.
  template <class Action>
  auto retry_after_corruption(Deadline& deadline, const Action& action) {
    for (;;) {
      try {
        return action();
      } catch (const Error& error) {
        if (!is_table_read_error(error) || !selection_.current_kind) throw;
        replace_table(error, deadline);
      }
    }
  }

  /// Returns true if queries are currently answered from a complete table.
  bool has_complete_table(Deadline& deadline);
  /// Returns the fastest complete table for `board_count` lookups that is available by `deadline`.
  std::optional<Table> load_complete_table(std::uint64_t board_count, Deadline& deadline);
  /// Returns the ErrorCode::limit that explains why load_complete_table() returned nullopt.
  Error make_missing_table_error() const;

 private:
  using Kind = TableKey::Kind;
  using Tier = TableSelectionPolicy::Tier;

  /// Makes the table of `kind` current, or returns false.
  bool try_select_table(Kind kind, Deadline& deadline);
  /// Evicts the current table and reloads or regenerates it. If that fails, rejects its kind.
  void replace_table(const Error& cause, Deadline& deadline);
  void select_initial_table(Deadline& deadline);
  const std::optional<Tier>& get_next_tier(double remaining_seconds);

  Board goal_;
  const Options& options_;
  Tables& tables_;
  TableSelectionPolicy policy_{goal_, options_, tables_};

  std::optional<AnyTable> table_;
  std::unique_ptr<SolverBackend> backend_;
  TableSelectionPolicy::Selection selection_;
  TableSelectionPolicy::Workload workload_;
  bool is_initialized_ = false;
  bool is_upgrade_pending_ = false;
  bool is_load_timed_out_ = false;  // Of the last try_select_table().
  std::optional<Tier> next_tier_;
  std::optional<double> next_tier_seconds_;  // `remaining_seconds` when next_tier_ was selected.
};

}  // namespace slidebase
