#include "generate/table_writer.hpp"

#include "util/parallel.hpp"

namespace slidebase {
namespace {

constexpr std::size_t kBytesPerJob = 256 << 10;
constexpr std::size_t kJobsPerThread = 16;

/// A two-stage pipeline: one job writes the previous batch while the others compress the next.
class FrameWriter {
 public:
  /// Called for each compressed frame, which is the end of `out` from `start`. Must be thread-safe.
  using FrameCallback = std::function<void(std::size_t frame_index, std::size_t content_bytes,
                                           Bytes& out, std::size_t start)>;

  FrameWriter(const DataFrames& frames, FrameCallback on_frame, const TableOutput& output,
              const ExecutionContext& context)
      : frames_(frames),
        on_frame_(std::move(on_frame)),
        output_(output),
        context_(context),
        frames_per_job_(kBytesPerJob / frames.content_bytes) {
    for (const DataFrames::Range range : frames.local_ranges)
      total_frames_ += range.end - range.first;
    // One element per thread, for at most 8 threads.
    buffers_.resize(choose_thread_count(
        context, std::min<std::size_t>(ceil_div(total_frames_, frames_per_job_), 8)));
  }

  /// Writes this process's frames. Only uncompressed tables are sharded, so the file offset of each
  /// range follows from `overhead_bytes` per frame.
  void write_frames(std::uint64_t header_bytes, std::uint64_t overhead_bytes) {
    for (const DataFrames::Range range : frames_.local_ranges)
      write_range(range, header_bytes + range.first * (frames_.content_bytes + overhead_bytes));
  }

 private:
  struct WorkerBuffers {
    FrameCompressor compressor;
    std::unique_ptr<std::array<std::uint8_t, kMaxFrameContentBytes>> content;
  };

  void write_range(DataFrames::Range range, std::uint64_t offset) {
    const auto thread_count = static_cast<unsigned>(buffers_.size());
    std::vector<Bytes> compressing;
    std::vector<Bytes> compressed;
    while (range.first < range.end || !compressed.empty()) {
      const std::size_t batch_size =
          std::min(kJobsPerThread * thread_count * frames_per_job_, range.end - range.first);
      compressing.resize(ceil_div(batch_size, frames_per_job_));
      // Job 0 writes the previous batch, and job i > 0 fills compressing[i - 1].
      const auto run_job = [&](std::size_t job, const Worker& worker) {
        if (job > 0) {
          const std::size_t first = range.first + (job - 1) * frames_per_job_;
          return compress_frames({first, std::min(range.end, first + frames_per_job_)},
                                 buffers_[worker.get_index()], compressing[job - 1]);
        }
        for (const Bytes& bytes : compressed) {
          output_.write(offset, bytes);
          offset += bytes.size();
        }
      };
      parallel_for(1 + compressing.size(), thread_count, run_job);
      compressed.swap(compressing);
      report_progress(context_, {Progress::Stage::writing, static_cast<double>(finished_frames_) /
                                                               static_cast<double>(total_frames_)});
      range.first += batch_size;
      finished_frames_ += batch_size;
    }
  }

  void compress_frames(DataFrames::Range range, WorkerBuffers& buffers, Bytes& out) const {
    if (!buffers.content) {
      buffers.compressor = output_.make_compressor();
      // NOLINTNEXTLINE(*-make-unique): zero-initialization would touch every page.
      buffers.content.reset(new std::array<std::uint8_t, kMaxFrameContentBytes>);
    }
    out.clear();
    out.reserve(kBytesPerJob + 4096);  // 4096 bytes for frame headers and checksums.
    for (std::size_t frame_index = range.first; frame_index < range.end; ++frame_index) {
      const std::size_t size = frames_.encode(frame_index, buffers.content->data());
      const std::size_t start = out.size();
      buffers.compressor({buffers.content->data(), size}, out);
      on_frame_(frame_index, size, out, start);
    }
  }

