#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "suboptimal/padded_board.hpp"

namespace slidebase {

/// One level of a beam, stored as the tree of the blank's paths. A single board moves from leaf to
/// leaf by undoing and applying moves (an Euler tour), so the cost per leaf does not depend on the
/// board's size.
class BeamTree {
 public:
  using Index = PaddedBoard::Index;

  /// Initially the root, `board`, is the only leaf.
  explicit BeamTree(const PaddedBoard& board)
      : tiles_(board.get_tiles()),
        path_{static_cast<Index>(board.get_blank())},
        parents_{/*fork_depths=*/{0}, /*path_suffixes=*/{}} {}

  int get_depth() const { return depth_; }
  /// The tiles of the most recently added leaf, or of the root.
  const std::vector<Index>& get_tiles() const { return tiles_; }

  /// Starts the next level. The leaves added since the previous call become the parents.
  void begin_level() {
    if (depth_ > 0) std::swap(parents_, leaves_);
    const auto min_fork =
        std::min_element(parents_.fork_depths.begin() + 1, parents_.fork_depths.end());
    common_depth_ = min_fork == parents_.fork_depths.end() ? depth_ : *min_fork;
    leaves_.fork_depths.clear();
    leaves_.path_suffixes.clear();
    next_parent_ = 0;
    suffix_offset_ = 0;
    applied_depth_ = depth_++;
    path_.push_back(0);
  }

  /// Adds the leaf that moves the blank of `parent` to `index`. Within a level, `parent` must not
  /// decrease between calls.
  void add_leaf(std::size_t parent, Index index) {
    // Undoes the moves after `fork`, where the new path leaves path_, then applies the new path.
    int fork = depth_ - 1;
    for (std::size_t i = next_parent_; i <= parent; ++i)
      fork = std::min(fork, parents_.fork_depths[i]);
    for (; applied_depth_ > fork; --applied_depth_)
      tiles_[path_[applied_depth_]] = tiles_[path_[applied_depth_ - 1]];
    for (; next_parent_ <= parent; ++next_parent_) {
      for (int depth = parents_.fork_depths[next_parent_] + 1; depth < depth_; ++depth)
        path_[depth] = parents_.path_suffixes[suffix_offset_++];
    }
    path_[depth_] = index;
    // A level's first leaf has no predecessor, so it stores its path from common_depth_.
    const int stored_fork = leaves_.fork_depths.empty() ? common_depth_ : fork;
    for (; applied_depth_ < depth_; ++applied_depth_) {
      tiles_[path_[applied_depth_]] = tiles_[path_[applied_depth_ + 1]];
      if (applied_depth_ >= stored_fork) leaves_.path_suffixes.push_back(path_[applied_depth_ + 1]);
    }
    leaves_.fork_depths.push_back(stored_fork);
    tiles_[index] = PaddedBoard::kBlank;
  }

  /// The indices that the blank visits from the root to the most recently added leaf.
  std::span<const Index> get_blank_path() const { return std::span(path_).subspan(1); }

 private:
  /// Prefix-compressed paths: each leaf shares the previous leaf's path up to its fork depth, and
  /// stores the remainder in path_suffixes.
  struct Level {
    std::vector<int> fork_depths;
    std::vector<Index> path_suffixes;
  };

  std::vector<Index> tiles_;
  std::vector<Index> path_;  // The blank's index at each depth.
  int depth_ = 0;
  int applied_depth_ = 0;  // The number of moves of path_ applied to tiles_.
  int common_depth_ = 0;   // The length of the path prefix that all parents share.
  Level parents_;
  Level leaves_;
  std::size_t next_parent_ = 0;
  std::size_t suffix_offset_ = 0;
};

}  // namespace slidebase
