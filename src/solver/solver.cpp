// The construction of a Solver, its goals, and the queries that need no table or search.

#include "parse/notation.hpp"
#include "solver/solver_impl.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

void validate_options(const Options& options) {
  // The negated comparison also rejects NaN.
  if (!(options.timeout > 0)) throw_bad_input("the timeout must be more than 0 seconds");
  if (options.effort && (*options.effort < 1 || *options.effort > kMaxEffort))
    throw_bad_input("the effort must be from 1 to ", kMaxEffort);
  if (options.heuristic && (options.method == Method::table || options.method == Method::bfs ||
                            options.method == Method::bibfs))
    throw_bad_input("only astar and idastar use a heuristic, found method '",
                    to_name(options.method), "'");
  if (options.heuristic == Heuristic::pattern && options.method == Method::astar)
    throw_bad_input("only idastar supports heuristic 'pattern', found method 'astar'");
}

Options override_options(Options options, std::optional<GoalSpec> goal,
                         std::optional<AnyTable> table) {
  if (goal) options.goal = std::move(goal);
  if (table) options.table = std::move(table);
  return options;
}

Options resolve_metric(Options options) {
  options.metric = options.move_format.metric = options.get_metric();
  return options;
}

}  // namespace

Solver::Impl::Impl(Options initial_options, std::shared_ptr<Tables> shared_tables)
    : options(resolve_metric(std::move(initial_options))),
      tables(shared_tables ? std::move(shared_tables) : std::make_shared<Tables>()),
      goal_spec_(options.get_default_goal()),
      scheduler_(options, *tables) {
  validate_options(options);
}

void Solver::Impl::set_goal(const GoalSpec& goal) {
  goal_spec_ = goal;
  goal_.reset();
}

const Board& Solver::Impl::get_goal(Shape shape) {
  if (!goal_ || goal_->get_shape() != shape) goal_ = goal_spec_.to_board(shape);
  require_unambiguous_notation(*goal_, options.move_format.notation);
  return *goal_;
}

const Board& Solver::Impl::get_checked_goal(BoardSpan boards) {
  const Board& target = get_goal(boards.get_shape());
  if (!target.has_duplicates() && !boards.allows_duplicates()) return target;
  for (std::size_t i = 0; i < boards.size(); ++i) boards[i].require_goal_tiles(target);
  return target;
}

BackendProvider& Solver::Impl::get_provider(Shape shape) {
  const Board& target = get_goal(shape);
  // Goals that can use the same tables share a provider, and so its table and cost measurements.
  for (BackendProvider& provider : providers_) {
    if (provider.supports_goal(target)) return provider;
  }
  return providers_.emplace_back(target, options, *tables, /*is_only_goal=*/providers_.empty());
}

Solver::Solver(Options options, std::shared_ptr<Tables> tables)
    : impl_(std::make_unique<Impl>(std::move(options), std::move(tables))) {}
Solver::Solver(const Board& goal, std::shared_ptr<Tables> tables, Options options)
    : Solver(override_options(std::move(options), GoalSpec(goal), /*table=*/{}),
             std::move(tables)) {}
Solver::Solver(const AnyTable& table, Options options)
    : Solver(override_options(std::move(options), /*goal=*/{}, table)) {}
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

const Options& Solver::get_options() const { return impl_->options; }
const std::shared_ptr<Tables>& Solver::get_tables() const { return impl_->tables; }
void Solver::set_goal(const GoalSpec& goal) { impl_->set_goal(goal); }
const Board& Solver::get_goal(Shape shape) { return impl_->get_goal(shape); }
const Board& Solver::get_goal() { return get_goal(get_options().get_default_shape()); }

SolvabilityResult Solver::solvable(const Board& board) {
  return {board.is_solvable_to(impl_->get_checked_goal(BoardSpan(board)))};
}

ApplyResult Solver::apply(const Board& board, const Attempt& attempt) const {
  require_moves(attempt);
  Board end_board = board;
  const Metric metric = get_options().get_metric();
  // A tile number does not give the number of tiles that moved, which the inverse move needs.
  if (get_options().undo && metric == Metric::multi && !attempt.tiles.empty())
    throw_bad_input(
        "undo in the multi-tile metric requires moves as directions, found tile numbers");
  const int applied_count =
      replay_attempt(end_board, get_options().undo ? invert_attempt(attempt) : attempt, metric)
          .get_move_count();
  if (applied_count == attempt.count_moves(metric)) return {end_board};
  // `illegal_move` is 1-based in the order of `attempt`, which `undo` replays from the last move.
  return {/*board=*/{},
          get_options().undo ? attempt.count_moves(metric) - applied_count : applied_count + 1};
}

}  // namespace slidebase
