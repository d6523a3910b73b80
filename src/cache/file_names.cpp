#include "cache/file_names.hpp"

#include <cstdio>

#include "puzzle/symmetry.hpp"
#include "util/file_paths.hpp"
#include "util/string_format.hpp"

namespace slidebase {
namespace {

using Kind = TableKey::Kind;

constexpr std::array<std::string_view, 6> kKindNames{"small-patterns", "patterns", "many-patterns",
                                                     "own-patterns",   "bits",     "moves"};
constexpr std::string_view kClassSymbols = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr char kWildcardSymbol = '_';

/// Returns "blank" and the blank's cell for a goal with distinct tiles, and otherwise one symbol
/// per cell. A supported key has at most 35 classes; the modulo bounds the index for other keys.
std::string format_goal_name(const TableKey& key) {
  if (!key.class_goal) return str_cat("blank", key.blank_cell);
  std::string name;
  for (const Tile tile : key.class_goal->tiles())
    name += tile == key.class_goal->get_wildcard_tile()
                ? kWildcardSymbol
                : kClassSymbols[tile % kClassSymbols.size()];
  return name;
}

/// Throws ErrorCode::bad_input for most invalid names. The caller rejects the rest by a round trip.
Board parse_goal_name(Shape shape, const std::string& name) {
  int blank = 0;
  // NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-string*): the field width prevents overflow.
  if (std::sscanf(name.c_str(), "blank%2d", &blank) == 1 && blank >= 0 &&
      blank < shape.get_cell_count())
    return make_ordered_goal(shape, blank);
  std::vector<int> tiles;
  for (const char symbol : name)
    tiles.push_back(symbol == kWildcardSymbol ? shape.get_cell_count()
                                              : static_cast<int>(kClassSymbols.find(symbol)));
  return Board::make_goal(shape, tiles);
}

}  // namespace

std::string format_file_name(const TableKey& key) {
  const std::string_view kind = kKindNames[static_cast<std::size_t>(key.kind)];
  const std::string prefix = str_cat(key.shape.str(), "-", format_goal_name(key), "-");
  if (key.has_standard_rules()) return str_cat(prefix, kind, kTableExtension);
  return str_cat(prefix, to_name(key.metric), "-", key.is_complete() ? "thirds" : kind,
                 kTableExtension);
}

std::optional<TableKey> parse_file_name(const std::string& path) {
  const std::string name = to_utf8_path(to_native_path(path).filename());
  int row_count = 0;
  int column_count = 0;
  std::array<char, 65> goal_name{};  // One symbol for each of up to 64 cells, and a terminator.
  // NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-string*): the field widths prevent overflow.
  if (std::sscanf(name.c_str(), "%2dx%2d-%64[^-]", &row_count, &column_count, goal_name.data()) !=
      3)
    return {};
  try {
    const Board goal = parse_goal_name({row_count, column_count}, goal_name.data());
    for (const Metric metric : {Metric::single, Metric::multi}) {
      for (std::size_t kind = 0; kind < kKindNames.size(); ++kind) {
        TableKey key = TableKey::from_goal(goal, static_cast<Kind>(kind), metric);
        if (key.is_supported() && format_file_name(key) == name) return key;
      }
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): not a cache file name.
  }
  return {};
}

}  // namespace slidebase
