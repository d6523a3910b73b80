#include "generate/data_frames.hpp"

#include <cstring>

#include "table/format.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

using WordMatrix = std::array<Word, 8>;

/// One butterfly stage of an 8x8 transpose: a delta swap between rows that are `RowDistance` apart.
/// Each row is a word of `ElementBits`-bit elements.
template <int ElementBits, int RowDistance>
SLIDEBASE_KERNEL void run_transpose_stage(WordMatrix& rows) {
  constexpr int kShift = ElementBits * RowDistance;
  constexpr Word kLowerMask = ~Word{0} / ((Word{1} << kShift) + 1);
#pragma GCC unroll 8
  for (int row = 0; row < 8; ++row) {
    if ((row & RowDistance) != 0) continue;
    const Word delta = (rows[row] >> kShift ^ rows[row + RowDistance]) & kLowerMask;
    rows[row] ^= delta << kShift;
    rows[row + RowDistance] ^= delta;
  }
}

template <int ElementBits>
SLIDEBASE_KERNEL void transpose_matrix(WordMatrix& rows) {
  run_transpose_stage<ElementBits, 1>(rows);
  run_transpose_stage<ElementBits, 2>(rows);
  run_transpose_stage<ElementBits, 4>(rows);
}

/// Packs values of up to 63 bits without padding. May write up to 8 bytes past the last value.
class BitWriter {
 public:
  explicit BitWriter(std::uint8_t* out) : out_(out) {}

  void write_bits(Word word, int bit_count) {
    pending_ |= word << pending_bits_;
    pending_bits_ += bit_count;
    if (pending_bits_ < 64) return;
    flush();
    out_ += sizeof pending_;
    pending_bits_ -= 64;
    pending_ = word >> (bit_count - pending_bits_);
  }
  void flush() { std::memcpy(out_, &pending_, sizeof pending_); }

 private:
  std::uint8_t* out_;
  Word pending_ = 0;
  int pending_bits_ = 0;
};

/// Moves bit i of the 32-bit value `half` to bit 2i, as in Morton encoding.
Word spread_bits(Word half) {
  for (int shift = 16; shift > 0; shift /= 2)
    half = (half | half << shift) & ~Word{0} / ((Word{1} << shift) + 1);
  return half;
}

/// Frames hold about 64 KiB. Fixed-size frames hold 10 KB, because they are for the largest tables,
/// whose reads are sparse and random.
std::uint64_t get_chunks_per_frame(Encoding encoding, bool is_fixed_size) {
  constexpr std::uint64_t kChunkStates = std::uint64_t{kChunkWords} * kStatesPerWord;
  return (is_fixed_size ? 10 << 10 : 64 << 10) / get_array_bytes(encoding, kChunkStates);
}

/// Converts the BFS bit planes of one pattern slot to an array encoding of docs/format.md. A
/// *plane* is a bitset with one bit of each distance, a *slot* is one of the patterns that share a
/// BFS, and a *chunk* is at most kChunkWords words of a plane (chunk.hpp).
class ArrayEncoder {
 public:
  ArrayEncoder(const BfsResult& bfs_result, std::size_t slot, Encoding encoding, bool is_fixed_size)
      : transitions_(bfs_result.transitions),
        distances_(bfs_result.distances),
        slot_(slot),
        encoding_(encoding),
        chunks_per_frame_(get_chunks_per_frame(encoding, is_fixed_size)),
        word_count_(transitions_.get_indexer().get_state_count() /
                    transitions_.get_states_per_word()) {
    if (!transitions_.get_shard().is_whole_table()) fetch_remote_chunks();
  }

  std::size_t get_frame_count() const {
    return static_cast<std::size_t>(ceil_div(word_count_, get_words_per_frame()));
  }
  std::size_t get_content_bytes() const {
    return static_cast<std::size_t>(
        get_array_bytes(encoding_, get_words_per_frame() * kStatesPerWord));
  }
  std::vector<DataFrames::Range> get_local_ranges() const;
  std::size_t encode(std::size_t frame_index, std::uint8_t* out) const;

 private:
  std::uint64_t get_words_per_frame() const { return chunks_per_frame_ * kChunkWords; }
  void fetch_remote_chunks();
  const Word* find_chunk_words(std::uint64_t chunk) const;
  void encode_bits(std::uint64_t first_word, std::uint64_t end_word, std::uint8_t* out) const;
  void encode_mod3(std::uint64_t first_word, std::uint64_t end_word, std::uint8_t* out) const;
  void encode_moves(std::size_t chunk, std::uint8_t* out) const;

  const BitsetTransitions& transitions_;
  const BfsDistances& distances_;
  std::size_t slot_;
  Encoding encoding_;
  std::uint64_t chunks_per_frame_;
  std::uint64_t word_count_;
  std::vector<std::uint64_t> remote_chunk_indices_;  // Global index of each chunk in remote_words_.
  std::vector<Word> remote_words_;
};

