#include <fstream>

#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "util/os.hpp"
#include "util/string_format.hpp"

namespace slidebase::testing {
namespace {

/// Writes `text` to `path`, creating the parent directories.
void write_text_file(const std::string& path, const std::string& text) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  std::ofstream(path) << text;
}

TEST_CASE("the lowest limit of any ancestor cgroup bounds the memory and the core count") {
  const TempDirectory root;
  write_text_file(root / "proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
  CHECK(os::get_usable_memory_bytes(1, root.get_path()) == 8'192'000);

  SECTION("cgroup v2 limits come from memory.max and cpu.max of a parent group") {
    write_text_file(root / "proc/self/cgroup", "0::/outer/inner\n");
    write_text_file(root / "sys/fs/cgroup/outer/inner/memory.max", "max\n");
    write_text_file(root / "sys/fs/cgroup/outer/memory.max", "5000000\n");
    write_text_file(root / "sys/fs/cgroup/outer/memory.stat", "anon 1000000\nfile 3000000\n");
    write_text_file(root / "sys/fs/cgroup/outer/cpu.max", "50000 100000\n");
  }
  SECTION("cgroup v1 limits come from memory.limit_in_bytes and the CFS quota") {
    const std::string controllers = GENERATE("cpu", "cpu,cpuacct", "cpuacct,cpu");
    write_text_file(root / "proc/self/cgroup",
                    str_cat("5:cpuset:/\n4:memory:/job\n3:", controllers, ":/job\n0::/\n"));
    write_text_file(root / "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000000\n");
    write_text_file(root / "sys/fs/cgroup/memory/job/memory.stat", "rss 5\ntotal_rss 1000000\n");
    write_text_file(root / "sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "100000\n");
    write_text_file(root / "sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  }
  CHECK(os::get_usable_memory_bytes(1, root.get_path()) == 4'000'000);
  CHECK(os::get_usable_memory_bytes(4, root.get_path()) == 1'000'000);
  CHECK(os::get_usable_core_count(root.get_path()) == 1);
}

TEST_CASE("cgroup shmem counts as used memory, and memory.high as a limit") {
  const TempDirectory root;
  SECTION("cgroup v2 subtracts anon and shmem from the lower of memory.max and memory.high") {
    const auto [max, high] = GENERATE(std::pair<std::string, std::string>("5000000", "max"),
                                      std::pair<std::string, std::string>("max", "5000000"),
                                      std::pair<std::string, std::string>("9000000", "5000000"));
    write_text_file(root / "proc/self/cgroup", "0::/job\n");
    write_text_file(root / "sys/fs/cgroup/job/memory.max", max + "\n");
    write_text_file(root / "sys/fs/cgroup/job/memory.high", high + "\n");
    write_text_file(root / "sys/fs/cgroup/job/memory.stat",
                    "inactive_anon 7\nshmem_thp 9\nanon 1000000\nfile 3000000\nshmem 2500000\n");
  }
  SECTION("cgroup v1 subtracts total_rss and total_shmem from the limit") {
    write_text_file(root / "proc/self/cgroup", "4:memory:/job\n");
    write_text_file(root / "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000000\n");
    write_text_file(root / "sys/fs/cgroup/memory/job/memory.stat",
                    "rss 5\nshmem 6\ntotal_rss 1000000\ntotal_shmem 2500000\n");
  }
  CHECK(os::get_usable_memory_bytes(1, root.get_path()) == 1'500'000);
}

}  // namespace
}  // namespace slidebase::testing
