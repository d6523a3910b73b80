// CPU count, memory limits and page allocation using only the standard library, as in WebAssembly.

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "util/os.hpp"

namespace slidebase::os {

unsigned get_usable_core_count(const std::string&) {
  return std::max(std::thread::hardware_concurrency(), 1U);
}

// The standard library has no such query, so this returns half of the address space.
std::uint64_t get_usable_memory_bytes(unsigned, const std::string&) { return SIZE_MAX / 2; }

void* allocate_pages(std::size_t bytes, bool) { return std::calloc(bytes, 1); }
void release_pages(void* memory, std::size_t) { std::free(memory); }

}  // namespace slidebase::os
