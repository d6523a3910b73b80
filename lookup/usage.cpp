// The help text of each command. A summary's first sentence is its line in `slidebase --help`.

#include "lookup/commands.hpp"

namespace slidebase::cli {
namespace {

constexpr auto kUsages = std::to_array<Usage>({
    {Command::solve, "[BOARD]",
     "Print a shortest solution for each board. By default, the letters u, d, l and r move the "
     "blank up, down, left and right.",
     R"(
  slidebase solve 867254301
  slidebase solve --table 8.slide.zst 867254301
  slidebase solve --direction tile --notation counts "8 6 7/2 5 4/3 _ 1"
  slidebase solve --all 243156780
  slidebase solve --show 413726580
  slidebase solve --metric multi --goal row 867254301
  slidebase scramble --size 10x10 | slidebase solve --quick
  slidebase solve --json -f boards.csv)"},

    {Command::distance, "[BOARD]",
     "Print the length of a shortest solution. An unsolvable board has the distance -1.", R"(
  slidebase distance 8 6 7 2 5 4 3 0 1
  echo 283104765 | slidebase distance --goal snail
  slidebase distance --method astar --heuristic manhattan --json 867254301)"},

    {Command::hint, "[BOARD]",
     "Print the distance and every optimal first move. JSON and CSV also have the distance after "
     "each legal move.",
     R"(
  slidebase hint 243156780
  slidebase hint --notation tiles 243156780
  slidebase hint --json 243156780)"},

    {Command::solvable, "[BOARD]",
     "Print whether each board can reach the goal. The answer is yes or no, and needs no search.",
     R"(
  slidebase solvable "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0")"},

    {Command::check, "[BOARD]",
     "Grade attempted solutions. Each attempt is replayed, and gets the verdict optimal, longer, "
     "solved, unfinished, illegal or unsolvable.",
     R"(
  slidebase check 243156780 --moves LUULDRDR
  slidebase check -f boards.txt --moves-file answers.txt
  slidebase check 243156780 --moves LURDLUULDRDR --steps
  slidebase check -f class.csv --csv           with columns id, board and moves
  slidebase check 243156780 -f attempts.csv    with columns id and moves)"},

    {Command::apply, "[BOARD]", "Print the board after a sequence of moves.", R"(
  slidebase apply 123456780 --moves ul
  slidebase apply 123456780 --moves "5 8" --undo)"},

    {Command::shorten, "[BOARD]", "Print an equivalent move sequence of equal or shorter length.",
     R"(
  slidebase shorten 123456780 --moves uldruldruldrul)"},

    {Command::scramble, "",
     "Print random boards, optionally at an exact distance. The boards are distinct, and are "
     "sampled uniformly unless --quick is given.",
     R"(
  slidebase scramble
  slidebase scramble -n 30 --depth 20 --seed 7
  slidebase scramble -n 5 --depth 0-31 --each --json
  slidebase scramble --size 4x4 -n 1000 --depth 40 --quick
  slidebase scramble --depth max -n 2
  slidebase scramble --size 4x4 --as-moves
  slidebase scramble --size 5x5 --unsolvable)"},

    {Command::draw, "[BOARD]",
     "Draw a board, a solution or a worksheet, as text or SVG. Several boards form a worksheet, "
     "and -o selects SVG.",
     R"(
  slidebase draw 867254301
  slidebase draw 413726580 --solution -o strip.svg
  slidebase draw 413726580 --moves "8 5 7 4" --animate -o replay.svg
  slidebase scramble -n 12 --depth 8 | slidebase draw --solution -o sheet.svg)"},

    {Command::compare, "[BOARD]",
     "Compare search algorithms and heuristics. For each distance, print the mean node count, the "
     "effective branching factor and the time. Without input, random boards are used.",
     R"(
  slidebase compare
  slidebase compare --method astar --depth 10-14 --csv
  slidebase scramble --size 4x4 -n 10 --depth 30 --quick | slidebase compare)"},

    {Command::stats, "",
     "Print the number of states at each distance. Without --depth, also print the mean distance, "
     "the radius (the greatest distance) and the boards at the radius.",
     R"(
  slidebase stats
  slidebase stats --size 5x5 --depth 0-15
  slidebase stats --size 2x5 --goal snail --json)"},

    {Command::export_states, "",
     "Write a table as CSV, JSON Lines or a C header. CSV and JSON Lines have every state, with "
     "its distance and optimal first moves. The C header has one bit per state.",
     R"(
  slidebase export --format csv -o 8-puzzle.csv
  slidebase export --format jsonl --depth 28-31
  slidebase export --format c -o table.h)"},

    {Command::verify, "FILE...", "Check that table files are intact and correct.", R"(
  slidebase verify 8.slide.zst
  slidebase verify --full ~/.cache/slidebase/4x4-blank15-patterns.slide.zst)"},

    {Command::tables, "", "List the installed and cached tables, or clear the cache.", R"(
  slidebase tables
  slidebase tables --clear
  slidebase tables --clear --force)"},

    {Command::completions, "bash|zsh|fish",
     "Print a shell completion script. The script completes slidebase and slidebase-gen.", R"(
  slidebase completions bash > ~/.local/share/bash-completion/completions/slidebase
  slidebase completions fish | source)"},
});

}  // namespace

std::span<const Usage> get_usages() { return kUsages; }

std::string format_overview() {
  constexpr std::size_t kNameWidth = 13;
  std::string text = R"(Solve sliding-tile puzzles optimally, by table lookup or by search.

Usage: slidebase [COMMAND] [OPTIONS] [BOARD]

A board lists its tiles row by row, with 0 for the blank: 867254301 or
"8 6 7/2 5 4/3 0 1". Without a BOARD, the boards are read from stdin or -f FILE.
The default command is solve. slidebase COMMAND --help lists the options.

Commands:
)";
  for (const Usage& usage : kUsages) {
    const std::string_view name = to_name(usage.command);
    text += str_cat("  ", name, std::string(kNameWidth - name.size(), ' '),
                    usage.summary.substr(0, usage.summary.find('.')), "\n");
  }
  return text + R"(
Small tables are generated automatically. slidebase-gen generates a table in
advance, and --table FILE selects a table file.

Examples:
  slidebase 867254301
  slidebase distance --goal snail "2 8 3/1 _ 4/7 6 5"
  slidebase scramble --depth 20 -n 5 | slidebase hint
  slidebase-gen -o 8.slide.zst && slidebase --table 8.slide.zst 867254301

Exit status:
  0  Every board was answered.
  1  An attempt failed check, or a table failed verify.
  2  An option or a board is invalid.
  3  A file could not be read or written, or --table does not suit an option.
  4  A time, memory or size limit was reached.
)";
}

}  // namespace slidebase::cli
