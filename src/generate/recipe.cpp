#include <algorithm>
#include <bit>
#include <cmath>

#include "generate/abstraction.hpp"
#include "generate/multiset_bfs.hpp"
#include "generate/partitions.hpp"
#include "generate/retrograde_bfs.hpp"
#include "slidebase/generate.hpp"
#include "table/format.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

constexpr int kMaxDefaultMovesCells = 12;

Encoding get_default_encoding(int cell_count) {
  if (cell_count <= kMaxDefaultMovesCells) return Encoding::moves;
  return cell_count <= kMaxSingleHostCells ? Encoding::bits : Encoding::patterns;
}

Encoding resolve_encoding(const Board& goal, std::optional<Encoding> requested, Metric metric) {
  if (has_standard_rules(goal, metric)) {
    if (requested != Encoding::thirds && requested != Encoding::colours)
      return requested.value_or(get_default_encoding(goal.get_shape().get_cell_count()));
    throw_bad_input("the encoding ", to_name(*requested),
                    " requires the metric multi, or a goal with duplicate tiles or '?'");
  }
  if (requested == Encoding::moves || requested == Encoding::bits)
    throw_bad_input("the encoding ", to_name(*requested),
                    " requires distinct tiles and the metric single; use thirds");
  if (!requested) return supports_mod3_encoding(goal) ? Encoding::thirds : Encoding::colours;
  return requested == Encoding::patterns ? Encoding::colours : *requested;
}

Error make_state_limit_error(const Board& goal) {
  return {
      ErrorCode::limit,
      goal.has_distinct_tiles()
          ? str_cat("a complete table in the metric multi is limited to ", kMaxMod3Cells, " cells")
          : str_cat("a complete table with duplicate tiles or '?' is limited to ",
                    format_thousands(std::llround(kMaxMultisetStates)), " states and ",
                    kMaxIndexedCells, " cells")};
}

Board require_abstract_goal(const Board& goal, double max_states) {
  if (std::optional<Board> found = make_abstract_goal(goal, max_states)) return *found;
  throw_error(ErrorCode::limit, "no pattern database supports this goal and metric on ",
              goal.get_shape().str());
}

void require_pdb_shape(Shape shape) {
  if (shape.get_cell_count() >= kMinPdbCells && shape.get_cell_count() <= kMaxIndexedCells) return;
  throw_error(ErrorCode::limit, "pattern databases require ", kMinPdbCells, " to ",
              kMaxIndexedCells, " cells, and ", shape.str(), " has ", shape.get_cell_count());
}

/// Measured generation times. With few tiles, the cost per region dominates the cost per state.
constexpr double kSecondsPerMovesEntry = 2.7e-9;
constexpr double kSecondsPerBit = 0.9e-9;
constexpr double kSecondsPerRegion = 2e-6;
constexpr double kSecondsPerMod3Entry = 4e-9;
constexpr double kSecondsPerArrangement = 4e-8;

/// Per-chunk flags, state lists and the writer's buffers add less than 1/30 to the bit sets.
double add_bookkeeping(double bytes) { return bytes * 31 / 30; }

std::uint64_t to_integer(double bytes) { return static_cast<std::uint64_t>(bytes); }

Recipe::ResourceEstimate estimate_mod3_resources(const Board& goal) {
  const TileClasses classes(goal);
  const double state_count = classes.count_arrangements() / (goal.has_distinct_tiles() ? 2 : 1);
  // The bit-parallel BFS stores five bitsets: two planes, the visited set and two frontiers.
  // Counting needs no planes.
  const double bfs_bytes = goal.has_distinct_tiles()
                               ? add_bookkeeping(5 * state_count / kStatesPerWord * sizeof(Word))
                               : estimate_multiset_bfs_bytes(classes);
  // The file has four entries per byte, plus allowances of 0.1% for framing and 16 KiB for the
  // header. The writer has a frame buffer for each of at most 8 threads.
  return {.to_make = to_integer(bfs_bytes + kMaxFrameBytes * 8),
          .counting_bytes = to_integer(goal.has_distinct_tiles() ? bfs_bytes * 3 / 5 : bfs_bytes),
          .resident_bytes = to_integer(state_count / 4),
          .disk = to_integer(state_count / 4 * 1.001 + 16384),
          .build_seconds = state_count * (goal.has_distinct_tiles() ? kSecondsPerMod3Entry
                                                                    : kSecondsPerArrangement)};
}

}  // namespace

Recipe::Recipe(const Board& goal, std::optional<Encoding> encoding, Metric metric)
    : TableSpec{goal, resolve_encoding(goal, encoding, metric), metric} {
  const int cell_count = goal.get_shape().get_cell_count();
  if (this->encoding == Encoding::thirds) {
    if (!supports_mod3_encoding(goal)) throw make_state_limit_error(goal);
  } else if (this->encoding == Encoding::colours) {
    abstract_goal = require_abstract_goal(goal, kMaxLargeAbstractionStates);
  } else if (this->encoding == Encoding::patterns) {
    require_pdb_shape(goal.get_shape());
    patterns = make_large_partition(goal);
  } else if (cell_count > get_max_cells(this->encoding)) {
    // The table has cell_count! / 2 entries, of one byte or one bit.
    double bytes = this->encoding == Encoding::moves ? 1 : 1.0 / 8;
    for (int factor = 3; factor <= std::min(cell_count, kMaxPackedCells); ++factor) bytes *= factor;
    throw_error(ErrorCode::limit, "a complete ", goal.get_shape().str(), " table would take ",
                cell_count > kMaxPackedCells ? "over " : "", format_byte_size(bytes), " as ",
                to_name(this->encoding), "; the limit is ", get_max_cells(this->encoding),
                " cells");
  }
}

