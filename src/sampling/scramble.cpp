#include "sampling/scramble.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "ranking/lehmer_code.hpp"
#include "sampling/depth_enumeration.hpp"
#include "sampling/guided_random_walk.hpp"
#include "search/deadline.hpp"
#include "search/inline_path.hpp"
#include "util/errors.hpp"
#include "util/memory.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

constexpr std::uint64_t kMaxScrambles = 100'000'000;
/// The trial limit on a table too large to scan, where a trial costs up to a millisecond.
constexpr std::uint64_t kMaxSlowTrials = 500'000;

/// Returns the depth beyond which a BFS on a large board is expected to exceed kMaxBfsBoards.
int get_max_bfs_depth(Shape shape) {
  const int width = std::min(shape.get_row_count(), shape.get_column_count());
  return width == 2 ? 32 : (width == 3 ? 23 : 20);
}

std::string format_depth_range(DepthRange depth_range) {
  if (depth_range.min == depth_range.max) return str_cat("at depth ", depth_range.min);
  return str_cat("at depths ", depth_range.min, " to ", depth_range.max);
}

/// Returns the number of boards to sample. If `request.count` exceeds `population_size`, a
/// per-depth request is truncated, and any other request throws ErrorCode::bad_input.
std::uint64_t resolve_sample_count(std::uint64_t population_size, const SampleRequest& request) {
  if (request.count <= population_size || request.is_per_depth)
    return std::min(request.count, population_size);
  std::string description =
      request.population == SampleRequest::Population::unsolvable ? "unsolvable" : "solvable";
  if (request.population == SampleRequest::Population::deepest)
    description = "at the greatest depth";
  if (request.population == SampleRequest::Population::depth_range)
    description = format_depth_range(request.depth_range);
  throw_bad_input("requested ", format_plural(request.count, "board"), ", but ",
                  population_size == 0 ? "" : "only ", format_thousands(population_size),
                  population_size == 1 ? " is " : " are ", description);
}

/// Returns the number of distinct boards that Random::sample_board() can return, saturating.
std::uint64_t count_population(const Board& goal, bool is_solvable) {
  const int cell_count = goal.get_shape().get_cell_count();
  const std::uint64_t half_factorial =
      cell_count <= kMaxPermutationLength ? kFactorials[cell_count] / 2 : UINT64_MAX;
  if (goal.has_distinct_tiles()) return half_factorial;
  const TileClasses classes(goal);
  const std::vector<std::vector<int>> goal_states = classes.has_interchangeable_tiles()
                                                        ? decltype(goal_states)()
                                                        : classes.enumerate_goal_states();
  // With no interchangeable tiles there are two goal states. If their parities are equal, half
  // the boards are unsolvable. In every other case below, all boards are solvable.
  if (!goal_states.empty() &&
      classes.to_board(goal_states[0]).is_solvable_to(classes.to_board(goal_states[1])))
    return half_factorial;
  if (!is_solvable) return 0;
  // Wildcard tiles keep distinct numbers, and fix_parity() maps every sample to one parity.
  if (!goal.has_duplicates() && classes.has_interchangeable_tiles()) return half_factorial;
  return static_cast<std::uint64_t>(std::min(classes.count_arrangements() + 0.5, 1e18));
}

/// Throws ErrorCode::limit if `request.count` exceeds kMaxScrambles or the memory limit.
void check_sample_size(const Board& goal, const SampleRequest& request,
                       const ExecutionContext& context) {
  if (request.count > kMaxScrambles) {
    throw_error(ErrorCode::limit, "the board count must be at most ",
                format_thousands(kMaxScrambles), ", found ", format_thousands(request.count));
  }
  const std::size_t bytes_per_board = BoardSet(goal.get_shape()).get_bytes_per_board() +
                                      3 * std::size_t{1} * goal.get_shape().get_cell_count();
  require_memory(request.count * bytes_per_board, context.max_memory_bytes,
                 str_cat("sampling ", format_plural(request.count, "board")));
}

