#pragma once

#include <optional>
#include <vector>

#include "slidebase/options.hpp"
#include "slidebase/tables.hpp"

namespace slidebase {

/// Decides which tables answer the queries for one goal, and which may be loaded, generated and
/// saved. Has no state, loads no table and reads no clock: each result depends only on the
/// arguments and on which tables are loaded or cached.
///
/// Upgrades follow a rent-or-buy rule. A solver starts with no table or a nearly free one, and
/// moves to the next tier when the search time spent without that tier, plus the predicted time for
/// the remaining boards, reaches the tier's `build_seconds`. A *tier* is a table with faster
/// queries than the current table. PDB stands for pattern database.
class TableSelectionPolicy {
 public:
  using Kind = TableKey::Kind;

  struct Constants {
    // Automatic generation.
    int max_auto_complete_cells = 12;
    /// Above this, the pattern databases that fit in memory do not speed up an optimal search.
    int max_auto_pdb_cells = 36;
    /// Allows the 4x4 fringe table, which takes 130 MB.
    double max_auto_arrangements = 6e8;
    /// The total size of automatically generated files. Further tables stay in memory.
    std::uint64_t max_auto_cached_bytes = 1'000'000'000;
    /// The largest table that Tables::SizePolicy::small generates.
    std::uint64_t max_small_table_bytes = 5'000'000;

    // Memory.
    std::uint64_t max_default_memory_bytes = std::uint64_t{4} << 30;
    /// The memory of a process with no tables. A table that needs no more is always allowed.
    std::uint64_t baseline_bytes = 12 << 20;
    std::uint64_t bytes_per_beam_board = 1'200;

    // Time.
    /// A table that builds faster than this is allowed at any timeout. It is assigned
    /// `nominal_build_seconds`, so it is generated for any board more than a few moves deep.
    double cheap_table_seconds = 0.05;
    double nominal_build_seconds = 5e-4;
    double load_seconds_per_byte = 2.5e-10;
    /// A table is started only if this multiple of its estimated build time remains.
    double build_time_margin = 1.5;
    /// From this timeout, the default, work that has no alternative is never canceled, so that a
    /// command with default options also succeeds on a slow machine.
    double min_nonbinding_timeout = 60;
    /// The longest build that a depth histogram justifies.
    double max_histogram_build_seconds = 3;

    // Upgrades.
    /// Abstraction tables are slow to generate, so a stronger one is preferred up to this ratio.
    double max_build_time_ratio = 3;
    /// Search times are heavy-tailed, so their mean includes this many imaginary free boards.
    double prior_board_count = 3;
    /// Up to this cell count, a complete table is cheaper than any search.
    int max_tiny_cells = 10;
    /// The board counts from which a query that needs a complete table generates `moves`.
    std::uint64_t min_boards_for_moves = 1'000'000;
    std::uint64_t min_tiny_boards_for_moves = 1'000;

    // Suboptimal solutions.
    /// The largest puzzles that `quick` solves optimally: by cell count under the standard rules,
    /// and by state count for goals with interchangeable tiles.
    int max_quick_exact_cells = 16;
    double max_quick_arrangements = 2e7;
    /// IDA* uses upper bounds only from this f-bound, and this far above the Manhattan distance.
    int min_upper_bound_length = 60;
    int min_manhattan_excess = 16;
    /// Caps the measured growth factor, because small iterations grow faster than large iterations.
    double max_growth_factor = 10;
    /// Schedules an effort once it costs about a tenth of the next iteration on the best tables.
    double nodes_per_beam_board = 4e5;
  };
  static const Constants kConstants;

  /// All arguments must outlive this object.
  TableSelectionPolicy(const Board& goal, const Options& options, Tables& tables)
      : goal_(goal), options_(options), tables_(tables) {}

  /// If has_few_tile_assignments(), a PDB kind gets the key of the goal with distinct tiles.
  TableKey make_key(Kind kind) const;

  // Admission of one table.

  /// Returns true if a solver may generate the table on demand.
  static bool is_auto_generated(const TableKey& key);
  /// Returns key.make_recipe(), except that SizePolicy::small uses a 3 MB `large_pdb` for 4x4.
  static Recipe select_recipe(const Tables& tables, const TableKey& key);
  /// Returns true if a new file of `file_bytes` may join `cached_bytes` of auto-generated files.
  static bool should_save(std::uint64_t file_bytes, std::uint64_t cached_bytes);

  /// Returns the default memory limit of a process that may use `usable_bytes`.
  static std::uint64_t compute_default_memory_limit(std::uint64_t usable_bytes);
  /// Returns the part of `limit_bytes` that is free beside tables of `loaded_bytes`.
  static std::uint64_t compute_available_bytes(std::uint64_t limit_bytes,
                                               std::uint64_t loaded_bytes);

  /// Returns true if the table is allowed at any memory limit. plan_load() then ignores
  /// `available_bytes`, whose default takes a slow query of the operating system.
  static bool is_tiny(const TableKey& key, const Recipe::ResourceEstimate& estimate);

