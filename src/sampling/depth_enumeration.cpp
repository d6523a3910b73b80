#include "sampling/depth_enumeration.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "puzzle/neighbors.hpp"
#include "util/errors.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

constexpr std::uint64_t kBoardsPerBlock = 1 << 13;

/// Returns an underestimate of the boards within `max_depth`, extrapolated from the level sizes in
/// `counts`, or 0 if they are too small. Growth slows as the levels fill the state space, so only
/// half of the observed growth is assumed.
double predict_board_count(std::span<const std::uint64_t> counts, int max_depth) {
  constexpr std::uint64_t kMinLevelSize = 20'000;
  constexpr int kMaxPredictedDepth = 500;
  if (counts.size() < 3 || counts.back() < kMinLevelSize) return 0;
  const auto last_level_size = static_cast<double>(counts.back());
  // The growth factor per level, as the geometric mean over the last two levels.
  const double growth = std::sqrt(last_level_size / static_cast<double>(counts[counts.size() - 3]));
  double board_count = last_level_size;
  for (auto level = std::ssize(counts); level <= std::min(max_depth, kMaxPredictedDepth); ++level)
    board_count *= (1 + growth) / 2;
  return board_count;
}

}  // namespace

BfsEnumerator::BfsEnumerator(const Board& goal)
    : classes_(goal), boards_(goal.get_shape(), /*allows_duplicates=*/!goal.has_distinct_tiles()) {
  for (const std::vector<int>& goal_state : classes_.enumerate_goal_states())
    boards_.insert(goal.has_distinct_tiles()
                       ? goal
                       : Board::make_with_duplicates(goal.get_shape(), goal_state));
}

bool BfsEnumerator::expand_level(Metric metric, const ExecutionContext& context,
                                 std::uint64_t max_boards) {
  for (const BoardSet::Id level_end = boards_.size(); expanded_count_ < level_end;
       ++expanded_count_) {
    if (expanded_count_ % kBoardsPerBlock == 0) report_progress(context, /*progress=*/{});
    Board board = boards_[expanded_count_];
    for_each_neighbor(board, metric, /*order=*/{}, [&](MultiTileMove) {
      boards_.insert(board);
      return true;
    });
    if (boards_.size() > max_boards) return false;
  }
  return true;
}

std::optional<BfsEnumerator> BfsEnumerator::try_enumerate(const Board& goal, Metric metric,
                                                          DepthRange depth_range,
                                                          const ExecutionContext& context,
                                                          std::uint64_t max_boards) {
  BfsEnumerator enumerator(goal);
  for (int depth = 1; depth <= depth_range.max && enumerator.get_frontier_size() > 0; ++depth) {
    if (depth <= depth_range.min) enumerator.first_id_ = enumerator.boards_.size();
    if (!enumerator.expand_level(metric, context, max_boards)) return {};
  }
  return enumerator;
}

std::vector<std::uint64_t> BfsEnumerator::count_by_depth(const Board& goal, Metric metric,
                                                         int max_depth,
                                                         const ExecutionContext& context) {
  if (!goal.get_shape().is_packed())
    throw_error(ErrorCode::limit, "counting by depth supports at most ", kMaxPackedCells,
                " cells, found ", goal.get_shape().get_cell_count());
  BfsEnumerator enumerator(goal);
  const auto max_boards = std::min<std::uint64_t>(
      context.max_memory_bytes / enumerator.boards_.get_bytes_per_board(), INT_MAX);
  // predict_board_count() overestimates once the levels approach the size of the state space, so
  // it is ignored if the state space is less than 16 times `max_boards`.
  const bool may_all_fit =
      enumerator.classes_.count_arrangements() < 16.0 * static_cast<double>(max_boards);
  std::vector<std::uint64_t> counts;
  while (enumerator.get_frontier_size() > 0) {
    counts.push_back(enumerator.get_frontier_size());
    if (std::ssize(counts) > max_depth) break;
    const bool will_exceed_limit =
        !may_all_fit && predict_board_count(counts, max_depth) > static_cast<double>(max_boards);
    if (will_exceed_limit || !enumerator.expand_level(metric, context, max_boards))
      throw make_bfs_memory_error(max_boards, max_depth, /*option=*/"depth_histogram");
  }
  return counts;
}