/// Each frame is written by the process that owns its first chunk.
std::vector<DataFrames::Range> ArrayEncoder::get_local_ranges() const {
  if (transitions_.get_shard().is_whole_table()) return {{0, get_frame_count()}};
  const auto get_first_frame = [&](std::uint64_t chunk) {
    return static_cast<std::size_t>(
        ceil_div(chunk * transitions_.get_words_per_slot(), get_words_per_frame()));
  };
  std::vector<DataFrames::Range> ranges;
  for (std::size_t chunk = 0; chunk < transitions_.get_chunk_count();
       chunk += transitions_.get_chunks_per_config()) {
    const std::uint64_t first = transitions_.to_global_chunk(chunk);
    ranges.push_back(
        {get_first_frame(first), get_first_frame(first + transitions_.get_chunks_per_config())});
  }
  return ranges;
}

/// Receives the chunks of this process's frames that other processes own. Collective.
void ArrayEncoder::fetch_remote_chunks() {
  const Shard& shard = transitions_.get_shard();
  const std::uint64_t chunks_per_frame = get_words_per_frame() / transitions_.get_words_per_slot();
  MessageBuffer messages(shard, /*payload_words=*/kChunkWords);
  // This process owns one contiguous run of chunks per configuration. Only the first
  // `chunks_per_frame` chunks of a run can belong to a frame that starts in another shard.
  for (std::size_t first = 0; first < transitions_.get_chunk_count();
       first += transitions_.get_chunks_per_config()) {
    for (std::size_t chunk = first;
         chunk - first <
         std::min<std::uint64_t>(chunks_per_frame, transitions_.get_chunks_per_config());
         ++chunk) {
      const std::uint64_t global_chunk = transitions_.to_global_chunk(chunk);
      const unsigned writer_rank =
          shard.get_owner(global_chunk / chunks_per_frame * chunks_per_frame %
                          transitions_.get_global_chunks_per_config());
      if (writer_rank != shard.get_process_rank())
        messages.queue_message(writer_rank, global_chunk, find_chunk_words(global_chunk));
    }
  }
  messages.exchange_messages();
  for (std::size_t i = 0; i < messages.get_received_count(); ++i) {
    remote_chunk_indices_.push_back(messages.get_tag(i));
    remote_words_.insert(remote_words_.end(), messages.get_payload(i),
                         messages.get_payload(i) + kChunkWords);
  }
}

/// Returns the plane 0 words, local or remote, of the chunk with global index `chunk`.
const Word* ArrayEncoder::find_chunk_words(std::uint64_t chunk) const {
  if (!transitions_.get_shard().is_whole_table()) {
    const std::uint64_t config_chunk =
        chunk % transitions_.get_global_chunks_per_config() - transitions_.get_shard_offset();
    // True for a remote chunk. For an earlier shard, the unsigned subtraction wraps around.
    if (config_chunk >= transitions_.get_chunks_per_config()) {
      const auto found =
          std::find(remote_chunk_indices_.begin(), remote_chunk_indices_.end(), chunk);
      return remote_words_.data() + (found - remote_chunk_indices_.begin()) * kChunkWords;
    }
    chunk =
        chunk / transitions_.get_global_chunks_per_config() * transitions_.get_chunks_per_config() +
        config_chunk;
  }
  return distances_.planes[0].data_as<Word>() + chunk * transitions_.get_words_per_chunk();
}

/// Writes one bit per state: plane 0, which is bit 0 of distance / 2. The word indices count only
/// the words of `slot_`.
void ArrayEncoder::encode_bits(std::uint64_t first_word, std::uint64_t end_word,
                               std::uint8_t* out) const {
  const int words_per_slot = transitions_.get_words_per_slot();
  const int states_per_word = transitions_.get_states_per_word();
  BitWriter writer(out);
  // Frame boundaries are multiples of words_per_slot.
  for (std::uint64_t chunk = first_word / words_per_slot, end = end_word / words_per_slot;
       chunk < end; ++chunk) {
    const Word* words = find_chunk_words(chunk) + slot_ * words_per_slot;
    for (int i = 0; i < words_per_slot; ++i) writer.write_bits(words[i], states_per_word);
  }
  writer.flush();
}

/// Interleaves the two planes of distance mod 3 into two bits per state.
void ArrayEncoder::encode_mod3(std::uint64_t first_word, std::uint64_t end_word,
                               std::uint8_t* out) const {
  // A word expands to at most 120 bits, so each half is written separately.
  const int half_bits = transitions_.get_states_per_word() / 2;
  BitWriter writer(out);
  for (std::uint64_t i = first_word; i < end_word; ++i) {
    const Word low = distances_.planes[0].data_as<Word>()[i];
    const Word high = distances_.planes[1].data_as<Word>()[i];
    writer.write_bits(spread_bits(low & make_low_mask(half_bits)) |
                          spread_bits(high & make_low_mask(half_bits)) << 1,
                      2 * half_bits);
    writer.write_bits(spread_bits(low >> half_bits) | spread_bits(high >> half_bits) << 1,
                      2 * (transitions_.get_states_per_word() - half_bits));
  }
  writer.flush();
}

