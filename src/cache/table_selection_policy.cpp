#include "cache/table_selection_policy.hpp"

#include <algorithm>

#include "generate/partitions.hpp"
#include "puzzle/symmetry.hpp"
#include "puzzle/tile_classes.hpp"
#include "ranking/scan_order.hpp"
#include "search/algorithms.hpp"
#include "suboptimal/reduction.hpp"

namespace slidebase {
namespace {

constexpr int kMaxSmallPdbEffort = kMinLargePdbEffort - 1;

bool is_rejected(const TableSelectionPolicy::Selection& selection, TableKey::Kind kind) {
  return std::count(selection.rejected_kinds.begin(), selection.rejected_kinds.end(), kind) > 0;
}

double estimate_load_seconds(const Recipe::ResourceEstimate& estimate) {
  return static_cast<double>(estimate.resident_bytes) *
         TableSelectionPolicy::kConstants.load_seconds_per_byte;
}

}  // namespace

TableKey TableSelectionPolicy::make_key(Kind kind) const {
  const Metric metric = options_.get_metric();
  if (!TableKey::is_complete(kind) && has_few_tile_assignments(goal_, metric))
    return TableKey::from_goal(make_ordered_goal(goal_.get_shape(), goal_.get_blank_cell()), kind);
  return TableKey::from_goal(goal_, kind, metric);
}

bool TableSelectionPolicy::is_auto_generated(const TableKey& key) {
  if (!key.is_supported() || key.kind == Kind::custom_pdb) return false;
  if (key.class_goal)
    return !key.is_complete() ||
           TileClasses(*key.class_goal).count_arrangements() <= kConstants.max_auto_arrangements;
  return key.shape.get_cell_count() <=
         (key.is_complete() ? kConstants.max_auto_complete_cells : kConstants.max_auto_pdb_cells);
}

Recipe TableSelectionPolicy::select_recipe(const Tables& tables, const TableKey& key) {
  Recipe recipe = key.make_recipe();
  if (tables.get_size_policy() == Tables::SizePolicy::small && key.has_standard_rules() &&
      key.kind == Kind::large_pdb && key.shape == Shape(4, 4))
    recipe.patterns = make_partition(recipe.goal, /*max_tiles=*/6);
  return recipe;
}

bool TableSelectionPolicy::should_save(std::uint64_t file_bytes, std::uint64_t cached_bytes) {
  return cached_bytes + file_bytes < kConstants.max_auto_cached_bytes;
}

std::uint64_t TableSelectionPolicy::compute_default_memory_limit(std::uint64_t usable_bytes) {
  return std::min(usable_bytes / 2, kConstants.max_default_memory_bytes);
}

std::uint64_t TableSelectionPolicy::compute_available_bytes(std::uint64_t limit_bytes,
                                                            std::uint64_t loaded_bytes) {
  const std::uint64_t used_bytes =
      std::min(kConstants.baseline_bytes, limit_bytes / 2) + loaded_bytes;
  return limit_bytes - std::min(used_bytes, limit_bytes);
}

bool TableSelectionPolicy::is_tiny(const TableKey& key, const Recipe::ResourceEstimate& estimate) {
  return estimate.to_make + estimate.resident_bytes <= kConstants.baseline_bytes &&
         key.kind != Kind::custom_pdb;
}

TableSelectionPolicy::LoadPlan TableSelectionPolicy::plan_load(
    const TableKey& key, const Recipe::ResourceEstimate& estimate, std::uint64_t available_bytes,
    double remaining_seconds) {
  // At least 1, because ExecutionContext::max_memory_bytes treats 0 as the default limit.
  const std::uint64_t max_bytes = is_tiny(key, estimate)
                                      ? kConstants.baseline_bytes
                                      : std::max<std::uint64_t>(available_bytes, 1);
  const bool is_automatic = is_auto_generated(key);
  // Only a table with no smaller alternative is worth reading frame by frame.
  if (is_automatic && key.kind != Kind::bits && estimate.resident_bytes > max_bytes)
    return {max_bytes};

  // A complete table is read lazily, so opening it takes no time.
  const bool can_open =
      key.is_complete() || can_build_within(estimate_load_seconds(estimate), remaining_seconds);
  const bool has_memory = is_automatic && estimate.to_make <= max_bytes;
  const bool can_generate =
      has_memory && can_build_within(estimate.build_seconds, remaining_seconds);
  return {
      .max_memory_bytes = max_bytes,
      .can_open = can_open,
      .can_generate_file = can_generate,
      .can_generate_in_memory = can_generate && estimate.get_in_memory_peak_bytes() <= max_bytes,
      .is_time_limited = !can_open || (has_memory && !can_generate),
      .is_cancellable = estimate.build_seconds >= kConstants.cheap_table_seconds};
}

bool TableSelectionPolicy::can_build_within(double build_seconds, double remaining_seconds) {
  return build_seconds < kConstants.cheap_table_seconds ||
         build_seconds * kConstants.build_time_margin <= remaining_seconds;
}

double TableSelectionPolicy::compute_required_work_timeout(double remaining_seconds) const {
  return options_.timeout >= kConstants.min_nonbinding_timeout
             ? SearchBudget::kNoTimeout
             : remaining_seconds + Deadline::kGraceSeconds;
}

bool TableSelectionPolicy::is_available(const TableKey& key) const {
  return tables_.find_loaded(key) || tables_.exists_on_disk(key);
}

bool TableSelectionPolicy::fits_in_memory(const TableKey& key) const {
  return tables_.find_loaded(key) ||
         select_recipe(tables_, key).needs().get_in_memory_peak_bytes() <=
             tables_.get_available_bytes(options_.context);
}

double TableSelectionPolicy::estimate_build_seconds(const TableKey& key) const {
  if (key.has_standard_rules() && key.kind == Kind::small_pdb &&
      key.shape.get_cell_count() <= kMaxSmallCells)
    return kConstants.nominal_build_seconds;
  const Recipe::ResourceEstimate estimate = select_recipe(tables_, key).needs();
  if (is_available(key)) return estimate_load_seconds(estimate);
  return estimate.build_seconds < kConstants.cheap_table_seconds ? kConstants.nominal_build_seconds
                                                                 : estimate.build_seconds;
}

// On a tiny board, one solution reads the whole table, and `bits` is the fastest to load or build.
bool TableSelectionPolicy::should_start_with_bits() const {
  if (goal_.get_shape().get_cell_count() > kConstants.max_tiny_cells ||
      tables_.find_loaded(make_key(Kind::moves)))
    return false;
  return is_available(make_key(Kind::bits)) || !is_available(make_key(Kind::moves));
}

std::optional<TableKey::Kind> TableSelectionPolicy::select_initial_kind(
    const Selection& selection, double remaining_seconds) const {
  if (options_.table) return {};
  if (options_.heuristic == Heuristic::pattern) {
    const TableKey large_key = make_key(Kind::large_pdb);
    if (tables_.get_size_policy() == Tables::SizePolicy::any &&
        !is_rejected(selection, Kind::large_pdb) && large_key.is_supported() &&
        can_build_within(estimate_build_seconds(large_key), remaining_seconds))
      return Kind::large_pdb;
    return is_rejected(selection, Kind::small_pdb) ? std::nullopt : std::optional(Kind::small_pdb);
  }
  if (options_.has_explicit_search()) return {};
  if (!is_rejected(selection, Kind::bits) && should_start_with_bits()) return Kind::bits;
  // A complete table is loaded lazily, frame by frame, so selecting a cached table costs nothing.
  for (const Kind kind : {Kind::moves, Kind::bits, Kind::custom_pdb, Kind::multi_partition_pdb,
                          Kind::large_pdb, Kind::small_pdb}) {
    const TableKey key = make_key(kind);
    if (is_rejected(selection, kind) || !key.is_supported()) continue;
    if (tables_.find_loaded(key) || (key.is_complete() && tables_.exists_on_disk(key))) return kind;
  }
  return {};
}

std::vector<TableKey::Kind> TableSelectionPolicy::list_complete_kinds(
    const Selection& selection, std::uint64_t board_count) const {
  const std::uint64_t min_boards = goal_.get_shape().get_cell_count() <= kConstants.max_tiny_cells
                                       ? kConstants.min_tiny_boards_for_moves
                                       : kConstants.min_boards_for_moves;
  if (selection.current_kind == Kind::moves || board_count >= min_boards ||
      (!should_start_with_bits() && is_available(make_key(Kind::moves))))
    return {Kind::moves, Kind::bits};
  return {Kind::bits};
}

std::optional<TableSelectionPolicy::Tier> TableSelectionPolicy::make_tier(Kind kind) const {
  const TableKey key = make_key(kind);
  if (!key.is_supported()) return {};
  const bool exists = is_available(key);
  if (!exists && !is_auto_generated(key)) return {};
  Tier tier{key, estimate_build_seconds(key)};
  if (exists || kind == Kind::small_pdb) return tier;
  if (tables_.get_size_policy() == Tables::SizePolicy::small &&
      select_recipe(tables_, key).needs().resident_bytes > kConstants.max_small_table_bytes)
    return {};
  // These databases only halve the search time, which cannot amortize within a short timeout.
  if (kind == Kind::multi_partition_pdb && options_.timeout < 2 * tier.build_seconds) return {};
  return tier;
}

std::optional<TableSelectionPolicy::Tier> TableSelectionPolicy::select_next_tier(
    const Selection& selection, double remaining_seconds) const {
  const std::optional<Kind> current_kind = selection.current_kind;
  if (options_.table || options_.has_explicit_search() || current_kind == Kind::moves) return {};
  const bool can_generate_complete = is_auto_generated(make_key(Kind::bits));
  const Kind first_complete = selection.is_only_goal ? Kind::moves : Kind::bits;
  const Kind second_complete = selection.is_only_goal ? Kind::bits : Kind::moves;
  std::optional<Tier> best;
  for (const Kind kind : {Kind::small_pdb, Kind::custom_pdb, Kind::large_pdb,
                          Kind::multi_partition_pdb, first_complete, second_complete}) {
    if ((current_kind && kind <= *current_kind) || is_rejected(selection, kind) ||
        (kind == Kind::large_pdb && can_generate_complete))
      continue;
    const std::optional<Tier> tier = make_tier(kind);
    if (!tier || !can_build_within(tier->build_seconds, remaining_seconds)) continue;
    if (!best || tier->build_seconds <= kConstants.max_build_time_ratio * best->build_seconds)
      best = tier;
    // The standard rules take the first eligible tier; other rules may skip to a stronger table.
    if (tier->key.has_standard_rules()) break;
  }
  return best;
}

std::optional<double> TableSelectionPolicy::compute_escalation_seconds(const Tier& tier,
                                                                       double spent_seconds,
                                                                       double remaining_seconds) {
  const double break_even_seconds = std::max(tier.build_seconds - spent_seconds, 0.0);
  if (!can_build_within(tier.build_seconds, remaining_seconds - break_even_seconds)) return {};
  return break_even_seconds;
}

bool TableSelectionPolicy::should_upgrade(const Tier& tier, double spent_seconds,
                                          const Workload& workload, std::size_t remaining_count) {
  const double seconds_per_board =
      workload.search_seconds /
      (static_cast<double>(workload.answered_count) + kConstants.prior_board_count);
  return spent_seconds + seconds_per_board * static_cast<double>(remaining_count) >=
         tier.build_seconds;
}

int TableSelectionPolicy::get_default_effort() const {
  return tables_.get_size_policy() == Tables::SizePolicy::any ? kDefaultEffort : kMaxSmallPdbEffort;
}

bool TableSelectionPolicy::has_few_arrangements() const {
  return goal_.has_distinct_tiles() ||
         TileClasses(goal_).count_arrangements() <= kConstants.max_quick_arrangements;
}

bool TableSelectionPolicy::should_solve_exactly() const {
  if (options_.table && options_.table->get_pattern_database() == nullptr) return true;
  const Shape shape = goal_.get_shape();
  const Metric metric = options_.get_metric();
  if (has_standard_rules(goal_, metric) || has_few_tile_assignments(goal_, metric))
    return shape.get_cell_count() <= kConstants.max_quick_exact_cells;
  if (supports_mod3_encoding(goal_)) return has_few_arrangements();
  // Of the remaining puzzles, only multi-tile 4x4 qualifies, with `large_pdb` or Options::table.
  if (!goal_.has_distinct_tiles() || shape != Shape(4, 4)) return false;
  if (options_.table) return true;
  if (options_.effort) return *options_.effort >= kMinLargePdbEffort;
  return get_default_effort() >= kMinLargePdbEffort && fits_in_memory(make_key(Kind::large_pdb));
}

TableKey TableSelectionPolicy::make_residual_key(const Board& goal, int effort) {
  const Board residual_goal = make_residual_goal(goal, effort);
  const bool is_large = effort >= kMinLargePdbEffort && residual_goal.get_shape().get_cell_count() >
                                                            kConstants.max_quick_exact_cells;
  return TableKey::from_goal(residual_goal, is_large ? Kind::large_pdb : Kind::small_pdb);
}

std::vector<int> TableSelectionPolicy::list_efforts(double remaining_seconds) const {
  const int effort = options_.effort.value_or(get_default_effort());
  if (effort <= kMaxSmallPdbEffort) return {effort};
  if (!options_.table && goal_.get_blank_cell() >= 0 &&
      !can_build_within(estimate_build_seconds(make_residual_key(goal_, effort)),
                        remaining_seconds))
    return {kMaxSmallPdbEffort};
  if (options_.effort) return {effort};
  return {effort, kMaxSmallPdbEffort};
}

std::uint64_t TableSelectionPolicy::estimate_beam_bytes(int effort) {
  return get_beam_width(effort) * kConstants.bytes_per_beam_board;
}

bool TableSelectionPolicy::should_consider_upper_bound(const Board& board, const Board& goal,
                                                       int f_bound) {
  const int cell_count = goal.get_shape().get_cell_count();
  return cell_count > kConstants.max_quick_exact_cells && cell_count <= kMaxResidualCells &&
         f_bound >= kConstants.min_upper_bound_length &&
         f_bound >= board.compute_manhattan_bound(goal) + kConstants.min_manhattan_excess;
}

int TableSelectionPolicy::select_upper_bound_effort(const NodeCountPrediction& prediction,
                                                    int f_bound) {
  double node_count = prediction.node_count;
  // Under the standard rules, the f-bound increases by 2 per iteration.
  for (int bound = prediction.f_bound; bound < f_bound; bound += 2)
    node_count *= std::min(prediction.growth_factor, kConstants.max_growth_factor);
  int effort = kMaxEffort;
  while (effort > 0 &&
         node_count < static_cast<double>(get_beam_width(effort)) * kConstants.nodes_per_beam_board)
    --effort;
  return effort;
}

bool TableSelectionPolicy::should_count_with_table() const {
  if (options_.table) return options_.table->get_pattern_database() == nullptr;
  const TableKey key = make_key(Kind::bits);
  if (!key.is_supported()) return false;
  return tables_.exists_on_disk(key) ||
         (is_auto_generated(key) && fits_in_memory(key) &&
          key.make_recipe().needs().build_seconds <= kConstants.max_histogram_build_seconds);
}

TableSelectionPolicy::SampleSource TableSelectionPolicy::select_sample_source(
    const SampleRequest& request) const {
  if (options_.has_explicit_search()) return SampleSource::search;
  if (options_.table)
    return options_.table->get_pattern_database() == nullptr ? SampleSource::table
                                                             : SampleSource::search;
  const bool can_generate = is_auto_generated(make_key(Kind::bits));
  // The boards sampled with `quick` must not depend on whether a table happens to be cached.
  if (options_.quick && request.population == SampleRequest::Population::depth_range)
    return can_generate && has_few_arrangements() ? SampleSource::table : SampleSource::search;
  return can_generate ? SampleSource::table : SampleSource::table_if_cached;
}

}  // namespace slidebase
