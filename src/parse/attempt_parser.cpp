// Parses move lists in the notations of docs/input.md.

#include <algorithm>

#include "parse/characters.hpp"
#include "parse/move_tokenizer.hpp"
#include "slidebase/text.hpp"
#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// Converts a written direction to the move of the blank.
Move to_blank_move(std::uint8_t move_index, Direction direction) {
  return direction == Direction::tile ? get_opposite(kMoves[move_index]) : kMoves[move_index];
}

/// Removes the tokens that match `is_ordinal`, if they count up from 0 or 1 and each precedes a
/// move. Otherwise returns false and leaves `tokens` unchanged.
template <class Predicate>
bool remove_numbering(MoveTokens& tokens, const Predicate& is_ordinal) {
  if (tokens.size() < 2 || !is_ordinal(tokens[0]) || tokens[0].number > 1) return false;
  int next_ordinal = tokens[0].number;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!is_ordinal(tokens[i])) continue;
    if (tokens[i].number != next_ordinal++ || i + 1 == tokens.size() || is_ordinal(tokens[i + 1])) {
      return false;
    }
  }
  // A single ordinal before several moves is an incorrect count.
  if (next_ordinal == tokens[0].number + 1 && tokens.size() > 3) return false;
  std::erase_if(tokens, is_ordinal);
  return true;
}

/// Returns true if `tokens` consists of (number, direction) pairs.
bool is_pair_sequence(const MoveTokens& tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_number() != (i % 2 == 0)) return false;
  }
  return !tokens.empty() && tokens.size() % 2 == 0;
}

/// Parses (tile, direction) pairs, stopping at the first pair that is not a legal move on `board`.
Attempt parse_tile_directions(const MoveTokens& tokens, Board board, Metric metric) {
  Attempt attempt{Attempt::Kind::tiles};
  for (std::size_t i = 0; i < tokens.size(); i += 2) {
    MultiTileMove move = get_opposite(kMoves[tokens[i + 1].move_index]);
    const auto moves_named_tile = [&] { return board.get_moved_tile(move) == tokens[i].number; };
    while (metric == Metric::multi && board.get_moved_tile(move) != 0 && !moves_named_tile())
      ++move.tile_count;
    if (tokens[i].number == 0 || !moves_named_tile()) break;
    board.slide_tiles(move);
    attempt.tiles.push_back(tokens[i].number);
  }
  return attempt;
}

[[noreturn]] void throw_count_mismatch(int stated_count, int move_count) {
  throw_bad_input("the stated move count is ", stated_count, ", but the list has ", move_count);
}

void require_move_limit(std::int64_t move_count) {
  if (move_count > kMaxAttemptMoves) {
    throw_bad_input("an attempt may have at most ", format_thousands(kMaxAttemptMoves), " moves");
  }
}

/// Parses either tile numbers, or directions with optional repeat counts (R2). `start` may be null.
Attempt parse_uniform_moves(const MoveTokens& tokens, const Board* start, Direction direction) {
  // A number below 100 that is not on the board is left to fail on replay, as an illegal move.
  const int tile_limit =
      start != nullptr ? std::max(start->get_shape().get_cell_count(), 100) : kMaxCells;
  Attempt attempt;
  if (!tokens.empty() && tokens[0].is_number()) attempt.kind = Attempt::Kind::tiles;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const MoveToken& token = tokens[i];
    if (token.is_number() != (attempt.kind == Attempt::Kind::tiles)) {
      throw_bad_input(
          "the moves mix tiles with directions; write a repeat count directly after its letter, as "
          "in R2");
    }
    if (token.number >= tile_limit)
      throw_bad_input(token.number, " is not a tile; put spaces between tiles");
    if (token.is_number()) {
      attempt.tiles.push_back(token.number);
      continue;
    }
    const bool has_count =
        i + 1 < tokens.size() && tokens[i + 1].is_number() && tokens[i + 1].is_attached;
    const int repeat_count = has_count ? tokens[++i].number : 1;
    if (repeat_count == 0 || repeat_count >= kMaxCells)
      throw_bad_input("a repeat count must be from 1 to ", format_thousands(kMaxCells - 1));
    require_move_limit(attempt.count_moves() + repeat_count);
    attempt.moves.append(to_blank_move(token.move_index, direction), repeat_count);
  }
  return attempt;
}

Attempt parse_move_tokens(MoveTokens tokens, const Board* start, MoveFormat move_format);

/// Parses moves preceded by their total count. Returns nullopt if `tokens[0]` is not such a count.
std::optional<Attempt> parse_with_leading_count(const MoveTokens& tokens, const Board* start,
                                                MoveFormat move_format) {
  if (tokens.empty() || !tokens[0].is_number()) return {};
  const int count = tokens[0].number;
  if (tokens.size() == 1) return count == 0 ? std::optional(Attempt{}) : std::nullopt;
  const bool precedes_directions = !tokens[1].is_number() && !is_pair_sequence(tokens);
  if (tokens[1].is_attached || !(tokens[0].has_count_suffix || precedes_directions)) return {};
  MoveTokens rest(tokens.begin() + 1, tokens.end());
  for (MoveToken& token : rest) token.has_count_suffix = false;
  const bool are_tiles =
      std::all_of(rest.begin(), rest.end(), [](MoveToken token) { return token.is_number(); });
  // In a sequence of (number, direction) pairs, `tokens[0]` belongs to the first pair.
  if (!are_tiles && is_pair_sequence(tokens) && tokens.size() > 2) return {};

  const Attempt attempt = parse_move_tokens(std::move(rest), start, move_format);
  if (attempt.count_moves() != count && attempt.count_moves(move_format.metric) != count &&
      !are_tiles) {
    throw_count_mismatch(count, attempt.count_moves());
  }
  // With one tile per line, the first number is a count only if the moves are illegal otherwise.
  const bool may_be_tile =
      are_tiles && (tokens.size() == 2 || tokens[1].has_count_suffix) &&
      (start == nullptr ||
       apply_attempt(*start, parse_uniform_moves(tokens, /*start=*/nullptr, move_format.direction),
                     move_format.metric));
  return attempt.count_moves() == count && !may_be_tile ? std::optional(attempt) : std::nullopt;
}