Recipe Recipe::make_complete(const Board& goal, Metric metric) {
  return Recipe(goal, has_standard_rules(goal, metric) ? Encoding::bits : Encoding::thirds, metric);
}

Recipe Recipe::make_small_pdb(const Board& goal, Metric metric) {
  Recipe recipe(goal, Encoding::patterns, metric);
  if (recipe.abstract_goal) {
    recipe.abstract_goal = require_abstract_goal(goal, kMaxSmallAbstractionStates);
  } else {
    recipe.patterns = make_small_partition(goal);
  }
  return recipe;
}

Recipe Recipe::make_multi_partition_pdb(const Board& goal) {
  Recipe recipe(goal, Encoding::patterns);
  recipe.patterns = make_multiple_partitions(goal);
  return recipe;
}

Recipe Recipe::make_custom_pdb(const Board& goal, std::string_view partition) {
  if (!goal.has_distinct_tiles()) throw_bad_input("patterns require a goal with distinct tiles");
  Recipe recipe(goal, Encoding::patterns);
  recipe.patterns = parse_partitions(goal, partition);
  for (const CellMask pattern : recipe.patterns) {
    if (compute_binomial(goal.get_shape().get_cell_count(), std::popcount(pattern)) <=
        kMaxPlacements)
      continue;
    throw_error(ErrorCode::limit, "a pattern of ", std::popcount(pattern),
                " tiles is too large for ", goal.get_shape().str(), ": the limit is ",
                format_thousands(std::llround(kMaxPlacements)), " placements");
  }
  return recipe;
}

std::string Recipe::str() const {
  const std::string prefix = str_cat("the ", goal.get_shape().str(), " ");
  if (patterns.empty()) return str_cat(prefix, to_name(encoding), " table");
  const bool is_multi_partition = get_first_partition(patterns).size() < patterns.size();
  return str_cat(prefix, is_multi_partition ? "choice of " : "", "pattern databases");
}

Recipe::ResourceEstimate Recipe::needs() const {
  if (!has_standard_rules(goal, metric)) return estimate_mod3_resources(get_indexed_goal());
  const ScanOrder scan_order(goal.get_shape());
  std::array<int, kMaxSmallCells> array_counts{};  // Indexed by tile count.
  if (patterns.empty()) array_counts[scan_order.get_cell_count() - 1] = 1;
  for (const CellMask pattern : patterns) ++array_counts[std::popcount(pattern)];

  const bool has_moves = encoding == Encoding::moves;
  double total_regions = 0;
  double state_count = 0;
  double set_bytes = 0;  // One bit per state of every array, including word padding.
  double max_set_bytes = 0;
  for (int tile_count = 0; tile_count < std::ssize(array_counts); ++tile_count) {
    if (array_counts[tile_count] == 0) continue;
    const double region_count = ZeroRegionIndex::estimate_region_count(scan_order, tile_count);
    // A pattern has one configuration for each region of the blank and each permutation parity.
    const double config_count =
        region_count * array_counts[tile_count] * (patterns.empty() ? 1 : 2);
    const double states_per_config = static_cast<double>(kFactorials[tile_count]) / 2;
    const double bytes =
        config_count * std::ceil(states_per_config / kStatesPerWord) * sizeof(Word);
    total_regions += region_count;
    state_count += config_count * states_per_config;
    set_bytes += bytes;
    max_set_bytes = std::max(max_set_bytes, bytes);
  }

  // Every array retains its planes, and the running BFS also has a visited set.
  constexpr double kTransitionBytesPerRegion = 170;
  constexpr double kReaderBytesPerRegion = 40;
  const double bfs_bytes =
      add_bookkeeping(set_bytes * (has_moves ? kMaxPlanes : 1) + max_set_bytes);
  const double array_bytes = has_moves ? state_count : state_count / 8;
  const double compression_ratio = has_moves ? 0.625 : 1;  // 4x3 `moves` compresses to 0.51.
  const bool has_fixed_size_frames =
      patterns.empty() && scan_order.get_cell_count() > kMaxSingleHostCells;
  // A fixed-size frame adds 32 bytes to 10,080, and other frames add less than 0.1%.
  const double framing_ratio = has_fixed_size_frames ? 1.0032 : 1.001;
  // The writer has at most 8 frame buffers, and 4096 bytes allow for the header. Counting needs
  // only the visited set, with a margin of 2/30.
  return {.to_make = to_integer(bfs_bytes + total_regions * kTransitionBytesPerRegion +
                                kMaxFrameBytes * 8),
          .counting_bytes = to_integer(max_set_bytes * 32 / 30),
          .resident_bytes = to_integer(array_bytes + total_regions * kReaderBytesPerRegion),
          .disk = to_integer(array_bytes * compression_ratio * framing_ratio + 4096),
          .build_seconds = state_count * (has_moves ? kSecondsPerMovesEntry : kSecondsPerBit) +
                           total_regions * kSecondsPerRegion};
}

}  // namespace slidebase
