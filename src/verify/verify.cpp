#include "slidebase/verify.hpp"

#include <random>

#include "util/parallel.hpp"
#include "verify/verification_target.hpp"

namespace slidebase {
namespace {

/// The automatic mode verifies tables of up to this many states fully, which takes under a minute
/// on one core, and samples larger tables.
constexpr std::uint64_t kMaxAutoProofStates = std::uint64_t{1} << 28;
constexpr std::size_t kInMemorySampleSize = 100'000;
constexpr std::size_t kOnDiskSampleSize = 5'000;

/// Verifies every frame's checksum without loading the entire array.
void verify_checksums(const TableFile& file, const ExecutionContext& context) {
  constexpr std::size_t kFramesPerJob = 64;
  const auto read_frames = [&](std::size_t first, std::size_t end) {
    TableFile::ReadContext read_context;
    Bytes content(kMaxFrameContentBytes);
    for (std::size_t frame_index = first; frame_index < end; ++frame_index)
      file.read_frame(frame_index, content.data(), read_context);
  };
  parallel_for_ranges(file.get_frame_count(), kFramesPerJob, context, Progress::Stage::loading,
                      read_frames);
}

/// Returns deterministic pseudorandom indices below `state_count`.
std::vector<std::uint64_t> sample_indices(const TableData& table, std::uint64_t state_count) {
  std::mt19937_64 engine(state_count);
  std::vector<std::uint64_t> sample(table.get_frame_cache().fits_in_memory() ? kInMemorySampleSize
                                                                             : kOnDiskSampleSize);
  for (std::uint64_t& index : sample) index = engine() % state_count;
  return sample;
}

/// Verifies a mod 3 table, and returns the number of states checked.
std::uint64_t verify_mod3_entries(const TableData& table, bool is_full,
                                  const ExecutionContext& context) {
  if (is_full) {
    verify_mod3_fully(table, context);
    return table.get_info().state_count;
  }
  const std::vector<std::uint64_t> sample = sample_indices(table, table.get_info().index_count);
  verify_mod3_sample(table, sample, context);
  return sample.size();
}

/// Verifies a `moves` or one-bit array, and returns the number of states checked.
std::uint64_t verify_entries(const VerificationTarget& target, bool is_full,
                             const ExecutionContext& context) {
  const bool has_moves = target.table.get_info().encoding == Encoding::moves;
  const std::uint64_t state_count = target.indexer.get_pattern_indexer().get_state_count();
  if (is_full) {
    const auto verify_fully = has_moves ? verify_moves_fully : verify_bits_fully;
    verify_fully(target, context);
    return state_count;
  }
  const std::vector<std::uint64_t> sample = sample_indices(target.table, state_count);
  if (has_moves) {
    verify_moves_sample(target, sample);
  } else {
    verify_bits_sample(target, sample, context);
  }
  return sample.size();
}

}  // namespace

VerificationResult verify(const AnyTable& table, VerificationMode mode,
                          const ExecutionContext& context) {
  const TableData& data = get_table_data(table);
  const TableHeader& header = data.get_file().get_header();
  if (data.get_frame_cache().fits_in_memory()) {
    data.get_frame_cache().load_all(context);
  } else {
    verify_checksums(data.get_file(), context);
  }

  VerificationResult result{/*is_proven=*/mode == VerificationMode::full ||
                            table.get_info().state_count <= kMaxAutoProofStates};
  std::size_t array_index = 0;
  const auto verify_array = [&](const PatternIndexer& indexer, std::uint64_t byte_offset) {
    const VerificationTarget target{data, ReferenceIndexer(indexer),
                                    FrameCache::Reader(data.get_frame_cache()), byte_offset,
                                    header.depth_counts[array_index++]};
    result.checked_state_count += verify_entries(target, result.is_proven, context);
  };
  if (header.is_mod3()) {
    result.checked_state_count = verify_mod3_entries(data, result.is_proven, context);
  } else if (const PatternDatabase* database = table.get_pattern_database()) {
    for (const StoredPattern& pattern : database->get_impl().get_patterns())
      verify_array(pattern.indexer, pattern.byte_offset);
  } else {
    verify_array(make_pattern_indexers(header.goal)[0], /*byte_offset=*/0);
  }
  return result;
}

}  // namespace slidebase
