#pragma once

#include "lookup/commands.hpp"
#include "lookup/csv_writer.hpp"

namespace slidebase::cli {

/// Executes `compare`, `scramble` and `stats`, whose results are not tied to input records, and
/// prints the results if the format is JSON or CSV. The command itself prints the text format.
class RecordPrinter {
 public:
  explicit RecordPrinter(const CommandContext& context)
      : context_(context),
        csv_(context.out.text,
             get_csv_columns(context.arguments.get_command(), context.get_options())) {
    if (context.is_json()) writer_ = &context.out.json;
    if (context.is_csv()) writer_ = &csv_;
  }
  RecordPrinter(const RecordPrinter&) = delete;

  bool is_text() const { return writer_ == nullptr; }

  /// Calls visit(const Result&) for each result of `request`, in every format.
  template <class Result, class Visitor>
  void execute(const Request& request, const Visitor& visit) {
    slidebase::execute(context_.solver, request, [&](std::size_t, const ResultSpan& results) {
      if (!is_text())
        write_results(request, /*first_index=*/0, results, context_.get_options(), *writer_);
      for (const Result& result : get_results<Result>(results)) visit(result);
      context_.out.flush_if_full();
    });
  }
  /// Prints the CSV header if there was no result.
  void finish() {
    if (writer_ == &csv_) csv_.finish();
  }

 private:
  const CommandContext& context_;
  CsvWriter csv_;
  ResultWriter* writer_ = nullptr;  // Null for the text format.
};

}  // namespace slidebase::cli
