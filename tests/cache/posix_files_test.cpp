// Tests of symbolic links and permission bits, which require POSIX.

#include "cache/atomic_file.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace slidebase::testing {
namespace {

TEST_CASE("AtomicFile replaces the target of a symbolic link") {
  const TempDirectory directory;
  write_file(directory / "real", {1});
  std::filesystem::create_symlink("real", directory / "link");
  AtomicFile file(directory / "link");
  file.write(0, Bytes{3});
  file.commit();
  CHECK(read_file(directory / "real") == Bytes{3});
  CHECK(directory.list_names() == std::vector<std::string>{"link", "real"});
}

TEST_CASE(
    "a temporary file with shared writers is kept while recent, and removed when an hour old") {
  const TempDirectory directory;
  AtomicFile file(directory / "t", AtomicFile::WriterMode::shared);
  file.release_writer_lock();
  AtomicFile::remove_abandoned_files(directory.get_path());
  CHECK(!AtomicFile(directory / "t").get_temporary_path().empty());
  REQUIRE(directory.list_names().size() == 1);
  const auto write_time = std::filesystem::last_write_time(file.get_temporary_path());
  std::filesystem::last_write_time(file.get_temporary_path(), write_time - std::chrono::hours(1));
  AtomicFile::remove_abandoned_files(directory.get_path());
  CHECK_EMPTY(directory.list_names());
}

TEST_CASE(
    "Store creates private directories with mode 0700, and keeps existing directories' modes") {
  using std::filesystem::perms;
  const TempDirectory home;
  const auto get_permissions = [](const std::string& path) {
    return std::filesystem::status(path).permissions();
  };
  std::filesystem::permissions(home.get_path(), perms::all);
  Store(Folders{{}, home / "cache/slidebase", true}).generate_and_save(Recipe(Board::last({2, 2})));
  CHECK(get_permissions(home / "cache/slidebase") == perms::owner_all);
  CHECK(get_permissions(home / "cache") == perms::owner_all);
  CHECK(get_permissions(home.get_path()) == perms::all);
}

}  // namespace
}  // namespace slidebase::testing
