#pragma once

#include <filesystem>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

#include "slidebase/slidebase.hpp"
#include "table/format.hpp"
#include "util/file_paths.hpp"

namespace slidebase::testing {

/// A test oracle: a textbook BFS from `goal` over strings, independent of the library's algorithms.
class BfsOracle {
 public:
  explicit BfsOracle(const Board& goal);

  /// Returns every solvable board, sorted by distance.
  const std::vector<Board>& get_boards() const { return boards_; }
  /// Returns -1 if `board` is unsolvable.
  int get_distance(const Board& board) const;
  /// Returns the lexicographically first optimal solution, with the move letters sorted by `order`.
  std::string find_solution(const Board& board, const std::string& order = "udlr") const;

 private:
  /// Returns `tiles` after the move `letter`, or an empty string if the move is illegal.
  std::string apply_move(std::string tiles, char letter) const;

  Shape shape_;
  std::unordered_map<std::string, int> distances_;
  std::vector<Board> boards_;
};

/// Returns a uniformly random permutation, which may be unsolvable.
Board make_random_board(Shape shape, std::mt19937& engine);
/// Returns `board` after `move_count` random legal moves, which may undo each other.
Board apply_random_walk(Board board, int move_count, std::mt19937& engine);
/// Returns the packed tiles of `boards`, for constructing a BoardSpan.
std::vector<Tile> concatenate_tiles(const std::vector<Board>& boards);
/// Returns true if `moves` are legal and transform `board` into `goal`.
bool is_solution(Board board, const MoveSequence& moves, const Board& goal);

/// Formats `board` with the given separators.
std::string join_tiles(const Board& board, const std::string& tile_separator,
                       const std::string& row_separator, const std::string& blank_symbol = "0");

/// Returns the table file of `recipe`, compressed as by slidebase-gen.
Bytes make_table_bytes(const Recipe& recipe);

/// Returns a complete `bits` table file with fixed-size frames, as used for the largest tables.
Bytes make_fixed_frame_bytes(const Board& goal);

/// A decoded table file. Tests modify `header` or `array` to make a corrupt file with valid
/// checksums.
struct TableFileEditor {
  explicit TableFileEditor(const Bytes& file);

  /// Returns a file with one data frame: `replacement_frame` if not empty, or else `array`
  /// uncompressed.
  Bytes serialize(const Bytes& replacement_frame = {}) const;

  TableHeader header;
  Bytes array;  ///< The decompressed table entries.
};

/// Recomputes the checksum of the header of `file`.
void update_header_checksum(Bytes& file);

Bytes read_file(const std::string& path);
void write_file(const std::string& path, const Bytes& bytes);

/// A new, empty directory with a non-ASCII name. The destructor removes the directory recursively.
class TempDirectory {
 public:
  TempDirectory();
  TempDirectory(const TempDirectory&) = delete;
  TempDirectory& operator=(const TempDirectory&) = delete;
  ~TempDirectory();

  std::string get_path() const { return path_; }
  std::string operator/(const std::string& name) const { return join_path(path_, name); }
  /// Returns the sorted names of the directory's entries.
  std::vector<std::string> list_names() const;

 private:
  std::string path_;
};

}  // namespace slidebase::testing
