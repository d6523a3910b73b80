#include "cache/table_selection_policy.hpp"

#include <algorithm>

#include "search/search_budget.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace slidebase::testing {
namespace {

using TableKind = TableKey::Kind;
constexpr double kAmpleSeconds = 1e6;

/// Reports `cached_kinds` as files, and records generation requests.
class FakeTables final : public Tables {
 public:
  FakeTables() : Tables(SizePolicy::any) {}

  bool exists_on_disk(const TableKey& key) const override {
    return std::count(cached_kinds.begin(), cached_kinds.end(), key.kind) > 0;
  }

  std::vector<TableKind> cached_kinds;
  std::vector<TableKind> requested_kinds;

 private:
  std::optional<AnyTable> generate_on_disk(const TableKey& key, const ExecutionContext&) override {
    requested_kinds.push_back(key.kind);
    return {};
  }
};

std::optional<TableKind> select_next_kind(const TableSelectionPolicy& policy,
                                          const TableSelectionPolicy::Selection& selection,
                                          double remaining_seconds) {
  const auto tier = policy.select_next_tier(selection, remaining_seconds);
  return tier ? std::optional(tier->key.kind) : std::nullopt;
}

TEST_CASE("the policy selects only tiers that can be built in the remaining time") {
  FakeTables tables;
  const Board goal = Board::last({4, 4});
  const Options options;
  const TableSelectionPolicy policy(goal, options, tables);
  CHECK(select_next_kind(policy, {}, 0) == TableKind::small_pdb);
  CHECK(select_next_kind(policy, {TableKind::small_pdb}, kAmpleSeconds) == TableKind::large_pdb);
  CHECK(select_next_kind(policy, {TableKind::small_pdb}, 0.5) == std::nullopt);
  CHECK(select_next_kind(policy, {{}, {TableKind::small_pdb}}, kAmpleSeconds) ==
        TableKind::large_pdb);
  tables.cached_kinds = {TableKind::large_pdb};
  CHECK(select_next_kind(policy, {TableKind::small_pdb}, 0.5) == TableKind::large_pdb);
  CHECK(tables.requested_kinds.empty());
}

TEST_CASE("the policy starts on a cached complete table, and otherwise only on a tiny one") {
  FakeTables tables;
  const Board tiny_goal = Board::last({3, 3});
  const Board goal = Board::last({4, 3});
  const Options options;
  const TableSelectionPolicy policy(goal, options, tables);
  CHECK(TableSelectionPolicy(tiny_goal, options, tables).select_initial_kind({}, 0) ==
        TableKind::bits);
  CHECK(policy.select_initial_kind({}, kAmpleSeconds) == std::nullopt);
  tables.cached_kinds = {TableKind::bits, TableKind::moves};
  CHECK(policy.select_initial_kind({}, 0) == TableKind::moves);
  CHECK(policy.select_initial_kind({{}, {TableKind::moves}}, 0) == TableKind::bits);
}

TEST_CASE("a search escalates at the break-even time, if the table can then still be built") {
  const TableSelectionPolicy::Tier tier{
      TableKey::from_goal(Board::last({4, 4}), TableKind::large_pdb), 10};
  CHECK(TableSelectionPolicy::compute_escalation_seconds(tier, 4, kAmpleSeconds) ==
        std::optional(6.0));
  CHECK(TableSelectionPolicy::compute_escalation_seconds(tier, 4, 21) == std::optional(6.0));
  CHECK_FALSE(TableSelectionPolicy::compute_escalation_seconds(tier, 4, 20).has_value());
  CHECK_FALSE(TableSelectionPolicy::should_upgrade(tier, 4, {4, 1}, 5));
  CHECK(TableSelectionPolicy::should_upgrade(tier, 4, {4, 1}, 6));
}

TEST_CASE("the policy lowers the effort if the large PDB cannot be built in time") {
  FakeTables tables;
  const Board goal = Board::last({5, 5});
  const Options options{.effort = 7};
  const TableSelectionPolicy policy(goal, options, tables);
  CHECK(policy.list_efforts(kAmpleSeconds) == std::vector{7});
  CHECK(policy.list_efforts(0.01) == std::vector{4});
}

TEST_CASE("load_or_generate does not start a table that cannot be ready in time") {
  FakeTables tables;
  const TableKey key = TableKey::from_goal(Board::last({5, 5}), TableKind::large_pdb);
  ExecutionContext context{.max_memory_bytes = 1 << 30};
  const Tables::LoadResult result = tables.load_or_generate(key, context, 0.01);
  CHECK_FALSE(result.table.has_value());
  CHECK(result.is_timed_out);
  CHECK(tables.requested_kinds.empty());
  context.on_progress = [](const Progress&) { return false; };
  CHECK_ERROR(cancelled, "", tables.load_or_generate(key, context, kAmpleSeconds));
  CHECK(tables.requested_kinds.size() == 1);
}

TEST_CASE("the policy generates complete tables up to 12 cells and PDBs up to 36 cells") {
  const auto is_auto_generated = [](const Board& goal, TableKind kind) {
    return TableSelectionPolicy::is_auto_generated(TableKey::from_goal(goal, kind));
  };
  CHECK(is_auto_generated(Board::last({4, 3}), TableKind::moves));
  CHECK_FALSE(is_auto_generated(Board::last({7, 2}), TableKind::bits));
  CHECK(is_auto_generated(Board::fringe({4, 4}), TableKind::bits));
  CHECK(is_auto_generated(Board::last({6, 6}), TableKind::large_pdb));
  CHECK_FALSE(is_auto_generated(Board::last({7, 7}), TableKind::large_pdb));
  CHECK_FALSE(is_auto_generated(Board::last({4, 4}), TableKind::custom_pdb));
}

TEST_CASE("the policy admits a table according to the available memory and time") {
  constexpr std::uint64_t kMegabyte = 1'000'000;
  const auto plan_load = [](TableKind kind, std::uint64_t megabytes, double seconds) {
    return TableSelectionPolicy::plan_load(
        TableKey::from_goal(Board::last({4, 3}), kind),
        {.to_make = 200 * kMegabyte, .resident_bytes = 100 * kMegabyte, .build_seconds = 2},
        megabytes * kMegabyte, seconds);
  };
  CHECK(plan_load(TableKind::moves, 300, 3).can_generate_in_memory);
  CHECK_FALSE(plan_load(TableKind::moves, 299, 3).can_generate_in_memory);
  CHECK(plan_load(TableKind::moves, 200, 3).can_generate_file);
  CHECK_FALSE(plan_load(TableKind::moves, 199, 3).can_generate_file);
  CHECK_FALSE(plan_load(TableKind::moves, 199, 3).is_time_limited);
  CHECK(plan_load(TableKind::moves, 100, 0).can_open);
  CHECK_FALSE(plan_load(TableKind::moves, 99, 3).can_open);
  CHECK(plan_load(TableKind::bits, 1, 3).can_open);
  CHECK_FALSE(plan_load(TableKind::moves, 300, 2.9).can_generate_file);
  CHECK(plan_load(TableKind::moves, 300, 2.9).is_time_limited);
}

TEST_CASE("the policy saves automatically generated files only below 1 GB in total") {
  CHECK(TableSelectionPolicy::should_save(99'999'999, 900'000'000));
  CHECK_FALSE(TableSelectionPolicy::should_save(100'000'000, 900'000'000));
}

TEST_CASE("required work has a deadline only if the timeout is below the default") {
  FakeTables tables;
  const Board goal = Board::last({4, 3});
  Options options;
  const TableSelectionPolicy policy(goal, options, tables);
  CHECK(policy.compute_required_work_timeout(5) == SearchBudget::kNoTimeout);
  options.timeout = 59;
  CHECK(policy.compute_required_work_timeout(5) == 5 + Deadline::kGraceSeconds);
}

TEST_CASE("a scramble requires a table that can be generated, and otherwise uses a cached one") {
  using SampleSource = TableSelectionPolicy::SampleSource;
  FakeTables tables;
  const auto select_source = [&](const Board& goal, const Options& options) {
    return TableSelectionPolicy(goal, options, tables)
        .select_sample_source({.population = SampleRequest::Population::depth_range});
  };
  CHECK(select_source(Board::last({4, 3}), {}) == SampleSource::table);
  CHECK(select_source(Board::last({4, 3}), {.quick = true}) == SampleSource::table);
  CHECK(select_source(Board::last({4, 3}), {Method::idastar}) == SampleSource::search);
  CHECK(select_source(Board::last({7, 2}), {}) == SampleSource::table_if_cached);
  CHECK(select_source(Board::last({7, 2}), {.quick = true}) == SampleSource::search);
  CHECK(select_source(Board::fringe({4, 4}), {.quick = true}) == SampleSource::search);
}

TEST_CASE("the effort for an upper bound rises with the predicted size of the iteration") {
  const TableSelectionPolicy::NodeCountPrediction prediction{80, 1e5, 20};  // Capped at 10.
  CHECK(TableSelectionPolicy::select_upper_bound_effort(prediction, 84) == 0);
  CHECK(TableSelectionPolicy::select_upper_bound_effort(prediction, 90) == 6);
  CHECK(TableSelectionPolicy::select_upper_bound_effort(prediction, 100) == kMaxEffort);
}

TEST_CASE("a search budget reports a restart as a status, but never after its deadline") {
  SearchBudget budget({.timeout_seconds = kAmpleSeconds, .escalation_nodes = 100});
  CHECK(budget.consume_nodes(99));
  CHECK_FALSE(budget.consume_nodes(1));
  CHECK(budget.get_restart_reason() == RestartReason::needs_larger_table);

  SearchBudget expired_budget({.timeout_seconds = 0, .escalation_nodes = 100});
  CHECK_FALSE(expired_budget.consume_nodes(100));
  CHECK_FALSE(expired_budget.needs_restart());

  SearchBudget shared_budget({.shares_threads = true});
  CHECK_FALSE(shared_budget.try_acquire_all_threads());
  CHECK_FALSE(shared_budget.consume_nodes(1));
  CHECK(shared_budget.get_restart_reason() == RestartReason::needs_all_threads);
}

}  // namespace
}  // namespace slidebase::testing
