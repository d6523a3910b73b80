#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "slidebase/execution_context.hpp"
#include "table/table_file.hpp"
#include "util/cpu.hpp"
#include "util/lazy.hpp"
#include "util/memory.hpp"

namespace slidebase {

/// Random access to the decompressed array of a table file. Starts as a direct-mapped cache of
/// frames, and loads the entire array once the misses exceed a third of the frame count, if the
/// memory limit allows. Thread-safe; reads never block on another thread.
class FrameCache {
 public:
  /// A short-lived view for a batch of reads. Checks only once whether the array is resident.
  class Reader {
   public:
    explicit Reader(const FrameCache& cache)
        : cache_(cache), resident_data_(cache.get_resident_data()) {}

    std::uint8_t operator[](std::uint64_t offset) const {
      if (resident_data_ != nullptr) [[likely]]
        return resident_data_[offset];
      return cache_.read_cached(offset);
    }

    void prefetch(std::uint64_t offset) const {
      if (resident_data_ != nullptr) [[likely]]
        prefetch_line(resident_data_ + offset);
    }

   private:
    const FrameCache& cache_;
    const std::uint8_t* resident_data_;
  };

  /// An upper bound on the memory of the cached frames while the array is not resident.
  static constexpr std::uint64_t kMaxCachedBytes = 64 << 20;

  FrameCache(const TableFile& file, const ExecutionContext& context);

  std::uint64_t size() const { return file_.get_array_offset(file_.get_frame_count()); }
  bool fits_in_memory() const { return size() <= max_bytes_; }

  /// Loads and returns the entire array, ignoring the memory limit.
  const std::uint8_t* load_all(const ExecutionContext& context) const;

  /// Loads the entire array if that is cheaper than `read_count` further random reads.
  void hint_read_count(std::uint64_t read_count, const ExecutionContext& context) const {
    if (get_resident_data() == nullptr && should_load_all(read_count)) load_unless_loading(context);
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::size_t frame_index = SIZE_MAX;  // SIZE_MAX if `content` is invalid.
    Bytes content;
  };

  const std::uint8_t* get_resident_data() const {
    const PageBuffer* buffer = resident_array_.get_if_created();
    return buffer != nullptr ? buffer->data_as<std::uint8_t>() : nullptr;
  }
  bool should_load_all(std::uint64_t read_count) const;
  /// Returns at once if another thread has started the load.
  void load_unless_loading(const ExecutionContext& context) const;
  /// Returns the array byte at `offset`, after decoding its frame into `slot` on a miss.
  std::uint8_t read_slot(Slot& slot, std::uint64_t offset) const;
  std::uint8_t read_cached(std::uint64_t offset) const;

  const TableFile& file_;
  unsigned thread_count_;
  std::uint64_t max_bytes_;
  Lazy<PageBuffer> resident_array_;
  mutable std::vector<Slot> slots_;  // Indexed by frame index modulo the slot count.
  mutable std::atomic<std::uint64_t> miss_count_ = 0;
  mutable std::atomic<bool> is_loading_ = false;  // Stays true after a successful load.
};

}  // namespace slidebase
