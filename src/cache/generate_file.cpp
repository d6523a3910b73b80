#include "cache/generate_file.hpp"

#include <thread>

#include "cache/atomic_file.hpp"
#include "generate/table_writer.hpp"
#include "search/deadline.hpp"
#include "table/random_access_file.hpp"
#include "table/table_file.hpp"
#include "util/file_paths.hpp"
#include "util/os.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

/// Waits for another process that is generating the same file, to avoid duplicate work. Times out
/// after about twice the estimated build time, because that process may be suspended.
void wait_for_earlier_writer(AtomicFile& file, const Recipe& recipe,
                             const ExecutionContext& context) {
  Deadline deadline(0.1 + 2 * recipe.needs().build_seconds);
  deadline.start();
  while (file.reap_earlier_writers() > 0 && !deadline.is_expired()) {
    report_progress(context, /*progress=*/{});
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

auto select_compressor(const Recipe& recipe) {
  return recipe.encoding == Encoding::moves ? make_zstd_compressor : make_raw_compressor;
}

/// Throws ErrorCode::io unless ReplacePolicy::matching_table lets `recipe` replace `path`.
void require_replaceable(const std::string& path, const Recipe& recipe) {
  const auto make_error = [](const std::string& message) {
    return Error(ErrorCode::io, message, "force");
  };
  const std::optional<os::FileStatus> status = os::get_file_status(path);
  if (!status || !status->is_regular_file) return;  // AtomicFile refuses other file types.
  if (!is_writable_file(path)) throw make_error(path + " exists and is read-only");
  if (status->size == 0) return;  // An empty file, such as mktemp creates, has no data to lose.
  if (!is_table_file(path)) throw make_error(path + " exists and is not a table");
  std::optional<std::string> mismatch;
  try {
    mismatch = find_recipe_mismatch(path, recipe);
  } catch (const Error& error) {
    throw make_error(error.what());
  }
  if (mismatch) throw make_error(str_cat(path, " exists and is a table with ", *mismatch));
}

}  // namespace

std::optional<std::string> find_recipe_mismatch(const std::string& path, const Recipe& recipe) {
  const TableFile file(open_disk_file(path));
  const TableHeader& header = file.get_header();
  if (header.goal.get_shape() != recipe.goal.get_shape())
    return str_cat("size ", header.goal.get_shape().str(), ", not ", recipe.goal.get_shape().str());
  if (header.goal != recipe.goal)
    return str_cat("goal ", header.goal.str(), ", not ", recipe.goal.str());
  if (header.metric != recipe.metric)
    return str_cat("metric ", to_name(header.metric), ", not ", to_name(recipe.metric));
  if (header.encoding != recipe.encoding)
    return str_cat("encoding ", to_name(header.encoding), ", not ", to_name(recipe.encoding));
  if (header != recipe) return "different patterns";
  return {};
}

std::vector<std::uint8_t> generate_bytes(const Recipe& recipe, const ExecutionContext& context) {
  return generate_in_memory(recipe, select_compressor(recipe), context);
}

AnyTable generate_file(const Recipe& recipe, const std::string& path,
                       const ExecutionContext& context, ReplacePolicy policy) {
  if (policy == ReplacePolicy::matching_table) require_replaceable(path, recipe);
  const Recipe::ResourceEstimate estimate = recipe.needs();
  require_memory(recipe, GenerationMode::write, context);

  const bool is_distributed = context.communicator != nullptr && is_distributable(recipe);
  AtomicFile file(
      path, is_distributed ? AtomicFile::WriterMode::shared : AtomicFile::WriterMode::exclusive);
  if (policy == ReplacePolicy::never) {
    wait_for_earlier_writer(file, recipe, context);
    if (path_exists(path)) return AnyTable::open(path, context);
  }
  const std::uint64_t free_bytes =
      os::get_free_disk_bytes(to_utf8_path(to_native_path(path).parent_path() / "."));
  if (free_bytes < estimate.disk) {
    throw_error(ErrorCode::io, "cannot write ", path, ": ", recipe.str(), " needs ",
                format_byte_size(static_cast<double>(estimate.disk)), " of disk space, but only ",
                format_byte_size(static_cast<double>(free_bytes)), " is free");
  }
  if (is_distributed) {
    // Holds the writer lock until the first write, because the BFS can take hours.
    generate_and_write_shard(
        recipe, file.get_temporary_path(), [&file] { file.release_writer_lock(); }, context);
  } else {
    const auto write = [&](std::uint64_t offset, ByteView bytes) { file.write(offset, bytes); };
    generate_and_write(recipe, {write, select_compressor(recipe)}, context);
  }
  // Another process may have written `path` during the generation.
  if (policy == ReplacePolicy::matching_table) require_replaceable(path, recipe);
  file.commit();
  return AnyTable::open(path, context);
}

}  // namespace slidebase
