#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "slidebase/board.hpp"

namespace slidebase {

/// A hash set of boards of one packed shape, with linear probing. IDs are consecutive in insertion
/// order. A key is one word of nibbles up to 16 cells, and one byte per tile above that.
class BoardSet {
 public:
  using Id = std::uint32_t;

  /// `shape` has at most kMaxPackedCells cells. If `allows_duplicates`, a board may repeat a tile.
  explicit BoardSet(Shape shape, bool allows_duplicates = false);

  /// Returns the peak memory per board, including the temporary copies during growth: a vector
  /// takes 3 times its size while it doubles, and slots_ doubles at 2 slots per board.
  std::size_t get_bytes_per_board() const {
    return 3 * sizeof(std::uint64_t) * key_word_count_ + 6 * sizeof(Id);
  }

  Id size() const { return size_; }
  Board operator[](Id id) const;
  std::optional<Id> find(const Board& board) const;

  struct InsertResult {
    Id id;
    bool is_new;
  };
  InsertResult insert(const Board& board);

 private:
  using Key = std::array<std::uint64_t, (kMaxPackedCells + 7) / 8>;
  static constexpr Id kEmptySlot = UINT32_MAX;

  Key make_key(const Board& board) const;
  const std::uint64_t* get_key(Id id) const { return keys_.data() + id * key_word_count_; }
  /// Returns the index of the slot that contains `key`, or of the empty slot where it belongs.
  std::size_t find_slot(const std::uint64_t* key) const;

  Shape shape_;
  bool allows_duplicates_;
  std::size_t key_word_count_;
  Id size_ = 0;
  std::vector<std::uint64_t> keys_;
  std::vector<Id> slots_;  // The size is a power of two.
};

}  // namespace slidebase
