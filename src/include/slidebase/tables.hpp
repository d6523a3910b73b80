#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "slidebase/generate.hpp"

namespace slidebase {

/// Identifies a table that a solver may use. All goals that the table supports have equal keys.
struct TableKey {
  /// Ordered from slowest to fastest queries. Unless has_standard_rules(), `bits` has the encoding
  /// `thirds`, and `small_pdb` and `large_pdb` have the encoding `colours`.
  enum class Kind : std::uint8_t {
    small_pdb,
    large_pdb,
    multi_partition_pdb,
    custom_pdb,
    bits,
    moves
  };

  static TableKey from_goal(const Board& goal, Kind kind, Metric metric = Metric::single);

  /// Returns true for the single-tile metric with distinct tiles.
  bool has_standard_rules() const { return metric == Metric::single && !class_goal; }
  static bool is_complete(Kind kind) { return kind == Kind::bits || kind == Kind::moves; }
  bool is_complete() const { return is_complete(kind); }
  /// Returns true if a table of this kind can exist for this goal and metric.
  bool is_supported() const;
  /// The recipe's goal is a named goal with its blank on `blank_cell`, or else has ascending tiles.
  Recipe make_recipe() const;

  bool operator==(const TableKey&) const = default;

  Shape shape;
  int blank_cell;
  Kind kind;
  Metric metric = Metric::single;
  /// For goals with duplicates or wildcards: the goal with tiles numbered by first occurrence.
  std::optional<Board> class_goal = {};
};

/// An in-memory cache of tables, generated on demand and shared by solvers. Thread-safe. The
/// subclass Store also saves the tables to files. The solver decides which tables to request.
class Tables {
 public:
  enum class SizePolicy : std::uint8_t {
    small,  ///< Only tables that generate in milliseconds, unless a query requires more.
    any,
  };

  explicit Tables(SizePolicy size_policy = SizePolicy::small) : size_policy_(size_policy) {}
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;
  virtual ~Tables() = default;

  SizePolicy get_size_policy() const { return size_policy_; }

  /// Returns the table if it is already loaded.
  std::optional<AnyTable> find_loaded(const TableKey& key) const;
  /// Returns true if load_or_generate() would open a file instead of generating the table.
  virtual bool exists_on_disk(const TableKey& key) const;

  struct LoadResult {
    std::optional<AnyTable> table = {};
    bool is_timed_out = false;  ///< `table` is unset, and a longer timeout might have provided it.
  };
  /// Returns the loaded table, opens its file, or generates it, as far as get_available_bytes() and
  /// `timeout_seconds` allow. Does not start a table that cannot be ready in time, and cancels one
  /// that overruns.
  LoadResult load_or_generate(const TableKey& key, const ExecutionContext& context,
                              double timeout_seconds);
  /// Unloads a table whose read failed with `error`, so that load_or_generate() replaces it.
  void evict_corrupt(const TableKey& key, const Error& error);

  /// Returns `context.max_memory_bytes` minus the memory of the loaded tables. The limit defaults
  /// to half of the memory available to the process, and at most 4 GiB.
  std::uint64_t get_available_bytes(const ExecutionContext& context);

  /// Adds to the search time spent because this table was not loaded, and returns the total.
  double add_search_seconds(const TableKey& key, double seconds);

 protected:
  /// These functions may use up to `context.max_memory_bytes`, and return a pattern database fully
  /// loaded. They return nullopt if the table is missing, exceeds that limit or was not saved.
  virtual std::optional<AnyTable> open_from_disk(const TableKey& key,
                                                 const ExecutionContext& context);
  virtual std::optional<AnyTable> generate_on_disk(const TableKey& key,
                                                   const ExecutionContext& context);
  /// Reports the files for `key` that failed and will not be replaced.
  virtual void log_skipped_files(const TableKey& key);
  /// Records that the table must not be reopened. Throws `error` if the table cannot be replaced.
  virtual void mark_corrupt(const std::string& table_name, const Error& error);

 private:
  struct Slot {
    TableKey key;
    std::optional<AnyTable> table = {};
    std::uint64_t resident_bytes = 0;
    double search_seconds = 0;
  };

  Slot& find_or_add_slot(const TableKey& key);

  SizePolicy size_policy_;
  std::mutex load_mutex_;  // Held during calls to the protected virtual functions.
  mutable std::mutex slots_mutex_;
  std::vector<Slot> slots_;
  std::uint64_t default_memory_bytes_ = 0;
};

}  // namespace slidebase
