#pragma once

#include "slidebase/generate.hpp"
#include "src/cli/arguments.hpp"
#include "src/cli/output.hpp"

/// The options and the command body common to slidebase-gen and slidebase-gen-mpi.
namespace slidebase::cli {

/// The table to generate or to count, and the resources to use.
struct GeneratorRequest {
  GenerationMode mode;
  ExecutionContext context;
  Recipe recipe;
};

/// Throws ErrorCode::bad_input for invalid or conflicting options.
GeneratorRequest parse_request(const Arguments& arguments);

/// Counts the states or writes the table, according to `request.mode`, and prints the result.
void run_generator(const GeneratorRequest& request, const Arguments& arguments, Output& out);

}  // namespace slidebase::cli
