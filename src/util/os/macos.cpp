// CPU count, memory limits and page allocation on macOS.

#include <mach/mach.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "util/os.hpp"

namespace slidebase::os {

unsigned get_usable_core_count(const std::string&) {
  return std::max(std::thread::hardware_concurrency(), 1U);
}

// File-backed and purgeable pages are reclaimable, so they count as available. Speculative pages
// are subtracted because `free_count` includes them.
std::uint64_t get_usable_memory_bytes(unsigned process_count, const std::string&) {
  const mach_port_t host = ::mach_host_self();
  vm_statistics64_data_t pages{};
  mach_msg_type_number_t word_count = HOST_VM_INFO64_COUNT;
  const kern_return_t result = ::host_statistics64(
      host, HOST_VM_INFO64, reinterpret_cast<host_info64_t>(&pages), &word_count);
  ::mach_port_deallocate(mach_task_self(), host);
  if (result != KERN_SUCCESS) return UINT64_MAX;
  const std::uint64_t available_pages = std::uint64_t{pages.free_count} - pages.speculative_count +
                                        pages.external_page_count + pages.purgeable_count;
  return available_pages * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE)) / process_count;
}

void* allocate_pages(std::size_t bytes, bool) {
  void* memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, /*fd=*/-1,
                        /*offset=*/0);
  return memory == MAP_FAILED ? nullptr : memory;
}

void release_pages(void* memory, std::size_t bytes) { ::munmap(memory, bytes); }

}  // namespace slidebase::os
