#pragma once

#include <functional>
#include <span>

#include "generate/data_frames.hpp"
#include "slidebase/generate.hpp"
#include "table/format.hpp"

namespace slidebase {

/// Appends to `out` one zstd frame with `content` and its checksum. Not thread-safe.
using FrameCompressor = std::function<void(ByteView content, Bytes& out)>;

/// Writes uncompressed zstd frames.
FrameCompressor make_raw_compressor();
/// Compresses `moves` entries. Defined in a separate file, so that programs that never call it do
/// not link the zstd compressor.
FrameCompressor make_zstd_compressor();

/// The destination and framing of a table file.
struct TableOutput {
  std::function<void(std::uint64_t offset, ByteView bytes)> write;
  FrameCompressor (*make_compressor)() = make_raw_compressor;
  /// Applies to complete `bits` tables, and is implied above kMaxSingleHostCells.
  bool has_fixed_size_frames = false;
};

/// Returns a TableOutput::write function that writes into `file`, resizing it as needed.
std::function<void(std::uint64_t offset, ByteView bytes)> make_memory_writer(Bytes& file);

/// Writes this shard's data frames in order. Process 0 then writes the seek table, if any, and the
/// header last. Collective: every process must call it.
void write_table(TableHeader header, const DataFrames& frames, const TableOutput& output,
                 const ExecutionContext& context, const Shard& shard = {});

/// Runs the searches that `recipe` requires, and writes the table file to `output`.
void generate_and_write(const Recipe& recipe, const TableOutput& output,
                        const ExecutionContext& context,
                        InstructionSet instruction_set = get_best_instruction_set());

/// Runs generate_and_write() as one process of context.communicator. Only process 0 supplies
/// `path`. Calls `on_first_write` before this process first writes to the file.
void generate_and_write_shard(const Recipe& recipe, const std::string& path,
                              const std::function<void()>& on_first_write,
                              const ExecutionContext& context);

/// Returns the table file of `recipe`. Throws ErrorCode::limit if generation needs too much memory.
Bytes generate_in_memory(const Recipe& recipe, FrameCompressor (*make_compressor)(),
                         const ExecutionContext& context);

}  // namespace slidebase
