#include "table/header_sections.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "ranking/multiset_indexer.hpp"
#include "ranking/pattern_indexer.hpp"

namespace slidebase {
namespace {

constexpr std::uint32_t kDefaultFixedOverheadBytes = 12;  // Without an OVHD section.

/// Appends a section whose body is produced by write_body(bytes). Omits an empty section.
template <class BodyWriter>
void append_section(Bytes& out, std::string_view tag, const BodyWriter& write_body) {
  Bytes body;
  write_body(body);
  if (body.empty()) return;
  out.insert(out.end(), tag.begin(), tag.end());
  append_uint(out, body.size(), 4);
  out.insert(out.end(), body.begin(), body.end());
}

/// The bodies of a header's sections, by tag.
class Sections {
 public:
  /// Skips an unknown section if it is optional, which a lowercase tag indicates.
  explicit Sections(ByteReader reader) {
    while (reader.get_remaining_bytes() > 0) {
      const std::string_view tag = to_string_view(reader.read_bytes(4));
      const ByteView body = reader.read_bytes(reader.read_uint(4));
      if (const std::size_t index = find_tag(tag); index < kTags.size()) {
        if (bodies_[index]) throw_error(ErrorCode::damaged, "duplicate header section ", tag);
        bodies_[index] = body;
      } else if (tag[0] < 'a' || tag[0] > 'z') {
        throw_error(ErrorCode::unsupported, "unknown required section ", quote_excerpt(tag));
      }
    }
  }

  bool contains(std::string_view tag) const { return bodies_[find_tag(tag)].has_value(); }
  /// An absent section reads as empty.
  ByteReader get_optional(std::string_view tag) const {
    return ByteReader(bodies_[find_tag(tag)].value_or(ByteView()));
  }
  ByteReader get_required(std::string_view tag) const {
    if (!contains(tag)) throw_error(ErrorCode::damaged, "missing header section ", tag);
    return get_optional(tag);
  }

 private:
  static constexpr std::array<std::string_view, 10> kTags{"PUZL", "FILE", "PATT", "OTHR", "RULE",
                                                          "DPTH", "HASH", "EVEN", "OVHD", "deep"};

  /// Returns kTags.size() for an unknown `tag`.
  static std::size_t find_tag(std::string_view tag) {
    return static_cast<std::size_t>(std::find(kTags.begin(), kTags.end(), tag) - kTags.begin());
  }

