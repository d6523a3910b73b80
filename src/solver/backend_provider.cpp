#include "solver/backend_provider.hpp"

#include "ranking/scan_order.hpp"
#include "util/errors.hpp"

namespace slidebase {

BackendProvider::BackendProvider(const Board& goal, const Options& options, Tables& tables,
                                 bool is_only_goal)
    : goal_(goal),
      options_(options),
      tables_(tables),
      table_(options.table),
      selection_{.is_only_goal = is_only_goal} {
  if (table_) table_->require_goal_support(goal, options.get_metric());
}

bool BackendProvider::try_select_table(Kind kind, Deadline& deadline) {
  deadline.start();
  Tables::LoadResult result = tables_.load_or_generate(policy_.make_key(kind), options_.context,
                                                       deadline.get_remaining_seconds());
  next_tier_seconds_.reset();
  is_upgrade_pending_ = false;
  is_load_timed_out_ = result.is_timed_out;
  if (!result.table) return false;
  table_ = std::move(result.table);
  selection_.current_kind = kind;
  backend_.reset();
  workload_ = {};
  return true;
}

void BackendProvider::select_initial_table(Deadline& deadline) {
  if (options_.method == Method::table) {
    Deadline table_deadline(
        policy_.compute_required_work_timeout(deadline.get_remaining_seconds()));
    if (!load_complete_table(/*board_count=*/0, table_deadline)) throw make_missing_table_error();
    return;
  }
  // A small PDB is selected only if it is loaded or the heuristic requires it, and is nearly free.
  Deadline no_deadline(SearchBudget::kNoTimeout);
  const bool requires_pdb = options_.heuristic == Heuristic::pattern;
  if (requires_pdb) deadline.start();
  while (const std::optional<Kind> kind =
             policy_.select_initial_kind(selection_, deadline.get_remaining_seconds())) {
    if (try_select_table(*kind, kind == Kind::small_pdb ? no_deadline : deadline)) break;
    selection_.rejected_kinds.push_back(*kind);
  }
  if (requires_pdb && !(table_ && table_->get_pattern_database() != nullptr)) {
    throw_error(ErrorCode::limit,
                "heuristic 'pattern' requires a pattern database, and none is available for ",
                goal_.get_shape().str());
  }
}

bool BackendProvider::has_complete_table(Deadline& deadline) {
  if (!is_initialized_) select_initial_table(deadline);
  is_initialized_ = true;
  return table_ && table_->get_pattern_database() == nullptr && !options_.has_explicit_search();
}

const SolverBackend& BackendProvider::get_backend(const Board& goal, Deadline& deadline) {
  // get_next_tier() clears is_upgrade_pending_ if the tier has changed, hence the second test.
  if (is_upgrade_pending_ && get_next_tier(deadline.get_remaining_seconds()) &&
      is_upgrade_pending_) {
    const Tier tier = *next_tier_;
    // A table that only ran out of time stays eligible for a later call.
    if (!try_select_table(tier.key.kind, deadline) &&
        TableSelectionPolicy::can_build_within(tier.build_seconds,
                                               deadline.get_remaining_seconds()))
      selection_.rejected_kinds.push_back(tier.key.kind);
  }
  if (backend_ && backend_->get_goal() == goal) return *backend_;
  if (has_complete_table(deadline)) {
    backend_ =
        make_table_backend(table_->get_complete_table().with_goal(goal), options_.get_move_order());
  } else {
    const bool is_ida_star =
        options_.method == Method::automatic || options_.method == Method::idastar;
    const bool can_use_pdb = table_ && is_ida_star &&
                             options_.heuristic.value_or(Heuristic::pattern) == Heuristic::pattern;
    backend_ = make_search_backend(goal, can_use_pdb ? table_->get_pattern_database() : nullptr,
                                   options_, &tables_);
  }
  return *backend_;
}

// Selecting a tier queries the file system, so the result is reused while it remains valid. A
// pending upgrade applies only to the tier for which it was requested.
const std::optional<BackendProvider::Tier>& BackendProvider::get_next_tier(
    double remaining_seconds) {
  if (next_tier_seconds_ >= remaining_seconds &&
      (!next_tier_ ||
       TableSelectionPolicy::can_build_within(next_tier_->build_seconds, remaining_seconds)))
    return next_tier_;
  std::optional<Tier> tier = policy_.select_next_tier(selection_, remaining_seconds);
  is_upgrade_pending_ &= tier && next_tier_ && tier->key == next_tier_->key;
  next_tier_seconds_ = remaining_seconds;
  return next_tier_ = std::move(tier);
}

std::uint64_t BackendProvider::get_escalation_nodes(double seconds_per_node,
                                                    double remaining_seconds) {
  if (!get_next_tier(remaining_seconds) || seconds_per_node == 0) return SearchBudget::kNoNodeLimit;
  const std::optional<double> seconds = TableSelectionPolicy::compute_escalation_seconds(
      *next_tier_, tables_.add_search_seconds(next_tier_->key, /*seconds=*/0), remaining_seconds);
  if (!seconds) return SearchBudget::kNoNodeLimit;
  return static_cast<std::uint64_t>(*seconds / seconds_per_node) + 1;
}

void BackendProvider::record_cost(double seconds, std::size_t answered_count,
                                  std::size_t remaining_count) {
  if (!next_tier_seconds_ || !next_tier_) return;
  workload_.search_seconds += seconds;
  workload_.answered_count += answered_count;
  is_upgrade_pending_ = TableSelectionPolicy::should_upgrade(
      *next_tier_, tables_.add_search_seconds(next_tier_->key, seconds), workload_,
      remaining_count);
}

void BackendProvider::replace_table(const Error& cause, Deadline& deadline) {
  const Kind kind = *std::exchange(selection_.current_kind, {});
  tables_.evict_corrupt(policy_.make_key(kind), cause);
  table_.reset();
  backend_.reset();
  is_initialized_ = try_select_table(kind, deadline);
  if (!is_initialized_) selection_.rejected_kinds.push_back(kind);
}

std::optional<Table> BackendProvider::load_complete_table(std::uint64_t board_count,
                                                          Deadline& deadline) {
  if (options_.table) return table_->get_complete_table();
  for (const Kind kind : policy_.list_complete_kinds(selection_, board_count)) {
    if (try_select_table(kind, deadline)) return table_->get_complete_table();
  }
  return {};
}

Error BackendProvider::make_missing_table_error() const {
  const TableKey key = policy_.make_key(Kind::bits);
  const std::string prefix =
      str_cat("the request requires a complete ", goal_.get_shape().str(), " table, ");
  if (!key.is_supported() && !key.has_standard_rules())
    return {ErrorCode::limit, prefix + "but this goal and metric have too many states"};
  if (!key.is_supported())
    return {ErrorCode::limit,
            str_cat(prefix, "but complete tables support at most ", kMaxCompleteCells, " cells")};
  if (is_load_timed_out_)
    return {ErrorCode::limit, prefix + "which cannot be generated within the timeout", "timeout"};
  if (TableSelectionPolicy::is_auto_generated(key))
    return {ErrorCode::limit, prefix + "which exceeds the memory limit", "memory"};
  const auto bytes = static_cast<double>(key.make_recipe().needs().to_make);
  return {ErrorCode::limit, str_cat(prefix, "which slidebase-gen --encoding ",
                                    key.has_standard_rules() ? "bits" : "thirds",
                                    " generates with ", format_byte_size(bytes), " of memory")};
}

}  // namespace slidebase
