#include "generate/partitions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "puzzle/symmetry.hpp"
#include "ranking/pattern_indexer.hpp"
#include "slidebase/generate.hpp"
#include "table/format.hpp"
#include "util/enum_names.hpp"
#include "util/errors.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

// The presets were chosen by IDA* node counts on random boards. Each describes a board that is at
// least as tall as it is wide, with the blank in the last cell.

struct SmallPreset {
  int max_tiles;
  std::string_view letters;
};

constexpr auto kSmallPresets = std::to_array<SmallPreset>({
    {5, "BCCC/BBCC/BAAA/BAA."},
    {6, "CCCA/BBAA/BBAA/BBA."},
    {5, "DDDCC/DDCCC/BEEEA/BBEAA/BBAA."},
});

/// For each shape, the first preset is the best on average. Each other is better on some boards.
constexpr auto kLargePresets = std::to_array<std::string_view>({
    "AAA/AAA/BBB/BBB/CCC/CC.",
    "AAA/AAA/BBC/BBC/BCC/BC.",
    "AAA/AAB/ABB/BBC/BCC/CC.",
    "AAB/AAB/ABB/ABB/CCC/CC.",

    "AABB/AABB/AABB/CCCC/CCC.",
    "AAAA/BAAA/BBCC/BBCC/BCC.",
    "AAAA/AAAB/CCBB/CCBB/CCB.",
    "AAAA/BBAA/BBBC/BBCC/CCC.",

    "AAA/AAA/BBB/BBB/CCC/CDD/CD.",
    "AAA/AAA/BBB/CBB/CCC/CDD/DD.",
    "AAB/AAB/ABB/ABB/CCC/CDD/CD.",
    "AAA/AAA/BBC/BBC/BCC/BDD/DD.",
    "AAA/AAB/ABB/BBC/BCC/CDD/CD.",

    "AABB/AABB/AABB/CCDD/CCDD/CCD.",
    "AAAA/BAAC/BBCC/BBCC/BDDD/DDD.",
    "AAAB/AAAB/CBBB/CCBD/CCDD/CDD.",
    "AAAA/AABB/BBBB/CCDD/CCDD/CCD.",
    "ABBB/AABB/AAAB/CCCD/CCDD/CDD.",
    "AABB/AABB/AABB/CCCC/CCDD/DDD.",

    "AAA/AAA/BBB/BBB/CCC/CCC/DDD/DD.",
    "AAA/AAA/BBC/BBC/BCC/BCC/DDD/DD.",
    "AAA/AAB/ABB/BBC/BCC/CCD/CDD/DD.",
    "AAA/AAA/BBB/BBB/CCD/CCD/CDD/CD.",
    "AAB/AAB/ABB/ABB/CCD/CCD/CDD/CD.",

    "CCDDD/CCDDD/CCAAA/BBBAA/BBBA.",
    "AAAAA/BBBBA/CCBBD/CCDDD/CCDD.",
    "AAAAB/AABBB/CCBBD/CCDDD/CCDD.",
    "AAABB/AACBB/ACCBB/CCDDD/CDDD.",
    "AAAAA/BBCCA/BBCCD/BBCDD/CDDD.",

    "GGGFFF/EGGFFD/EECCDD/EECCDD/BBCAAA/BBBAA.",
});

/// Returns one character per cell of `text`: its pattern letter, or '.' for any other symbol.
std::string extract_letters(std::string_view text) {
  std::string letters;
  for (const char c : text) {
    if (std::string_view(" ,/\t\r\n").find(c) != std::string_view::npos) continue;
    const bool is_letter = (to_lower(c) >= 'a' && to_lower(c) <= 'z') || (c >= '1' && c <= '9');
    letters += is_letter ? c : '.';
  }
  return letters;
}

/// Returns true if `preset` has the dimensions of `shape` or of its transpose.
bool matches_shape(std::string_view preset, Shape shape) {
  const int line_length = std::min(shape.get_row_count(), shape.get_column_count());
  return static_cast<int>(preset.find('/')) == line_length &&
         std::ssize(preset) + 1 == shape.get_cell_count() / line_length * (line_length + 1);
}

