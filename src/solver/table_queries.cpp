// The queries that sample, count or list boards, mostly from a complete table.

#include "sampling/depth_enumeration.hpp"
#include "sampling/scramble.hpp"
#include "solver/solver_impl.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

void emit_samples(const BoardList& boards, std::optional<int> distance,
                  const Solver::SampleCallback& visit) {
  const BoardSpan view = boards.view();
  for (std::size_t i = 0; i < view.size(); ++i) visit(view[i], distance);
}

}  // namespace

std::uint64_t Solver::Impl::sample_by_depth(const SampleRequest& request,
                                            const SampleCallback& visit) {
  using SampleSource = TableSelectionPolicy::SampleSource;
  const Board target = get_goal(options.get_default_shape());
  const TableSelectionPolicy policy = make_policy(target);
  const SampleSource source = policy.select_sample_source(request);
  Deadline deadline(policy.compute_required_work_timeout(
      options.timeout * static_cast<double>(std::max<std::uint64_t>(request.count, 1))));
  const ExecutionContext context = deadline.limit_context(options.context);

  std::optional<BoardList> boards;
  if (source != SampleSource::search) {
    run_with_table(target.get_shape(), request.count, deadline, [&](const Table& table) {
      boards = scramble_by_table(table, request, context);
    });
  }
  if (!boards && source == SampleSource::table)
    throw get_provider(target.get_shape()).make_missing_table_error();
  if (!boards) boards = scramble_by_bfs(target, request, options, context);

  std::optional<int> distance;
  if (request.depth_range.min == request.depth_range.max) distance = request.depth_range.min;
  if (boards) {
    emit_samples(*boards, distance, visit);
    return boards->size();
  }
  const auto test_depth = [this](BoardSpan candidates, DepthRange depth_range,
                                 double timeout_seconds,
                                 const ResultCallback<std::optional<bool>>& on_results) {
    run_per_board(candidates, timeout_seconds, on_results,
                  [&](const SolverBackend& backend, std::size_t i, SearchBudget& budget) {
                    return is_distance_in_range(depth_range, candidates[i], backend, budget);
                  });
  };
  scramble_by_search(target, request, options, deadline.get_elapsed_seconds(), test_depth,
                     [&](const Board& board) { visit(board, distance); });
  return request.count;
}

void Solver::scramble(const SampleRequest& request, const SampleCallback& visit) {
  if (!request.has_depth()) {
    if (request.is_per_depth) throw_bad_input("sampling at each depth requires a depth range");
    return emit_samples(scramble_by_parity(get_goal(), request, get_options().context),
                        /*distance=*/{}, visit);
  }
  if (!request.is_per_depth || request.population == SampleRequest::Population::deepest) {
    impl_->sample_by_depth(request, visit);
    return;
  }
  for (int depth = request.depth_range.min; depth <= request.depth_range.max && request.count > 0;
       ++depth) {
    // A depth with no boards is above the maximum distance.
    if (impl_->sample_by_depth(make_single_depth_request(request, depth), visit) == 0) break;
  }
}

BoardList Solver::scramble(const SampleRequest& request) {
  if (!request.has_depth() && !request.is_per_depth)
    return scramble_by_parity(get_goal(), request, get_options().context);
  BoardList boards(get_goal().get_shape());
  scramble(request, [&boards](const Board& board, std::optional<int>) { boards.push_back(board); });
  return boards;
}

// Options::timeout is per board, so it does not apply to the queries about a whole puzzle.
Table Solver::Impl::get_table(std::uint64_t board_count) {
  const Shape shape = options.get_default_shape();
  Deadline no_deadline(SearchBudget::kNoTimeout);
  std::optional<Table> result;
  run_with_table(shape, board_count, no_deadline, [&](const Table& table) {
    if (board_count > 0) table.preload(options.context);
    result = table;
  });
  if (!result) throw get_provider(shape).make_missing_table_error();
  return *result;
}

Table Solver::get_table() { return impl_->get_table(/*board_count=*/0); }
Table Solver::load_table() { return impl_->get_table(/*board_count=*/1); }

DepthHistogram Solver::count_states_by_depth(int depth) {
  const Metric metric = get_options().get_metric();
  if (!impl_->make_policy(get_goal()).should_count_with_table()) {
    const ExecutionContext context{/*thread_count=*/1,
                                   get_tables()->get_available_bytes(get_options().context),
                                   get_options().context.on_progress};
    return {get_goal(), metric, BfsEnumerator::count_by_depth(get_goal(), metric, depth, context)};
  }
  TableInfo info = get_table().get_info();
  info.state_counts.resize(std::min(info.radius, depth) + 1);
  return {get_goal(), info.metric, info.state_counts};
}

void Solver::for_each_board(DepthRange depth_range, const std::function<void(BoardSpan)>& visit) {
  // A nonzero count preloads the table, which detects corruption before any board is emitted.
  const std::uint64_t board_count = count_boards_in_range(get_table(), depth_range);
  slidebase::for_each_board_block(impl_->get_table(board_count + 1), depth_range,
                                  get_options().context, visit);
}

}  // namespace slidebase