/// Samples `items` without replacement, and converts each to a board with `get_board`.
template <class GetBoard>
BoardList sample_from_list(Shape shape, std::vector<std::uint64_t> items,
                           const SampleRequest& request, const GetBoard& get_board) {
  const auto count = static_cast<std::size_t>(resolve_sample_count(items.size(), request));
  Random(request.seed).shuffle_prefix(std::span(items), count);
  BoardList boards(shape);
  for (const std::uint64_t item : std::span(items).first(count)) boards.push_back(get_board(item));
  return boards;
}

/// Samples `depth_range` by BFS. Returns nullopt if that would store more than `max_boards`. Throws
/// ErrorCode::limit if an explicit memory limit stops it earlier, because another method would
/// produce different boards for the same seed.
std::optional<BoardList> sample_by_enumeration(const Board& goal, Metric metric,
                                               DepthRange depth_range, const SampleRequest& request,
                                               const ExecutionContext& context,
                                               std::uint64_t max_boards) {
  const std::uint64_t affordable_count =
      context.max_memory_bytes > 0
          ? context.max_memory_bytes / BoardSet(goal.get_shape()).get_bytes_per_board()
          : max_boards;
  const std::optional<BfsEnumerator> boards = BfsEnumerator::try_enumerate(
      goal, metric, depth_range, context, std::min(max_boards, affordable_count));
  if (!boards && affordable_count < max_boards)
    throw make_bfs_memory_error(affordable_count, depth_range.max, /*option=*/"memory");
  if (!boards) return {};
  std::vector<std::uint64_t> indices(static_cast<std::size_t>(boards->size()));
  std::iota(indices.begin(), indices.end(), 0);
  return sample_from_list(goal.get_shape(), std::move(indices), request,
                          [&](std::uint64_t i) { return (*boards)[i]; });
}

/// Returns the same hash on every platform, so that a seed gives the same boards.
std::uint64_t hash_board(const Board& board) {
  std::uint64_t hash = 0;
  for (int cell = 0; cell < board.get_shape().get_cell_count(); ++cell) {
    hash = (hash + static_cast<std::uint64_t>(board[cell]) + 1) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return hash;
}

/// Calls `sample_board` until it has returned `request.count` distinct boards.
template <class Sampler>
BoardList collect_distinct(const Board& goal, const SampleRequest& request,
                           const ExecutionContext& context, const Sampler& sample_board) {
  const Shape shape = goal.get_shape();
  BoardSet seen(shape, goal.has_duplicates());
  std::set<std::uint64_t> seen_hashes;  // BoardSet supports only packed boards.
  BoardList boards(shape);
  for (std::uint64_t attempt = 1; boards.size() < request.count; ++attempt) {
    if (attempt % 4096 == 0 || !shape.is_packed()) report_progress(context, /*progress=*/{});
    const Board board = sample_board();
    if (shape.is_packed() ? seen.insert(board).is_new
                          : seen_hashes.insert(hash_board(board)).second)
      boards.push_back(board);
  }
  return boards;
}

/// Samples random table indices, and keeps those in `depth_range`. `expected_trials` estimates the
/// number of indices that `request.count` boards require.
BoardList sample_by_rejection(const Table& table, DepthRange depth_range,
                              std::uint64_t expected_trials, const SampleRequest& request,
                              const ExecutionContext& context) {
  Random random(request.seed);
  std::vector<std::uint64_t> hits;
  std::size_t next_hit = 0;
  std::uint64_t trial_count = 0;
  return collect_distinct(table.get_goal(), request, context, [&] {
    while (next_hit == hits.size()) {
      report_progress(context, /*progress=*/{});
      hits.resize(
          static_cast<std::size_t>(std::clamp<std::uint64_t>(expected_trials / 4, 8, 4096)));
      for (std::uint64_t& index : hits) index = random.uniform_below(table.get_info().index_count);
      // With a valid histogram, this has probability e^-64. A corrupt one could loop forever.
      if ((trial_count += hits.size()) / 64 > expected_trials + 64) {
        throw_error(ErrorCode::damaged, table.get_info().name,
                    " is damaged: the depth histogram does not match the entries");
      }
      table.filter_by_depth(depth_range, hits);
      next_hit = 0;
    }
    return table.unrank_board(hits[next_hit++]);
  });
}

}  // namespace

