#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "slidebase/tables.hpp"

namespace slidebase {

/// The directories that contain table files.
struct Folders {
  /// Searched first, and never modified.
  std::string installed_directory;
  /// Where generated tables are saved. If empty or unwritable, tables stay in memory.
  std::string cache_directory;
  /// If true, a missing `cache_directory` is created with owner-only permissions.
  bool is_private = false;

  /// Uses only $SLIDEBASE_DIR if that is set. Otherwise uses `installed_directory`, and the
  /// subdirectory `slidebase` of the user's cache directory.
  static Folders from_environment(std::string installed_directory = {});
};

/// A file-backed table cache: opens existing tables, replaces corrupt ones and saves new ones.
class Store final : public Tables {
 public:
  /// Receives a message when a table is slow to generate, is corrupt or cannot be saved.
  using LogCallback = std::function<void(const std::string&)>;

  struct Entry {
    std::string path;
    bool is_installed = false;
    std::optional<AnyTable> table;  ///< Unset if opening failed; see `error_message`.
    std::string error_message;
  };

  explicit Store(Folders directories, LogCallback log_callback = {})
      : Tables(SizePolicy::any),
        directories_(std::move(directories)),
        log_callback_(std::move(log_callback)) {}

  bool exists_on_disk(const TableKey& key) const override;

  /// Generates a table of any size and saves it in the cache directory. The table is generated for
  /// the representative goal of the recipe's TableKey, which may differ from `recipe.goal`.
  AnyTable generate_and_save(const Recipe& recipe, const ExecutionContext& context = {},
                             ReplacePolicy replace_policy = ReplacePolicy::matching_table);

  /// Lists the tables in the installed directory and then the cache directory, each sorted by path.
  std::vector<Entry> list_tables() const;
  /// Returns the paths of the tables in Folders::cache_directory that have a cache file name.
  std::vector<std::string> list_cached_paths() const;

  enum class ClearScope : std::uint8_t {
    auto_generated,  ///< The writable tables that a solver generates automatically.
    all,
  };
  /// Removes the cached tables in `scope`, and no other file. Returns their paths.
  std::vector<std::string> clear(ClearScope scope = ClearScope::auto_generated);

 private:
  std::optional<AnyTable> open_from_disk(const TableKey& key,
                                         const ExecutionContext& context) override;
  /// Generates the table into the cache directory. Returns nullopt, for generation in memory, if
  /// the cache is disabled or full, the existing file must not be replaced, or the write fails.
  std::optional<AnyTable> generate_on_disk(const TableKey& key,
                                           const ExecutionContext& context) override;
  void log_skipped_files(const TableKey& key) override;
  /// Records `error` so that open_from_disk() skips `path`. Throws `error` if `path` does not have
  /// a cache file name.
  void mark_corrupt(const std::string& path, const Error& error) override;

  AnyTable write_to_cache(const TableKey& key, const Recipe& recipe,
                          const ExecutionContext& context, ReplacePolicy replace_policy) const;
  /// Returns the total size of the files in the cache directory whose names denote a table that a
  /// solver generates automatically. generate_on_disk() limits this total.
  std::uint64_t count_auto_cached_bytes() const;
  void log_message(const std::string& message) const;

  /// A table file that failed to open or to be read. Each file is rebuilt at most once.
  struct FileFailure {
    Error error;
    bool is_logged = false;
    bool is_rebuilt = false;
    bool is_usable = false;  ///< Rebuilt, and has not failed since.
  };

  const Folders directories_;
  LogCallback log_callback_;
  std::map<std::string, FileFailure> failures_by_path_;
};

}  // namespace slidebase