  std::array<std::optional<ByteView>, kTags.size()> bodies_;
};

Board decode_goal(int row_count, int column_count, ByteView cells) {
  try {
    return Board::make_goal(Shape(row_count, column_count),
                            std::vector<int>(cells.begin(), cells.end()));
  } catch (const Error& error) {
    throw_error(ErrorCode::damaged, "invalid goal: ", error.what());
  }
}

/// Decodes the PUZL section: one byte each for the encoding, the dimensions and the goal's cells.
TableHeader decode_puzzle(ByteReader reader) {
  const std::uint64_t encoding_id = reader.read_uint(1);
  if (encoding_id < 1 || encoding_id > static_cast<std::uint64_t>(Encoding::colours)) {
    throw_error(ErrorCode::unsupported, "unknown encoding number ", encoding_id);
  }
  const auto encoding = static_cast<Encoding>(encoding_id);
  const auto row_count = static_cast<int>(reader.read_uint(1));
  const auto column_count = static_cast<int>(reader.read_uint(1));
  if (row_count * column_count > get_max_cells(encoding)) {
    throw_error(ErrorCode::unsupported, "unsupported size ", row_count, "x", column_count);
  }
  const ByteView cells = reader.read_bytes(reader.get_remaining_bytes());
  TableHeader header{{decode_goal(row_count, column_count, cells), encoding}};
  require_valid(header.goal.has_distinct_tiles() || header.is_mod3(),
                "invalid goal: duplicate tiles");
  return header;
}

/// Returns true if `abstract_goal` only merges tile classes of `goal`, so that every board that
/// matches `goal` also matches `abstract_goal`.
bool is_abstraction_of(const Board& abstract_goal, const Board& goal) {
  const TileClasses classes(goal);
  // By class: the one tile that `abstract_goal` must have on all of its cells, or -1 until seen.
  std::vector<int> abstract_tiles(classes.get_class_count() + 1, -1);
  for (int cell = 0; cell < goal.get_shape().get_cell_count(); ++cell) {
    const int previous =
        std::exchange(abstract_tiles[classes.get_cell_class(cell)], abstract_goal[cell]);
    if (previous >= 0 && previous != abstract_goal[cell]) return false;
  }
  // Distinct tiles would merge nothing. If `goal` does not specify the blank (cell -1), the blank
  // may be on any of its wildcard cells, so those must remain wildcards.
  return !abstract_goal.has_distinct_tiles() &&
         abstract_goal.get_blank_cell() == goal.get_blank_cell() &&
         (goal.get_blank_cell() >= 0 ||
          abstract_tiles[classes.get_wildcard_class()] == goal.get_wildcard_tile());
}

/// Decodes the RULE section: the metric and, for `colours`, the abstract goal.
void decode_rules(ByteReader reader, TableHeader& header) {
  const std::uint64_t metric = reader.read_uint(1);
  if (metric > static_cast<std::uint64_t>(Metric::multi))
    throw_error(ErrorCode::unsupported, "unknown metric number ", metric);
  header.metric = static_cast<Metric>(metric);
  if (header.encoding == Encoding::colours) {
    const Shape shape = header.goal.get_shape();
    header.abstract_goal = decode_goal(shape.get_row_count(), shape.get_column_count(),
                                       reader.read_bytes(reader.get_remaining_bytes()));
    require_valid(is_abstraction_of(*header.abstract_goal, header.goal),
                  "the abstraction does not match the goal");
  }
  if (!supports_mod3_encoding(header.get_indexed_goal()))
    throw_error(ErrorCode::unsupported, "too many states");
}

/// Returns the stored size of a pattern mask: one bit per cell, and by the format at least 2 bytes.
int get_mask_bytes(const Board& goal) {
  return std::max((goal.get_shape().get_cell_count() + 7) / 8, 2);
}

/// Decodes pattern masks until they cover every tile of `goal`, and appends them to `patterns`.
void decode_partition(ByteReader& reader, const Board& goal, std::vector<CellMask>& patterns) {
  for (CellMask uncovered = get_tile_mask(goal); uncovered != 0;) {
    require_valid(reader.get_remaining_bytes() > 0, "the patterns omit a tile");
    const CellMask pattern = patterns.emplace_back(reader.read_uint(get_mask_bytes(goal)));
    const int tile_count = std::popcount(pattern);
    require_valid((pattern & ~uncovered) == 0, "the patterns overlap or exceed the board");
    require_valid(
        tile_count >= kMinPatternTiles && tile_count <= kMaxPatternTiles &&
            pattern != get_tile_mask(goal) &&
            compute_binomial(goal.get_shape().get_cell_count(), tile_count) <= kMaxPlacements,
        "a pattern's tile count is out of range");
    uncovered ^= pattern;
  }
}

/// `first` (PATT) holds exactly one partition of the tiles, and `others` (OTHR) any further ones.
std::vector<CellMask> decode_patterns(ByteReader first, ByteReader others, const Board& goal) {
  std::vector<CellMask> patterns;
  decode_partition(first, goal, patterns);
  require_valid(first.get_remaining_bytes() == 0, "the patterns overlap or exceed the board");
  for (std::size_t partition_count = 1; others.get_remaining_bytes() > 0; ++partition_count) {
    require_valid(partition_count < kMaxPartitions, "too many partitions");
    decode_partition(others, goal, patterns);
  }
  return patterns;
}

/// Decodes the state count at each depth of one array, within the limits of docs/format.md (DPTH).
std::vector<std::uint64_t> decode_depth_counts(ByteReader& reader, const TableSpec& spec) {
  constexpr std::uint64_t kMaxMovesLevels = 128;  // An entry has 6 bits for distance / 2.
  constexpr std::uint64_t kMaxBitsLevels = 250;
  constexpr std::uint64_t kMaxMod3Levels = 4096;
  std::uint64_t max_levels = spec.is_mod3() ? kMaxMod3Levels : kMaxBitsLevels;
  if (spec.encoding == Encoding::moves) max_levels = kMaxMovesLevels;
  const std::uint64_t level_count = reader.read_varint();
  require_valid(level_count > 0 && level_count <= max_levels, "the radius is out of range");
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(level_count));
  for (std::uint64_t& count : counts) count = reader.read_varint();
  // Depth 0 has one state unless the goal does not specify the blank, and no BFS level is empty.
  require_valid((counts[0] == 1 || spec.goal.get_blank_cell() < 0) &&
                    std::count(counts.begin(), counts.end(), 0) == 0,
                "invalid state counts per depth");
  return counts;
}

/// Decodes the delta-coded state indices of the greatest depths, deepest level first.
std::vector<std::vector<std::uint64_t>> decode_deepest_indices(
    ByteReader reader, const Board& goal, const std::vector<std::uint64_t>& counts) {
  std::uint64_t index_count = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  // With such a goal, unsolvable boards have indices too, but `counts` omits them.
  if (goal.is_partial() && !TileClasses(goal).has_interchangeable_tiles())
    index_count = std::llround(TileClasses(goal).count_arrangements());
  std::vector<std::vector<std::uint64_t>> levels;
  for (auto count = counts.rbegin(); reader.get_remaining_bytes() > 0; ++count) {
    // Each index takes at least one byte, which bounds the allocation below.
    require_valid(count != counts.rend() && *count <= reader.get_remaining_bytes(),
                  "invalid count of deepest states");
    std::uint64_t next_index = 0;
    for (std::uint64_t& index : levels.emplace_back(static_cast<std::size_t>(*count))) {
      index = next_index + reader.read_varint();
      require_valid(index < index_count, "the index of a deepest state is out of range");
      next_index = index + 1;
    }
  }
  return levels;
}

/// Decodes the FILE section, and then either HASH (a checksum per variable-size frame) or, for
/// fixed-size frames, EVEN (the content size) and the optional OVHD (stored minus content size).
void decode_frame_layout(const Sections& sections, TableHeader& header) {
  ByteReader file = sections.get_required("FILE");
  header.file_bytes = file.read_uint(8);
  header.seek_table_checksum = file.read_uint(8);
  if (!sections.contains("EVEN")) {
    for (ByteReader hashes = sections.get_required("HASH"); hashes.get_remaining_bytes() > 0;)
      header.frame_checksums.push_back(hashes.read_uint(8));
    return;
  }
  header.fixed_content_bytes =
      static_cast<std::uint32_t>(sections.get_required("EVEN").read_uint(4));
  require_valid(
      header.fixed_content_bytes > 0 && header.fixed_content_bytes <= kMaxFrameContentBytes,
      "the frame size is out of range");
  header.fixed_overhead_bytes =
      sections.contains("OVHD")
          ? static_cast<std::uint32_t>(sections.get_required("OVHD").read_uint(4))
          : kDefaultFixedOverheadBytes;
  require_valid(header.fixed_overhead_bytes <= kMaxFrameBytes - kMaxFrameContentBytes,
                "the frame overhead is out of range");
}

}  // namespace

