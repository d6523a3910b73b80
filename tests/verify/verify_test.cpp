#include "generate/table_writer.hpp"
#include "puzzle/symmetry.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "verify/verification_target.hpp"

namespace slidebase::testing {
namespace {

TEST_CASE("verify proves valid moves, bits and patterns tables up to 10 cells", "[threads]") {
  for (const Shape shape : {Shape(2, 2), Shape(2, 3), Shape(4, 2), Shape(3, 3), Shape(2, 5)}) {
    for (const Encoding encoding : {Encoding::moves, Encoding::bits, Encoding::patterns}) {
      if (encoding == Encoding::patterns && shape.get_cell_count() < 8) continue;
      CAPTURE(shape.str(), to_name(encoding));
      const AnyTable table = generate_any(Recipe(make_ordered_goal(shape, 1), encoding));
      const VerificationResult result =
          verify(table, VerificationMode::automatic, {.thread_count = 3});
      CHECK(result.is_proven);
      CHECK(result.checked_state_count == table.get_info().state_count);
    }
  }
}

TEST_CASE("verify proves the small 4x4 PDB and custom PDBs on 18 cells") {
  CHECK(verify(generate_any(Recipe::make_small_pdb(Board::snail({4, 4})))).is_proven);
  CHECK(verify(generate_any(Recipe::make_custom_pdb(Board::first({3, 6}), ".AABBB/AACCDD/EEECDD")))
            .is_proven);
  CHECK(verify(generate_any(
                   Recipe::make_custom_pdb(Board::last({9, 2}), "AA/AB/BB/CC/CD/DD/EE/EE/E.")))
            .is_proven);
}

TEST_CASE("verify detects every bit flip in the entries when the checksums are valid") {
  for (const Recipe& recipe :
       {Recipe(Board::last({2, 3}), Encoding::moves), Recipe(Board::last({3, 2}), Encoding::bits),
        Recipe(Board::last({2, 4}), Encoding::patterns)}) {
    TableFileEditor editor(make_table_bytes(recipe));
    REQUIRE(verify(AnyTable::from_bytes(editor.serialize())).is_proven);
    CAPTURE(to_name(recipe.encoding));
    for (std::size_t bit = 0; bit < editor.array.size() * 8; ++bit) {
      CAPTURE(bit);
      editor.array[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
      CHECK_ERROR(damaged, "entry at index",
                  verify(AnyTable::from_bytes(editor.serialize()), VerificationMode::full,
                         {.thread_count = 1}));
      editor.array[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
    }
  }
}

TEST_CASE("verify proves mod 3 tables in either metric on several threads", "[threads]") {
  for (const Recipe& recipe : {Recipe::make_complete(Board::last({3, 3}), Metric::multi),
                               Recipe::make_complete(Board::fringe({2, 4})),
                               Recipe(Board::last({2, 4}), Encoding::colours, Metric::multi)}) {
    CAPTURE(recipe.str(), recipe.goal);
    const AnyTable table = generate_any(recipe);
    CHECK(verify(table, VerificationMode::full, {.thread_count = 3}).checked_state_count ==
          table.get_info().state_count);
  }
}

TEST_CASE("full verification of a mod 3 table needs two bits of memory per state") {
  const AnyTable table = generate_any(Recipe::make_complete(Board::last({2, 4}), Metric::multi));
  const std::uint64_t bytes = table.get_info().index_count / 4;
  CHECK(verify(table, VerificationMode::full, {.max_memory_bytes = bytes}).is_proven);
  CHECK_ERROR(limit, "of memory",
              verify(table, VerificationMode::full, {.max_memory_bytes = bytes - 1}));
}

TEST_CASE("verify detects a header that disagrees with the entries") {
  const Encoding encoding = GENERATE(Encoding::moves, Encoding::bits, Encoding::thirds);
  const Metric metric = encoding == Encoding::thirds ? Metric::multi : Metric::single;
  CAPTURE(to_name(encoding));
  TableFileEditor editor(make_table_bytes(Recipe(Board::last({2, 4}), encoding, metric)));
  SECTION("verify detects incorrect depth counts") {
    const std::uint64_t true_count = editor.header.depth_counts[0][10]++;
    --editor.header.depth_counts[0][11];
    CHECK_ERROR(damaged, str_cat("depth 10: expected ", true_count + 1, ", found ", true_count),
                verify(Table::from_bytes(editor.serialize())));
  }
  SECTION("verify detects an incorrect deepest-state index") {
    ++editor.header.deepest_indices[0].back();
    CHECK_ERROR(damaged, "entry at index", verify(Table::from_bytes(editor.serialize())));
  }
}

TEST_CASE("sampled verification detects a corrupt entry at a sampled index, in every encoding") {
  const Board goal = Board::last({2, 4});
  const Recipe recipe = GENERATE_REF(Recipe(goal, Encoding::moves), Recipe(goal, Encoding::bits),
                                     Recipe(goal, Encoding::thirds, Metric::multi));
  CAPTURE(to_name(recipe.encoding));
  const PatternIndexer indexer = make_pattern_indexers(goal)[0];
  const std::vector<std::uint64_t> indices{8000};
  const auto verify_sample = [&](const TableFileEditor& editor) {
    const AnyTable table = AnyTable::from_bytes(editor.serialize());
    const TableData& table_data = get_table_data(table);
    if (recipe.encoding == Encoding::thirds) return verify_mod3_sample(table_data, indices, {});
    const VerificationTarget target{table_data, ReferenceIndexer(indexer),
                                    FrameCache::Reader(table_data.get_frame_cache()), 0,
                                    editor.header.depth_counts[0]};
    if (recipe.encoding == Encoding::moves) return verify_moves_sample(target, indices);
    verify_bits_sample(target, indices, {});
  };
  TableFileEditor editor(make_table_bytes(recipe));
  CHECK_NOTHROW(verify_sample(editor));
  std::uint8_t& entry = editor.array[get_array_bytes(recipe.encoding, indices[0])];
  entry ^= recipe.encoding == Encoding::thirds && (entry & 3) != 0 ? entry & 3 : 1;
  CHECK_ERROR(damaged, "", verify_sample(editor));
}

/// Returns the file of `table` with one bit flipped in every 100 array bytes, and valid checksums.
Bytes make_corrupt_copy(const AnyTable& table) {
  const TableFile& source = get_table_data(table).get_file();
  const auto encode = [&](std::size_t frame_index, std::uint8_t* out) {
    TableFile::ReadContext scratch;
    source.read_frame(frame_index, out, scratch);
    for (std::size_t i = 99; i < source.get_content_bytes(frame_index); i += 100) out[i] ^= 1;
    return source.get_content_bytes(frame_index);
  };
  Bytes file;
  write_table(source.get_header(), {source.get_frame_count(), source.get_content_bytes(0), encode},
              {make_memory_writer(file)}, {});
  return file;
}

TEST_CASE("verify proves a 12-cell table and 7-tile PDBs, and samples the large 4x4 PDB",
          "[large]") {
  CHECK(verify(generate(Recipe(Board::snail({3, 4})))).is_proven);
  CHECK(verify(generate_any(Recipe(Board::last({7, 2}), Encoding::patterns))).is_proven);
  const AnyTable large_table = generate_any(Recipe(Board::snail({4, 4})));
  const AnyTable corrupt_table = AnyTable::from_bytes(make_corrupt_copy(large_table));
  CHECK_ERROR(damaged, "entry at index", verify(corrupt_table));
  const VerificationResult sampled = verify(large_table);
  CHECK(!sampled.is_proven);
  CHECK(sampled.checked_state_count == 200'000);
}

}  // namespace
}  // namespace slidebase::testing
