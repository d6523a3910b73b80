// Memory checks and file output for generation on several processes.

#include "generate/table_writer.hpp"
#include "util/communicator.hpp"
#include "util/memory.hpp"
#include "util/os.hpp"
#include "util/string_format.hpp"

namespace slidebase {

bool is_distributable(const Recipe& recipe) {
  constexpr int kMinCells = 12;  // A smaller table cannot be split into shards.
  return kSupportsHugeTables && recipe.encoding == Encoding::bits &&
         recipe.goal.get_shape().get_cell_count() >= kMinCells;
}

std::uint64_t estimate_bytes_per_rank(const Recipe& recipe, GenerationMode mode,
                                      unsigned rank_count) {
  constexpr std::uint64_t kMessageBufferBytes = 64 << 20;
  const Recipe::ResourceEstimate estimate = recipe.needs();
  const std::uint64_t total_bytes =
      mode == GenerationMode::count ? estimate.counting_bytes : estimate.to_make;
  if (rank_count == 1 || !is_distributable(recipe)) return total_bytes;
  const double fraction =
      Shard::compute_max_fraction(ScanOrder(recipe.goal.get_shape()), rank_count);
  return static_cast<std::uint64_t>(static_cast<double>(total_bytes) * fraction) +
         std::min(total_bytes, kMessageBufferBytes);
}

void require_memory(const Recipe& recipe, GenerationMode mode, const ExecutionContext& context) {
  const std::string description =
      str_cat(mode == GenerationMode::count ? "counting " : "", recipe.str());
  if (context.communicator == nullptr || !is_distributable(recipe))
    return require_memory(estimate_bytes_per_rank(recipe, mode, /*rank_count=*/1),
                          context.max_memory_bytes, description);
  const unsigned local_count = context.communicator->get_local_rank_count();
  // The limit is at least 1, because 0 would select the memory available to a single process.
  require_memory(estimate_bytes_per_rank(recipe, mode, context.communicator->get_rank_count()),
                 context.max_memory_bytes > 0
                     ? context.max_memory_bytes
                     : std::max<std::uint64_t>(os::get_usable_memory_bytes(local_count), 1),
                 str_cat("for each of ", format_plural(local_count, "rank"), " on this machine, ",
                         description));
}

void generate_and_write_shard(const Recipe& recipe, const std::string& path,
                              const std::function<void()>& on_first_write,
                              const ExecutionContext& context) {
  context.communicator->open_file(path);
  bool has_written = false;
  const auto write = [&](std::uint64_t offset, ByteView bytes) {
    if (!std::exchange(has_written, true)) on_first_write();
    context.communicator->write_file(offset, bytes);
  };
  generate_and_write(recipe, {write}, context);
  context.communicator->close_file();
}

void run_worker_rank(const Recipe& recipe, const ExecutionContext& context) {
  if (is_distributable(recipe))
    generate_and_write_shard(recipe, /*path=*/{}, /*on_first_write=*/[] {}, context);
}

}  // namespace slidebase