Bytes encode_sections(const TableHeader& header) {
  Bytes sections;
  append_section(sections, "PUZL", [&](Bytes& out) {
    append_uint(out, static_cast<std::uint64_t>(header.encoding), 1);
    append_uint(out, header.goal.get_shape().get_row_count(), 1);
    append_uint(out, header.goal.get_shape().get_column_count(), 1);
    for (const Tile tile : header.goal.tiles()) append_uint(out, tile, 1);
  });
  append_section(sections, "FILE", [&](Bytes& out) {
    append_uint(out, header.file_bytes, 8);
    append_uint(out, header.seek_table_checksum, 8);
  });
  const auto append_patterns = [&](std::string_view tag, std::span<const CellMask> patterns) {
    append_section(sections, tag, [&](Bytes& out) {
      for (const CellMask pattern : patterns)
        append_uint(out, pattern, get_mask_bytes(header.goal));
    });
  };
  const std::span<const CellMask> first = get_first_partition(header.patterns);
  append_patterns("PATT", first);
  append_patterns("OTHR", std::span(header.patterns).subspan(first.size()));
  append_section(sections, "RULE", [&](Bytes& out) {
    if (header.is_mod3()) append_uint(out, static_cast<std::uint64_t>(header.metric), 1);
    if (!header.abstract_goal) return;
    for (const Tile tile : header.abstract_goal->tiles()) append_uint(out, tile, 1);
  });
  append_section(sections, "DPTH", [&](Bytes& out) {
    for (const auto& counts : header.depth_counts) {
      append_varint(out, counts.size());
      for (const std::uint64_t count : counts) append_varint(out, count);
    }
  });
  append_section(sections, "HASH", [&](Bytes& out) {
    for (const std::uint64_t hash : header.frame_checksums) append_uint(out, hash, 8);
  });
  append_section(sections, "EVEN", [&](Bytes& out) {
    if (header.fixed_content_bytes > 0) append_uint(out, header.fixed_content_bytes, 4);
  });
  append_section(sections, "OVHD", [&](Bytes& out) {
    if (header.fixed_content_bytes > 0) append_uint(out, header.fixed_overhead_bytes, 4);
  });
  // Each index is stored as the number of indices skipped since the previous one in its level.
  append_section(sections, "deep", [&](Bytes& out) {
    for (const auto& level : header.deepest_indices) {
      std::uint64_t next_index = 0;
      for (const std::uint64_t index : level)
        append_varint(out, index - std::exchange(next_index, index + 1));
    }
  });
  return sections;
}

TableHeader decode_sections(ByteReader reader) {
  const Sections sections(reader);
  TableHeader header = decode_puzzle(sections.get_required("PUZL"));
  decode_frame_layout(sections, header);
  ByteReader depths = sections.get_required("DPTH");
  if (header.encoding == Encoding::patterns) {
    header.patterns =
        decode_patterns(sections.get_required("PATT"), sections.get_optional("OTHR"), header.goal);
    header.depth_counts.resize(header.patterns.size());
    for (auto& counts : header.depth_counts) counts = decode_depth_counts(depths, header);
    return header;
  }
  if (header.is_mod3()) decode_rules(sections.get_required("RULE"), header);
  header.depth_counts.push_back(decode_depth_counts(depths, header));
  header.deepest_indices = decode_deepest_indices(
      sections.get_optional("deep"), header.get_indexed_goal(), header.depth_counts[0]);
  return header;
}

}  // namespace slidebase
