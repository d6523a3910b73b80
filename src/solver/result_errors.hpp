#pragma once

#include <optional>
#include <type_traits>

#include "slidebase/solver.hpp"
#include "util/string_format.hpp"

/// The errors that a result can represent. A batch continues after such a result.
namespace slidebase {

/// Returns `result` if its search reached a limit, and otherwise null. A Grade always has a
/// verdict, so it never counts as aborted.
template <class Result>
const DistanceResult* get_if_aborted(const Result& result) {
  if constexpr (std::is_base_of_v<DistanceResult, Result> && !std::is_same_v<Result, Grade>) {
    if (result.status == SearchStatus::unknown) return &result;
  }
  return nullptr;
}

/// `move_number` is 1-based.
inline Error make_illegal_move_error(int move_number) {
  return {ErrorCode::bad_input, str_cat("move ", move_number, " is illegal"), "direction"};
}

/// Returns an error if an illegal move prevented `apply` or `shorten` from producing a result.
template <class Result>
std::optional<Error> get_illegal_move_error(const Result& result) {
  if constexpr (std::is_same_v<Result, ApplyResult> || std::is_same_v<Result, SuboptimalSolution>) {
    if (result.illegal_move > 0) return make_illegal_move_error(result.illegal_move);
  }
  return {};
}

/// Returns the search limit or illegal move that made `result` unusable, or nullopt.
template <class Result>
std::optional<Error> get_result_error(const Result& result) {
  if constexpr (std::is_same_v<Result, BoardDiagram>) return result.search_error;
  const DistanceResult* aborted = get_if_aborted(result);
  return aborted != nullptr ? make_limit_error(*aborted) : get_illegal_move_error(result);
}

}  // namespace slidebase
