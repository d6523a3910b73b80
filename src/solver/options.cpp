#include "slidebase/options.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

using Text = std::string_view;

constexpr std::array<Text, 6> kMethodNames{"auto", "table", "bfs", "bibfs", "astar", "idastar"};
constexpr std::array<Text, 4> kHeuristicNames{"misplaced", "manhattan", "conflict", "pattern"};

[[noreturn]] void throw_invalid_value(Text name, Text expected, Text text) {
  throw_bad_input("the option ", name, " must be ", expected, ", not ", quote_excerpt(text));
}

/// Parses and removes the leading digits of `text`. Returns nullopt if absent or out of range.
std::optional<std::uint64_t> consume_unsigned(Text& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc{} ? std::optional(number) : std::nullopt;
}

std::uint64_t parse_unsigned(Text name, Text text, std::uint64_t min_value = 0) {
  Text rest = text;
  const std::optional<std::uint64_t> number = consume_unsigned(rest);
  if (number && rest.empty() && *number >= min_value) return *number;
  throw_invalid_value(name, str_cat("an integer of at least ", min_value), text);
}

int parse_effort(Text text) {
  Text rest = text;
  const std::uint64_t effort = consume_unsigned(rest).value_or(0);
  if (rest.empty() && effort >= 1 && effort <= kMaxEffort) return static_cast<int>(effort);
  throw_invalid_value("effort", str_cat("an integer from 1 to ", kMaxEffort), text);
}

bool parse_bool(Text name, Text text) {
  return parse_enum(name, text, std::array<Text, 2>{"false", "true"}) == 1;
}

/// Parses "2.5", "1e-3" or "inf". Avoids strtod, whose decimal separator depends on the locale.
double parse_seconds(Text text) {
  if (equals_ignore_case(text, "inf") || equals_ignore_case(text, "infinity")) return HUGE_VAL;
  Text rest = text;
  double number = 0;
  double scale = 1;
  for (bool in_fraction = false; !rest.empty(); rest.remove_prefix(1)) {
    if (rest[0] == '.' && !std::exchange(in_fraction, true)) continue;
    if (rest[0] < '0' || rest[0] > '9') break;
    number = 10 * number + (rest[0] - '0');
    if (in_fraction) scale /= 10;
  }
  if (rest.size() > 1 && to_lower(rest[0]) == 'e') {
    constexpr std::uint64_t kMaxExponent = 99;
    const bool is_negative = rest[1] == '-';
    rest.remove_prefix(is_negative || rest[1] == '+' ? 2 : 1);
    const std::optional<std::uint64_t> exponent = consume_unsigned(rest);
    if (!exponent) rest = text;  // Fails the check below.
    for (std::uint64_t i = 0; i < std::min(exponent.value_or(0), kMaxExponent); ++i)
      scale *= is_negative ? 0.1 : 10;
  }
  if (rest.empty() && number > 0) return number * scale;
  throw_invalid_value("timeout", "a positive number of seconds", text);
}

/// Parses "8G", "512MB" or a number of bytes. The units are powers of 1,024.
std::uint64_t parse_byte_size(Text text) {
  Text unit = text;
  const std::uint64_t number = consume_unsigned(unit).value_or(0);
  const std::size_t prefix = unit.empty() ? Text::npos : Text("kmgt").find(to_lower(unit[0]));
  const std::size_t shift = prefix == Text::npos ? 0 : 10 * (prefix + 1);
  if (shift > 0) unit.remove_prefix(1);
  const bool is_valid_unit = unit.empty() || equals_ignore_case(unit, "b") ||
                             (shift > 0 && equals_ignore_case(unit, "ib"));
  if (is_valid_unit && number > 0 && number <= UINT64_MAX >> shift) return number << shift;
  throw_invalid_value("memory", "a size such as 512M or 8G", text);
}

}  // namespace

Text to_name(Method method) { return kMethodNames[static_cast<std::size_t>(method)]; }
Text to_name(Heuristic heuristic) { return kHeuristicNames[static_cast<std::size_t>(heuristic)]; }

