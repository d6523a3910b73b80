#include "solver/derived_queries.hpp"
#include "util/string_format.hpp"

namespace slidebase {
namespace {

/// The node limit for details that do not affect the verdict: a few milliseconds of search.
constexpr std::uint64_t kDetailNodeLimit = 1'000'000;

void append_move_count(std::string& text, int count) {
  str_append(text, count);
  text += count == 1 ? " move" : " moves";
}

/// Computes every field of the Grade except `steps`.
Grade compute_verdict(const SolverBackend& backend, const Board& start, const Attempt& attempt,
                      const ReplayResult& replay, const Board& end_board, bool any_length,
                      SearchBudget& budget) {
  const int length = attempt.count_moves(backend.get_metric());
  const bool claims_unsolvable = attempt.kind == Attempt::Kind::unsolvable;
  const bool is_legal = replay.get_move_count() == length;
  const bool reaches_goal =
      !claims_unsolvable && is_legal && end_board.matches_goal(backend.get_goal());
  if (!reaches_goal || any_length) budget.set_node_limit(kDetailNodeLimit);

  // An attempt that reaches the goal is an upper bound, so the search can skip its last iteration.
  Grade grade{
      backend.distance(start, {0, reaches_goal ? replay.get_move_count() - 1 : INT_MAX}, budget)};
  grade.attempt_kind = attempt.kind;
  grade.metric = backend.get_metric();
  grade.length = length;
  if (reaches_goal && grade.distance == replay.get_move_count()) {
    static_cast<DistanceResult&>(grade) = {SearchStatus::solved, replay.get_move_count()};
    grade.verdict = Verdict::optimal;
  } else if (reaches_goal) {
    grade.verdict = grade.status == SearchStatus::solved ? Verdict::longer : Verdict::solved;
  } else if (!is_legal) {
    grade.verdict = Verdict::illegal;
    grade.illegal_move = replay.get_move_count() + 1;
  } else {
    grade.verdict = claims_unsolvable && grade.status == SearchStatus::unsolvable
                        ? Verdict::unsolvable
                        : Verdict::unfinished;
  }
  if (grade.status == SearchStatus::unsolvable) grade.remaining = kUnsolvable;
  if (grade.status != SearchStatus::solved) return grade;

  DistanceResult remainder{SearchStatus::solved, replay.get_move_count() == 0 ? grade.distance : 0};
  if (replay.get_move_count() > 0 && !end_board.matches_goal(backend.get_goal()))
    remainder = backend.distance(end_board, /*depth_range=*/{}, budget);
  if (remainder.status == SearchStatus::solved) grade.remaining = remainder.distance;
  // Some move is wasted if the replay plus a lower bound on the remainder exceeds the distance.
  if (replay.get_move_count() + remainder.distance > grade.distance) {
    grade.first_wasted = backend.find_first_wasted_move(start, grade.distance, replay, budget);
  }
  return grade;
}

/// Returns the distance of `board`, which is one move from a board at `adjacent_distance`, or
/// nullopt if `budget` runs out. The two differ by at most 1, which saves most of the search.
std::optional<int> find_neighbor_distance(int adjacent_distance, int lower_bound,
                                          const Board& board, const SolverBackend& backend,
                                          SearchBudget& budget) {
  lower_bound = std::max({lower_bound, adjacent_distance - 1, 0});
  if (lower_bound > adjacent_distance) return adjacent_distance + 1;
  const DistanceResult result = backend.distance(board, {lower_bound, adjacent_distance}, budget);
  if (is_undecided(result, adjacent_distance)) return {};
  return std::min(result.distance, adjacent_distance + 1);
}

/// Grades each move of `replay`, which leads from a solvable board to `end_board`. Works backward,
/// so that the moves nearest the goal are graded even if `budget` runs out.
std::vector<Grade::GradedMove> grade_steps(const ReplayResult& replay, const Board& end_board,
                                           const Grade& grade, const SolverBackend& backend,
                                           SearchBudget& budget) {
  // Element i is the distance after i moves.
  std::vector<std::optional<int>> distances(replay.get_move_count() + 1);
  distances.back() = grade.remaining;
  if (!grade.remaining) {
    const DistanceResult result = backend.distance(end_board, /*depth_range=*/{}, budget);
    if (result.status == SearchStatus::solved) distances.back() = result.distance;
  }
  if (grade.status == SearchStatus::solved) distances.front() = grade.distance;
  Board board = end_board;
  for (int move_number = replay.get_move_count();
       move_number > 0 && distances[move_number] && !distances[move_number - 1]; --move_number) {
    board.slide_tiles(replay.get_move(move_number).get_inverse());
    const int lower_bound = grade.distance - (move_number - 1);
    distances[move_number - 1] =
        find_neighbor_distance(*distances[move_number], lower_bound, board, backend, budget);
  }

  std::vector<Grade::GradedMove> steps;
  for (int move_number = 1; move_number <= replay.get_move_count(); ++move_number) {
    const std::optional<int> before = distances[move_number - 1];
    const std::optional<int> after = distances[move_number];
    steps.push_back({replay.get_move(move_number), after, before && after && *after >= *before});
  }
  return steps;
}

}  // namespace

Grade grade_attempt(const SolverBackend& backend, const Board& start, const Attempt& attempt,
                    const Options& options, SearchBudget& budget) {
  Board end_board = start;
  const ReplayResult replay = replay_attempt(end_board, attempt, backend.get_metric());
  if (!options.steps)
    return compute_verdict(backend, start, attempt, replay, end_board, options.any_length, budget);
  SearchBudget steps_budget = budget;  // compute_verdict() may put a node limit on `budget`.
  Grade grade =
      compute_verdict(backend, start, attempt, replay, end_board, options.any_length, budget);
  // A restart of the steps' searches must charge their time to the board.
  if (backend.get_traits().seconds_per_node > 0) budget.get_deadline().start();
  steps_budget.get_deadline() = Deadline(budget.get_fallback_seconds());
  if (grade.status != SearchStatus::unsolvable && replay.get_move_count() > 0 &&
      !budget.needs_restart())
    grade.steps = grade_steps(replay, end_board, grade, backend, steps_budget);
  budget.merge(steps_budget);
  return grade;
}

std::string_view to_name(Verdict verdict) {
  constexpr std::array<std::string_view, 6> kNames{"optimal", "longer",     "unfinished",
                                                   "illegal", "unsolvable", "solved"};
  return kNames[static_cast<std::size_t>(verdict)];
}

void Grade::append_to(std::string& text) const {
  text += to_name(verdict);
  if (verdict == Verdict::unsolvable) return;
  text += ": ";
  if (attempt_kind == Attempt::Kind::unsolvable) {
    text += "called unsolvable";
  } else if (verdict == Verdict::illegal) {
    text += "move ";
    str_append(text, illegal_move);
    const char* const bad_tile_text = metric == Metric::multi
                                          ? " names no tile in line with the blank"
                                          : " names no tile beside the blank";
    text += attempt_kind == Attempt::Kind::tiles ? bad_tile_text : " leaves the board";
  } else {
    append_move_count(text, length);
  }

  if (verdict == Verdict::longer) {
    text += ", ";
    str_append(text, length - distance);
    text += " too many";
  } else if (verdict == Verdict::solved) {
    text += str_cat("; the shortest has at least ", distance);
  } else if (status == SearchStatus::unsolvable) {
    text += "; the board is unsolvable";
  } else if (verdict != Verdict::optimal && remaining) {
    text += "; ";
    append_move_count(text, *remaining);
    text += " to go";
  }
  if (first_wasted > 0) {
    text += "; move ";
    str_append(text, first_wasted);
    text += " is the first wasted";
  }
}

std::string Grade::str() const {
  std::string text;
  append_to(text);
  return text;
}

}  // namespace slidebase