/// Parses moves that may be numbered, preceded by a count, or written as (tile, direction) pairs.
Attempt parse_move_tokens(MoveTokens tokens, const Board* start, MoveFormat move_format) {
  if (!remove_numbering(tokens, [](MoveToken token) { return token.has_ordinal_mark; })) {
    if (std::optional<Attempt> attempt = parse_with_leading_count(tokens, start, move_format))
      return *attempt;
  }
  if (!is_pair_sequence(tokens)) return parse_uniform_moves(tokens, start, move_format.direction);

  // The numbers are tiles if every pair is a legal move. Otherwise try ordinals: "1 up 2 left".
  Attempt slides =
      start != nullptr ? parse_tile_directions(tokens, *start, move_format.metric) : Attempt{};
  if (2 * slides.tiles.size() == tokens.size()) return slides;
  if (!tokens[1].is_attached &&
      remove_numbering(tokens, [](MoveToken token) { return token.is_number(); })) {
    return parse_uniform_moves(tokens, start, move_format.direction);
  }
  if (start == nullptr)
    throw_bad_input("moves that name a tile and a direction, such as 5U, require a board");
  const std::size_t index = 2 * slides.tiles.size();
  throw_bad_input("in move ", index / 2 + 1, ", tile ", tokens[index].number, " cannot slide ",
                  kMoveNames[tokens[index + 1].move_index],
                  "; write a repeat count after its letter, as in R2");
}

/// Like parse_move_tokens(), but also accepts and verifies a trailing count: "ul (2 moves)".
Attempt parse_with_trailing_count(MoveTokens tokens, const Board* start, MoveFormat move_format) {
  const MoveToken last = tokens.size() > 1 ? tokens.back() : MoveToken{};
  // In "right 2 steps", the number could be a repeat count instead of a total.
  const bool is_total =
      last.is_labeled_count && (last.follows_delimiter || tokens[tokens.size() - 2].is_number());
  if (!is_total) return parse_move_tokens(std::move(tokens), start, move_format);
  tokens.pop_back();
  Attempt attempt = parse_move_tokens(std::move(tokens), start, move_format);
  if (attempt.count_moves() != last.number &&
      attempt.count_moves(move_format.metric) != last.number)
    throw_count_mismatch(last.number, attempt.count_moves(move_format.metric));
  return attempt;
}

bool claims_no_solution(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n\"'[");
  if (first == kNotFound) return false;
  const std::string_view trimmed =
      text.substr(first, text.find_last_not_of(" \t\r\n\"'].!") + 1 - first);
  return equals_ignore_case(trimmed, "unsolvable") || equals_ignore_case(trimmed, "no solution") ||
         equals_ignore_case(trimmed, "impossible") || equals_ignore_case(trimmed, "not solvable") ||
         trimmed == "-1";
}

Attempt parse_attempt_text(std::string_view text, const Board* start, MoveFormat move_format) {
  if (text.size() > kMaxLineBytes) {
    throw_bad_input("the text of the moves may have at most ", format_thousands(kMaxLineBytes),
                    " bytes");
  }
  const std::string_view trimmed = trim(text);
  // Fast path: the text has only move letters.
  if (std::all_of(trimmed.begin(), trimmed.end(),
                  [](char c) { return parse_move_letter(c) != kNoMoveIndex; })) {
    require_move_limit(std::ssize(trimmed));
    Attempt attempt;
    for (const char c : trimmed)
      attempt.moves.push_back(to_blank_move(parse_move_letter(c), move_format.direction));
    return attempt;
  }
  const std::string normalized = normalize_moves(text);
  if (claims_no_solution(normalized)) return {Attempt::Kind::unsolvable};
  return parse_with_trailing_count(tokenize_moves(normalized), start, move_format);
}

}  // namespace

Attempt parse_attempt(std::string_view text, Direction direction) {
  return parse_attempt_text(text, /*start=*/nullptr, {.direction = direction});
}

Attempt parse_attempt(std::string_view text, const Board& start, MoveFormat move_format) {
  Attempt attempt = parse_attempt_text(text, &start, move_format);
  if (!start.has_duplicates()) return attempt;
  std::vector<int> tile_counts(start.get_shape().get_cell_count());
  for (int cell = 0; cell < std::ssize(tile_counts); ++cell) ++tile_counts[start[cell]];
  for (const int tile : attempt.tiles) {
    if (tile > 0 && tile < std::ssize(tile_counts) && tile_counts[tile] > 1)
      throw_bad_input("tile ", tile, " occurs more than once, so write the moves as directions");
  }
  return attempt;
}

bool is_single_move_line(std::string_view line) {
  constexpr std::size_t kMaxMoveLineBytes = 200;
  if (line.size() > kMaxMoveLineBytes) return false;
  try {
    const MoveTokens tokens = tokenize_moves(normalize_moves(line));
    const auto number_count = std::count_if(tokens.begin(), tokens.end(),
                                            [](MoveToken token) { return token.is_number(); });
    const bool is_numbered = !tokens.empty() && tokens[0].has_ordinal_mark;
    return std::ssize(tokens) - number_count <= 1 && number_count <= (is_numbered ? 2 : 1);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace slidebase
