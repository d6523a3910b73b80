#include "table/shortest_path_dag.hpp"
#include "table/table_data.hpp"

namespace slidebase {
namespace {

/// Implements the `Dag` interface of shortest_path_dag.hpp.
struct Mod3Dag {
  using Node = StateIndexer::Node;

  const Mod3Reader& reader;

  Node rank_board(const Board& board) const { return reader.get_indexer().rank_board(board); }
  std::uint64_t get_index(const Node& node) const { return reader.get_indexer().get_index(node); }
  bool is_goal(const Node& node) const { return reader.get_indexer().is_goal(node); }
  /// Skips nothing: this encoding has no cached solution counts to identify forced moves.
  static int skip_forced_moves(Node&, MoveSequence&) { return 0; }
  [[noreturn]] void throw_corruption() const { reader.throw_corruption(); }

  /// Calls visit(move, next) for each legal move from `node`, until `visit` returns false.
  template <class Visitor>
  void for_each_successor(const Node& node, MoveOrder order, const Visitor& visit) const {
    for (const Move direction : order) {
      Node next = node;
      for (MultiTileMove move(direction); move.tile_count <= reader.get_max_tiles_per_move() &&
                                          reader.get_indexer().try_move(next, direction);
           ++move.tile_count) {
        if (!visit(move, next)) return;
      }
    }
  }

  template <class Visitor>
  void for_each_child(const Node& node, int distance, MoveOrder order, const Visitor& visit) const {
    for_each_successor(node, order, [&](MultiTileMove move, const Node& next) {
      return reader.read_entry(get_index(next)) != decrement_mod3(distance % 3) ||
             visit(move, next);
    });
  }
};

/// Reads the encoding `thirds`. Every query needs a descent to the goal, because an entry gives
/// only the distance modulo 3.
class Mod3TableReader final : public TableReader {
 public:
  explicit Mod3TableReader(const TableData& data) : data_(data) {}

  /// Unused, because each Mod3Reader derives its own mapping from the goal.
  TileLabels make_labels(const Board&) const override { return {}; }

  int distance(Goal goal, std::span<const Tile> tiles) const override {
    const std::vector<int> cells(tiles.begin(), tiles.end());
    const Board board = Board::make_with_duplicates(goal.board.get_shape(), cells);
    return prepare_reader(goal, /*board_count=*/1).solve(board).distance;
  }

  std::optional<MoveSequence> solve(Goal goal, const Board& board, MoveOrder order) const override {
    SolveResult result = prepare_reader(goal, /*board_count=*/1).solve(board, order);
    if (result.status != SearchStatus::solved) return {};
    return std::move(result.moves);
  }

  CountResult count(Goal goal, const Board& board) const override {
    const Mod3Reader reader = prepare_reader(goal, /*board_count=*/1);
    const Mod3Dag dag{reader};
    CountResult result{reader.solve(board)};
    if (result.status == SearchStatus::solved)
      result.solution_count = count_optimal_paths(dag, dag.rank_board(board), result.distance);
    return result;
  }

  void for_each_solution(Goal goal, const Board& board, MoveOrder order,
                         const std::function<bool(const MoveSequence&)>& visit) const override {
    const Mod3Reader reader = prepare_reader(goal, /*board_count=*/1);
    const Mod3Dag dag{reader};
    MoveSequence path;
    if (const SolveResult first = reader.solve(board); first.status == SearchStatus::solved)
      enumerate_optimal_paths(dag, dag.rank_board(board), first.distance, order, path, visit);
  }

  int count_optimal_prefix_moves(Goal, const Board&, const MoveSequence&) const override {
    throw_error(ErrorCode::mismatch, data_.get_info().name,
                " has the encoding thirds: expected moves or bits");
  }

  Board unrank_board(Goal goal, std::uint64_t index) const override {
    const StateIndexer::GoalView view(*data_.get_mod3_indexer(), goal.board);
    return view.get_tile_classes().fix_parity(view.unrank_board(index));
  }

  void filter_by_depth(Goal goal, DepthRange range,
                       std::vector<std::uint64_t>& indices) const override {
    const Mod3Reader reader = prepare_reader(goal, indices.size());
    const bool is_full_range = range.min <= 0 && range.max >= data_.get_info().radius;
    std::erase_if(indices, [&](std::uint64_t index) {
      const auto entry = static_cast<int>(reader.read_entry(index));
      // The entry alone rejects a state if no distance in `range` has its value modulo 3.
      if (entry == kMod3Unreachable || (entry + 3 - range.min % 3) % 3 > range.max - range.min)
        return true;
      return !is_full_range &&
             !range.contains(reader.solve(reader.get_indexer().unrank_board(index)).distance);
    });
  }

  BatchCost get_batch_cost(bool) const override { return {data_.get_info().radius, kBlockSize}; }

  void distance_block(Goal goal, BoardSpan boards, int* out) const override {
    std::vector<SolveResult> results(boards.size());
    solve_block(goal, boards, /*order=*/{}, results.data());
    for (const SolveResult& result : results) *out++ = result.distance;
  }

  void solve_block(Goal goal, BoardSpan boards, MoveOrder order, SolveResult* out) const override {
    data_.make_mod3_reader(goal.board).solve(boards, order, out);
  }

  void hint_block(Goal goal, BoardSpan boards, HintResult* out) const override {
    const Mod3Reader reader = data_.make_mod3_reader(goal.board);
    std::vector<SolveResult> results(boards.size());
    reader.solve(boards, /*order=*/{}, results.data());
    for (std::size_t i = 0; i < boards.size(); ++i)
      out[i] = make_hint(reader, boards[i], results[i]);
  }

 private:
  /// Returns a reader for `goal`, after hinting the reads of `board_count` descents.
  Mod3Reader prepare_reader(Goal goal, std::size_t board_count) const {
    data_.get_frame_cache().hint_read_count(board_count * data_.get_info().radius, /*context=*/{});
    return data_.make_mod3_reader(goal.board);
  }

  /// `result` must be the result of reader.solve(board).
  static HintResult make_hint(const Mod3Reader& reader, const Board& board,
                              const DistanceResult& result) {
    HintResult hint{result};
    if (hint.status != SearchStatus::solved) return hint;
    const Mod3Dag dag{reader};
    const auto record_successor = [&](MultiTileMove move, const StateIndexer::Node& next) {
      const int delta = get_mod3_delta(hint.distance % 3, reader.read_entry(dag.get_index(next)));
      hint.set_distance_after(move, hint.distance + delta);
      return true;
    };
    dag.for_each_successor(dag.rank_board(board), /*order=*/{}, record_successor);
    return hint;
  }

  const TableData& data_;
};

}  // namespace

std::unique_ptr<const TableReader> make_mod3_table_reader(const TableData& data) {
  return std::make_unique<const Mod3TableReader>(data);
}

}  // namespace slidebase
