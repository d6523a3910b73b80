#include "parse/column_mapper.hpp"

#include <algorithm>
#include <numeric>

#include "parse/blank_detection.hpp"
#include "parse/board_classifier.hpp"
#include "parse/characters.hpp"
#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

using WordList = std::initializer_list<std::string_view>;

constexpr std::size_t kMinRangeColumns = 4;  // Fewer numbered columns cannot hold a board.

bool is_numeric_text(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789.-") == kNotFound;
}

bool is_predefined_goal(std::string_view text) {
  const auto is_named = [text](const NamedGoal& goal) {
    return equals_ignore_case(text, goal.name);
  };
  return std::any_of(kNamedGoals.begin(), kNamedGoals.end(), is_named);
}

/// Returns the letters and digits of `name`, in lowercase.
std::string normalize_name(std::string_view name) {
  std::string key;
  for (const char c : normalize_punctuation(name)) {
    if (is_word_char(c) || is_digit(c)) key += to_lower(c);
  }
  return key;
}

/// Returns the index of the first of `words` that occurs in `key`, or `words.size()` if none does.
std::size_t find_keyword(std::string_view key, WordList words) {
  const auto occurs_in_key = [key](std::string_view word) { return key.find(word) != key.npos; };
  return std::find_if(words.begin(), words.end(), occurs_in_key) - words.begin();
}

constexpr std::size_t kNoGoalRank = 4;

/// Ranks a normalized column name as a goal: 0 is the most likely, and kNoGoalRank is no match.
std::size_t rank_goal_name(std::string_view key) {
  return key == "goal" ? 0 : 1 + find_keyword(key, {"goal", "target", "final"});
}

/// Returns true if a goal-like `key` is a goal regardless of its contents, unlike "goal_distance".
bool is_definite_goal_name(std::string_view key) {
  const WordList nouns{"state", "board", "grid", "puzzle", "config"};
  return key == "goal" || key == "target" || find_keyword(key, nouns) < nouns.size();
}

std::string remove_digits(std::string key) {
  std::erase_if(key, is_digit);
  return key;
}

std::string_view get_value(ColumnMapper::Values values, std::size_t column) {
  return column < values.size() ? values[column] : std::string_view();
}

Error make_header_error(const std::string& message) {
  return {ErrorCode::bad_input, message, /*option=*/"columns"};
}

}  // namespace

ColumnMapper::ColumnMapper(std::vector<std::string> names, const ColumnOptions& options)
    : names_(RawRecord::share_names(std::move(names))),
      retains_raw_records_(options.retains_raw_records),
      detects_board_(options.detects_board) {
  for (const std::string& name : *names_) normalized_names_.push_back(normalize_name(name));
  assign_roles_by_name(options);
  build_column_ranges();
  if (goal_range_) release_goal_candidates();
}

// Once the goal is known, the other candidates may hold the board or an ignored board.
void ColumnMapper::release_goal_candidates() {
  unassigned_ranges_.insert(unassigned_ranges_.end(), goal_candidates_.begin(),
                            goal_candidates_.end());
  goal_candidates_.clear();
}

// Finds a column by exact name, normalized name or letter. Sets `header_error_` on failure.
std::optional<std::size_t> ColumnMapper::resolve_column(const std::string& name) {
  if (name.empty()) return {};
  auto index = std::find(get_names().begin(), get_names().end(), name) - get_names().begin();
  if (index == std::ssize(get_names()))
    index = std::find(normalized_names_.begin(), normalized_names_.end(), normalize_name(name)) -
            normalized_names_.begin();
  if (index < std::ssize(get_names())) return index;
  // A spreadsheet column letter.
  const bool is_column_letter = name.size() == 1 && name[0] >= 'A' && name[0] <= 'Z';
  if (is_column_letter && name[0] - 'A' < std::ssize(get_names())) return name[0] - 'A';
  constexpr std::size_t kMaxListedNames = 20;
  std::string name_list;
  for (const std::string& column_name :
       std::span(get_names()).first(std::min(get_names().size(), kMaxListedNames)))
    name_list += str_cat(name_list.empty() ? "" : ", ", quote_excerpt(column_name));
  header_error_ =
      make_header_error(str_cat("no column ", quote_excerpt(name), " was found among ", name_list,
                                get_names().size() > kMaxListedNames ? " and more" : ""));
  return {};
}

