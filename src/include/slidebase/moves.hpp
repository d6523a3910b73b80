#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace slidebase {

/// The direction in which the blank moves.
enum class Move : std::uint8_t { up, down, left, right };

inline constexpr std::array<Move, 4> kMoves{Move::up, Move::down, Move::left, Move::right};
inline constexpr std::array<int, 4> kRowDeltas{-1, 1, 0, 0};
inline constexpr std::array<int, 4> kColumnDeltas{0, 0, -1, 1};

constexpr std::size_t to_index(Move move) { return static_cast<std::size_t>(move); }
constexpr Move get_opposite(Move move) { return static_cast<Move>(to_index(move) ^ 1); }
constexpr int get_row_delta(Move move) { return kRowDeltas[to_index(move)]; }
constexpr int get_column_delta(Move move) { return kColumnDeltas[to_index(move)]; }
constexpr char to_letter(Move move) { return "udlr"[to_index(move)]; }

/// The cost model: one move slides a `single` tile, or any number of tiles in one row or column.
enum class Metric : std::uint8_t { single, multi };

std::string_view to_name(Metric metric);
/// Throws ErrorCode::bad_input for an unknown name.
Metric parse_metric(std::string_view name);

/// One move in either metric: `tile_count` steps of the blank in `direction`.
struct MultiTileMove {
  constexpr MultiTileMove(Move move, int count = 1) : direction(move), tile_count(count) {}

  constexpr MultiTileMove get_inverse() const { return {get_opposite(direction), tile_count}; }
  bool operator==(const MultiTileMove&) const = default;

  Move direction;
  int tile_count;
};

/// Returns true if `next` can directly follow `previous` in a shortest solution.
constexpr bool can_follow_move(Move previous, Move next, Metric metric) {
  return next != get_opposite(previous) && (next != previous || metric == Metric::single);
}

/// A permutation of the four moves. It defines the lexicographic order of shortest solutions.
class MoveOrder {
 public:
  /// The default order is "udlr".
  constexpr MoveOrder() = default;
  /// Throws ErrorCode::bad_input unless `letters` is a permutation of "udlr", in either case.
  explicit MoveOrder(std::string_view letters);

  auto begin() const { return moves_.begin(); }
  auto end() const { return moves_.end(); }
  Move operator[](std::size_t index) const { return moves_[index]; }

  static constexpr std::size_t kOrderCount = 24;
  /// Returns the rank of this permutation, below kOrderCount; "udlr" is 0.
  std::size_t get_index() const { return index_; }

  bool operator==(const MoveOrder& other) const { return index_ == other.index_; }

 private:
  std::array<Move, 4> moves_ = kMoves;
  std::uint8_t index_ = 0;
};

/// Single-tile steps of the blank, packed at two bits each. Up to 128 need no heap allocation.
class MoveSequence {
 public:
  class Iterator {
   public:
    Iterator(const MoveSequence* sequence, int step) : sequence_(sequence), index_(step) {}
    Move operator*() const { return (*sequence_)[index_]; }
    Iterator& operator++() {
      ++index_;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const MoveSequence* sequence_;
    int index_;
  };

  MoveSequence() = default;
  explicit MoveSequence(Move move) : MoveSequence(to_index(move), /*size=*/1) {}
  /// `packed_steps` holds up to 32 steps, the first in the lowest two bits. Unused bits must be 0.
  MoveSequence(std::uint64_t packed_steps, int size) : inline_words_{packed_steps}, size_(size) {}

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Move operator[](int step) const {
    const auto index = static_cast<unsigned>(step);
    return static_cast<Move>(get_word(index / kStepsPerWord) >> index % kStepsPerWord * 2 & 3);
  }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size_}; }

  /// Calls visit(MultiTileMove) for each move until `visit` returns false. In the multi-tile
  /// metric, consecutive steps in one direction form one move.
  template <class Visitor>
  void for_each_move(Metric metric, const Visitor& visit) const {
    for (int step = 0; step < size_;) {
      MultiTileMove move((*this)[step++]);
      for (; metric == Metric::multi && step < size_ && (*this)[step] == move.direction; ++step)
        ++move.tile_count;
      if (!visit(move)) return;
    }
  }
  int count_moves(Metric metric) const {
    return metric == Metric::single ? size_ : count_multi_tile_moves();
  }

  /// Equivalent to assigning MoveSequence(packed_steps, size), but faster.
  void assign(std::uint64_t packed_steps, int size) {
    inline_words_ = {packed_steps};
    overflow_words_.clear();
    size_ = size;
  }
  void push_back(Move move) {
    const auto index = static_cast<unsigned>(size_++);
    if (index >= kInlineWordCount * kStepsPerWord) [[unlikely]]
      return push_overflow(move, index);
    inline_words_[index / kStepsPerWord] |= std::uint64_t{to_index(move)}
                                            << index % kStepsPerWord * 2;
  }
  /// Appends `move`, or removes the last step if `move` is its opposite.
  void push_or_cancel(Move move) {
    if (size_ > 0 && (*this)[size_ - 1] == get_opposite(move)) return truncate(size_ - 1);
    push_back(move);
  }
  void append(Move move, int count);
  void append(const MoveSequence& suffix);
  /// Keeps the first `size` steps. Requires `size` <= size().
  void truncate(int size);
  /// Returns the sequence that undoes this sequence.
  MoveSequence get_inverse() const;

  /// Writes one letter per step, such as "ulldr", and returns the end of the letters. `out` must
  /// have get_letter_buffer_size() bytes; the bytes after the letters are set to 0.
  char* write_letters(char* out) const;
  std::size_t get_letter_buffer_size() const {
    return (static_cast<std::size_t>(size_) + 31) / 32 * 32;
  }

  /// Formats as letters: "ulldr".
  std::string str() const;

  bool operator==(const MoveSequence&) const = default;

 private:
  static constexpr unsigned kStepsPerWord = 32;
  static constexpr unsigned kInlineWordCount = 4;

  std::uint64_t get_word(unsigned i) const {
    return i < kInlineWordCount ? inline_words_[i] : overflow_words_[i - kInlineWordCount];
  }
  int count_multi_tile_moves() const;
  void push_overflow(Move move, unsigned index);

  std::array<std::uint64_t, kInlineWordCount> inline_words_{};
  std::vector<std::uint64_t> overflow_words_;
  int size_ = 0;
};

}  // namespace slidebase
