#pragma once

#include <functional>

#include "slidebase/solver.hpp"

/// Sampling of distinct boards. The method and the boards depend only on the request and the
/// puzzle, never on the table encoding, the platform or timing.
namespace slidebase {

/// Returns the part of the per-depth `request` for `depth`, with a seed derived from `depth`.
SampleRequest make_single_depth_request(const SampleRequest& request, int depth);

/// Samples the solvable or the unsolvable boards, exactly uniformly.
BoardList scramble_by_parity(const Board& goal, const SampleRequest& request,
                             const ExecutionContext& context);
/// Samples the boards at the requested depths of a complete table, exactly uniformly.
BoardList scramble_by_table(const Table& table, const SampleRequest& request,
                            const ExecutionContext& context);

/// Samples by depth without a complete table, exactly uniformly. Returns nullopt if too many boards
/// are within the depth to enumerate, and throws ErrorCode::limit if scramble_by_search() does not
/// support the request either. `context` overrides `options.context`.
std::optional<BoardList> scramble_by_bfs(const Board& goal, const SampleRequest& request,
                                         const Options& options, const ExecutionContext& context);

/// Reports to `on_results` whether each board's distance is in the range, or nullopt if that is
/// unknown after `timeout_seconds` per board.
using DepthTest =
    std::function<void(BoardSpan, DepthRange, double timeout_seconds,
                       const Solver::ResultCallback<std::optional<bool>>& on_results)>;

/// Rejection sampling by search. The candidates are uniform boards or, with `options.quick`, the
/// ends of guided random walks. Throws ErrorCode::limit if no board is accepted for
/// `options.timeout` seconds, of which `spent_seconds` have already passed for the first board.
void scramble_by_search(const Board& goal, const SampleRequest& request, const Options& options,
                        double spent_seconds, const DepthTest& test_depth,
                        const std::function<void(const Board&)>& visit);

/// Returns the boards at the table's radius. If the file does not list them, and there are more
/// than 256 or the table is too large to scan, returns a fixed sample of at most 256.
BoardList find_hardest_boards(const Table& table, const ExecutionContext& context = {});

}  // namespace slidebase
