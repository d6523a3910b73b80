// slidebase-gen: generates a table file.

#include "gen/generator_command.hpp"

namespace slidebase::cli {
namespace {

constexpr Usage kUsage{
    Command::generate, "",
    "Generate a table by breadth-first search from the goal, for slidebase to query.",
    R"(
  slidebase-gen                                 the 8-puzzle
  slidebase-gen --encoding bits -o 8.slide.zst  the 8-puzzle in 23 KB
  slidebase-gen --size 4x3 --goal snail         239,500,800 states
  slidebase-gen --size 4x3 --metric multi       a line of tiles is one move
  slidebase-gen --size 5x5                      pattern databases
  slidebase-gen --size 4x4 --patterns 'A A B B/A A B B/A C C B/C C C .'
  slidebase-gen --size 7x2                      12 GB of memory, 5.5 GB of disk
  slidebase-gen --size 7x2 --count              states per depth, in 6 GB)"};

ExitStatus run_main(std::vector<std::string> args) {
  const Arguments arguments("slidebase-gen", {&kUsage, 1}, std::move(args));
  if (arguments.print_help_or_version()) return ExitStatus::ok;
  arguments.validate();
  return Output::run([&](Output& out) {
    GeneratorRequest request = parse_request(arguments);
    request.context.on_progress = out.progress_bar.make_callback();
    run_generator(request, arguments, out);
  });
}

}  // namespace
}  // namespace slidebase::cli

int main(int argc, char** argv) {
  return slidebase::cli::run_program(argc, argv, slidebase::cli::run_main);
}
