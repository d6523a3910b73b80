#include <zstd.h>

#include <algorithm>

#include "generate/table_writer.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "table/random_access_file.hpp"

namespace slidebase::testing {
namespace {

std::vector<Recipe> make_small_recipes() {
  return {Recipe(Board::last({2, 3}), Encoding::moves), Recipe(Board::last({2, 3}), Encoding::bits),
          Recipe(Board::last({2, 4}), Encoding::patterns)};
}

/// Opens `file`, and either verifies it or solves one board. Returns true if that throws
/// ErrorCode::damaged.
bool is_corruption_detected(const Bytes& file, bool uses_verify) {
  try {
    const AnyTable table = AnyTable::from_bytes(file);
    if (uses_verify) {
      verify(table);
      return false;
    }
    std::mt19937 engine(8);
    const Options options{.method = table.get_info().state_counts.empty() ? Method::idastar
                                                                          : Method::automatic};
    Solver(table, options).solve(apply_random_walk(table.get_goal(), 41, engine));
    return false;
  } catch (const Error& error) {
    return error.code() == ErrorCode::damaged;
  }
}

TEST_CASE("both a query and verify detect every bit flip and every truncation of a table file") {
  for (const Recipe& recipe : make_small_recipes()) {
    CAPTURE(to_name(recipe.encoding));
    const Bytes valid_file = make_table_bytes(recipe);
    for (const bool uses_verify : {false, true}) {
      CAPTURE(uses_verify);
      REQUIRE_FALSE(is_corruption_detected(valid_file, uses_verify));
      for (std::size_t bit = 0; bit < valid_file.size() * 8; ++bit) {
        CAPTURE(bit);
        Bytes file = valid_file;
        file[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
        REQUIRE(is_corruption_detected(file, uses_verify));
      }
      for (std::size_t truncated_size = 0; truncated_size < valid_file.size(); ++truncated_size) {
        CAPTURE(truncated_size);
        const Bytes file(valid_file.data(), valid_file.data() + truncated_size);
        REQUIRE(is_corruption_detected(file, uses_verify));
      }
    }
  }
}

/// Returns the output of `zstd -d` for `file`, or nullopt on failure. `buffer` is scratch space.
std::optional<Bytes> decompress_file(const Bytes& file, Bytes& buffer) {
  const std::size_t size = ZSTD_decompress(buffer.data(), buffer.size(), file.data(), file.size());
  if (ZSTD_isError(size) != 0) return {};
  return Bytes(buffer.data(), buffer.data() + size);
}

TEST_CASE("every bit flip after the header makes zstd fail or leaves its output unchanged") {
  const Board goal = Board::last({2, 3});
  std::vector<Bytes> files{make_fixed_frame_bytes(goal),
                           make_table_bytes(Recipe(goal, Encoding::thirds, Metric::multi)),
                           make_table_bytes(Recipe(goal, Encoding::colours, Metric::multi))};
  for (const Recipe& recipe : make_small_recipes()) files.push_back(make_table_bytes(recipe));
  Bytes buffer(8 * std::size_t{kMaxFrameContentBytes});
  for (Bytes& file : files) {
    const TableFileEditor decoded(file);
    CAPTURE(to_name(decoded.header.encoding), decoded.header.fixed_content_bytes);
    REQUIRE(decompress_file(file, buffer) == decoded.array);
    std::vector<std::size_t> undetected_bits;
    for (auto bit = static_cast<std::size_t>(decode_header_size(file)) * 8; bit < file.size() * 8;
         ++bit) {
      file[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
      if (decompress_file(file, buffer).value_or(decoded.array) != decoded.array)
        undetected_bits.push_back(bit);
      file[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
    }
    CHECK_EMPTY(undetected_bits);
  }
}

TEST_CASE("corrupt contents with valid checksums throw ErrorCode::damaged") {
  TableFileEditor editor(make_table_bytes(Recipe(Board::last({2, 4}))));
  const Board board = parse_board("0 7 2 1/4 3 6 5");
  const auto solve = [&](const Bytes& file) { Table::from_bytes(file).solve(board); };
  REQUIRE_NOTHROW(solve(editor.serialize()));

  SECTION("solve rejects stored moves that leave the board") {
    for (std::uint8_t& entry : editor.array) entry &= 0xFC;
    CHECK_ERROR(damaged, "do not lead to the goal", solve(editor.serialize()));
  }
  SECTION("solve and count reject stored moves that form a cycle") {
    for (std::size_t i = 0; i < editor.array.size(); ++i)
      editor.array[i] = i / 2520 % 2 == 0 ? 41 : 40;
    CHECK_ERROR(damaged, "do not lead to the goal", solve(editor.serialize()));
    CHECK_ERROR(damaged, "do not lead to the goal",
                Table::from_bytes(editor.serialize()).count(board));
  }
  SECTION("solve rejects a frame that decompresses to more than its stated size") {
    Bytes frame;
    make_zstd_compressor()(Bytes(50'000'000), frame);
    CHECK_ERROR(damaged, "stated size", solve(editor.serialize(frame)));
  }
  SECTION("solve rejects a frame that ends before its content checksum") {
    Bytes frame;
    make_raw_compressor()(editor.array, frame);
    frame.resize(GENERATE(1, 5, 9, 16));
    CHECK_ERROR(damaged, "stated size", solve(editor.serialize(frame)));
  }
  SECTION("an array that is shorter than the state count is rejected") {
    editor.array.pop_back();
    CHECK_ERROR(damaged, "does not match the state count", solve(editor.serialize()));
  }
  SECTION("a deepest-state index that is out of range is rejected") {
    editor.header.deepest_indices[0].back() = 20'160;
    CHECK_ERROR(damaged, "out of range", solve(editor.serialize()));
  }
  SECTION("scramble rejects a depth count for a depth that has no states") {
    editor.header.deepest_indices.clear();
    editor.header.depth_counts[0][20] -= 500;
    editor.header.depth_counts[0].push_back(500);
    SampleRequest request;
    request.set_depth("max");
    CHECK_ERROR(damaged, "depth histogram",
                Solver(Table::from_bytes(editor.serialize())).scramble(request));
  }
}

TEST_CASE("a table with features of a newer format is unsupported unless they are skippable") {
  Bytes file = make_table_bytes(Recipe(Board::last({2, 3})));
  const auto find_section = [&](std::string_view tag) {
    return std::search(file.begin(), file.end(), tag.begin(), tag.end());
  };
  const auto open_table = [&] { return update_header_checksum(file), Table::from_bytes(file); };
  SECTION("an unknown format version is unsupported") {
    file[16] = 2;  // The format version.
    CHECK_ERROR(unsupported, "needs a newer slidebase: format version: expected at most 1, found 2",
                open_table());
  }
  SECTION("an unknown encoding is unsupported") {
    find_section("PUZL")[8] = 9;
    CHECK_ERROR(unsupported, "encoding number 9", open_table());
  }
  SECTION("an unknown section with an uppercase tag is unsupported") {
    *find_section("deep") = 'K';
    CHECK_ERROR(unsupported, "'Keep'", open_table());
  }
  SECTION("an unknown section with a lowercase tag is skipped") {
    *find_section("deep") = 'k';
    CHECK(open_table().distance(parse_board("4 1 2/5 0 3")) == 5);
  }
}

TEST_CASE("a table file that changes while open gives an error or the correct distance") {
  const TempDirectory directory;
  const Table table =
      generate_file(Recipe(Board::last({3, 3})), directory / "t").get_complete_table();
  const Board board = parse_board("867254301");
  SECTION("a query on a truncated file throws an error with the path") {
    std::filesystem::resize_file(to_native_path(directory / "t"), 1000);
    CHECK_ERROR(damaged, directory / "t", table.distance(board));
  }
  SECTION("a query on an overwritten file throws a checksum error") {
    write_file(directory / "t", make_table_bytes(Recipe(Board::snail({3, 3}))));
    CHECK_ERROR(damaged, "checksum", table.distance(board));
  }
  SECTION("a query on an atomically replaced file reads the original table") {
    try {
      generate_file(Recipe(Board::snail({3, 3})), directory / "t", {}, ReplacePolicy::always);
    } catch (const Error& error) {  // Windows can replace an open file only on NTFS.
      CHECK_THAT(error.what(), Catch::Matchers::EndsWith("open in a program"));
    }
    CHECK(table.distance(board) == 31);
  }
}

/// An in-memory file whose read throws once, after `reads_until_failure` successful reads.
class FailOnceFile final : public RandomAccessFile {
 public:
  FailOnceFile(Bytes bytes, int& reads_until_failure)
      : inner_(open_memory_file(std::move(bytes))), reads_until_failure_(reads_until_failure) {}
  std::string get_name() const override { return "flaky"; }
  std::uint64_t size() const override { return inner_->size(); }
  void read(std::uint64_t offset, std::span<std::uint8_t> out) const override {
    if (reads_until_failure_-- == 0) throw Error(ErrorCode::io, "the disk failed");
    inner_->read(offset, out);
  }

 private:
  std::unique_ptr<RandomAccessFile> inner_;
  int& reads_until_failure_;
};

TEST_CASE("a failed read throws ErrorCode::io, and the table remains usable") {
  const Bytes file = make_table_bytes(Recipe(Board::last({3, 3})));
  const Board board = parse_board("867254301");
  for (int failing_read_index = 0; failing_read_index < 7; ++failing_read_index) {
    CAPTURE(failing_read_index);
    int reads_until_failure = failing_read_index;
    std::optional<Table> table;
    const auto run_queries = [&] {
      if (!table) table = Table::open(std::make_unique<FailOnceFile>(file, reads_until_failure));
      return table->distance(board) + table->solve(board).value_or(MoveSequence()).size();
    };
    CHECK_ERROR(io, "the disk failed", run_queries());
    CHECK(run_queries() == 62);
  }
}

TEST_CASE("the golden files of every format version open, verify and answer correctly") {
  const std::string directory = SLIDEBASE_SOURCE "/tests/golden/";
  for (const std::string name :
       {"v1-moves", "v1-bits", "v1-even-bits", "v1-patterns", "v1-checksum-moves",
        "v1-checksum-bits", "v1-checksum-even-bits", "v1-checksum-patterns"}) {
    CAPTURE(name);
    const AnyTable table = AnyTable::open(directory + name + ".slide.zst");
    CHECK_THAT(name, Catch::Matchers::EndsWith(std::string(to_name(table.get_info().encoding))));
    CHECK(verify(table).is_proven);
    const BfsOracle oracle(table.get_goal());
    Solver solver(
        table, {.method = table.get_info().state_counts.empty() ? Method::idastar : Method::table});
    CHECK(solver.solve(oracle.get_boards().back()).moves.str() ==
          oracle.find_solution(oracle.get_boards().back()));
  }
  for (const std::string name :
       {"v1-thirds", "v1-colours", "v1-checksum-thirds", "v1-checksum-colours"}) {
    CAPTURE(name);
    const AnyTable table = AnyTable::open(directory + name + ".slide.zst");
    CHECK_THAT(name, Catch::Matchers::EndsWith(std::string(to_name(table.get_info().encoding))));
    CHECK(verify(table).is_proven);
    CHECK(Solver(table).distance(parse_board("7 0 6 5/4 3 2 1")).distance == 14);
  }
}

}  // namespace
}  // namespace slidebase::testing
