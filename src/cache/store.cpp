#include "slidebase/store.hpp"

#include <algorithm>

#include "cache/atomic_file.hpp"
#include "cache/file_names.hpp"
#include "cache/generate_file.hpp"
#include "cache/table_selection_policy.hpp"
#include "puzzle/symmetry.hpp"
#include "ranking/scan_order.hpp"
#include "search/deadline.hpp"
#include "table/random_access_file.hpp"
#include "table/table_data.hpp"
#include "util/errors.hpp"
#include "util/file_paths.hpp"
#include "util/os.hpp"

namespace slidebase {
namespace {

namespace fs = std::filesystem;
using Kind = TableKey::Kind;

constexpr double kMinLoggedBuildSeconds = 0.2;

std::string get_table_path(const TableKey& key, const std::string& directory) {
  return join_path(directory, format_file_name(key));
}

bool exists_in_directory(const std::string& directory, const TableKey& key) {
  return !directory.empty() && path_exists(get_table_path(key, directory));
}

/// Returns the patterns of `recipe` under the symmetry that maps recipe.goal to `goal`.
std::vector<CellMask> transform_patterns(const Recipe& recipe, const Board& goal) {
  const Symmetry symmetry = find_symmetries(recipe.goal, goal).front();
  const ScanOrder source_order(recipe.goal.get_shape());
  const ScanOrder target_order(goal.get_shape());
  std::vector<CellMask> patterns;
  for (const CellMask pattern : recipe.patterns) {
    CellMask& transformed = patterns.emplace_back();
    for (int scan_index = 0; scan_index < source_order.get_cell_count(); ++scan_index) {
      if (contains_cell(pattern, scan_index))
        transformed |= CellMask{1} << target_order.to_scan_index(symmetry.get_image(
                           source_order.get_shape(), source_order.to_cell(scan_index)));
    }
  }
  return patterns;
}

/// Returns the kind under which `recipe` is cached: `custom_pdb` if its patterns match no preset.
Kind classify_recipe(const Recipe& recipe) {
  if (recipe.abstract_goal) {
    const bool is_large =
        recipe.abstract_goal == Recipe(recipe.goal, Encoding::colours, recipe.metric).abstract_goal;
    return is_large ? Kind::large_pdb : Kind::small_pdb;
  }
  if (recipe.patterns.empty()) return recipe.encoding == Encoding::moves ? Kind::moves : Kind::bits;
  if (recipe.patterns == Recipe(recipe.goal, Encoding::patterns).patterns) return Kind::large_pdb;
  if (recipe.patterns == Recipe::make_multi_partition_pdb(recipe.goal).patterns)
    return Kind::multi_partition_pdb;
  return recipe.patterns == Recipe::make_small_pdb(recipe.goal).patterns ? Kind::small_pdb
                                                                         : Kind::custom_pdb;
}

std::vector<std::string> list_table_paths(const std::string& directory) {
  std::vector<std::string> paths;
  for (const std::string& name : os::list_directory(directory)) {
    if (name.ends_with(kTableExtension)) paths.push_back(join_path(directory, name));
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

/// Creates `directory` and its missing ancestors. Existing directories keep their permissions.
void create_directory_tree(const fs::path& directory, bool is_private) {
  const std::string path = to_utf8_path(directory);
  if (path.empty() || os::get_file_status(path).value_or(os::FileStatus{}).is_directory) return;
  if (directory.has_relative_path()) create_directory_tree(directory.parent_path(), is_private);
  if (const std::error_code error_code = os::create_directory(path, is_private))
    throw make_file_error("create", path, error_code);
}

/// Returns true if a solver would regenerate the cached table at `path` after its removal.
bool is_auto_generated_file(const std::string& path) {
  const std::optional<TableKey> key = parse_file_name(path);
  if (!key || !TableSelectionPolicy::is_auto_generated(*key)) return false;
  try {
    return !find_recipe_mismatch(path, key->make_recipe());
  } catch (const Error&) {
    return true;  // The header is unreadable, so the file name decides.
  }
}

/// Reads and verifies all of a pattern database, so that a search never finds it corrupt. Returns
/// nullopt if it exceeds the memory limit. Returns a complete table unchanged.
std::optional<AnyTable> load_if_pdb(const AnyTable& table, const ExecutionContext& context) {
  const PatternDatabase* pdb = table.get_pattern_database();
  if (pdb == nullptr) return table;
  if (!pdb->get_impl().get_frame_cache().fits_in_memory()) return {};
  pdb->get_impl().get_frame_cache().load_all(context);
  return table;
}

}  // namespace

Folders Folders::from_environment(std::string installed_directory) {
  if (std::string directory = os::get_environment_variable("SLIDEBASE_DIR"); !directory.empty())
    return {/*installed_directory=*/{}, directory};
  const std::string user_cache = os::get_cache_directory();
  return {std::move(installed_directory),
          user_cache.empty() ? "" : join_path(user_cache, "slidebase"), /*is_private=*/true};
}

bool Store::exists_on_disk(const TableKey& key) const {
  return exists_in_directory(directories_.installed_directory, key) ||
         exists_in_directory(directories_.cache_directory, key);
}

void Store::log_message(const std::string& message) const {
  if (log_callback_) log_callback_(message);
}

void Store::mark_corrupt(const std::string& path, const Error& error) {
  // A table without a cache file name was generated in memory, so regenerating it cannot help.
  if (!parse_file_name(path)) throw error;
  FileFailure& failure = failures_by_path_.try_emplace(path, FileFailure{error}).first->second;
  failure.is_logged = failure.is_usable = false;
}

std::optional<AnyTable> Store::open_from_disk(const TableKey& key,
                                              const ExecutionContext& context) {
  for (const std::string* directory :
       {&directories_.installed_directory, &directories_.cache_directory}) {
    const std::string path = get_table_path(key, *directory);
    if (!exists_in_directory(*directory, key)) continue;
    const auto failure = failures_by_path_.find(path);
    if (failure != failures_by_path_.end() && !failure->second.is_usable) continue;
    try {
      const AnyTable table = AnyTable::open(path, context);
      const TableInfo& info = table.get_info();
      if (info.encoding == key.make_recipe().encoding &&
          TableKey::from_goal(table.get_goal(), key.kind, info.metric) == key)
        return load_if_pdb(table, context);
      throw_error(ErrorCode::mismatch, path, " contains a table that does not match its file name");
    } catch (const Error& error) {
      if (error.code() == ErrorCode::cancelled || is_timeout_error(error)) throw;
      mark_corrupt(path, error);
    }
  }
  return {};
}

void Store::log_skipped_files(const TableKey& key) {
  for (auto& [path, failure] : failures_by_path_) {
    if (parse_file_name(path) == key && !std::exchange(failure.is_logged, true))
      log_message(str_cat(failure.error.what(), "; ignoring the file"));
  }
}

std::optional<AnyTable> Store::generate_on_disk(const TableKey& key,
                                                const ExecutionContext& context) {
  const Recipe recipe = key.make_recipe();
  const Recipe::ResourceEstimate estimate = recipe.needs();
  bool should_save = !directories_.cache_directory.empty() &&
                     TableSelectionPolicy::should_save(estimate.disk, count_auto_cached_bytes());

  // Replaces only a damaged, writable file, and only once. Any other file that failed to open may
  // be valid for another user or version.
  const std::string path = get_table_path(key, directories_.cache_directory);
  const auto entry = failures_by_path_.find(path);
  FileFailure* failure = entry != failures_by_path_.end() ? &entry->second : nullptr;
  if (failure != nullptr) {
    should_save = failure->error.code() == ErrorCode::damaged && !failure->is_rebuilt &&
                  (is_writable_file(path) || !path_exists(path));
    if (should_save && !std::exchange(failure->is_logged, true))
      log_message(str_cat(failure->error.what(), "; rebuilding the file"));
  }
  log_skipped_files(key);
  if (estimate.build_seconds > kMinLoggedBuildSeconds) {
    log_message(str_cat(
        "generating ", recipe.str(),
        should_save ? str_cat(" (up to ", format_byte_size(static_cast<double>(estimate.disk)),
                              ", cached in ", directories_.cache_directory, ")")
                    : ""));
  }
  if (!should_save) return {};
  try {
    const AnyTable table = write_to_cache(
        key, recipe, context, failure != nullptr ? ReplacePolicy::always : ReplacePolicy::never);
    if (failure != nullptr) failure->is_rebuilt = failure->is_usable = true;
    return load_if_pdb(table, context);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::cancelled || error.code() == ErrorCode::limit) throw;
    log_message(str_cat(error.what(), "; generating the table in memory instead"));
    return {};
  }
}

std::uint64_t Store::count_auto_cached_bytes() const {
  std::uint64_t bytes = 0;
  for (const std::string& path : list_table_paths(directories_.cache_directory)) {
    const std::optional<TableKey> key = parse_file_name(path);
    const std::optional<os::FileStatus> status = os::get_file_status(path);
    if (key && TableSelectionPolicy::is_auto_generated(*key) && status) bytes += status->size;
  }
  return bytes;
}

AnyTable Store::write_to_cache(const TableKey& key, const Recipe& recipe,
                               const ExecutionContext& context, ReplacePolicy policy) const {
  if (directories_.cache_directory.empty())
    throw_error(ErrorCode::io, "cannot determine the cache directory: set SLIDEBASE_DIR");
  create_directory_tree(to_native_path(directories_.cache_directory), directories_.is_private);
  AtomicFile::remove_abandoned_files(directories_.cache_directory);
  return generate_file(recipe, get_table_path(key, directories_.cache_directory), context, policy);
}

AnyTable Store::generate_and_save(const Recipe& recipe, const ExecutionContext& context,
                                  ReplacePolicy policy) {
  const TableKey key = TableKey::from_goal(recipe.goal, classify_recipe(recipe), recipe.metric);
  if (!key.is_supported())
    throw_error(ErrorCode::limit, "cannot cache ", recipe.str(), ": no search supports that table");
  Recipe canonical = key.make_recipe();
  if (key.kind == Kind::custom_pdb) canonical.patterns = transform_patterns(recipe, canonical.goal);
  return write_to_cache(key, canonical, context, policy);
}

std::vector<Store::Entry> Store::list_tables() const {
  std::vector<Entry> entries;
  for (const bool is_installed : {true, false}) {
    for (const std::string& path : list_table_paths(is_installed ? directories_.installed_directory
                                                                 : directories_.cache_directory)) {
      Entry& entry = entries.emplace_back(Entry{path, is_installed, {}, {}});
      try {
        entry.table = AnyTable::open(path);
      } catch (const Error& error) {
        entry.error_message = error.what();
      }
    }
  }
  return entries;
}

std::vector<std::string> Store::list_cached_paths() const {
  std::vector<std::string> paths = list_table_paths(directories_.cache_directory);
  std::erase_if(paths, [](const std::string& path) {
    return !parse_file_name(path) || !is_table_file(path);
  });
  return paths;
}

std::vector<std::string> Store::clear(ClearScope scope) {
  AtomicFile::remove_abandoned_files(directories_.cache_directory);
  std::vector<std::string> paths = list_cached_paths();
  if (scope == ClearScope::auto_generated) {
    std::erase_if(paths, [](const std::string& path) {
      return !is_writable_file(path) || !is_auto_generated_file(path);
    });
  }
  for (const std::string& path : paths) {
    if (const std::error_code error_code = os::remove_file(path))
      throw make_file_error("remove", path, error_code);
  }
  return paths;
}

}  // namespace slidebase
