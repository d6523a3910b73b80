#pragma once

#include <list>

#include "slidebase/solver.hpp"
#include "solver/batch_scheduler.hpp"
#include "solver/derived_queries.hpp"

namespace slidebase {

/// A BatchTask that calls compute_block(backend, first_index, results, budget) for each *block*:
/// the consecutive boards of one backend call. A *slot* buffers one result until it is emitted.
template <class Result, class ComputeBlock>
class CallbackTask final : public BatchTask {
 public:
  CallbackTask(BoardSpan boards, const ComputeBlock& compute_block,
               const Solver::ResultCallback<Result>& on_results)
      : boards_(boards), compute_block_(compute_block), on_results_(on_results) {}

  void reserve(std::size_t slot_count) override {
    if (slot_count > slots_.size()) slots_ = heap_slots_ = std::vector<Result>(slot_count);
  }
  // Adjusts only `first_slot`: only a search has node counts and bounds, and its block size is 1.
  // After a search limit, keeps the larger of its bound and `lower_bound`, from earlier searches,
  // and adds an upper bound, except to a Grade. Returns the distance or the best lower bound.
  int compute_results(const SolverBackend& backend, std::size_t first_index, std::size_t first_slot,
                      std::size_t count, int lower_bound, SearchBudget& budget) override {
    compute_block_(backend, first_index, slots_.subspan(first_slot, count), budget);
    if constexpr (std::is_base_of_v<DistanceResult, Result>) {
      DistanceResult& result = slots_[first_slot];
      result.nodes = budget.get_node_count();
      if (result.status != SearchStatus::unknown) return result.distance;
      if constexpr (!std::is_same_v<Result, Grade>)
        add_upper_bound(result, boards_, first_index, backend, budget);
      return result.distance = std::max(result.distance, lower_bound);
    } else if constexpr (std::is_same_v<Result, SuboptimalSolution>) {
      SuboptimalSolution& solution = slots_[first_slot];
      if (solution.is_solvable) solution.lower_bound = std::max(solution.lower_bound, lower_bound);
      return solution.lower_bound;
    } else {
      return lower_bound;
    }
  }
  void emit_results(std::size_t first_index, std::size_t first_slot, std::size_t count) override {
    on_results_(first_index, slots_.subspan(first_slot, count));
  }

 private:
  BoardSpan boards_;
  const ComputeBlock& compute_block_;
  const Solver::ResultCallback<Result>& on_results_;
  Result inline_slot_;  // Avoids an allocation for a single board.
  std::vector<Result> heap_slots_;
  std::span<Result> slots_{&inline_slot_, 1};
};

/// The state of a Solver. Its methods are defined by job: solver.cpp has the goals,
/// batch_queries.cpp the queries about given boards, and table_queries.cpp the queries that sample,
/// count or list boards.
class Solver::Impl {
 public:
  Impl(Options initial_options, std::shared_ptr<Tables> shared_tables);

  void set_goal(const GoalSpec& goal);
  const Board& get_goal(Shape shape);
  /// Throws ErrorCode::bad_input unless `boards` have the goal's tiles. Boards of distinct tiles
  /// are validated later, when they are read.
  const Board& get_checked_goal(BoardSpan boards);
  /// Returns the provider for the current goal at `shape`. Equivalent goals share a provider.
  BackendProvider& get_provider(Shape shape);
  TableSelectionPolicy make_policy(const Board& goal) const { return {goal, options, *tables}; }

  /// Runs a batch with `timeout_seconds` per board, calling compute_block(backend, first_index,
  /// results, budget) for each block.
  template <class Result, class ComputeBlock>
  void run(BoardSpan boards, double timeout_seconds, const ResultCallback<Result>& on_results,
           const ComputeBlock& compute_block) {
    CallbackTask<Result, ComputeBlock> task(boards, compute_block, on_results);
    BackendProvider& provider = get_provider(boards.get_shape());
    scheduler_.run(task, boards.size(), timeout_seconds, provider, get_checked_goal(boards));
  }

  /// Runs a query that the backend answers for a whole block at once.
  template <class Result>
  void run_block_query(BoardSpan boards, const ResultCallback<Result>& on_results,
                       void (SolverBackend::*query)(BoardSpan, std::span<Result>, SearchBudget&)
                           const) {
    run(boards, options.timeout, on_results,
        [&](const SolverBackend& backend, std::size_t first, std::span<Result> out,
            SearchBudget& budget) {
          (backend.*query)(boards.slice(first, out.size()), out, budget);
        });
  }

  /// Runs a query for which compute_result(backend, index, budget) answers one board.
  template <class Result, class ComputeResult>
  void run_per_board(BoardSpan boards, double timeout_seconds,
                     const ResultCallback<Result>& on_results,
                     const ComputeResult& compute_result) {
    run(boards, timeout_seconds, on_results,
        [&](const SolverBackend& backend, std::size_t first, std::span<Result> out,
            SearchBudget& budget) {
          for (Result& result : out) result = compute_result(backend, first++, budget);
        });
  }

  /// Calls action(table) with the best complete table for `board_count` lookups, again if the table
  /// proves corrupt. Returns false if there is no such table by `deadline`.
  template <class Action>
  bool run_with_table(Shape shape, std::uint64_t board_count, Deadline& deadline,
                      const Action& action) {
    BackendProvider& provider = get_provider(shape);
    return provider.retry_after_corruption(deadline, [&] {
      const std::optional<Table> table = provider.load_complete_table(board_count, deadline);
      if (table) action(table->with_goal(get_goal(shape)));
      return table.has_value();
    });
  }

  /// Tries a shallow search first, and loads tables only from the first board that needs them.
  void solve_suboptimally(BoardSpan boards, const ResultCallback<SuboptimalSolution>& on_results);
  /// Returns the best complete table for `board_count` lookups, preloaded unless that count is 0.
  Table get_table(std::uint64_t board_count);
  /// Returns the number of boards sampled.
  std::uint64_t sample_by_depth(const SampleRequest& request, const SampleCallback& visit);

  const Options options;
  const std::shared_ptr<Tables> tables;

 private:
  GoalSpec goal_spec_;
  std::optional<Board> goal_;  // goal_spec_ at the most recently requested shape.
  std::list<BackendProvider> providers_;
  BatchScheduler scheduler_;
};

}  // namespace slidebase