SampleRequest make_single_depth_request(const SampleRequest& request, int depth) {
  constexpr std::uint64_t kSeedStride = 0x9E3779B97F4A7C15;  // Gives each depth its own seed.
  SampleRequest result = request;
  result.depth_range = {depth, depth};
  if (result.seed) *result.seed += kSeedStride * static_cast<std::uint64_t>(depth);
  return result;
}

BoardList scramble_by_parity(const Board& goal, const SampleRequest& request,
                             const ExecutionContext& context) {
  // Called only to throw if `request.count` exceeds the population.
  resolve_sample_count(
      count_population(goal, request.population == SampleRequest::Population::solvable), request);
  check_sample_size(goal, request, context);
  Random random(request.seed);
  const bool is_solvable = request.population == SampleRequest::Population::solvable;
  return collect_distinct(goal, request, context,
                          [&] { return random.sample_board(goal, is_solvable); });
}

BoardList scramble_by_table(const Table& table, const SampleRequest& original_request,
                            const ExecutionContext& context) {
  const TableInfo& info = table.get_info();
  SampleRequest request = original_request;
  const DepthRange depth_range = request.population == SampleRequest::Population::deepest
                                     ? DepthRange{info.radius, info.radius}
                                     : request.depth_range;
  const std::uint64_t population_size = count_boards_in_range(table, depth_range);
  request.count = resolve_sample_count(population_size, request);
  check_sample_size(table.get_goal(), request, context);
  if (request.count == 0) return BoardList(table.get_shape());

  // When sampling most of the population, the last boards take the most trials (coupon collector).
  const std::uint64_t expected_trials = info.state_count / population_size * request.count *
                                        (request.count > population_size / 2 ? 16 : 1);
  // Uses BFS if it stores few boards relative to expected_trials; else a full list if the file has
  // one or a scan reads no more states than the trials would; else rejection sampling.
  const bool is_stored = depth_range.min >= info.min_stored_depth;
  const std::uint64_t max_bfs_boards = can_scan(table) ? expected_trials / 8 : expected_trials * 8;
  if (!is_stored && count_boards_in_range(table, {0, depth_range.max}) <=
                        std::min(kMaxBfsBoards, max_bfs_boards)) {
    if (std::optional<BoardList> boards = sample_by_enumeration(
            table.get_goal(), info.metric, depth_range, request, context, kMaxBfsBoards))
      return std::move(*boards);
  }
  if (is_stored || (can_scan(table) && expected_trials >= info.state_count)) {
    require_memory(population_size * sizeof(std::uint64_t), context.max_memory_bytes,
                   str_cat("listing ", format_plural(population_size, "board")));
    std::vector<std::uint64_t> all_indices;
    all_indices.reserve(static_cast<std::size_t>(population_size));
    for_each_index_block(table, depth_range, context, [&](std::span<const std::uint64_t> indices) {
      all_indices.insert(all_indices.end(), indices.begin(), indices.end());
    });
    return sample_from_list(table.get_shape(), std::move(all_indices), request,
                            [&](std::uint64_t index) { return table.unrank_board(index); });
  }
  if (!can_scan(table) && expected_trials > kMaxSlowTrials) {
    throw_error(ErrorCode::limit, "only one board in ",
                format_thousands(info.state_count / population_size),
                " has the requested depth, so sampling needs about ",
                format_thousands(expected_trials), " trials; the limit on a ",
                table.get_shape().str(), " table is ", format_thousands(kMaxSlowTrials));
  }
  return sample_by_rejection(table, depth_range, expected_trials, request, context);
}

BoardList find_hardest_boards(const Table& table, const ExecutionContext& context) {
  constexpr std::uint64_t kMaxSampleSize = 256;
  const TableInfo& info = table.get_info();
  const std::uint64_t board_count = info.state_counts.back();
  if (info.min_stored_depth > info.radius && (board_count > kMaxSampleSize || !can_scan(table))) {
    const std::uint64_t affordable_count = kMaxSlowTrials / (info.state_count / board_count);
    const SampleRequest request{.count = std::min(kMaxSampleSize, affordable_count),
                                .population = SampleRequest::Population::deepest,
                                .seed = 0};
    return scramble_by_table(table, request, context);
  }
  BoardList boards(table.get_shape());
  for_each_index_block(table, {info.radius, info.radius}, context,
                       [&](std::span<const std::uint64_t> indices) {
                         for (const std::uint64_t index : indices)
                           boards.push_back(table.unrank_board(index));
                       });
  return boards;
}

