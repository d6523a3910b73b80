#include <algorithm>

#include "solver/solver_backend.hpp"

namespace slidebase {
namespace {

constexpr std::size_t kTableBlockSize = 512;

DistanceResult to_distance_result(int distance) {
  return {distance == kUnsolvable ? SearchStatus::unsolvable : SearchStatus::solved, distance};
}

/// Answers queries from a complete table, and never consumes the budget.
class TableBackend final : public SolverBackend {
 public:
  TableBackend(Table table, MoveOrder order) : table_(std::move(table)), order_(order) {}

  const Board& get_goal() const override { return table_.get_goal(); }
  Metric get_metric() const override { return table_.get_info().metric; }

  // A small `moves` or `bits` table answers a batch in less time than starting threads takes.
  Traits get_traits() const override {
    return {.block_size = kTableBlockSize,
            .is_parallel = table_.get_info().state_count > 1 << 20 || is_mod3_encoded(),
            .seconds_per_board = 5e-7,
            .seconds_per_node = 0};
  }

  void prepare_batch(std::size_t board_count, const ExecutionContext& context) const override {
    // Preload if the batch has more than one board per 32 KiB of the file.
    if (board_count > 1 && board_count > table_.get_info().file_bytes >> 15)
      table_.preload(context);
  }

  void distances(BoardSpan boards, std::span<DistanceResult> out, SearchBudget&) const override {
    std::array<int, kTableBlockSize> distances;
    table_.distances(boards, distances);
    std::transform(distances.begin(), distances.begin() + out.size(), out.begin(),
                   to_distance_result);
  }
  void solve(BoardSpan boards, std::span<SolveResult> out, SearchBudget&) const override {
    table_.solve(boards, out, order_);
  }
  void hints(BoardSpan boards, std::span<HintResult> out, SearchBudget&) const override {
    table_.hints(boards, out);
  }

  DistanceResult distance(const Board& board, DepthRange, SearchBudget&) const override {
    return to_distance_result(table_.distance(board));
  }
  CountResult count(const Board& board, SearchBudget&) const override {
    return table_.count(board);
  }

  DistanceResult for_each_solution(
      const Board& board, SearchBudget&,
      const std::function<bool(const MoveSequence&)>& visit) const override {
    int length = kUnsolvable;
    table_.for_each_solution(board, order_, [&](const MoveSequence& path) {
      length = path.count_moves(get_metric());
      return visit(path);
    });
    return to_distance_result(length);
  }

  int find_first_wasted_move(const Board& board, int distance, const ReplayResult& replay,
                             SearchBudget& budget) const override {
    // Table::count_optimal_prefix_moves() does not support the encoding `thirds`.
    if (is_mod3_encoded())
      return SolverBackend::find_first_wasted_move(board, distance, replay, budget);
    return table_.count_optimal_prefix_moves(board, replay.steps) + 1;
  }

 private:
  bool is_mod3_encoded() const { return table_.get_info().encoding == Encoding::thirds; }

  Table table_;
  MoveOrder order_;
};

}  // namespace

std::unique_ptr<SolverBackend> make_table_backend(const Table& table, MoveOrder order) {
  return std::make_unique<TableBackend>(table, order);
}

}  // namespace slidebase
