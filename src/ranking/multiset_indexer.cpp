#include "ranking/multiset_indexer.hpp"

namespace slidebase {

// A multiset is encoded as a mixed-radix number with one digit per class count, multiplied by
// `row_length`, so the encoding is also the start of the multiset's row in `rank_offsets_`.
MultisetIndexer::MultisetIndexer(const TileClasses& classes)
    : scan_order_(classes.get_goal().get_shape()), class_count_(classes.get_class_count()) {
  const auto row_length = static_cast<std::uint32_t>(class_count_ + 2);
  std::uint32_t stride = row_length;
  for (int tile_class = 1; tile_class <= classes.get_class_count(); ++tile_class) {
    class_strides_[tile_class] = stride;
    full_multiset_ += stride * classes.get_class_size(tile_class);
    stride *= classes.get_class_size(tile_class) + 1;
  }
  rank_offsets_.resize(stride);
  rank_offsets_[row_length - 1] = 1;  // The empty multiset has one permutation.
  for (std::uint32_t multiset = row_length; multiset <= full_multiset_; multiset += row_length) {
    for (int tile_class = 1; tile_class <= classes.get_class_count(); ++tile_class) {
      const bool has_tile =
          multiset / class_strides_[tile_class] % (classes.get_class_size(tile_class) + 1) > 0;
      rank_offsets_[multiset + tile_class + 1] =
          get_rank_offset(multiset, tile_class) +
          (has_tile ? get_rank_offset(remove_tile(multiset, tile_class), row_length - 1) : 0);
    }
  }
}

}  // namespace slidebase