Board BfsEnumerator::operator[](std::uint64_t i) const {
  Board board = boards_[static_cast<BoardSet::Id>(first_id_ + i)];
  if (classes_.get_goal().has_distinct_tiles()) return board;
  // `board` holds class ids. Assigning tile numbers to wildcards may give the unsolvable parity.
  return classes_.fix_parity(
      classes_.to_board(std::vector<int>(board.tiles().begin(), board.tiles().end())));
}

Error make_bfs_memory_error(std::uint64_t max_boards, int max_depth, std::string_view option) {
  return {ErrorCode::limit,
          str_cat("more than ", format_thousands(max_boards), " boards are within ",
                  format_plural(max_depth, "move"), ", which exceeds the memory limit"),
          option};
}

std::uint64_t count_boards_in_range(const Table& table, DepthRange depth_range) {
  std::uint64_t board_count = 0;
  for (int depth = 0; depth <= table.get_info().radius; ++depth) {
    if (depth_range.contains(depth)) board_count += table.get_info().state_counts[depth];
  }
  return board_count;
}

bool can_scan(const Table& table) { return table.get_info().state_count <= std::uint64_t{1} << 28; }

void for_each_index_block(const Table& table, DepthRange depth_range,
                          const ExecutionContext& context,
                          const std::function<void(std::span<const std::uint64_t>)>& visit) {
  const TableInfo& info = table.get_info();
  if (depth_range.min >= info.min_stored_depth) {
    for (int depth = depth_range.min; depth <= std::min(depth_range.max, info.radius); ++depth) {
      visit(table.get_deepest_indices(depth));
    }
    return;
  }
  table.preload(context);
  std::vector<std::uint64_t> indices;
  for (std::uint64_t first = 0; first < info.index_count; first += kBoardsPerBlock) {
    report_progress(context, {Progress::Stage::solving,
                              static_cast<double>(first) / static_cast<double>(info.index_count)});
    indices.resize(static_cast<std::size_t>(std::min(kBoardsPerBlock, info.index_count - first)));
    std::iota(indices.begin(), indices.end(), first);
    table.filter_by_depth(depth_range, indices);
    visit(indices);
  }
}

void for_each_board_block(const Table& table, DepthRange depth_range,
                          const ExecutionContext& context,
                          const std::function<void(BoardSpan)>& visit) {
  BoardList block;
  const auto emit_blocks = [&](std::uint64_t count, const auto& get_board) {
    for (std::uint64_t first = 0; first < count; first += kBoardsPerBlock) {
      block.clear(table.get_shape());
      for (std::uint64_t i = first; i < std::min(count, first + kBoardsPerBlock); ++i) {
        block.push_back(get_board(i));
      }
      visit(block.view());
    }
  };

  // BFS stores every board up to `depth_range.max`, and a scan reads every state. BFS is used only
  // if it visits a small fraction of the states.
  if (count_boards_in_range(table, {0, depth_range.max}) <=
      std::min(kMaxBfsBoards, table.get_info().state_count / 64)) {
    if (const auto enumerator = BfsEnumerator::try_enumerate(
            table.get_goal(), table.get_info().metric, depth_range, context)) {
      return emit_blocks(enumerator->size(), [&](std::uint64_t i) { return (*enumerator)[i]; });
    }
  }
  if (depth_range.min < table.get_info().min_stored_depth && !can_scan(table)) {
    const std::uint64_t board_count = count_boards_in_range(table, depth_range);
    throw_error(ErrorCode::limit, "the depth range has ", format_thousands(board_count),
                " boards, about ",
                format_byte_size(static_cast<double>(board_count) *
                                 (table.get_goal().str().size() * 2 + 8)),
                " as text; a ", table.get_shape().str(), " table can list only its shallowest ",
                format_thousands(kMaxBfsBoards), " boards, and the boards at depth ",
                table.get_info().min_stored_depth, " or more");
  }
  for_each_index_block(table, depth_range, context, [&](std::span<const std::uint64_t> indices) {
    emit_blocks(indices.size(), [&](std::uint64_t i) { return table.unrank_board(indices[i]); });
  });
}

}  // namespace slidebase
