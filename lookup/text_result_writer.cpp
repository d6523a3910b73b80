#include "lookup/text_result_writer.hpp"

#include <cstdlib>
#include <cstring>

#include "util/string_format.hpp"

namespace slidebase::cli {
namespace {

constexpr std::string_view kUnsolvableText = "unsolvable";

struct DistanceLine {
  std::array<char, 4> text;
  std::uint8_t size;
};

/// Preformatted output lines for distances -1 to 127, indexed by distance + 1.
constexpr auto kDistanceLines = [] {
  std::array<DistanceLine, 129> lines{{{{'-', '1', '\n'}, 3}}};
  for (std::size_t distance = 0; distance + 1 < lines.size(); ++distance) {
    DistanceLine& line = lines[distance + 1];
    for (const std::size_t power : {100, 10, 1}) {
      if (distance < power && power > 1) continue;
      line.text[line.size++] = static_cast<char>('0' + distance / power % 10);
    }
    line.text[line.size++] = '\n';
  }
  return lines;
}();

/// Searches deliver one result per callback, so a larger batch comes from a table.
template <class Result>
bool are_from_table(std::span<const Result> results) {
  return results.size() > 1;
}

}  // namespace

TerminalOptions get_terminal_options() {
  const int width = get_terminal_width(Stream::out);
  const char* no_color = std::getenv("NO_COLOR");  // NOLINT(concurrency-mt-unsafe): no setenv call.
  return {width > 0 ? width : TerminalOptions().width,
          width > 0 && (no_color == nullptr || *no_color == '\0')};
}

TextResultWriter::TextResultWriter(Output& out, const Options& options, bool draws_boards)
    : out_(out),
      text_(out.text),
      options_(options),
      terminal_(draws_boards ? std::optional(get_terminal_options()) : std::nullopt) {}

bool TextResultWriter::try_print_batch(std::span<const DistanceResult> results) const {
  if (!are_from_table(results)) return false;
  const std::size_t old_size = text_.size();
  text_.resize(old_size + results.size() * sizeof DistanceLine::text);
  char* end = text_.data() + old_size;
  for (const DistanceResult& result : results) {
    if (result.distance + 1 >= std::ssize(kDistanceLines)) [[unlikely]] {
      text_.resize(old_size);
      return false;
    }
    const DistanceLine& line = kDistanceLines[result.distance + 1];
    // Copies a fixed 4 bytes; the next line or the final resize() discards the excess.
    std::memcpy(end, line.text.data(), line.text.size());
    end += line.size;
  }
  text_.resize(static_cast<std::size_t>(end - text_.data()));
  return true;
}

bool TextResultWriter::try_print_batch(std::span<const SolveResult> results) const {
  if (!are_from_table(results) || !uses_blank_letters()) return false;
  std::size_t max_bytes = 0;
  for (const SolveResult& result : results)
    max_bytes += std::max(result.moves.get_letter_buffer_size(), kUnsolvableText.size()) + 1;
  const std::size_t old_size = text_.size();
  text_.resize(old_size + max_bytes);
  char* end = text_.data() + old_size;
  for (const SolveResult& result : results) {
    end = result.status == SearchStatus::solved
              ? result.moves.write_letters(end)
              : std::copy(kUnsolvableText.begin(), kUnsolvableText.end(), end);
    *end++ = '\n';
  }
  text_.resize(static_cast<std::size_t>(end - text_.data()));
  return true;
}

bool TextResultWriter::try_print_batch(std::span<const HintResult> hints) const {
  if (!are_from_table(hints) || !uses_blank_letters() ||
      options_.move_format.metric != Metric::single)
    return false;
  const MoveOrder order = options_.get_move_order();
  for (const HintResult& hint : hints) {
    if (hint.status == SearchStatus::unsolvable) {
      text_ += kUnsolvableText;
    } else {
      str_append(text_, hint.distance);
    }
    for (const Move move : order) {
      if (hint.is_optimal_move(move)) (text_ += ' ') += to_letter(move);
    }
    text_ += '\n';
  }
  return true;
}

bool TextResultWriter::uses_blank_letters() const {
  return !terminal_ && options_.move_format.notation == Notation::letters &&
         options_.move_format.direction == Direction::blank;
}

void TextResultWriter::print_moves(const MoveSequence& moves, const Board& board) const {
  if (!terminal_) return append_moves(text_, board, moves, options_.move_format);
  text_ += draw_solution(board, moves, options_.move_format, *terminal_);
  text_.pop_back();  // print() must omit the final newline.
}

void TextResultWriter::print_best_moves(const HintResult& hint, const Board& board) const {
  bool is_first = true;
  hint.for_each_move(options_.get_move_order(), [&](MultiTileMove move) {
    if (!hint.is_optimal_move(move)) return;
    if (!std::exchange(is_first, false)) text_ += ' ';
    append_move(text_, board, move, options_.move_format);
  });
}

void TextResultWriter::print(const DistanceResult& result, BoardSpan, std::size_t) const {
  str_append(text_, result.distance);
}

void TextResultWriter::print(const SolveResult& result, BoardSpan boards, std::size_t index) const {
  if (result.status == SearchStatus::solved) return print_moves(result.moves, boards[index]);
  text_ += kUnsolvableText;
}

void TextResultWriter::print(const HintResult& hint, BoardSpan boards, std::size_t index) const {
  if (hint.status == SearchStatus::unsolvable) return str_append(text_, kUnsolvableText);
  str_append(text_, hint.distance);
  if (hint.distance > 0) text_ += ' ';
  print_best_moves(hint, boards[index]);
}

void TextResultWriter::print(const CountResult& result, BoardSpan, std::size_t) const {
  str_append(text_, static_cast<std::int64_t>(result.solution_count));
}

void TextResultWriter::print(const AllSolutionsResult& result, BoardSpan boards,
                             std::size_t index) const {
  if (result.status == SearchStatus::unsolvable) return str_append(text_, kUnsolvableText);
  const Board board = boards[index];
  for (const MoveSequence& moves : result.solutions) {
    if (&moves != result.solutions.data()) text_ += '\n';
    print_moves(moves, board);
    out_.flush_if_full();
  }
}

void TextResultWriter::print(const Grade& grade, BoardSpan, std::size_t) const {
  grade.append_to(text_);
}

void TextResultWriter::print_steps(const Grade& grade, Board board) const {
  int move_number = 0;
  for (const Grade::GradedMove& step : grade.steps) {
    text_ += str_cat("  ", ++move_number, ". ");
    append_move(text_, board, step.move, options_.move_format);
    board.slide_tiles(step.move);
    text_ += step.distance ? str_cat(": ", *step.distance, " to go") : ": unknown";
    text_ += step.is_wasted ? ", wasted\n" : "\n";
    out_.flush_if_full();
  }
}

void TextResultWriter::print(const SuboptimalSolution& solution, BoardSpan boards,
                             std::size_t index) const {
  if (solution.is_solvable) return print_moves(solution.moves, boards[index]);
  text_ += kUnsolvableText;
}

void TextResultWriter::print(SolvabilityResult result, BoardSpan, std::size_t) const {
  text_ += result.is_solvable ? "yes" : "no";
}

void TextResultWriter::print(const ApplyResult& result, BoardSpan, std::size_t) const {
  result.board->append_to(text_);
}

}  // namespace slidebase::cli
