#include "slidebase/table.hpp"

#include <algorithm>

#include "table/entry_decoder.hpp"
#include "table/random_access_file.hpp"
#include "table/table_data.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

/// Returns the reader of `table`. Throws ErrorCode::mismatch unless the table has shape `shape`.
const TableReader& get_reader(const Table& table, Shape shape) {
  if (shape != table.get_shape()) table.get_impl().throw_mismatch(shape);
  return table.get_impl().get_reader();
}

void require_index(const Table& table, std::uint64_t index) {
  if (index >= table.get_info().index_count)
    throw_bad_input("state index ", std::to_string(index), " is out of range: expected less than ",
                    table.get_info().index_count);
}

/// Validates a batch query whose output has `capacity` elements, and calls
/// on_block(block, first_board_index) for each block of `boards`, in parallel if there are many.
/// `needs_moves` is true if the query extracts whole solutions, which costs more per board.
void for_each_block(const Table& table, BoardSpan boards, std::size_t capacity, bool needs_moves,
                    const ExecutionContext& context,
                    const std::function<void(BoardSpan, std::size_t)>& on_block) {
  const TableReader::BatchCost cost =
      get_reader(table, boards.get_shape()).get_batch_cost(needs_moves);
  if (capacity < boards.size())
    throw_bad_input("the output has capacity for ", capacity, " of ", boards.size(), " results");
  table.get_impl().get_frame_cache().hint_read_count(
      std::uint64_t{boards.size()} * cost.reads_per_board, context);

  const auto run_job = [&](std::size_t first, std::size_t end) {
    for (; first < end; first += TableReader::kBlockSize)
      on_block(boards.slice(first, std::min(end - first, TableReader::kBlockSize)), first);
  };
  if (boards.size() <= cost.boards_per_job) return run_job(/*first=*/0, boards.size());
  parallel_for_ranges(boards.size(), cost.boards_per_job, context, Progress::Stage::solving,
                      run_job);
}

}  // namespace

double TableInfo::compute_mean_distance() const {
  std::uint64_t sum = 0;
  for (std::size_t depth = 0; depth < state_counts.size(); ++depth)
    sum += depth * state_counts[depth];
  return static_cast<double>(sum) / static_cast<double>(state_count);
}

Table::Table(std::shared_ptr<const Impl> impl, const Board& goal)
    : impl_(std::move(impl)), goal_(goal), tile_labels_(impl_->get_reader().make_labels(goal)) {}

Table Table::open(std::unique_ptr<RandomAccessFile> source, const ExecutionContext& context) {
  return AnyTable::open(std::move(source), context).get_complete_table();
}

Table Table::from_bytes(std::vector<std::uint8_t> bytes, const ExecutionContext& context) {
  return open(open_memory_file(std::move(bytes)), context);
}

const TableInfo& Table::get_info() const { return impl_->get_info(); }

bool Table::supports_goal(const Board& goal) const { return is_equivalent_goal(goal, goal_); }

Table Table::with_goal(const Board& goal) const {
  if (!supports_goal(goal)) impl_->throw_mismatch(goal);
  return {impl_, goal};
}

void Table::preload(const ExecutionContext& context) const {
  if (impl_->get_frame_cache().fits_in_memory()) impl_->get_frame_cache().load_all(context);
}

int Table::distance(const Board& board) const {
  return get_reader(*this, board.get_shape()).distance({goal_, tile_labels_}, board.tiles());
}

int Table::distance(std::span<const Tile> tiles) const {
  return impl_->get_reader().distance({goal_, tile_labels_}, tiles);
}

std::optional<MoveSequence> Table::solve(const Board& board, MoveOrder order) const {
  return get_reader(*this, board.get_shape()).solve({goal_, tile_labels_}, board, order);
}

HintResult Table::hint(const Board& board) const {
  HintResult result;
  get_reader(*this, board.get_shape()).hint_block({goal_, tile_labels_}, BoardSpan(board), &result);
  return result;
}

CountResult Table::count(const Board& board) const {
  return get_reader(*this, board.get_shape()).count({goal_, tile_labels_}, board);
}

void Table::for_each_solution(const Board& board, MoveOrder order,
                              const std::function<bool(const MoveSequence&)>& visit) const {
  get_reader(*this, board.get_shape())
      .for_each_solution({goal_, tile_labels_}, board, order, visit);
}

int Table::count_optimal_prefix_moves(const Board& board, const MoveSequence& moves) const {
  return get_reader(*this, board.get_shape())
      .count_optimal_prefix_moves({goal_, tile_labels_}, board, moves);
}

void Table::distances(BoardSpan boards, std::span<int> out, const ExecutionContext& context) const {
  for_each_block(*this, boards, out.size(), /*needs_moves=*/false, context,
                 [&](BoardSpan block, std::size_t first) {
                   impl_->get_reader().distance_block({goal_, tile_labels_}, block, &out[first]);
                 });
}

void Table::solve(BoardSpan boards, std::span<SolveResult> out, MoveOrder order,
                  const ExecutionContext& context) const {
  for_each_block(*this, boards, out.size(), /*needs_moves=*/true, context,
                 [&](BoardSpan block, std::size_t first) {
                   impl_->get_reader().solve_block({goal_, tile_labels_}, block, order,
                                                   &out[first]);
                 });
}

void Table::hints(BoardSpan boards, std::span<HintResult> out,
                  const ExecutionContext& context) const {
  for_each_block(*this, boards, out.size(), /*needs_moves=*/false, context,
                 [&](BoardSpan block, std::size_t first) {
                   impl_->get_reader().hint_block({goal_, tile_labels_}, block, &out[first]);
                 });
}

Board Table::unrank_board(std::uint64_t index) const {
  require_index(*this, index);
  return impl_->get_reader().unrank_board({goal_, tile_labels_}, index);
}

void Table::filter_by_depth(DepthRange depth_range, std::vector<std::uint64_t>& indices) const {
  for (const std::uint64_t index : indices) require_index(*this, index);
  impl_->get_reader().filter_by_depth({goal_, tile_labels_}, depth_range, indices);
}

std::span<const std::uint64_t> Table::get_deepest_indices(int depth) const {
  return impl_->get_deepest_indices(depth);
}

// A `bits` entry is bit 1 of the distance, which a `moves` entry contains and a mod-3 entry lacks.
std::vector<std::uint8_t> Table::export_bits() const {
  if (get_info().is_mod3())
    throw_error(ErrorCode::mismatch,
                "the bits encoding requires distinct tiles and the metric single");
  const std::uint64_t state_count = get_info().state_count;
  const PermutationIndexer indexer(goal_);
  preload();  // The loop reads every entry.
  const EntryDecoder decoder(impl_->get_file(), impl_->get_frame_cache(), indexer);
  Bytes bits(static_cast<std::size_t>(get_array_bytes(Encoding::bits, state_count)));
  for (std::uint64_t index = 0; index < state_count; ++index) {
    bits[index / 8] |= static_cast<std::uint8_t>(decoder.read_distance_bit1(index) << index % 8);
  }
  return bits;
}

}  // namespace slidebase