void ColumnMapper::assign_roles_by_name(const ColumnOptions& options) {
  const auto board = resolve_column(options.board_name);
  const auto goal = resolve_column(options.goal_name);
  const auto moves = resolve_column(options.moves_name);
  id_column_ = resolve_column(options.id_name);
  const auto is_unassigned = [&](std::size_t i) {
    return i != board && i != goal && i != moves && i != id_column_;
  };
  // Returns the unassigned columns named by `words`. Duplicates of the first word are an error.
  const auto find_named = [&](WordList words) {
    std::vector<std::size_t> columns;
    for (const std::string_view word : words) {
      for (std::size_t i = 0; i < normalized_names_.size(); ++i) {
        if (normalized_names_[i] != word || !is_unassigned(i)) continue;
        if (word == *words.begin() && !columns.empty()) {
          header_error_ = make_header_error(str_cat("two columns are named ", quote_excerpt(word)));
        }
        columns.push_back(i);
      }
    }
    return columns;
  };

  const std::vector<std::size_t> boards = board ? std::vector{*board} : find_named({"board"});
  if (!boards.empty()) board_range_ = ColumnRange{boards[0], /*count=*/1};
  if (goal) goal_range_ = ColumnRange{*goal, /*count=*/1};
  if (!goal) find_named({"goal"});  // Only checks for duplicates.
  moves_columns_ = moves ? std::vector{*moves}
                         : find_named({"moves", "solution", "answer", "path", "yourmoves",
                                       "yoursolution", "youranswer"});
  if (id_column_) return;
  const std::vector<std::size_t> ids =
      find_named({"id", "name", "student", "studentname", "studentid"});
  if (!ids.empty()) id_column_ = ids[0];
  for (std::size_t i = 0; i < get_names().size() && !id_column_; ++i) {
    const std::string_view name = get_names()[i];
    const std::string_view suffix =
        name.substr(name.size() - std::min<std::size_t>(name.size(), 3));
    if (is_unassigned(i) && (equals_ignore_case(suffix, "_id") ||
                             equals_ignore_case(suffix, " id") || suffix.ends_with("Id")))
      id_column_ = i;
  }
}

// Orders `range` by its columns' numbers, because names may be sorted as text: t1, t10, t11, t2.
void ColumnMapper::sort_numbered_columns(const ColumnRange& range) {
  std::vector<std::size_t> numbers;
  for (std::string_view key : std::span(normalized_names_).subspan(range.first, range.count)) {
    key.remove_prefix(std::find_if(key.begin(), key.end(), is_digit) - key.begin());
    numbers.push_back(static_cast<std::size_t>(consume_number(key)));
  }
  const std::size_t min_number = *std::min_element(numbers.begin(), numbers.end());
  std::vector<std::size_t> columns(range.count, kNotFound);
  for (std::size_t i = 0; i < range.count; ++i) {
    const std::size_t cell = numbers[i] - min_number;
    if (cell >= range.count || columns[cell] != kNotFound) return;  // Not consecutive: r0c0, r0c1.
    columns[cell] = range.first + i;
  }
  std::copy(columns.begin(), columns.end(), &sorted_columns_[range.first]);
}

// Groups consecutive numbered columns (t1, t2, ...) into ranges, and classifies each range.
void ColumnMapper::build_column_ranges() {
  sorted_columns_.resize(normalized_names_.size());
  std::iota(sorted_columns_.begin(), sorted_columns_.end(), 0);
  for (std::size_t first = 0, end = 1; first < normalized_names_.size(); first = end++) {
    const std::string stem = remove_digits(normalized_names_[first]);
    const auto is_in_range = [&](std::size_t i) {
      return i < normalized_names_.size() && normalized_names_[i] != stem &&
             remove_digits(normalized_names_[i]) == stem;
    };
    while (is_in_range(first) && is_in_range(end)) ++end;
    if (end - first < kMinRangeColumns) end = first + 1;
    const ColumnRange range{first, end - first};
    if (range.count > 1) sort_numbered_columns(range);
    if (board_range_ && board_range_->first == first) {
      board_range_ = range;
    } else if (goal_range_ && goal_range_->first == first) {
      goal_range_ = range;
    } else if (first != id_column_ && normalized_names_[first] != "moves" &&
               (detects_board_ || !is_moves_column(first))) {
      (rank_goal_name(normalized_names_[first]) < kNoGoalRank ? goal_candidates_
                                                              : unassigned_ranges_)
          .push_back(range);
    }
  }
  std::sort(goal_candidates_.begin(), goal_candidates_.end(),
            [this](const ColumnRange& a, const ColumnRange& b) {
              return std::pair(rank_goal_name(normalized_names_[a.first]), a.first) <
                     std::pair(rank_goal_name(normalized_names_[b.first]), b.first);
            });
}

