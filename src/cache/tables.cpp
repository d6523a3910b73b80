#include "slidebase/tables.hpp"

#include <algorithm>

#include "cache/table_selection_policy.hpp"
#include "generate/abstraction.hpp"
#include "generate/partitions.hpp"
#include "puzzle/symmetry.hpp"
#include "puzzle/tile_classes.hpp"
#include "search/deadline.hpp"
#include "table/frame_cache.hpp"
#include "util/os.hpp"

namespace slidebase {
namespace {

/// A cache file name encodes each tile class as one digit or letter.
constexpr int kMaxNamedClasses = 35;

Board make_key_goal(const TableKey& key) {
  return key.class_goal ? *key.class_goal : make_ordered_goal(key.shape, key.blank_cell);
}

}  // namespace

TableKey TableKey::from_goal(const Board& goal, Kind kind, Metric metric) {
  if (!goal.has_distinct_tiles())
    return {goal.get_shape(), goal.get_blank_cell(), kind, metric,
            TileClasses(goal).make_class_goal()};
  TableKey key{goal.get_shape(), goal.get_blank_cell(), kind, metric};
  if (key.is_complete() || !key.is_supported()) return key;
  // Unlike a complete table, a PDB also supports the reflections and rotations of its goal.
  const Board canonical = make_canonical_goal(goal);
  return {canonical.get_shape(), canonical.get_blank_cell(), kind, metric};
}

bool TableKey::is_supported() const {
  const int cell_count = shape.get_cell_count();
  if (!has_standard_rules()) {
    if (cell_count > kMaxIndexedCells) return false;
    const Board goal = make_key_goal(*this);
    if (kind == Kind::bits) return supports_mod3_encoding(goal);
    const bool is_abstraction = kind == Kind::small_pdb || kind == Kind::large_pdb;
    if (!is_abstraction || TileClasses(goal).get_class_count() > kMaxNamedClasses) return false;
    return make_abstract_goal(goal, kind == Kind::small_pdb ? kMaxSmallAbstractionStates
                                                            : kMaxLargeAbstractionStates)
        .has_value();
  }
  if (kind == Kind::multi_partition_pdb) return has_multiple_partitions(shape);
  return is_complete()
             ? cell_count <= get_max_cells(kind == Kind::moves ? Encoding::moves : Encoding::bits)
             : cell_count >= kMinPdbCells && cell_count <= kMaxIndexedCells;
}

Recipe TableKey::make_recipe() const {
  Board goal = make_key_goal(*this);
  if (kind == Kind::small_pdb) return Recipe::make_small_pdb(goal, metric);
  if (kind == Kind::multi_partition_pdb) return Recipe::make_multi_partition_pdb(goal);
  if (!is_complete()) return Recipe(goal, Encoding::patterns, metric);
  if (!has_standard_rules()) return Recipe(goal, Encoding::thirds, metric);
  // Prefer a named goal: `last` and `first` are ordered goals, but `snail` is not.
  if (const Board snail = Board::snail(shape);
      snail.get_blank_cell() == blank_cell && blank_cell < shape.get_cell_count() - 1)
    goal = snail;
  return Recipe(goal, kind == Kind::moves ? Encoding::moves : Encoding::bits);
}

Tables::Slot& Tables::find_or_add_slot(const TableKey& key) {
  const auto found =
      std::find_if(slots_.begin(), slots_.end(), [&](const Slot& slot) { return slot.key == key; });
  return found != slots_.end() ? *found : slots_.emplace_back(Slot{key});
}

std::optional<AnyTable> Tables::find_loaded(const TableKey& key) const {
  const std::lock_guard lock(slots_mutex_);
  for (const Slot& slot : slots_) {
    if (slot.key == key) return slot.table;
  }
  return {};
}

Tables::LoadResult Tables::load_or_generate(const TableKey& key, const ExecutionContext& context,
                                            double timeout_seconds) {
  // A loaded table must not wait for another thread's generation.
  if (std::optional<AnyTable> table = find_loaded(key)) return {std::move(table)};
  if (!key.is_supported()) return {};
  Deadline deadline(timeout_seconds);
  deadline.start();
  const std::lock_guard load_lock(load_mutex_);
  std::optional<AnyTable> table = find_loaded(key);
  if (table) return {std::move(table)};

  const Recipe recipe = TableSelectionPolicy::select_recipe(*this, key);
  const Recipe::ResourceEstimate estimate = recipe.needs();
  const std::uint64_t available_bytes =
      TableSelectionPolicy::is_tiny(key, estimate) ? 0 : get_available_bytes(context);
  const TableSelectionPolicy::LoadPlan plan = TableSelectionPolicy::plan_load(
      key, estimate, available_bytes, deadline.get_remaining_seconds());
  const ExecutionContext untimed{context.thread_count, plan.max_memory_bytes, context.on_progress};
  const ExecutionContext limited = plan.is_cancellable ? deadline.limit_context(untimed) : untimed;
  try {
    if (plan.can_open) table = open_from_disk(key, limited);
    if (!table && plan.can_generate_file) table = generate_on_disk(key, limited);
    if (!table && plan.can_generate_in_memory) table = generate_any(recipe, limited);
  } catch (const Error& error) {
    if (!is_timeout_error(error)) throw;
    return {.is_timed_out = true};
  }
  if (!table) {
    log_skipped_files(key);
    return {.is_timed_out = plan.is_time_limited};
  }

  // A table that has no file also holds its file image in memory, which doubles its size. A table
  // above the memory limit holds only a frame cache.
  const std::lock_guard lock(slots_mutex_);
  Slot& slot = find_or_add_slot(key);
  slot.table = table;
  slot.resident_bytes = estimate.resident_bytes <= plan.max_memory_bytes
                            ? estimate.resident_bytes * (exists_on_disk(key) ? 1 : 2)
                            : std::min(plan.max_memory_bytes, FrameCache::kMaxCachedBytes);
  return {std::move(table)};
}

void Tables::evict_corrupt(const TableKey& key, const Error& error) {
  const std::lock_guard load_lock(load_mutex_);
  const std::optional<AnyTable> table = find_loaded(key);
  if (table) mark_corrupt(table->get_info().name, error);
  const std::lock_guard lock(slots_mutex_);
  find_or_add_slot(key) = {key};
}

std::uint64_t Tables::get_available_bytes(const ExecutionContext& context) {
  const std::lock_guard lock(slots_mutex_);
  if (context.max_memory_bytes == 0 && default_memory_bytes_ == 0)
    default_memory_bytes_ =
        TableSelectionPolicy::compute_default_memory_limit(os::get_usable_memory_bytes());
  std::uint64_t loaded_bytes = 0;
  for (const Slot& slot : slots_) loaded_bytes += slot.resident_bytes;
  return TableSelectionPolicy::compute_available_bytes(
      context.max_memory_bytes > 0 ? context.max_memory_bytes : default_memory_bytes_,
      loaded_bytes);
}

double Tables::add_search_seconds(const TableKey& key, double seconds) {
  const std::lock_guard lock(slots_mutex_);
  return find_or_add_slot(key).search_seconds += seconds;
}

// The base class has no files. Store overrides these functions.
bool Tables::exists_on_disk(const TableKey&) const { return false; }
std::optional<AnyTable> Tables::open_from_disk(const TableKey&, const ExecutionContext&) {
  return {};
}
std::optional<AnyTable> Tables::generate_on_disk(const TableKey&, const ExecutionContext&) {
  return {};
}
void Tables::log_skipped_files(const TableKey&) {}
void Tables::mark_corrupt(const std::string&, const Error& error) { throw error; }

}  // namespace slidebase
