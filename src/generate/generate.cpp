#include "slidebase/generate.hpp"

#include <algorithm>
#include <cmath>
#include <list>

#include "generate/multiset_bfs.hpp"
#include "generate/table_writer.hpp"
#include "util/memory.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

/// Estimates the elapsed fraction of a BFS's run time. Most states lie in a few levels that take no
/// longer than the others. Measured on 7x2, time is linear in log2(visited / unvisited) from -20 to
/// 7.
double estimate_time_fraction(std::uint64_t visited_count, std::uint64_t state_count) {
  const double odds =
      static_cast<double>(visited_count) / static_cast<double>(state_count - visited_count + 1);
  return std::clamp((std::logb(odds) + 20) / 27, 0.0, 1.0);
}

/// Groups the patterns that can share one BFS. Each group is a list of indices into `indexers`.
std::vector<std::vector<std::size_t>> group_by_tile_count(
    const std::vector<PatternIndexer>& indexers) {
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < indexers.size(); ++i) {
    const auto accepts_pattern = [&](const std::vector<std::size_t>& group) {
      return indexers[group[0]].get_tile_count() == indexers[i].get_tile_count() &&
             group.size() < BitsetTransitions::get_max_slot_count(indexers[i]);
    };
    const auto group = std::find_if(groups.begin(), groups.end(), accepts_pattern);
    (group != groups.end() ? *group : groups.emplace_back()).push_back(i);
  }
  return groups;
}

/// The state counts of one BFS and of the whole table, which may need several searches.
struct StateCounts {
  std::uint64_t search;
  std::uint64_t total = search;
  std::uint64_t finished = 0;  ///< In the earlier searches.
};

/// The result's progress callback references `context`.
BfsOptions make_bfs_options(const Recipe& recipe, const ExecutionContext& context,
                            StateCounts states) {
  // A thread is worth starting for 2^22 permutation states, or 2^18 of the slower multiset states.
  const std::uint64_t job_count =
      states.total >> (recipe.get_indexed_goal().has_distinct_tiles() ? 22 : 18);
  // A plane stores one bit of each distance, and `bits` and `patterns` need only the first.
  return {.max_planes = recipe.encoding == Encoding::bits || recipe.encoding == Encoding::patterns
                            ? 1
                            : kMaxPlanes,
          .metric = recipe.metric,
          .thread_count = choose_thread_count(
              context, static_cast<std::size_t>(std::min<std::uint64_t>(job_count, SIZE_MAX))),
          .on_progress = [&context, states](int depth, std::uint64_t visited_count) {
            const double search_progress = estimate_time_fraction(visited_count, states.search) *
                                           static_cast<double>(states.search);
            const double fraction = (static_cast<double>(states.finished) + search_progress) /
                                    static_cast<double>(states.total);
            report_progress(context, {Progress::Stage::generating, fraction, depth,
                                      states.finished + visited_count});
          }};
}

Shard make_shard(const Recipe& recipe, const ExecutionContext& context) {
  return is_distributable(recipe) ? Shard(ScanOrder(recipe.goal.get_shape()), context.communicator)
                                  : Shard();
}

/// generate_and_write() for an indexed goal with duplicate or wildcard tiles.
void write_multiset_table(const Recipe& recipe, const TableOutput& output,
                          const ExecutionContext& context) {
  constexpr std::uint64_t kFrameBytes = 64 << 10;
  const TileClasses classes(recipe.get_indexed_goal());
  const std::uint64_t state_count = MultisetIndexer(classes).get_state_count();
  BfsDistances distances =
      run_multiset_bfs(classes, make_bfs_options(recipe, context, {/*search=*/state_count}));
  TableHeader header{recipe};
  header.depth_counts = std::move(distances.depth_counts);
  header.deepest_indices = std::move(distances.deepest_indices);

  const std::uint64_t array_bytes = get_array_bytes(recipe.encoding, state_count);
  const DataFrames frames{
      static_cast<std::size_t>(ceil_div(array_bytes, kFrameBytes)), kFrameBytes,
      [&](std::size_t frame_index, std::uint8_t* out) {
        const auto size = static_cast<std::size_t>(
            std::min(kFrameBytes, array_bytes - frame_index * kFrameBytes));
        std::copy_n(distances.planes[0].data_as<std::uint8_t>() + frame_index * kFrameBytes, size,
                    out);
        return size;
      }};
  write_table(std::move(header), frames, output, context);
}

}  // namespace

