#include "util/memory.hpp"

#include <new>

#include "util/errors.hpp"
#include "util/os.hpp"

namespace slidebase {

void require_memory(std::uint64_t bytes, std::uint64_t max_bytes, const std::string& description) {
  constexpr std::uint64_t kMinCheckedBytes = 8 << 20;  // Smaller requests skip the slow OS query.
  if (max_bytes == 0 && bytes < kMinCheckedBytes) return;
  const std::uint64_t usable_bytes = max_bytes > 0 ? max_bytes : os::get_usable_memory_bytes();
  if (bytes <= usable_bytes) return;
  throw_error(ErrorCode::limit, description, " needs ",
              format_byte_size(static_cast<double>(bytes)), " of memory, and this process may use ",
              format_byte_size(static_cast<double>(usable_bytes)));
}

PageBuffer::PageBuffer(std::uint64_t bytes, Density density) {
  const auto size = static_cast<std::size_t>(bytes);
  if (size == bytes)  // False if `bytes` overflows a 32-bit size_t.
    memory_ = {os::allocate_pages(size, density == Density::sparse), Deleter{size}};
  if (!memory_) throw std::bad_alloc();
}

void PageBuffer::Deleter::operator()(void* memory) const { os::release_pages(memory, bytes); }

}  // namespace slidebase
