#pragma once

#include <vector>

#include "api/execute.hpp"
#include "api/result_writer.hpp"

/// Describes each result once, as named fields.
namespace slidebase {

/// Each overload writes the fields of one result to `out`, and leaves the object open. `board` is
/// the board that was queried.
void serialize(const DistanceResult& result, const Board& board, const Options& options,
               ResultWriter& out);
void serialize(const SolveResult& result, const Board& board, const Options& options,
               ResultWriter& out);
void serialize(const HintResult& hint, const Board& board, const Options& options,
               ResultWriter& out);
void serialize(const CountResult& result, const Board& board, const Options& options,
               ResultWriter& out);
void serialize(const AllSolutionsResult& result, const Board& board, const Options& options,
               ResultWriter& out);
void serialize(const Grade& grade, const Board& board, const Options& options, ResultWriter& out);
void serialize(const SuboptimalSolution& solution, const Board& board, const Options& options,
               ResultWriter& out);
void serialize(SolvabilityResult result, const Board& board, const Options& options,
               ResultWriter& out);
void serialize(const ApplyResult& result, const Board& board, const Options& options,
               ResultWriter& out);
void serialize(const BoardDiagram& diagram, const Options& options, ResultWriter& out);
void serialize(const BenchmarkResult& result, const Options& options, ResultWriter& out);
void serialize(const Sample& sample, const Options& options, ResultWriter& out);
void serialize(const Statistics& statistics, const Options& options, ResultWriter& out);

/// Writes only the field "best": the optimal first moves.
void serialize_best_moves(const HintResult& hint, const Board& board, const Options& options,
                          ResultWriter& out);

/// True for the results that are serialized together with their board.
template <class Result>
concept BoardResult = requires(const Result& result, const Board& board, const Options& options,
                               ResultWriter& out) { serialize(result, board, options, out); };

/// Writes one object for each of `results`, with the arguments of a ResultSink of `request`.
/// Returns the get_result_error() of the last result that has one.
std::optional<Error> write_results(const Request& request, std::size_t first_index,
                                   const ResultSpan& results, const Options& options,
                                   ResultWriter& out);

/// Returns the fields of `command` that are written as CSV columns, in order.
std::vector<std::string_view> get_csv_columns(Command command, const Options& options);

}  // namespace slidebase
