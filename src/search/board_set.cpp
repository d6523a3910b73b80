#include "search/board_set.hpp"

#include <algorithm>
#include <cstring>

namespace slidebase {
namespace {

constexpr int kNibblesPerWord = 16;

}  // namespace

BoardSet::BoardSet(Shape shape, bool allows_duplicates)
    : shape_(shape),
      allows_duplicates_(allows_duplicates),
      key_word_count_(shape.get_cell_count() <= kNibblesPerWord ? 1
                                                                : (shape.get_cell_count() + 7) / 8),
      slots_(64, kEmptySlot) {}

BoardSet::Key BoardSet::make_key(const Board& board) const {
  Key key;  // Only the first key_word_count_ words are read.
  std::uint64_t nibbles = 0;
  if (key_word_count_ == 1) {
    for (const Tile tile : board.tiles()) nibbles = nibbles << 4 | tile;
  }
  key[key_word_count_ - 1] = nibbles;  // In a byte key, this zeroes the padding.
  if (key_word_count_ > 1) std::memcpy(key.data(), board.tiles().data(), board.tiles().size());
  return key;
}

Board BoardSet::operator[](Id id) const {
  std::array<Tile, kMaxPackedCells> buffer;
  const std::span<Tile> tiles = std::span(buffer).first(shape_.get_cell_count());
  if (key_word_count_ == 1) {
    std::uint64_t nibbles = *get_key(id);
    for (auto tile = tiles.rbegin(); tile != tiles.rend(); ++tile, nibbles >>= 4)
      *tile = nibbles & 15;
  } else {
    std::memcpy(tiles.data(), get_key(id), tiles.size());
  }
  if (allows_duplicates_)
    return Board::make_with_duplicates(shape_, std::vector<int>(tiles.begin(), tiles.end()));
  return {shape_, std::span<const Tile>(tiles)};
}

std::size_t BoardSet::find_slot(const std::uint64_t* key) const {
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < key_word_count_; ++i) {
    hash = (hash ^ key[i]) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  for (auto slot = static_cast<std::size_t>(hash);; ++slot) {
    slot &= slots_.size() - 1;
    if (slots_[slot] == kEmptySlot) return slot;
    const std::uint64_t* stored_key = get_key(slots_[slot]);
    if (key[0] == stored_key[0] && std::equal(key + 1, key + key_word_count_, stored_key + 1))
      return slot;
  }
}

std::optional<BoardSet::Id> BoardSet::find(const Board& board) const {
  const Id id = slots_[find_slot(make_key(board).data())];
  return id == kEmptySlot ? std::nullopt : std::optional(id);
}

BoardSet::InsertResult BoardSet::insert(const Board& board) {
  if (size_ >= slots_.size() / 2) {
    slots_.assign(slots_.size() * 2, kEmptySlot);
    for (Id id = 0; id < size_; ++id) slots_[find_slot(get_key(id))] = id;
  }
  const Key key = make_key(board);
  Id& slot = slots_[find_slot(key.data())];
  if (slot != kEmptySlot) return {slot, false};
  keys_.insert(keys_.end(), key.begin(), key.begin() + key_word_count_);
  slot = size_++;
  return {slot, true};
}

}  // namespace slidebase