  /// The ways in which a table may be obtained.
  struct LoadPlan {
    std::uint64_t max_memory_bytes;
    bool can_open = false;
    bool can_generate_file = false;
    bool can_generate_in_memory = false;
    bool is_time_limited = false;  ///< More time would allow another way.
    bool is_cancellable = false;   ///< The work must stop at the deadline.
  };
  static LoadPlan plan_load(const TableKey& key, const Recipe::ResourceEstimate& estimate,
                            std::uint64_t available_bytes, double remaining_seconds);
  static bool can_build_within(double build_seconds, double remaining_seconds);
  /// Returns the timeout for work without which a request fails, such as the table of
  /// Method::table.
  double compute_required_work_timeout(double remaining_seconds) const;

  // Tables for optimal queries.

  struct Tier {
    TableKey key;
    double build_seconds;
  };

  /// What a solver has selected so far.
  struct Selection {
    std::optional<Kind> current_kind = {};  ///< nullopt for no table or a user-supplied table.
    std::vector<Kind> rejected_kinds = {};  ///< Kinds that are missing or exceed the memory.
    /// Whether the solver has no other goal, so that the largest table is worth its memory.
    bool is_only_goal = true;
  };

  /// The work done with the current table.
  struct Workload {
    double search_seconds = 0;
    std::size_t answered_count = 0;
  };

  /// Returns the table to try before the first query, or nullopt to start without a table. Not for
  /// Method::table, which uses list_complete_kinds().
  std::optional<Kind> select_initial_kind(const Selection& selection,
                                          double remaining_seconds) const;
  /// Returns the complete tables to try for `board_count` lookups, best first.
  std::vector<Kind> list_complete_kinds(const Selection& selection,
                                        std::uint64_t board_count) const;
  /// Returns the table to upgrade to next, among those that can be ready in `remaining_seconds`.
  std::optional<Tier> select_next_tier(const Selection& selection, double remaining_seconds) const;

  /// Returns the time after which a single search should restart with `tier`. `spent_seconds` is
  /// the search time already spent without that tier. Returns nullopt if too little of
  /// `remaining_seconds` would then be left to build it.
  static std::optional<double> compute_escalation_seconds(const Tier& tier, double spent_seconds,
                                                          double remaining_seconds);
  /// Returns true if `spent_seconds` and the predicted time for `remaining_count` boards justify
  /// `tier`.
  static bool should_upgrade(const Tier& tier, double spent_seconds, const Workload& workload,
                             std::size_t remaining_count);

  // Suboptimal solutions, and upper bounds for IDA*.

  /// Returns true if Solver::quick() should try an optimal search first.
  bool should_solve_exactly() const;
  /// Returns the efforts for Solver::quick() to try, until one fits in memory.
  std::vector<int> list_efforts(double remaining_seconds) const;
  /// Returns the PDB that guides the beam search at `effort`. `goal` must specify its blank.
  static TableKey make_residual_key(const Board& goal, int effort);
  /// Returns the memory of one beam search, without its tables.
  static std::uint64_t estimate_beam_bytes(int effort);

  /// Models IDA* on the small PDBs: `node_count` nodes up to `f_bound`, and `growth_factor` times
  /// as many for each later iteration.
  struct NodeCountPrediction {
    int f_bound;
    double node_count;
    double growth_factor;
  };
  /// Returns true if the iteration of IDA* at `f_bound` may be large enough to justify a beam.
  static bool should_consider_upper_bound(const Board& board, const Board& goal, int f_bound);
  /// Returns the highest effort worth running before the iteration at `f_bound`, or 0.
  static int select_upper_bound_effort(const NodeCountPrediction& prediction, int f_bound);

  // Histograms and scrambles.

  /// Returns true if a depth histogram should come from a complete table instead of a BFS.
  bool should_count_with_table() const;

  /// A table and a search give different boards for the same seed, so a table that can be generated
  /// is required, and a limit causes an error instead of a search.
  enum class SampleSource : std::uint8_t { search, table_if_cached, table };
  SampleSource select_sample_source(const SampleRequest& request) const;

 private:
  /// Returns true if the table is loaded or cached, and so need not be generated.
  bool is_available(const TableKey& key) const;
  /// Returns true if the table is loaded, or can be generated in the available memory.
  bool fits_in_memory(const TableKey& key) const;
  /// Returns the time to load the table if it is cached, and otherwise to generate it.
  double estimate_build_seconds(const TableKey& key) const;
  bool should_start_with_bits() const;
  /// Returns nullopt if the table is not eligible for an upgrade.
  std::optional<Tier> make_tier(Kind kind) const;
  int get_default_effort() const;
  /// Returns true for distinct tiles, or for at most `max_quick_arrangements` arrangements.
  bool has_few_arrangements() const;

  const Board& goal_;
  const Options& options_;
  Tables& tables_;
};

inline constexpr TableSelectionPolicy::Constants TableSelectionPolicy::kConstants{};

}  // namespace slidebase