void SampleRequest::set_depth(Text text) {
  if (population == Population::unsolvable) throw_bad_input("an unsolvable board has no depth");
  population = equals_ignore_case(text, "max") ? Population::deepest : Population::depth_range;
  if (population == Population::deepest) return;
  const auto parse_depth = [text](Text part) {
    const std::uint64_t depth = consume_unsigned(part).value_or(UINT64_MAX);
    if (depth <= INT_MAX && part.empty()) return static_cast<int>(depth);
    throw_invalid_value("depth", "a distance, a range such as 10-20, or max", text);
  };
  const std::size_t dash = text.find('-');
  depth_range.min = parse_depth(text.substr(0, dash));
  depth_range.max = dash == Text::npos ? depth_range.min : parse_depth(text.substr(dash + 1));
  if (depth_range.min > depth_range.max) throw_invalid_value("depth", "an ascending range", text);
}

void SampleRequest::set_unsolvable() {
  if (has_depth()) throw_bad_input("an unsolvable board has no depth");
  population = Population::unsolvable;
}

bool Options::set_by_name(Text name, Text value) {
  const std::array<std::pair<Text, bool*>, 8> flags{{{"quick", &quick},
                                                     {"as_moves", &as_moves},
                                                     {"any_length", &any_length},
                                                     {"steps", &steps},
                                                     {"undo", &undo},
                                                     {"each", &scramble.is_per_depth},
                                                     {"solution", &solution},
                                                     {"animate", &animate}}};
  const auto flag = std::find_if(flags.begin(), flags.end(),
                                 [name](const auto& entry) { return entry.first == name; });
  if (flag != flags.end()) {
    *flag->second = parse_bool(name, value);
  } else if (name == "size") {
    size = parse_shape(value);
  } else if (name == "goal") {
    goal = GoalSpec::parse(value);
  } else if (name == "metric") {
    metric = parse_metric(value);
  } else if (name == "direction") {
    move_format.direction = parse_direction(value);
  } else if (name == "notation") {
    move_format.notation = parse_notation(value);
  } else if (name == "order") {
    order = MoveOrder(value);
  } else if (name == "method") {
    method = static_cast<Method>(parse_enum(name, value, kMethodNames));
  } else if (name == "heuristic") {
    heuristic = static_cast<Heuristic>(parse_enum(name, value, kHeuristicNames));
  } else if (name == "timeout") {
    timeout = parse_seconds(value);
  } else if (name == "threads") {
    context.thread_count = static_cast<unsigned>(
        std::min<std::uint64_t>(parse_unsigned(name, value, /*min_value=*/1), UINT16_MAX));
  } else if (name == "memory") {
    context.max_memory_bytes = parse_byte_size(value);
  } else if (name == "limit") {
    limit = parse_unsigned(name, value, /*min_value=*/1);
  } else if (name == "effort") {
    effort = parse_effort(value);
  } else if (name == "n") {
    scramble.count = compare_board_count = parse_unsigned(name, value);
  } else if (name == "depth") {
    scramble.set_depth(value);
  } else if (name == "unsolvable") {
    if (parse_bool(name, value)) scramble.set_unsolvable();
  } else if (name == "seed") {
    scramble.seed = parse_unsigned(name, value);
  } else {
    return false;
  }
  return true;
}

GoalSpec Options::get_default_goal() const {
  if (goal) return *goal;
  return table ? GoalSpec::make_with_fallback(table->get_goal()) : GoalSpec();
}

ShapeConstraints Options::get_shape_constraints() const {
  if (!table) return goal ? goal->refine_constraints({size}) : ShapeConstraints{size};
  const ShapeConstraints constraints{size, table->get_goal().get_shape()};
  return goal || table->get_goal().has_duplicates()
             ? get_default_goal().refine_constraints(constraints)
             : constraints;
}

Shape Options::get_default_shape() const {
  return size.value_or(get_shape_constraints().default_shape.value_or(Shape()));
}

}  // namespace slidebase