int ColumnMapper::count_recognized_names() const {
  return static_cast<int>(moves_columns_.size() + goal_candidates_.size()) + (id_column_ ? 1 : 0);
}

bool ColumnMapper::is_moves_column(std::size_t column) const {
  return std::find(moves_columns_.begin(), moves_columns_.end(), column) != moves_columns_.end();
}

// Joins the values of `range`, with _ for an empty cell. The result is valid until the next call.
std::string_view ColumnMapper::get_range_text(const ColumnRange& range, Values values) {
  if (range.count == 1) return get_value(values, range.first);
  joined_text_.clear();
  for (const std::size_t i : std::span(sorted_columns_).subspan(range.first, range.count)) {
    joined_text_ += get_value(values, i).empty() ? "_" : values[i];
    joined_text_ += ' ';
  }
  return joined_text_.find_first_not_of("_ ") == std::string::npos ? std::string_view()
                                                                   : joined_text_;
}

// Any four ranks or answer choices form a 2x2 board, so require a matching name or a goal.
bool ColumnMapper::may_contain_2x2_board(const ColumnRange& range, Values values) {
  const WordList nouns{"board", "puzzle", "grid", "state", "start", "initial", "tile", "cell"};
  const auto contains_goal = [&](const ColumnRange& goal) {
    return classify_field(get_range_text(goal, values)) != BoardMatch::none;
  };
  return find_keyword(normalized_names_[range.first], nouns) < nouns.size() ||
         (goal_range_ && contains_goal(*goal_range_)) ||
         std::any_of(goal_candidates_.begin(), goal_candidates_.end(), contains_goal);
}

// A short row does not show which field is missing. That matters if each cell has its own column,
// or if the board has moved into the previous column.
bool ColumnMapper::may_be_shifted(Values values) const {
  const auto is_named = [](const std::string& name) { return !name.empty(); };
  if (values.size() >= get_names().size() ||
      std::none_of(get_names().begin() + std::ssize(values), get_names().end(), is_named)) {
    return false;
  }
  const auto is_multi_column = [](const ColumnRange& range) { return range.count > 1; };
  if (goal_range_ && is_multi_column(*goal_range_)) return true;
  if (!board_range_)
    return detects_board_ &&
           std::any_of(unassigned_ranges_.begin(), unassigned_ranges_.end(), is_multi_column);
  if (is_multi_column(*board_range_)) return true;
  const bool follows_goal = goal_range_ && goal_range_->first + 1 == board_range_->first;
  return board_range_->first > 0 && !follows_goal &&
         classify_field(get_value(values, board_range_->first - 1)) == BoardMatch::valid;
}

// Returns the unassigned ranges in the first nonempty tier: valid or mistyped boards, short
// numbers, then text of at least seven characters with repeated tiles.
std::vector<ColumnMapper::ColumnRange> ColumnMapper::find_board_candidates(Values values) {
  std::vector<ColumnRange> likely;
  std::vector<ColumnRange> ambiguous;
  std::vector<ColumnRange> with_duplicates;
  for (const ColumnRange& range : unassigned_ranges_) {
    if (is_moves_column(range.first)) continue;
    const std::string_view text = get_range_text(range, values);
    const BoardMatch match = classify_field(text);
    if (match == BoardMatch::none) continue;
    const bool is_long = text.size() >= kMinUnambiguousCells - 1;
    if (tokenize_board(text).size() == kMinBoardCells && !may_contain_2x2_board(range, values))
      continue;
    if (match != BoardMatch::repeated_tiles) {
      (match == BoardMatch::short_number ? ambiguous : likely).push_back(range);
    } else if (is_long) {
      with_duplicates.push_back(range);
    }
  }
  if (!likely.empty()) return likely;
  return ambiguous.empty() ? with_duplicates : ambiguous;
}

bool ColumnMapper::has_board_candidate(Values values) {
  return !find_board_candidates(values).empty();
}

// Finds the board by content. The column is remembered only once it contains a valid board.
void ColumnMapper::detect_board(Values values, Record& record) {
  const std::vector<ColumnRange> candidates = find_board_candidates(values);
  if (candidates.empty()) {
    record.error = make_header_error("no field is named board or contains a board");
  } else if (candidates.size() > 1) {
    record.error = make_header_error(
        str_cat("the board could be in column ", quote_excerpt(get_names()[candidates[0].first]),
                " or ", quote_excerpt(get_names()[candidates[1].first])));
    header_error_ = record.error;
  } else {
    record.board = get_range_text(candidates[0], values);
    if (classify_field(record.board) != BoardMatch::valid) return;
    board_range_ = candidates[0];
    std::erase_if(unassigned_ranges_,
                  [&](const ColumnRange& range) { return range.first == board_range_->first; });
  }
}