/// Returns the mask of each pattern, in ASCII order of the patterns' letters.
std::vector<CellMask> letters_to_masks(const ScanOrder& scan_order, std::string_view letters) {
  std::vector<CellMask> patterns('z' + 1);  // Indexed by character code.
  for (int cell = 0; cell < scan_order.get_cell_count(); ++cell) {
    if (letters[cell] != '.')
      patterns[letters[cell]] |= CellMask{1} << scan_order.to_scan_index(cell);
  }
  std::erase(patterns, CellMask{0});
  return patterns;
}

/// Splits a boustrophedon path over the tiles into patterns of nearly equal size. On boards more
/// than three wide, the path follows bands of two lines, which keeps each pattern compact.
std::vector<CellMask> make_snake_partition(const Board& goal, int max_tiles) {
  const ScanOrder scan_order(goal.get_shape());
  const int line_length = scan_order.get_line_length();
  const int band_lines = line_length <= 3 ? 1 : 2;
  const CellMask tile_mask = get_tile_mask(goal);
  std::vector<int> snake;
  for (int band_start = 0; band_start < scan_order.get_cell_count();
       band_start += band_lines * line_length) {
    for (int step = 0; step < line_length * band_lines; ++step) {
      const int offset = band_start / (band_lines * line_length) % 2 == 0
                             ? step / band_lines
                             : line_length - 1 - step / band_lines;
      const int scan_index = band_start + step % band_lines * line_length + offset;
      if (scan_index < scan_order.get_cell_count() && contains_cell(tile_mask, scan_index))
        snake.push_back(scan_index);
    }
  }
  const std::size_t count = std::clamp<std::size_t>(ceil_div(snake.size(), max_tiles), 2,
                                                    snake.size() / kMinPatternTiles);
  std::vector<CellMask> patterns(count);
  for (std::size_t i = 0; i < snake.size(); ++i)
    patterns[i * count / snake.size()] |= CellMask{1} << snake[i];
  return patterns;
}

/// Returns the maximum tiles per pattern for make_large_partition() above 16 cells. A k-tile
/// pattern has about cell_count^k states, so k decreases with `cell_count` to bound their number.
int get_large_pattern_size(int cell_count) {
  if (cell_count <= 25) return 6;
  return cell_count <= 36 ? 5 : 4;
}

std::vector<CellMask> parse_partition(const Board& goal, std::string_view text) {
  const std::string letters = extract_letters(text);
  const Shape shape = goal.get_shape();
  if (std::ssize(letters) != shape.get_cell_count()) {
    throw_bad_input("patterns for ", shape.str(), ": expected ", shape.get_cell_count(),
                    " cells, found ", letters.size());
  }
  if (std::count(letters.begin(), letters.end(), '.') != 1 ||
      letters[goal.get_blank_cell()] != '.') {
    throw_bad_input(
        "patterns: expected a letter for each tile, and '.' for the goal's blank in row ",
        goal.get_blank_cell() / shape.get_column_count() + 1, ", column ",
        goal.get_blank_cell() % shape.get_column_count() + 1);
  }
  for (const char letter : letters) {
    const auto tile_count = std::count(letters.begin(), letters.end(), letter);
    // A pattern must leave at least kMinPatternTiles tiles for a second pattern.
    const int max_tiles = std::min(kMaxPatternTiles, shape.get_cell_count() - 1 - kMinPatternTiles);
    if (letter == '.' || (tile_count >= kMinPatternTiles && tile_count <= max_tiles)) continue;
    throw_bad_input("pattern ", std::string(1, letter), ": expected ", kMinPatternTiles, " to ",
                    max_tiles, " tiles, found ", tile_count);
  }
  return letters_to_masks(ScanOrder(shape), letters);
}

}  // namespace

// Applies the symmetry that brings the preset's blank corner closest to the goal's blank, then
// assigns that corner to the pattern that loses a cell to the blank.
std::vector<CellMask> make_preset_partition(const Board& goal, std::string_view preset) {
  const Shape shape = goal.get_shape();
  const Symmetry symmetry{
      goal.get_blank_cell() / shape.get_column_count() < shape.get_row_count() / 2,
      goal.get_blank_cell() % shape.get_column_count() < shape.get_column_count() / 2,
      shape.get_column_count() > shape.get_row_count()};
  const std::string preset_letters = extract_letters(preset);
  std::string letters = preset_letters;
  for (int cell = 0; cell < shape.get_cell_count(); ++cell)
    letters[cell] = preset_letters[symmetry.get_image(shape, cell)];
  std::swap(letters[letters.find('.')], letters[goal.get_blank_cell()]);
  return letters_to_masks(ScanOrder(shape), letters);
}

