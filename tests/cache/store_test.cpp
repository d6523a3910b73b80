#include <thread>

#include "cache/atomic_file.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace slidebase::testing {
namespace {

constexpr const char* kMovesFileName = "3x3-blank8-moves.slide.zst";
constexpr const char* kBitsFileName = "3x3-blank8-bits.slide.zst";

void set_file_age(const std::string& path, std::chrono::hours age) {
  std::filesystem::last_write_time(to_native_path(path),
                                   std::filesystem::file_time_type::clock::now() - age);
}

void remove_write_permission(const std::string& path) {
  std::filesystem::permissions(to_native_path(path), std::filesystem::perms::owner_read);
}

/// An empty cache directory, and the messages that its Stores have logged.
struct CacheFixture {
  TempDirectory directory;
  std::string log;

  std::shared_ptr<Store> make_store(const std::string& installed_directory = {}) {
    return std::make_shared<Store>(Folders{installed_directory, directory.get_path()},
                                   [this](const std::string& line) { log += line; });
  }
  /// Solves a 3x3 board of depth 31 with a new Store, and returns the computed distance.
  int solve_hardest_board(const std::string& installed_directory = {}) {
    return Solver(Board::last({3, 3}), make_store(installed_directory))
        .solve(parse_board("867254301"))
        .distance;
  }
};

TEST_CASE("Store generates a missing table on first use, and reuses the file afterwards") {
  CacheFixture cache;
  CHECK(cache.solve_hardest_board(SLIDEBASE_SOURCE "/data") == 31);
  CHECK_EMPTY(cache.directory.list_names());
  CHECK(cache.solve_hardest_board() == 31);
  CHECK(cache.directory.list_names() == std::vector<std::string>{kBitsFileName});
  const auto write_time =
      std::filesystem::last_write_time(to_native_path(cache.directory / kBitsFileName));
  CHECK(cache.solve_hardest_board() == 31);
  CHECK(std::filesystem::last_write_time(to_native_path(cache.directory / kBitsFileName)) ==
        write_time);
  CHECK_EMPTY(cache.log);
}

TEST_CASE("repeated single-board queries trigger generation of the moves table") {
  CacheFixture cache;
  Solver solver(Board::last({3, 3}), cache.make_store());
  for (int i = 0; i < 2000; ++i) solver.distance(solver.get_goal());
  CHECK(cache.directory.list_names() == std::vector<std::string>{kBitsFileName, kMovesFileName});
}

TEST_CASE("a cached table is regenerated if its magic number, header or data is corrupt") {
  CacheFixture cache;
  const Bytes valid_file = make_table_bytes(Recipe(Board::last({3, 3})));
  Bytes file = valid_file;
  const int corrupt_offset = GENERATE(0, 30, 50'000);
  CAPTURE(corrupt_offset);
  file[corrupt_offset] ^= 1;
  write_file(cache.directory / kMovesFileName, file);
  CHECK(cache.solve_hardest_board() == 31);
  CHECK_THAT(cache.log, has_substring("rebuilding"));
  CHECK(read_file(cache.directory / kMovesFileName) == valid_file);
}

TEST_CASE("quick regenerates a cached pattern database whose data is corrupt") {
  CacheFixture cache;
  const Board board = Solver({.size = Shape(3, 6)}).scramble({.seed = 1}).view()[0];
  const auto solve = [&] { return Solver({.effort = 1}, cache.make_store()).quick(board).moves; };
  const MoveSequence expected = solve();
  const std::string path = cache.directory / cache.directory.list_names().at(0);
  const Bytes valid_file = read_file(path);
  Bytes file = valid_file;
  file[file.size() / 2] ^= 1;
  write_file(path, file);
  CHECK(solve() == expected);
  CHECK_THAT(cache.log, has_substring("rebuilding"));
  CHECK(read_file(path) == valid_file);
}

TEST_CASE("a corrupt installed table is left unchanged, and a replacement is cached once") {
  CacheFixture cache;
  const TempDirectory installed;
  write_file(installed / kMovesFileName, {1, 2, 3});
  CHECK(cache.solve_hardest_board(installed.get_path()) == 31);
  CHECK(!std::exchange(cache.log, {}).empty());
  CHECK(cache.solve_hardest_board(installed.get_path()) == 31);
  CHECK_EMPTY(cache.log);
  CHECK(read_file(installed / kMovesFileName).size() == 3);
}

TEST_CASE("the wait in generate_file for another writer is cancellable and times out") {
  const TempDirectory directory;
  const AtomicFile stalled_writer(directory / "t");
  const Recipe recipe(Board::last({2, 2}));
  // generate_file() reports the stage `solving` only while it waits for another writer.
  const ExecutionContext cancel_while_waiting{.thread_count = 1,
                                              .on_progress = [](const Progress& progress) {
                                                return progress.stage != Progress::Stage::solving;
                                              }};
  CHECK_ERROR(cancelled, "",
              generate_file(recipe, directory / "t", cancel_while_waiting, ReplacePolicy::never));
  CHECK(generate_file(recipe, directory / "t", {}, ReplacePolicy::never).get_info().state_count ==
        12);
}

TEST_CASE("corruption detected during a batch neither drops nor repeats a result") {
  CacheFixture cache;
  const Table reference = generate(Recipe(Board::last({5, 2})));
  Bytes file = make_table_bytes(Recipe(reference.get_goal()));
  file[file.size() / 2] ^= 1;
  write_file(cache.directory / "5x2-blank9-moves.slide.zst", file);
  std::vector<Board> boards;
  for (std::uint64_t index = 0; index < reference.get_info().state_count; index += 999)
    boards.push_back(reference.unrank_board(index));
  const std::vector<Tile> tiles = concatenate_tiles(boards);
  std::size_t next_index = 0;
  Solver(reference.get_goal(), cache.make_store())
      .distance(BoardSpan(reference.get_shape(), tiles),
                [&](std::size_t first_index, auto results) {
                  REQUIRE(first_index == next_index);
                  for (const DistanceResult& result : results) {
                    const Board& board = boards[next_index++];
                    CAPTURE(board);
                    REQUIRE(result.distance == reference.distance(board));
                  }
                });
  CHECK(next_index == boards.size());
  CHECK(!cache.log.empty());
}

TEST_CASE("a cached table with a newer format version is left unchanged") {
  CacheFixture cache;
  Bytes file = make_table_bytes(Recipe(Board::last({3, 3})));
  file[16] = 2;  // The format version.
  update_header_checksum(file);
  write_file(cache.directory / kMovesFileName, file);
  CHECK(cache.solve_hardest_board() == 31);
  CHECK_THAT(cache.log, has_substring("newer"));
  CHECK(read_file(cache.directory / kMovesFileName) == file);
}

TEST_CASE("the cached table is regenerated if both the installed and the cached file are corrupt") {
  CacheFixture cache;
  const TempDirectory installed;
  const Bytes valid_file = make_table_bytes(Recipe(Board::last({3, 3})));
  Bytes file = valid_file;
  const int corrupt_offset = GENERATE(30, 50'000);
  CAPTURE(corrupt_offset);
  file[corrupt_offset] ^= 1;
  write_file(installed / kMovesFileName, file);
  write_file(cache.directory / kMovesFileName, file);
  CHECK(cache.solve_hardest_board(installed.get_path()) == 31);
  CHECK(read_file(cache.directory / kMovesFileName) == valid_file);
}

TEST_CASE("a cached table has the canonical goal, regardless of the first goal requested") {
  CacheFixture cache;
  CHECK(Solver(parse_board("213456870"), cache.make_store())
            .distance(parse_board("213456807"))
            .distance == 1);
  CHECK(Table::open(cache.directory / kBitsFileName).get_goal() == Board::last({3, 3}));
}

TEST_CASE("a table above the memory limit leaves most of the limit available to other tables") {
  class StubTables final : public Tables {
    std::optional<AnyTable> open_from_disk(const TableKey&, const ExecutionContext&) override {
      return generate_any(Recipe(Board::last({2, 2})));  // The size is derived from the key.
    }
  } tables;
  const ExecutionContext context{.max_memory_bytes = 1'000'000'000};
  REQUIRE(tables
              .load_or_generate(TableKey::from_goal(Board::last({4, 4}), TableKey::Kind::bits),
                                context, 60)
              .table);
  CHECK(tables.get_available_bytes(context) > 900'000'000);
}

TEST_CASE("a table is generated in memory if the cache directory cannot be created") {
  const TempDirectory directory;
  write_file(directory / "file", {});
  Solver solver(Board::last({3, 3}),
                std::make_shared<Store>(Folders{{}, directory / "file/tables"}));
  CHECK(solver.distance(parse_board("867254301")).distance == 31);
}

TEST_CASE(
    "generate_file replaces only tables by default, and Store::clear removes only cache files") {
  CacheFixture cache;
  const Recipe recipe(Board::last({2, 2}));
  write_file(cache.directory / "notes.slide.zst", {'h', 'i'});
  write_file(cache.directory / ".old.slidebase-partial", {1});
  set_file_age(cache.directory / ".old.slidebase-partial", std::chrono::hours(25));
  CHECK_ERROR(io, "not a table", generate_file(recipe, cache.directory / "notes.slide.zst"));
  CHECK_ERROR(io, "not a regular file",
              generate_file(recipe, cache.directory.get_path(), {}, ReplacePolicy::always));
  generate_file(recipe, cache.directory / "mine.slide.zst");
  cache.make_store()->generate_and_save(recipe);
  CHECK(cache.make_store()->list_tables().size() == 3);
  CHECK(cache.make_store()->clear().size() == 1);
  CHECK(cache.directory.list_names() ==
        std::vector<std::string>{"mine.slide.zst", "notes.slide.zst"});
  CHECK(generate_file(recipe, cache.directory / "notes.slide.zst", {}, ReplacePolicy::always)
            .get_info()
            .state_count == 12);
}

TEST_CASE("generate_file rejects a mismatched or read-only existing file before it generates") {
  const TempDirectory directory;
  const std::string path = directory / "t";
  const Board goal = Board::last({2, 4});
  Recipe recipe(goal);
  Bytes file = make_table_bytes(recipe);
  const std::string cause = GENERATE("size 4x2, not 2x4", "goal", "metric multi", "encoding bits",
                                     "different patterns", "damaged", "newer", "read-only");
  CAPTURE(cause);
  if (cause.starts_with("size")) file = make_table_bytes(Recipe(Board::last({4, 2})));
  if (cause == "goal") file = make_table_bytes(Recipe(parse_board("2 1 3 4/5 6 7 0")));
  if (cause == "metric multi") file = make_table_bytes(Recipe::make_complete(goal, Metric::multi));
  if (cause == "encoding bits") file = make_table_bytes(Recipe::make_complete(goal));
  if (cause == "different patterns") {
    file = make_table_bytes(Recipe::make_custom_pdb(goal, "ABAB/ABA."));
    recipe = Recipe::make_custom_pdb(goal, "AABB/AAB.");
  }
  if (cause == "damaged") file[30] ^= 1;
  if (cause == "newer") {
    file[16] = 2;  // The format version.
    update_header_checksum(file);
  }
  write_file(path, file);
  if (cause == "read-only") remove_write_permission(path);

  const ExecutionContext cancelled_at_start{.on_progress = [](const Progress&) { return false; }};
  CHECK_ERROR(io, cause, generate_file(recipe, path, cancelled_at_start));
  CHECK(read_file(path) == file);
  CHECK(directory.list_names() == std::vector<std::string>{"t"});
}

TEST_CASE("generate_file replaces a table of the same recipe whose data is corrupt") {
  const TempDirectory directory;
  const Recipe recipe(Board::last({2, 4}));
  const Bytes expected = make_table_bytes(recipe);
  Bytes file = expected;
  file[file.size() / 2] ^= 1;
  write_file(directory / "t", file);
  generate_file(recipe, directory / "t");
  CHECK(read_file(directory / "t") == expected);
}

TEST_CASE("generate_file preserves a different table that is created during generation") {
  const TempDirectory directory;
  const Bytes other_table = make_table_bytes(Recipe(Board::last({2, 2})));
  const ExecutionContext context{.on_progress = [&](const Progress&) {
    write_file(directory / "t", other_table);
    return true;
  }};
  CHECK_ERROR(io, "size 2x2", generate_file(Recipe(Board::last({2, 3})), directory / "t", context));
  CHECK(read_file(directory / "t") == other_table);
}

TEST_CASE("a corrupt, read-only cached table is not overwritten") {
  CacheFixture cache;
  Bytes file = make_table_bytes(Recipe(Board::last({3, 3})));
  file[50'000] ^= 1;
  write_file(cache.directory / kMovesFileName, file);
  remove_write_permission(cache.directory / kMovesFileName);
  CHECK(cache.solve_hardest_board() == 31);
  CHECK(read_file(cache.directory / kMovesFileName) == file);
}

TEST_CASE("another host's unlocked temporary file is removed only after 24 hours without a write") {
  const TempDirectory directory;
  const std::string name = GENERATE(".t.1-host2.slidebase-partial", ".t.1.slidebase-partial",
                                    ".t.1-host2-shared.slidebase-partial");
  CAPTURE(name);
  write_file(directory / name, {1});
  set_file_age(directory / name, std::chrono::hours(23));
  AtomicFile::remove_abandoned_files(directory.get_path());
  CHECK(AtomicFile(directory / "t").reap_earlier_writers() ==
        (name.find("shared") != std::string::npos ? 1 : 0));
  REQUIRE(directory.list_names() == std::vector<std::string>{name});
  set_file_age(directory / name, std::chrono::hours(25));
  AtomicFile::remove_abandoned_files(directory.get_path());
  CHECK_EMPTY(directory.list_names());
}

TEST_CASE("the local host's unlocked temporary file is removed immediately") {
  const TempDirectory directory;
  const std::string temporary_path = AtomicFile(directory / "t").get_temporary_path();
  write_file(temporary_path, {1});
  AtomicFile::remove_abandoned_files(directory.get_path());
  CHECK_EMPTY(directory.list_names());
}

TEST_CASE("reap_earlier_writers counts running writers, and removes a crashed writer's file") {
  const TempDirectory directory;
  std::optional<AtomicFile> earlier(std::in_place, directory / "t");
  const std::string earlier_path = earlier->get_temporary_path();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // Windows has a coarse clock.
  AtomicFile later(directory / "t");
  CHECK(earlier->reap_earlier_writers() == 0);
  CHECK(later.reap_earlier_writers() == 1);
  earlier.reset();
  write_file(earlier_path, {1});
  CHECK(later.reap_earlier_writers() == 0);
  CHECK_FALSE(path_exists(earlier_path));
}

TEST_CASE("AtomicFile replaces a file only on commit, including for long and non-ASCII names") {
  const TempDirectory directory;
  std::string long_name = "a";
  while (long_name.size() < 240) long_name += "\u76E4";
  const std::string name = GENERATE_REF(as<std::string>(), "t", "\u00E9 \U0001F9E9", long_name);
  CAPTURE(name);
  write_file(directory / name, {1});
  AtomicFile(directory / name).write(0, Bytes{2});
  CHECK(read_file(directory / name) == Bytes{1});
  AtomicFile file(directory / name);
  file.write(0, Bytes{3});
  AtomicFile::remove_abandoned_files(directory.get_path());  // Must skip the active writer.
  file.commit();
  CHECK(read_file(directory / name) == Bytes{3});
  CHECK(directory.list_names() == std::vector<std::string>{name});
}

TEST_CASE("concurrent generate_file calls for one path leave one valid table", "[threads]") {
  const TempDirectory directory;
  std::vector<std::thread> writers;
  writers.reserve(6);
  for (int i = 0; i < 6; ++i) {
    writers.emplace_back([&] { generate_file(Recipe(Board::last({3, 3})), directory / "t"); });
  }
  for (std::thread& writer : writers) writer.join();
  CHECK(directory.list_names() == std::vector<std::string>{"t"});
  CHECK(verify(Table::open(directory / "t")).is_proven);
}

}  // namespace
}  // namespace slidebase::testing