/// Writes one byte per state of `chunk`: distance / 2 * 4 + the first optimal move.
SLIDEBASE_KERNEL void ArrayEncoder::encode_moves(std::size_t chunk, std::uint8_t* out) const {
  const int word_count = transitions_.get_words_per_chunk();
  const auto config = static_cast<std::uint32_t>(chunk / transitions_.get_chunks_per_config());
  const auto config_chunk =
      static_cast<std::uint32_t>(chunk % transitions_.get_chunks_per_config());

  // One plane per bit of an entry: two for the move, then the planes of distance / 2.
  std::array<Chunk, 2 + kMaxPlanes> planes{};
  for (std::size_t plane = 0; plane < distances_.planes.size(); ++plane) {
    std::copy_n(distances_.planes[plane].data_as<Word>() + chunk * word_count, word_count,
                planes[2 + plane].data());
  }

  // At an even distance, closer neighbors differ in bit 0 of distance / 2; at an odd distance they
  // agree. Moves are tried in reverse, so the first optimal move overwrites the others.
  const Word odd_mask = -Word{transitions_.get_indexer().get_distance_parity(config)};
  const std::span<const Transition> transitions = transitions_.get_transitions(config);
  for (std::size_t remaining = transitions.size(); remaining > 0; --remaining) {
    const Transition& transition = transitions[remaining - 1];
    Chunk neighbors{};
    transitions_.gather_predecessors(
        config, transition, config_chunk, distances_.planes[0].data_as<Word>(),
        /*is_dirty=*/[](std::size_t) { return true; }, neighbors.data());
    const Word low_bit = -Word{to_index(transition.move) & 1};
    const Word high_bit = -Word{to_index(transition.move) >> 1};
    for (int i = 0; i < word_count; ++i) {
      const Word closer_mask = neighbors[i] ^ planes[2][i] ^ odd_mask;
      planes[0][i] = (planes[0][i] & ~closer_mask) | (low_bit & closer_mask);
      planes[1][i] = (planes[1][i] & ~closer_mask) | (high_bit & closer_mask);
    }
  }

  // A bit transpose and then a byte transpose turn eight 64-state words into 64 consecutive
  // entries.
  for (int i = 0; i < word_count; ++i) {
    WordMatrix rows;
    for (std::size_t plane = 0; plane < rows.size(); ++plane) rows[plane] = planes[plane][i];
    transpose_matrix<1>(rows);
    transpose_matrix<8>(rows);
    for (std::size_t plane = 0; plane < rows.size(); ++plane) planes[plane][i] = rows[plane];
  }
  const int states_per_word = transitions_.get_states_per_word();
  // Each step writes 64 bytes but advances by `states_per_word`, so `out` needs trailing padding.
  for (int i = 0; i < word_count; ++i, out += states_per_word) {
    for (std::size_t plane = 0; plane < planes.size(); ++plane)
      std::memcpy(out + 8 * plane, &planes[plane][i], 8);
  }
}

std::size_t ArrayEncoder::encode(std::size_t frame_index, std::uint8_t* out) const {
  const std::uint64_t first = frame_index * get_words_per_frame();
  const std::uint64_t end = std::min(first + get_words_per_frame(), word_count_);
  if (encoding_ == Encoding::thirds) {
    encode_mod3(first, end, out);
  } else if (encoding_ != Encoding::moves) {
    encode_bits(first, end, out);
  } else {
    for (std::uint64_t word = first; word < end; word += transitions_.get_words_per_chunk()) {
      const auto chunk = static_cast<std::size_t>(word / transitions_.get_words_per_chunk());
      std::uint8_t* chunk_out = out + (word - first) * transitions_.get_states_per_word();
      dispatch_simd(transitions_.get_instruction_set(), [&] { encode_moves(chunk, chunk_out); });
    }
  }
  return static_cast<std::size_t>(
      get_array_bytes(encoding_, (end - first) * transitions_.get_states_per_word()));
}

}  // namespace

DataFrames make_data_frames(const BfsResult& bfs_result, std::size_t slot, Encoding encoding,
                            bool is_fixed_size) {
  const ArrayEncoder encoder(bfs_result, slot, encoding, is_fixed_size);
  return {encoder.get_frame_count(), encoder.get_content_bytes(),
          [encoder](std::size_t frame_index, std::uint8_t* out) {
            return encoder.encode(frame_index, out);
          },
          encoder.get_local_ranges()};
}

DataFrames concatenate_frames(std::vector<DataFrames> arrays) {
  if (arrays.size() == 1) return std::move(arrays[0]);
  std::size_t frame_count = 0;
  for (const DataFrames& array : arrays) frame_count += array.frame_count;
  const std::size_t content_bytes = arrays[0].content_bytes;
  return {frame_count, content_bytes,
          [arrays = std::move(arrays)](std::size_t frame_index, std::uint8_t* out) {
            auto array = arrays.begin();
            for (; frame_index >= array->frame_count; ++array) frame_index -= array->frame_count;
            return array->encode(frame_index, out);
          }};
}

}  // namespace slidebase