  const DataFrames& frames_;
  FrameCallback on_frame_;
  const TableOutput& output_;
  const ExecutionContext& context_;
  std::size_t frames_per_job_;
  std::vector<WorkerBuffers> buffers_;
  std::size_t finished_frames_ = 0;
  std::size_t total_frames_ = 0;
};

/// Writes a table with no seek table. Each frame has a checksum trailer that is seeded with the
/// header's checksum.
void write_fixed_size_table(TableHeader header, const DataFrames& frames, const TableOutput& output,
                            const ExecutionContext& context, const Shard& shard) {
  const std::uint64_t header_bytes = encode_header(header).size();
  std::uint64_t state_count = 0;
  for (const std::uint64_t count : header.depth_counts[0]) state_count += count;
  header.file_bytes = header_bytes + frames.frame_count * kFixedFrameOverheadBytes +
                      get_array_bytes(header.encoding, state_count);
  const Bytes header_frame = encode_header(header);
  // The sum broadcasts the checksum of process 0, whose header is the one that is written.
  const std::uint64_t seed = shard.compute_global_sum(
      shard.get_process_rank() == 0 ? decode_header_checksum(header_frame) : 0);
  const auto append_trailer = [seed](std::size_t frame_index, std::size_t, Bytes& out,
                                     std::size_t start) {
    const FrameTrailer trailer =
        make_frame_trailer(ByteView(out).subspan(start), seed, frame_index);
    out.insert(out.end(), trailer.begin(), trailer.end());
  };
  FrameWriter(frames, append_trailer, output, context)
      .write_frames(header_bytes, kFixedFrameOverheadBytes);
  if (shard.get_process_rank() == 0) output.write(/*offset=*/0, header_frame);
}

}  // namespace

FrameCompressor make_raw_compressor() {
  return [](ByteView content, Bytes& out) {
    append_uint(out, kZstdMagic, 4);                   // Frame format: RFC 8878.
    append_uint(out, 0xA0 | kContentChecksumFlag, 1);  // Single segment, 4-byte content size.
    append_uint(out, content.size(), 4);
    append_uint(out, content.size() << 3 | 1, 3);  // Block header: raw, last block.
    out.insert(out.end(), content.begin(), content.end());
    append_uint(out, compute_content_checksum(content), kContentChecksumBytes);
  };
}

std::function<void(std::uint64_t, ByteView)> make_memory_writer(Bytes& file) {
  return [&file](std::uint64_t offset, ByteView bytes) {
    const auto start = static_cast<std::size_t>(offset);
    file.resize(std::max(file.size(), start + bytes.size()));
    std::copy(bytes.begin(), bytes.end(), file.data() + start);
  };
}

void write_table(TableHeader header, const DataFrames& frames, const TableOutput& output,
                 const ExecutionContext& context, const Shard& shard) {
  if (kSupportsHugeTables && header.fixed_content_bytes > 0)
    return write_fixed_size_table(std::move(header), frames, output, context, shard);

  header.frame_checksums.resize(frames.frame_count);
  std::vector<std::uint64_t> frame_sizes(frames.frame_count);
  std::vector<std::uint64_t> content_sizes(frames.frame_count);
  std::uint64_t end = encode_header(header).size();
  const auto record_frame = [&](std::size_t frame_index, std::size_t content_bytes, Bytes& out,
                                std::size_t start) {
    header.frame_checksums[frame_index] = compute_checksum(ByteView(out).subspan(start));
    frame_sizes[frame_index] = out.size() - start;
    content_sizes[frame_index] = content_bytes;
  };
  FrameWriter(frames, record_frame, output, context).write_frames(end, kRawFrameOverheadBytes);
  // Each process has set only the elements of its own frames, so the sums gather them.
  for (auto* values : {&header.frame_checksums, &frame_sizes, &content_sizes})
    shard.all_reduce_sum(*values);
  if (shard.get_process_rank() != 0) return;

  // Entry 0 describes the header frame, whose size is the current value of `end`.
  std::vector<SeekEntry> entries{{static_cast<std::uint32_t>(end), /*content_bytes=*/0}};
  for (std::size_t frame_index = 0; frame_index < frames.frame_count; ++frame_index) {
    entries.push_back({static_cast<std::uint32_t>(frame_sizes[frame_index]),
                       static_cast<std::uint32_t>(content_sizes[frame_index])});
    end += frame_sizes[frame_index];
  }
  const Bytes seek_table = encode_seek_table(entries);
  output.write(end, seek_table);
  header.file_bytes = end + seek_table.size();
  header.seek_table_checksum = compute_checksum(seek_table);
  output.write(/*offset=*/0, encode_header(header));
}

}  // namespace slidebase