void generate_and_write(const Recipe& recipe, const TableOutput& output,
                        const ExecutionContext& context, InstructionSet instruction_set) {
  if (!recipe.get_indexed_goal().has_distinct_tiles())
    return write_multiset_table(recipe, output, context);
  const std::vector<PatternIndexer> indexers = make_pattern_indexers(recipe.goal, recipe.patterns);
  const Shard shard = make_shard(recipe, context);
  StateCounts states{};
  for (const PatternIndexer& indexer : indexers) states.total += indexer.get_state_count();

  TableHeader header{recipe};
  header.depth_counts.resize(indexers.size());
  std::list<BfsResult> bfs_results;  // A list, because result_slots points to the elements.
  // For each pattern, the search that included it, and its slot in that search.
  std::vector<std::pair<const BfsResult*, std::size_t>> result_slots(indexers.size());
  for (const std::vector<std::size_t>& group : group_by_tile_count(indexers)) {
    std::vector<PatternIndexer> slot_indexers;
    slot_indexers.reserve(group.size());
    for (const std::size_t i : group) slot_indexers.push_back(indexers[i]);
    BitsetTransitions transitions(std::move(slot_indexers), instruction_set, shard);
    states.search = transitions.get_indexer().get_state_count() * group.size();
    BfsDistances distances =
        run_retrograde_bfs(transitions, make_bfs_options(recipe, context, states));
    states.finished += states.search;
    header.deepest_indices = std::move(distances.deepest_indices);
    bfs_results.push_back({std::move(transitions), std::move(distances)});
    for (std::size_t slot = 0; slot < group.size(); ++slot) {
      header.depth_counts[group[slot]] = bfs_results.back().distances.depth_counts[slot];
      result_slots[group[slot]] = {&bfs_results.back(), slot};
    }
  }
  const bool is_fixed_size = kSupportsHugeTables && recipe.encoding == Encoding::bits &&
                             (output.has_fixed_size_frames ||
                              recipe.goal.get_shape().get_cell_count() > kMaxSingleHostCells);
  std::vector<DataFrames> arrays;
  arrays.reserve(result_slots.size());
  for (const auto& [bfs_result, slot] : result_slots)
    arrays.push_back(make_data_frames(*bfs_result, slot, recipe.encoding, is_fixed_size));
  if (is_fixed_size)
    header.fixed_content_bytes = static_cast<std::uint32_t>(arrays[0].content_bytes);
  write_table(std::move(header), concatenate_frames(std::move(arrays)), output, context, shard);
}

std::vector<std::uint64_t> count_states(const Recipe& recipe, const ExecutionContext& context) {
  if (!recipe.is_complete())
    throw_bad_input("counting states requires a complete table, not a pattern database");
  require_memory(recipe, GenerationMode::count, context);
  if (!recipe.goal.has_distinct_tiles()) {
    const TileClasses classes(recipe.goal);
    const BfsOptions options =
        make_bfs_options(recipe, context, {/*search=*/MultisetIndexer(classes).get_state_count()});
    return run_multiset_bfs(classes, options).depth_counts[0];
  }
  const BitsetTransitions transitions(make_pattern_indexers(recipe.goal),
                                      get_best_instruction_set(), make_shard(recipe, context));
  BfsOptions options =
      make_bfs_options(recipe, context, {/*search=*/transitions.get_indexer().get_state_count()});
  options.max_planes = 0;
  return run_retrograde_bfs(transitions, options).depth_counts[0];
}

Bytes generate_in_memory(const Recipe& recipe, FrameCompressor (*make_compressor)(),
                         const ExecutionContext& context) {
  const Recipe::ResourceEstimate estimate = recipe.needs();
  require_memory(estimate.get_in_memory_peak_bytes(), context.max_memory_bytes, recipe.str());
  Bytes file;
  // With raw frames, the file is the uncompressed array plus at most about 0.1% of framing.
  file.reserve(static_cast<std::size_t>(
      std::max(estimate.disk, estimate.resident_bytes + estimate.resident_bytes / 1000)));
  generate_and_write(recipe, {make_memory_writer(file), make_compressor}, context);
  return file;
}

// Uses raw frames, because compressed frames would be decompressed again immediately.
AnyTable generate_any(const Recipe& recipe, const ExecutionContext& context) {
  return AnyTable::from_bytes(generate_in_memory(recipe, make_raw_compressor, context), context);
}

Table generate(const Recipe& recipe, const ExecutionContext& context) {
  if (!recipe.is_complete() && recipe.goal.get_shape().get_cell_count() > kMaxSingleHostCells) {
    throw_error(ErrorCode::limit, "a complete ", recipe.goal.get_shape().str(),
                " table is too large: the default limit is ", kMaxSingleHostCells,
                " cells; use a solver for larger boards");
  }
  return generate_any(recipe, context).get_complete_table();
}

}  // namespace slidebase
