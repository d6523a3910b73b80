#include "api/option_registry.hpp"

#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

using enum Command;
using enum OptionSpec::Scope;

constexpr CommandSet kSolveCommands{solve, count, all};
constexpr CommandSet kExactQueries = kSolveCommands | CommandSet{distance, hint, check};
constexpr CommandSet kAttemptQueries{check, apply, shorten};
constexpr CommandSet kAttemptCommands = kAttemptQueries | CommandSet{draw};
constexpr CommandSet kSearchCommands = kExactQueries | CommandSet{scramble, draw, compare};
constexpr CommandSet kMoveCommands =
    kExactQueries | kAttemptCommands | CommandSet{scramble, export_states};
constexpr CommandSet kBoardCommands =
    kSolveCommands | CommandSet{distance, hint, solvable, draw, compare};
constexpr CommandSet kInputCommands = kBoardCommands | kAttemptQueries;
constexpr CommandSet kSolverCommands = kInputCommands | CommandSet{scramble, stats, export_states};
constexpr CommandSet kPuzzleCommands = kSolverCommands | CommandSet{generate};
constexpr CommandSet kReportCommands = kPuzzleCommands | CommandSet{verify, tables};
constexpr CommandSet kCsvCommands =
    kExactQueries | CommandSet{solvable, apply, shorten, scramble, compare, stats};

// clang-format off
constexpr auto kOptionSpecs = std::to_array<OptionSpec>({
    {"all", "", program, kSolveCommands, "Print every shortest solution"},
    {"limit", "N", library, kSolveCommands, "With --all, print at most N solutions per board"},
    {"count", "", program, kSolveCommands, "Print the number of shortest solutions"},
    {"show", "", program, kSolveCommands, "Draw the board after each move of the solution"},
    {"moves", "MOVES", program, kAttemptCommands, "The moves to replay, in any notation"},
    {"moves_file", "FILE", program, kAttemptCommands,
     "Read the moves from FILE, one line per board"},
    {"any_length", "", library, {check}, "Pass every attempt that reaches the goal"},
    {"steps", "", library, {check}, "Also print the distance after each move"},
    {"undo", "", library, {apply}, "Print the board before the moves instead of after them"},
    {"solution", "", library, {draw}, "Draw a shortest solution, or a worksheet's answer key"},
    {"animate", "", library, {draw}, "Draw one animated board instead of a board per move"},

    {"n", "N", library, {scramble}, "The number of boards [1]", 'n'},
    {"n", "N", library, {compare}, "The number of random boards per depth [100]", 'n'},
    {"depth", "D", library, {scramble, export_states},
     "Only boards at this distance: 20, a range such as 10-20, or max [any]"},
    {"depth", "D", library, {compare},
     "The distance of the random boards: 20, a range such as 10-20, or max [2, 4, ..., 24]"},
    {"depth", "D", library, {stats},
     "Count only these distances, such as 0-15, which needs no complete table"},
    {"each", "", library, {scramble}, "Print up to N boards at each depth of the range"},
    {"unsolvable", "", library, {scramble}, "Print boards that cannot reach the goal"},
    {"seed", "S", library, {scramble}, "The same seed gives the same boards [random]"},
    {"seed", "S", library, {compare}, "The same seed gives the same boards [0]"},
    {"as_moves", "", library, {scramble}, "Print the moves from the goal to each board"},

    {"quick", "", library, kSolveCommands | CommandSet{draw},
     "Find a solution fast, for up to 10,000 cells; it may not be a shortest one"},
    {"quick", "", library, {scramble}, "Find boards at a depth much faster, but not uniformly"},
    {"effort", "1-9", library, kSolveCommands | CommandSet{shorten, scramble, draw},
     "A higher effort makes quick solutions shorter, and takes longer [5]"},

    {"encoding", "moves|bits|patterns|thirds|colours", program, {generate},
     "What the table stores [depends on the size, goal and metric]"},
    {"patterns", "PARTITION", program, {generate},
     "Generate a pattern database. Write a pattern letter for each tile of the goal and . for the "
     "blank, and separate several partitions with semicolons"},
    {"count", "", program, {generate},
     "Print the number of states at each depth and write no table, in half the memory"},
    {"format", "csv|jsonl|c", program, {export_states},
     "The output format [from the file name, or else csv]"},
    {"output", "FILE", program, {draw}, "Write SVG to FILE, or to stdout if FILE is -", 'o'},
    {"output", "FILE", program, {export_states}, "Write to FILE instead of stdout", 'o'},
    {"output", "FILE", program, {generate},
     "Write to FILE, or to stdout if FILE is - [the table cache, where slidebase finds it]", 'o'},
    {"force", "", program, {draw, export_states}, "Replace an existing file"},
    {"force", "", program, {generate},
     "Replace a read-only file, a different table or a file that is not a table"},
    {"full", "", program, {verify}, "Check every state, even of a table above 2^28 states"},
    {"clear", "", program, {tables}, "Remove the cached tables that are generated automatically"},
    {"force", "", program, {tables}, "With --clear, remove every cached table"},

    {"file", "FILE", program, kBoardCommands, "Read the boards from FILE [stdin]", 'f'},
    {"file", "FILE", program, kAttemptQueries,
     "Read the boards from FILE or, if BOARD is given, the attempts at it [stdin]", 'f'},
    {"pairs", "", program, kInputCommands, "Read each board's goal from the input, after the board"},
    {"columns", "ROLES", program, kInputCommands,
     "Select CSV columns by name or letter, as in board=A,goal=B,moves=C,id=D"},
    {"size", "RxC", library, kInputCommands,
     "Rows by columns, such as 4x3 [from the board, or else 3x3]"},
    {"size", "RxC", library, {scramble, stats, export_states, generate},
     "Rows by columns, such as 4x3 [3x3]"},
    {"goal", "GOAL", library, kPuzzleCommands,
     "The goal: last, first, snail, row, fringe or a board [last]"},
    {"metric", "single|multi", library, kPuzzleCommands,
     "Whether a move slides one tile (STM) or a line of tiles (MTM) [single]"},
    {"table", "FILE", program, kSolverCommands,
     "Use this table from slidebase-gen, with its size, goal and metric"},
    {"memory", "SIZE", library, kSolverCommands,
     "Memory limit for the process, such as 8G [half of the free memory, at most 4G]"},
    {"direction", "blank|tile", library, kMoveCommands,
     "Whether a move names the motion of the blank or of the tile [blank]"},
    {"notation", "letters|counts|words|tiles", library, kMoveCommands,
     "How moves are printed: as ull, UL2, words, or the numbers of the moved tiles [letters]"},
    {"order", "ORDER", library, kMoveCommands,
     "Of several shortest solutions, select the first in this move order [udlr]"},
    {"method", "auto|table|bfs|bibfs|astar|idastar", library, kSearchCommands,
     "The algorithm; bibfs is bidirectional BFS [auto]"},
    {"heuristic", "misplaced|manhattan|conflict|pattern", library, kSearchCommands,
     "The heuristic of A* and IDA*; pattern is a pattern database [conflict: linear conflict]"},
    {"timeout", "SECONDS", library, kSearchCommands | CommandSet{shorten},
     "Time limit per board, including table generation [60]"},
    {"threads", "N", library, kReportCommands, "The number of threads [one per core]"},
    {"json", "", program, kReportCommands, "Print one JSON object per line"},
    {"csv", "", program, kCsvCommands, "Print CSV: the input's columns, then the result's"},
});
// clang-format on