// Selects the first goal candidate whose content or name confirms that it is a goal.
void ColumnMapper::detect_goal(Values values, Record& record) {
  constexpr std::size_t kMaxDistanceChars = 3;
  for (auto range = goal_candidates_.begin(); range != goal_candidates_.end(); ++range) {
    const std::string_view text = get_range_text(*range, values);
    if (text.empty() || (text.size() <= kMaxDistanceChars && is_numeric_text(text))) continue;
    const BoardMatch match = classify_field(text);
    bool is_goal = match != BoardMatch::none;
    if (match == BoardMatch::short_number) is_goal = text.size() == record.board.size();
    if (match == BoardMatch::repeated_tiles)
      is_goal = CellTokens(text).size() == tokenize_board(record.board).size();
    if (!is_goal && !is_predefined_goal(text) &&
        !is_definite_goal_name(normalized_names_[range->first]))
      continue;
    goal_range_ = *range;
    goal_candidates_.erase(range);
    return release_goal_candidates();
  }
}

// Prefers a non-numeric value: a dataset may store the length in `moves`, and moves in `solution`.
void ColumnMapper::select_moves(Values values, Record& record) const {
  std::size_t best = moves_columns_[0];
  for (const std::size_t column : moves_columns_) {
    const std::string_view text = get_value(values, best);
    const bool may_be_length = text.empty() || is_numeric_text(text);
    if (may_be_length && !get_value(values, column).empty()) best = column;
  }
  record.metadata.moves = get_value(values, best);
}

// Checks the first nonempty value of each unassigned range, and reports a board found there.
void ColumnMapper::detect_ignored_boards(Values values, Record& record) {
  for (ColumnRange& range : unassigned_ranges_) {
    const std::string_view text = get_range_text(range, values);
    range.is_examined = !text.empty();
    if (range.is_examined && classify_field(text) == BoardMatch::valid)
      record.ignored_column = get_names()[range.first];
  }
  std::erase_if(unassigned_ranges_, [](const ColumnRange& range) { return range.is_examined; });
}

void ColumnMapper::fill_record(Values values, Record& record) {
  record.clear();
  if (id_column_) record.metadata.id = get_value(values, *id_column_);
  if (retains_raw_records_)
    record.metadata.raw_record =
        std::make_shared<RawRecord>(RawRecord{names_, {values.begin(), values.end()}});
  if (header_error_) {
    record.error = header_error_;
    return;
  }
  if (board_range_) {
    record.board = get_range_text(*board_range_, values);
  } else if (detects_board_) {
    detect_board(values, record);
  }
  if (!goal_range_) detect_goal(values, record);
  if (goal_range_) record.goal = get_range_text(*goal_range_, values);
  if (may_be_shifted(values)) {
    record.error = make_input_error("expected ", get_names().size(),
                                    " fields as in the header, found ", values.size());
  }
  if (!moves_columns_.empty()) select_moves(values, record);
  if ((board_range_ || !detects_board_) && !unassigned_ranges_.empty())
    detect_ignored_boards(values, record);
  if (!retains_raw_records_) return;
  if (board_range_ && board_range_->count == 1)
    record.metadata.raw_record->board_column = board_range_->first;
  if (goal_range_ && goal_range_->count == 1)
    record.metadata.raw_record->goal_column = goal_range_->first;
}

ColumnOptions ColumnOptions::parse(std::string_view text) {
  ColumnOptions options;
  const std::array roles{&options.board_name, &options.goal_name, &options.moves_name,
                         &options.id_name};
  for (std::size_t start = 0, end = 0; end != kNotFound; start = end + 1) {
    end = text.find(',', start);
    const std::string_view assignment = text.substr(start, end - start);
    const std::size_t equals_offset = assignment.find('=');
    if (equals_offset == kNotFound || trim(assignment.substr(equals_offset + 1)).empty()) {
      throw_bad_input("expected columns like board=A,goal=B,moves=C,id=D, found ",
                      quote_excerpt(text));
    }
    constexpr std::array<std::string_view, 4> kRoles{"board", "goal", "moves", "id"};
    *roles[slidebase::parse_enum("role of a column", trim(assignment.substr(0, equals_offset)),
                                 kRoles)] = trim(assignment.substr(equals_offset + 1));
  }
  return options;
}

}  // namespace slidebase
