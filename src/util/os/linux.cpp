// CPU count, memory limits and page allocation on Linux.

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <thread>
#include <vector>

#include "util/memory.hpp"
#include "util/os.hpp"
#include "util/string_format.hpp"

namespace slidebase::os {
namespace {

/// Returns the first 4 KiB of a /proc or /sys file, or an empty string on failure.
std::string read_kernel_file(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  std::array<char, 4096> buffer;
  const ssize_t size = ::read(descriptor, buffer.data(), buffer.size());
  ::close(descriptor);
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

/// Parses the number after the first `key`. Returns nullopt for "max" and "-1" (no limit).
std::optional<std::uint64_t> parse_number_after(std::string_view text, std::string_view key = {}) {
  const std::size_t index = text.find(key);
  if (index == std::string_view::npos) return {};
  text.remove_prefix(std::min(text.find_first_not_of(" \t", index + key.size()), text.size()));
  std::uint64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{}) return {};
  return number;
}

struct ControlGroups {
  bool is_v1 = false;
  /// The process's cgroup, then each ancestor. The limits of all of them apply.
  std::vector<std::string> directories;
};

ControlGroups find_control_groups(const std::string& root_directory,
                                  const std::string& controller) {
  const std::string lines = str_cat("\n", read_kernel_file(root_directory + "/proc/self/cgroup"));
  // cgroup v1 lists a hierarchy's controllers in any order, as in "3:cpuacct,cpu:/job".
  std::size_t index = std::string::npos;
  for (const char before : {':', ','}) {
    for (const char after : {':', ','})
      index = std::min(index, lines.find(before + controller + after));
  }
  ControlGroups groups{.is_v1 = index != std::string::npos, .directories = {}};
  if (!groups.is_v1) index = lines.find("\n0::");  // The line of the cgroup v2 hierarchy.
  if (index == std::string::npos) return groups;
  const std::size_t start = lines.find('/', index);
  if (start == std::string::npos) return groups;
  const std::string mount_point =
      root_directory + "/sys/fs/cgroup" + (groups.is_v1 ? "/" + controller : "");
  std::string path = lines.substr(start, lines.find('\n', start) - start);
  for (; path.size() > 1; path.resize(path.rfind('/')))
    groups.directories.push_back(mount_point + path + "/");
  groups.directories.push_back(mount_point + "/");
  return groups;
}

std::uint64_t subtract_saturating(std::uint64_t limit, std::uint64_t used) {
  return limit - std::min(limit, used);
}

/// Returns the cgroup's memory limit minus its unreclaimable usage, or UINT64_MAX without a limit.
std::uint64_t get_cgroup_free_bytes(const std::string& directory, bool is_v1) {
  const auto read_limit = [&](const char* name) {
    return parse_number_after(read_kernel_file(directory + name)).value_or(UINT64_MAX);
  };
  // Above memory.high, the kernel throttles the processes until reclaim succeeds.
  const std::uint64_t limit = is_v1 ? read_limit("memory.limit_in_bytes")
                                    : std::min(read_limit("memory.max"), read_limit("memory.high"));
  if (limit == UINT64_MAX) return limit;
  // The page cache is reclaimable, except for shmem: tmpfs files and shared memory.
  const std::string statistics = str_cat("\n", read_kernel_file(directory + "memory.stat"));
  const auto get_bytes = [&](const char* key) {
    return parse_number_after(statistics, key).value_or(0);
  };
  return subtract_saturating(limit, is_v1 ? get_bytes("\ntotal_rss ") + get_bytes("\ntotal_shmem ")
                                          : get_bytes("\nanon ") + get_bytes("\nshmem "));
}

/// Rounds large sizes up to a multiple of the huge page size, which makes recent kernels align the
/// mapping to huge pages.
std::size_t round_mapping_size(std::size_t bytes) {
  constexpr std::size_t kPageBytes = PageBuffer::kHugePageBytes;
  return bytes < kPageBytes / 2 ? bytes : (bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
}

}  // namespace

unsigned get_usable_core_count(const std::string& root_directory) {
  cpu_set_t affinity;
  std::uint64_t core_count = ::sched_getaffinity(/*pid=*/0, sizeof affinity, &affinity) == 0
                                 ? CPU_COUNT(&affinity)
                                 : std::thread::hardware_concurrency();
  const ControlGroups groups = find_control_groups(root_directory, "cpu");
  for (const std::string& directory : groups.directories) {
    // cpu.max is "QUOTA PERIOD". The quota divided by the period, rounded up, is a core count.
    const std::string text =
        read_kernel_file(directory + (groups.is_v1 ? "cpu.cfs_quota_us" : "cpu.max"));
    const auto quota = parse_number_after(text);
    if (!quota) continue;
    const auto period = groups.is_v1
                            ? parse_number_after(read_kernel_file(directory + "cpu.cfs_period_us"))
                            : parse_number_after(text, " ");
    if (period && *period > 0) core_count = std::min(core_count, (*quota + *period - 1) / *period);
  }
  return static_cast<unsigned>(std::max<std::uint64_t>(core_count, 1));
}

std::uint64_t get_usable_memory_bytes(unsigned process_count, const std::string& root_directory) {
  const auto free_kib =
      parse_number_after(read_kernel_file(root_directory + "/proc/meminfo"), "MemAvailable:");
  std::uint64_t bytes = free_kib ? *free_kib * 1024 : UINT64_MAX;
  const ControlGroups groups = find_control_groups(root_directory, "memory");
  for (const std::string& directory : groups.directories) {
    bytes = std::min(bytes, get_cgroup_free_bytes(directory, groups.is_v1));
  }
  bytes /= process_count;
  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const auto used_kib =
        parse_number_after(read_kernel_file(root_directory + "/proc/self/status"), key);
    bytes = std::min(bytes, subtract_saturating(limit.rlim_cur, used_kib.value_or(0) * 1024));
  }
  return bytes;
}

void* allocate_pages(std::size_t bytes, bool is_sparse) {
  // Small tables are used in full, so prefaulting is cheaper than one page fault per page.
  const bool is_small = round_mapping_size(bytes) < PageBuffer::kHugePageBytes;
  const int flags = (is_small ? MAP_POPULATE : 0) | (is_sparse ? MAP_NORESERVE : 0);
  void* memory = ::mmap(nullptr, round_mapping_size(bytes), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | flags, /*fd=*/-1, /*offset=*/0);
  if (memory == MAP_FAILED) return nullptr;
  if (!is_small)
    ::madvise(memory, round_mapping_size(bytes), is_sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
  return memory;
}

void release_pages(void* memory, std::size_t bytes) { ::munmap(memory, round_mapping_size(bytes)); }

}  // namespace slidebase::os
