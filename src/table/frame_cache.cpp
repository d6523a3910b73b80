#include "table/frame_cache.hpp"

#include <algorithm>

#include "util/parallel.hpp"

namespace slidebase {
namespace {

constexpr std::uint64_t kDefaultMaxBytes = 512 << 20;
// Prime, because the frames on a solution path are at regular strides.
constexpr std::uint64_t kMaxSlotCount = 509;
static_assert(kMaxSlotCount * kMaxFrameContentBytes <= FrameCache::kMaxCachedBytes);
constexpr std::size_t kFramesPerJob = 32;  // About one huge page of content.

}  // namespace

FrameCache::FrameCache(const TableFile& file, const ExecutionContext& context)
    : file_(file),
      thread_count_(context.thread_count),
      max_bytes_(context.max_memory_bytes > 0 ? context.max_memory_bytes : kDefaultMaxBytes),
      slots_(static_cast<std::size_t>(std::clamp<std::uint64_t>(
          std::min<std::uint64_t>(file.get_frame_count(), max_bytes_ / kMaxFrameContentBytes), 1,
          kMaxSlotCount))) {}

bool FrameCache::should_load_all(std::uint64_t read_count) const {
  return fits_in_memory() &&
         miss_count_.load(std::memory_order_relaxed) + read_count > file_.get_frame_count() / 3;
}

const std::uint8_t* FrameCache::load_all(const ExecutionContext& context) const {
  const auto read_all = [&] {
    PageBuffer buffer(size());
    const ExecutionContext load_context{
        context.thread_count > 0 ? context.thread_count : thread_count_, /*max_memory_bytes=*/0,
        context.on_progress};
    parallel_for_ranges(
        file_.get_frame_count(), kFramesPerJob, load_context, Progress::Stage::loading,
        [&](std::size_t first, std::size_t end) {
          TableFile::ReadContext read_context;
          for (std::size_t frame_index = first; frame_index < end; ++frame_index)
            file_.read_frame(frame_index,
                             buffer.data_as<std::uint8_t>() + file_.get_array_offset(frame_index),
                             read_context);
        });
    return buffer;
  };
  return resident_array_.get_or_create(read_all).data_as<std::uint8_t>();
}

void FrameCache::load_unless_loading(const ExecutionContext& context) const {
  if (is_loading_.exchange(true)) return;
  try {
    load_all(context);
  } catch (...) {
    is_loading_ = false;
    throw;
  }
}

std::uint8_t FrameCache::read_cached(std::uint64_t offset) const {
  // Loads the array if the past misses justify that.
  hint_read_count(/*read_count=*/0, /*context=*/{});
  if (const std::uint8_t* resident = get_resident_data()) return resident[offset];
  Slot& shared_slot = slots_[file_.find_frame_index(offset) % slots_.size()];
  const std::unique_lock lock(shared_slot.mutex, std::try_to_lock);
  // If another thread has locked the slot, decode into a temporary slot instead of blocking.
  Slot local_slot;
  return read_slot(lock.owns_lock() ? shared_slot : local_slot, offset);
}

std::uint8_t FrameCache::read_slot(Slot& slot, std::uint64_t offset) const {
  const std::size_t frame_index = file_.find_frame_index(offset);
  if (slot.frame_index != frame_index) {
    miss_count_.fetch_add(1, std::memory_order_relaxed);
    // The slot stays invalid if read_frame() throws.
    slot.frame_index = SIZE_MAX;
    slot.content.resize(file_.get_content_bytes(frame_index));
    TableFile::ReadContext read_context;
    file_.read_frame(frame_index, slot.content.data(), read_context);
    slot.frame_index = frame_index;
  }
  return slot.content[static_cast<std::size_t>(offset - file_.get_array_offset(frame_index))];
}

}  // namespace slidebase