std::optional<BoardList> scramble_by_bfs(const Board& goal, const SampleRequest& request,
                                         const Options& options, const ExecutionContext& context) {
  const Shape shape = goal.get_shape();
  if (request.population == SampleRequest::Population::deepest)
    throw_error(ErrorCode::limit,
                "depth 'max' requires a complete table, and none is available for ", shape.str());
  if (!shape.is_packed())
    throw_error(ErrorCode::limit, "sampling by depth supports at most ", kMaxPackedCells,
                " cells, found ", shape.get_cell_count());
  if (request.depth_range.min > kMaxSearchDepth)
    throw_error(ErrorCode::limit, "the depth must be at most ", kMaxSearchDepth, ", found ",
                request.depth_range.min);
  check_sample_size(goal, request, context);
  if (request.depth_range.max > get_max_bfs_depth(shape)) return {};

  // Random walks are slow to cover most of a population, so a small population is enumerated.
  constexpr std::uint64_t kBfsBoardsPerSample = 64;
  const std::uint64_t max_boards =
      options.quick ? (request.count + 64) * kBfsBoardsPerSample : kMaxBfsBoards;
  return sample_by_enumeration(goal, options.move_format.metric, request.depth_range, request,
                               context, std::min(max_boards, kMaxBfsBoards));
}

void scramble_by_search(const Board& goal, const SampleRequest& request, const Options& options,
                        double spent_seconds, const DepthTest& test_depth,
                        const std::function<void(const Board&)>& visit) {
  constexpr std::uint64_t kMaxBatchSize = 32;
  const auto [min_depth, max_depth] = request.depth_range;
  Random random(request.seed);
  GuidedRandomWalk random_walk(goal, options.move_format.metric);
  const auto sample_candidate = [&, min_length = min_depth,
                                 max_length = std::min(max_depth, kMaxSearchDepth)] {
    if (!options.quick) return random.sample_board(goal, /*is_solvable=*/true);
    return random_walk.sample_board(
        min_length + static_cast<int>(random.uniform_below(max_length - min_length + 1)), random);
  };

  BoardSet accepted(goal.get_shape(), goal.has_duplicates());
  BoardList candidates;
  Deadline next_board_deadline(options.timeout - spent_seconds);
  next_board_deadline.start();
  const auto on_results = [&](std::size_t i, std::span<const std::optional<bool>> results) {
    for (const std::optional<bool> is_in_range : results) {
      const Board board = candidates.view()[i++];
      random_walk.record_result(is_in_range == true);
      if (is_in_range == true && accepted.insert(board).is_new) {
        visit(board);
        spent_seconds = 0;
        next_board_deadline = Deadline(options.timeout);
        next_board_deadline.start();
      } else if (!is_in_range || next_board_deadline.is_expired()) {
        throw Error(
            ErrorCode::limit,
            str_cat("found only ", accepted.size(), " of ", format_plural(request.count, "board"),
                    " ", format_depth_range(request.depth_range), " within the timeout"),
            /*option=*/options.quick ? "" : "scramble");
      }
    }
  };
  while (accepted.size() < request.count) {
    report_progress(options.context,
                    {Progress::Stage::solving,
                     static_cast<double>(accepted.size()) / static_cast<double>(request.count)});
    candidates.clear(goal.get_shape());
    while (candidates.size() < std::min(request.count - accepted.size(), kMaxBatchSize))
      candidates.push_back(sample_candidate());
    // The candidates share the time already spent on the next board.
    const double timeout_seconds =
        options.timeout - (spent_seconds + next_board_deadline.get_elapsed_seconds()) /
                              static_cast<double>(candidates.size());
    // A walk cannot exceed max_depth, so omitting that test saves the most expensive iteration.
    test_depth(candidates.view(), {min_depth, options.quick ? INT_MAX : max_depth}, timeout_seconds,
               on_results);
  }
}

}  // namespace slidebase
