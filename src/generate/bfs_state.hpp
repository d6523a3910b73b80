#pragma once

#include <vector>

#include "util/memory.hpp"

namespace slidebase {

/// The working memory of a retrograde BFS, in the layout of BitsetTransitions. A *chunk* is the
/// unit of work: at most kChunkWords consecutive words of a bitset.
struct BfsState {
  PageBuffer visited;              ///< One bit per state.
  std::vector<PageBuffer> planes;  ///< One bitset per stored bit of the distance.
  PageBuffer visited_counts;       ///< One uint16_t per chunk: its number of visited states.
  PageBuffer dirty_flags;          ///< One byte per chunk: 1 if its last update added states.
};

}  // namespace slidebase