Shape infer_partition_shape(std::string_view partitions) {
  const std::string_view partition = partitions.substr(0, partitions.find(';'));
  const auto cell_count = static_cast<int>(extract_letters(partition).size());
  const auto slash_count = static_cast<int>(std::count(partition.begin(), partition.end(), '/'));
  const int row_count =
      slash_count > 0 ? slash_count + 1 : static_cast<int>(std::lround(std::sqrt(cell_count)));
  return row_count > 1 && cell_count >= 2 * row_count && cell_count % row_count == 0
             ? Shape(row_count, cell_count / row_count)
             : Shape();
}

std::vector<CellMask> make_partition(const Board& goal, int max_tiles) {
  for (const SmallPreset& preset : kSmallPresets) {
    if (matches_shape(preset.letters, goal.get_shape()) && max_tiles == preset.max_tiles)
      return make_preset_partition(goal, preset.letters);
  }
  return make_snake_partition(goal, max_tiles);
}

std::vector<CellMask> make_small_partition(const Board& goal) {
  const int cell_count = goal.get_shape().get_cell_count();
  constexpr int kMaxTinyCells = 12;  // Up to this, six-tile patterns take only milliseconds.
  if (cell_count <= kMaxTinyCells) return make_partition(goal, /*max_tiles=*/6);
  return make_partition(goal, /*max_tiles=*/cell_count <= kMaxSmallCells
                                  ? 5
                                  : get_large_pattern_size(cell_count) - 1);
}

// Without a preset, a board of at most 16 cells gets two patterns that split the tiles in scan
// order, with the larger pattern farther from the blank.
std::vector<CellMask> make_large_partition(const Board& goal) {
  for (const std::string_view preset : kLargePresets) {
    if (matches_shape(preset, goal.get_shape())) return make_preset_partition(goal, preset);
  }
  const ScanOrder scan_order(goal.get_shape());
  if (!scan_order.is_small())
    return make_snake_partition(goal, get_large_pattern_size(scan_order.get_cell_count()));
  const bool is_blank_early =
      scan_order.to_scan_index(goal.get_blank_cell()) < scan_order.get_cell_count() / 2;
  const CellMask tile_mask = get_tile_mask(goal);
  CellMask far_mask = 0;
  for (int i = 0; std::popcount(far_mask) < scan_order.get_cell_count() / 2; ++i) {
    far_mask |=
        CellMask{1} << (is_blank_early ? scan_order.get_cell_count() - 1 - i : i) & tile_mask;
  }
  return {far_mask, tile_mask ^ far_mask};
}

std::vector<CellMask> make_multiple_partitions(const Board& goal) {
  std::vector<CellMask> patterns;
  for (const std::string_view preset : kLargePresets) {
    if (!matches_shape(preset, goal.get_shape())) continue;
    for (const CellMask pattern : make_preset_partition(goal, preset)) patterns.push_back(pattern);
  }
  return patterns.empty() ? make_large_partition(goal) : patterns;
}

bool has_multiple_partitions(Shape shape) {
  return std::count_if(kLargePresets.begin(), kLargePresets.end(),
                       [shape](std::string_view preset) { return matches_shape(preset, shape); }) >
         1;
}

std::vector<CellMask> parse_partitions(const Board& goal, std::string_view text) {
  std::vector<CellMask> patterns;
  // Always parses the first partition, so that an empty `text` throws.
  for (std::size_t count = 0; count == 0 || !extract_letters(text).empty(); ++count) {
    if (count == kMaxPartitions)
      throw_bad_input("patterns: expected at most ", kMaxPartitions, " partitions");
    const std::string_view partition = text.substr(0, text.find(';'));
    for (const CellMask pattern : parse_partition(goal, partition)) patterns.push_back(pattern);
    text.remove_prefix(std::min(partition.size() + 1, text.size()));
  }
  return patterns;
}

}  // namespace slidebase
