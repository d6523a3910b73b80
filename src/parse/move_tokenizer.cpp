#include "parse/move_tokenizer.hpp"

#include "parse/characters.hpp"
#include "slidebase/text.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

constexpr std::string_view kCommentPrefix = "//";

std::string strip_comments(std::string_view text) {
  std::string stripped;
  while (!text.empty()) {
    const std::size_t start = std::min(text.find(kCommentPrefix), text.size());
    stripped += text.substr(0, start);
    text.remove_prefix(std::min(text.find_first_of("\r\n", start), text.size()));
  }
  return stripped;
}

/// Returns true if `text` has letters or digits between two occurrences of `arrow`, or both before
/// and after all occurrences.
bool is_connector(std::string_view text, std::string_view arrow) {
  const auto has_words = [](std::string_view part) {
    return count_chars(part, is_alphanumeric) > 0;
  };
  const std::size_t first = std::min(text.find(arrow), text.size());
  const std::size_t last = std::min(text.rfind(arrow), text.size());
  return has_words(text.substr(first, last - first)) ||
         (has_words(text.substr(0, first)) && has_words(text.substr(last)));
}

/// Replaces arrows with move letters. If all arrows point right and only connect words, as in "up →
/// left", replaces them with spaces instead.
std::string replace_arrows(std::string text) {
  constexpr std::array<std::string_view, 4> kArrows{"↑", "↓", "←", "→"};
  const auto has_arrow = [&](Move move) { return text.find(kArrows[to_index(move)]) != kNotFound; };
  const bool are_moves = has_arrow(Move::up) || has_arrow(Move::down) || has_arrow(Move::left) ||
                         !is_connector(text, kArrows[to_index(Move::right)]);
  for (const Move move : kMoves) {
    const std::string_view arrow = kArrows[to_index(move)];
    for (std::size_t offset = 0; (offset = text.find(arrow, offset)) != kNotFound;) {
      text.replace(offset, arrow.size(), std::string(arrow.size(), ' '));
      if (are_moves) text[offset] = to_letter(move);
    }
  }
  return text;
}

/// A - or . before a digit is a sign or a decimal point, and not a separator.
bool starts_with_separator(std::string_view remaining) {
  if (remaining[0] == '-' || remaining[0] == '.')
    return remaining.size() == 1 || !is_digit(remaining[1]);
  return is_space(remaining[0]) || is_open_bracket(remaining[0]) ||
         is_close_bracket(remaining[0]) ||
         std::string_view(",;:=#/|>\"'").find(remaining[0]) != kNotFound;
}

/// Quotes `text` from `index`. Also quotes the word around `index`, because the first letter of a
/// mistyped direction such as "lfet" is itself a valid move.
[[noreturn]] void throw_invalid_move(std::string_view text, std::size_t index) {
  std::size_t word_start = index;
  while (word_start > 0 && is_letter(text[word_start - 1])) --word_start;
  const std::string word = quote_excerpt(get_prefix(text.substr(word_start), is_letter));
  const bool is_inside_word = word_start < index && is_letter(text[index]);
  throw_bad_input("invalid move at ", quote_excerpt(text.substr(index)),
                  is_inside_word ? str_cat(" in ", word) : "",
                  ": expected moves like ulld, UL2D, up left or 5 1 4");
}

[[noreturn]] void throw_unsupported_modifier(std::string_view text, std::size_t index) {
  throw_bad_input(
      "invalid move at ", quote_excerpt(text.substr(index - (index > 0 ? 1 : 0))),
      ": a prime or another sign on a move is not supported; write the direction itself");
}

