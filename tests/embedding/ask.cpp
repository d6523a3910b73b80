// ask_cpp QUERY BOARD MOVES [NAME VALUE]...: like ask.c, through the C++ request path.

#include <iostream>

#include "api/option_registry.hpp"
#include "api/serialize.hpp"

int main(int argc, char** argv) try {
  using namespace slidebase;
  const std::vector<std::string> args(argv + 1, argv + argc);
  Request request{parse_command(args.at(0))};
  std::vector<OptionValue> values;
  for (std::size_t i = 3; i < args.size(); i += 2) values.push_back({args[i], args.at(i + 1)});
  Solver solver(parse_options(values, request.command));
  const Options& options = solver.get_options();

  std::optional<Board> board;
  std::vector<Attempt> attempts;
  if (args.at(1) != "-") {
    board = parse_board(args[1], options.get_shape_constraints());
    request.boards = BoardSpan(*board);
    if (args.at(2) != "-") attempts.push_back(parse_attempt(args[2], *board, options.move_format));
    request.attempts = attempts;
  }
  execute(solver, request, [&](std::size_t first_index, const ResultSpan& results) {
    std::string json;
    JsonWriter writer(json);
    const std::optional<Error> error =
        write_results(request, first_index, results, options, writer);
    std::cout << json;
    if (error) throw Error(*error);
  });
} catch (const slidebase::Error& error) {
  std::cerr << error.what();
  return static_cast<int>(error.code());
} catch (const std::exception&) {
  return -1;
}