/// The part of an OptionSpec that validation reads. The bindings link only this, and no help text.
struct OptionUsage {
  std::string_view name;
  CommandSet commands;
};

constexpr auto kOptionUsages = [] {
  std::array<OptionUsage, kOptionSpecs.size()> usages;
  for (std::size_t i = 0; i < usages.size(); ++i)
    usages[i] = {kOptionSpecs[i].name, kOptionSpecs[i].commands};
  return usages;
}();

/// Throws ErrorCode::bad_input if the option `name` has no effect on `command`, given `options`.
void require_effect(std::string_view name, Command command, const Options& options) {
  require_option_of_command(name, command);
  const auto require = [name](bool has_effect, std::string_view condition) {
    if (!has_effect) throw_bad_input("the option ", name, " has no effect ", condition);
  };
  if (name == "limit") require(command == all, "unless all shortest solutions are listed");
  if (name == "effort" && command != shorten && command != scramble)
    require(options.quick, "without the option quick");
  if (name != "quick") return;
  require(command != all && command != count, "on listing or counting the shortest solutions");
  require(command != draw || options.solution || options.animate, "without the option solution");
}

}  // namespace

std::span<const OptionSpec> get_option_specs() { return kOptionSpecs; }

Command parse_command(std::string_view name) {
  const auto names = std::span(kCommandNames).first(static_cast<std::size_t>(stats) + 1);
  return static_cast<Command>(parse_enum("question", name, names));
}

Error make_unknown_option_error(std::string_view name) {
  return {ErrorCode::bad_input, str_cat("there is no option ", quote_excerpt(name)), "help"};
}

void require_option_of_command(std::string_view name, Command command) {
  for (const OptionUsage& usage : kOptionUsages) {
    if (usage.name == name && usage.commands.contains(command)) return;
  }
  throw_bad_input("the option ", name, " has no effect on ",
                  to_name(kSolveCommands.contains(command) ? solve : command));
}

Options parse_options(std::span<const OptionValue> values, std::optional<Command> command,
                      Options defaults) {
  for (const auto& [name, value] : values) {
    if (!defaults.set_by_name(name, value)) throw make_unknown_option_error(name);
  }
  for (const auto& [name, value] : values) {
    if (command && !equals_ignore_case(value, "false")) require_effect(name, *command, defaults);
  }
  return defaults;
}

}  // namespace slidebase