/// Throws for a separator that modifies a move, as in R', -R and R>, which must not be dropped.
void validate_separators(std::string_view text) {
  const std::size_t tokens_end =
      text.rend() - std::find_if(text.rbegin(), text.rend(), is_alphanumeric);
  if (tokens_end == 0) return;
  std::array<std::size_t, 2> open_quotes{kNotFound, kNotFound};
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char previous = i > 0 ? text[i - 1] : ' ';
    const char next = i + 1 < text.size() ? text[i + 1] : ' ';
    if (text[i] == '\'' || text[i] == '"') {
      std::size_t& quote_offset = open_quotes[text[i] == '"' ? 1 : 0];
      if (quote_offset == kNotFound && (is_alphanumeric(previous) || is_close_bracket(previous)))
        throw_unsupported_modifier(text, i);
      quote_offset = quote_offset == kNotFound ? i : kNotFound;
    }
    const bool is_prefix = text[i] == '-' && is_letter(next) &&
                           (is_space(previous) || previous == ',' || is_open_bracket(previous));
    // A trailing separator is valid only if it also occurs between moves, as in "u-l-".
    const bool is_suffix =
        i >= tokens_end ? std::string_view("->#/").find(text[i]) != kNotFound &&
                              text.find(text[i]) >= tokens_end
                        : text[i] == '-' && is_letter(previous) && (next == ' ' || next == ',');
    if (is_prefix || is_suffix) throw_unsupported_modifier(text, i);
  }
  // A spreadsheet marks text with one leading apostrophe.
  for (const std::size_t quote_offset : open_quotes) {
    if (quote_offset != kNotFound && quote_offset > 0)
      throw_unsupported_modifier(text, quote_offset);
  }
}

/// Describes the text between two tokens.
struct TokenGap {
  bool is_empty = false;
  bool has_delimiter = false;  ///< Contains more than spaces.
};

/// Returns true if `word` may precede a number, as in "Step 1: up" and "move tile 5 up".
bool is_number_prefix(std::string_view word) {
  return equals_ignore_case(word, "step") || equals_ignore_case(word, "move") ||
         equals_ignore_case(word, "tile");
}

/// Returns true if `word` is the unit of the count `number`, as in "2 moves" and "1 step".
bool is_count_unit(std::string_view word, int number) {
  return equals_ignore_case(word, "moves") || equals_ignore_case(word, "steps") ||
         (number == 1 && (equals_ignore_case(word, "move") || equals_ignore_case(word, "step")));
}

MoveToken consume_number_token(std::string_view& remaining, TokenGap gap) {
  const int number = consume_number(remaining);
  const char next = remaining.empty() ? ' ' : remaining[0];
  return {.is_attached = gap.is_empty,
          .has_ordinal_mark = next == '.' || next == ')' || next == ':',
          .has_count_suffix = next == '\n' || next == '\r' || next == ':',
          .follows_delimiter = gap.has_delimiter,
          .number = number};
}

}  // namespace

bool is_move_comment_line(std::string_view line) { return trim(line).starts_with(kCommentPrefix); }

std::string normalize_moves(std::string_view text) {
  std::string normalized = strip_comments(text);
  if (std::all_of(normalized.begin(), normalized.end(), is_ascii)) return normalized;
  return replace_arrows(normalize_punctuation(normalized));
}

MoveTokens tokenize_moves(std::string_view remaining) {
  const std::string_view text = remaining;
  MoveTokens tokens;
  TokenGap gap;
  while (!remaining.empty()) {
    const bool is_after_direction = gap.is_empty && !tokens.back().is_number();
    const std::string_view word =
        is_letter(remaining[0]) && !is_after_direction ? get_prefix(remaining, is_letter) : "";
    const bool is_unit = !tokens.empty() && tokens.back().is_number() && !gap.has_delimiter &&
                         is_count_unit(word, tokens.back().number);
    if (is_unit || is_number_prefix(word)) {
      if (is_unit) tokens.back().is_labeled_count = tokens.back().has_count_suffix = true;
      remaining.remove_prefix(word.size());
      gap = {.has_delimiter = true};
    } else if (const std::uint8_t move = parse_move_letter(remaining[0]); move != kNoMoveIndex) {
      const std::string_view name = kMoveNames[move];
      remaining.remove_prefix(
          equals_ignore_case(remaining.substr(0, name.size()), name) ? name.size() : 1);
      tokens.push_back({.move_index = move, .is_attached = gap.is_empty});
      gap = {.is_empty = true};
    } else if (is_digit(remaining[0])) {
      tokens.push_back(consume_number_token(remaining, gap));
      gap = {.is_empty = true};
    } else if (starts_with_separator(remaining) || (remaining[0] == '-' && is_after_direction)) {
      gap.is_empty = false;
      gap.has_delimiter |= remaining[0] != ' ';
      remaining.remove_prefix(1);
    } else {
      throw_invalid_move(text, text.size() - remaining.size());
    }
  }
  validate_separators(text);
  return tokens;
}

}  // namespace slidebase
