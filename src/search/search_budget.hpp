#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "search/deadline.hpp"
#include "slidebase/execution_context.hpp"
#include "slidebase/results.hpp"

namespace slidebase {

/// Why a search stopped in order to be run again. Only its lower bound is then valid.
enum class RestartReason : std::uint8_t { none, needs_larger_table, needs_all_threads };

/// The time, memory, node and thread limits shared by all searches for one board, with their node
/// count and progress. Not thread-safe.
class SearchBudget {
 public:
  static constexpr std::uint64_t kNoNodeLimit = UINT64_MAX;
  static constexpr double kNoTimeout = 1e18;
  /// The iteration size, in nodes, from which a search should use all threads.
  static constexpr std::uint64_t kNodesForAllThreads = 1'000'000;

  struct Limits {
    double timeout_seconds = 60;
    std::uint64_t memory_bytes = 1 << 30;
    /// At this node count, the search stops with RestartReason::needs_larger_table.
    std::uint64_t escalation_nodes = kNoNodeLimit;
    unsigned thread_count = 1;    ///< As in ExecutionContext.
    bool shares_threads = false;  ///< Other boards are being searched concurrently.
  };

  /// Receives the current bounds or the completed fraction. May throw to cancel the search.
  using PollCallback = std::function<void(const Progress&)>;

  /// `on_poll` may be null, and must otherwise outlive the budget.
  explicit SearchBudget(const Limits& limits, const PollCallback* on_poll = nullptr)
      : limits_(limits),
        deadline_(limits.timeout_seconds),
        on_poll_(on_poll),
        next_check_nodes_(std::min(limits.escalation_nodes, kNodesPerCheck)) {}

  std::uint64_t get_memory_limit() const { return limits_.memory_bytes; }
  std::uint64_t get_node_count() const { return node_count_; }

  unsigned get_thread_count() const { return limits_.thread_count; }
  bool has_node_limit() const { return node_limit_ != kNoNodeLimit; }

  /// Stops the search after about `node_count` more nodes. Uses one thread, so that the stopping
  /// point is deterministic.
  void set_node_limit(std::uint64_t node_count) {
    node_limit_ = node_count_ + node_count;
    limits_.thread_count = 1;
    limits_.shares_threads = false;
  }
  void set_lower_bound(int bound) { progress_.depth = bound; }
  void set_upper_bound(int bound) { progress_.upper_bound = bound; }
  void set_fraction(double fraction) { progress_.fraction = fraction; }
  void report_progress() const {
    if (on_poll_ != nullptr) (*on_poll_)(progress_);
  }

  Deadline& get_deadline() { return deadline_; }
  const Deadline& get_deadline() const { return deadline_; }
  /// Returns the time for completing a partial result: what remains, but at least a grace period.
  double get_fallback_seconds() const {
    return std::max(deadline_.get_remaining_seconds(), Deadline::kGraceSeconds);
  }
  /// Returns a new budget with the same poll callback, `timeout_seconds`, and default Limits.
  SearchBudget clone_with_timeout(double timeout_seconds) const {
    return SearchBudget({timeout_seconds}, on_poll_);
  }

  RestartReason get_restart_reason() const { return restart_reason_; }
  bool needs_restart() const { return restart_reason_ != RestartReason::none; }
  /// Requests a restart and returns false if `node_count` more nodes would pass `escalation_nodes`.
  /// Requests none after set_node_limit().
  bool check_predicted_nodes(std::uint64_t node_count) {
    if (!has_node_limit() && node_count_ + node_count > limits_.escalation_nodes)
      request_restart(RestartReason::needs_larger_table);
    return !needs_restart();
  }
  /// Requests a restart and returns false unless this is the only search, and so runs on the
  /// caller's thread.
  bool try_acquire_all_threads() {
    if (limits_.shares_threads) request_restart(RestartReason::needs_all_threads);
    return !needs_restart();
  }
  /// Adds the nodes and the restart request of `other`, which did part of this budget's work.
  void merge(const SearchBudget& other) {
    add_nodes(other.node_count_);
    if (other.needs_restart()) request_restart(other.restart_reason_);
  }

  /// Counts generated nodes without checking the limits.
  void add_nodes(std::uint64_t node_count) { node_count_ += node_count; }
  /// Counts generated nodes, and periodically calls check_limits(). Returns false to stop.
  bool consume_nodes(std::uint64_t node_count) {
    add_nodes(node_count);
    return node_count_ < next_check_nodes_ || check_limits();
  }

  /// Reports progress, and returns false if the search must stop or restart.
  bool check_limits() {
    report_progress();
    deadline_.start();
    const bool is_timed_out = deadline_.is_expired();
    if (node_count_ >= limits_.escalation_nodes && !is_timed_out)
      request_restart(RestartReason::needs_larger_table);
    const bool can_continue = !is_timed_out && !needs_restart() && node_count_ < node_limit_;
    next_check_nodes_ =
        can_continue ? std::min(node_count_ + kNodesPerCheck, limits_.escalation_nodes) : 0;
    return can_continue;
  }

 private:
  static constexpr std::uint64_t kNodesPerCheck = 1 << 14;

  void request_restart(RestartReason reason) {
    if (!needs_restart()) restart_reason_ = reason;
    next_check_nodes_ = 0;
  }

  Limits limits_;
  Deadline deadline_;
  const PollCallback* on_poll_;
  std::uint64_t next_check_nodes_;  // 0 makes every consume_nodes() call check_limits().
  std::uint64_t node_count_ = 0;
  std::uint64_t node_limit_ = kNoNodeLimit;
  Progress progress_{Progress::Stage::searching};
  RestartReason restart_reason_ = RestartReason::none;
};

/// Returns the result of a search that reached a limit before finding the distance.
inline DistanceResult make_unknown_result(int lower_bound, StopReason reason) {
  return {SearchStatus::unknown, lower_bound, /*nodes=*/0, reason};
}

/// Returns the result of a query that reached a limit after finding `distance`.
inline DistanceResult make_incomplete_result(int distance, StopReason reason) {
  return {SearchStatus::unknown, distance, /*nodes=*/0, reason, /*upper_bound=*/distance};
}

}  // namespace slidebase
