// The status and slidebase_table functions of the C API.

#include <algorithm>

#include "error_handling.hpp"
#include "slidebase/text.hpp"
#include "util/string_format.hpp"

using namespace slidebase;
using namespace slidebase::c;

namespace {

// Per thread, like errno. A fixed-size array, so that reporting an error never allocates.
thread_local std::array<char, 512> last_error;  // NOLINT(*-non-const-global-variables)

Board to_board(const slidebase_table* handle, const uint8_t* tiles, size_t cell_count) {
  if (!handle->table.get_goal().has_duplicates())
    return {handle->table.get_shape(), std::span(tiles, cell_count)};
  return Board::make_with_duplicates(handle->table.get_shape(),
                                     std::vector<int>(tiles, tiles + cell_count));
}

BoardSpan to_board_span(const slidebase_table* handle, const uint8_t* tiles, size_t board_count) {
  const Shape shape = handle->table.get_shape();
  return {shape,
          {tiles, board_count * shape.get_cell_count()},
          handle->table.get_goal().has_duplicates()};
}

slidebase_status report_short_buffer(size_t actual_bytes, size_t required_bytes) {
  const std::string message =
      str_cat("the buffer has ", actual_bytes, " bytes, but needs ", required_bytes);
  return set_last_error(SLIDEBASE_SHORT_BUFFER, message.c_str());
}

/// Writes `sequence` as a null-terminated string. `buffer` is unchanged if it is too short.
slidebase_status copy_moves(const MoveSequence& sequence, char* buffer, size_t buffer_size) {
  if (static_cast<size_t>(sequence.size()) >= buffer_size)
    return report_short_buffer(buffer_size, sequence.size() + 1);
  // write_letters() is faster, but needs padding after the last letter.
  if (sequence.get_letter_buffer_size() <= buffer_size) {
    *sequence.write_letters(buffer) = '\0';
  } else {
    for (const Move move : sequence) *buffer++ = to_letter(move);
    *buffer = '\0';
  }
  return SLIDEBASE_OK;
}

}  // namespace

slidebase_status slidebase::c::set_last_error(slidebase_status status, const char* message) {
  const std::string_view text = message != nullptr ? message : slidebase_status_message(status);
  last_error[text.copy(last_error.data(), last_error.size() - 1)] = '\0';
  return status;
}

const char* slidebase_version(void) { return SLIDEBASE_VERSION; }

const char* slidebase_status_message(slidebase_status status) {
  switch (status) {
    case SLIDEBASE_OK: return "no error";
    case SLIDEBASE_BAD_INPUT: return "bad input";
    case SLIDEBASE_IO: return "a file could not be read";
    case SLIDEBASE_DAMAGED: return "the table is damaged";
    case SLIDEBASE_UNSUPPORTED: return "the table needs a newer slidebase";
    case SLIDEBASE_MISMATCH: return "the table is for another size or goal";
    case SLIDEBASE_LIMIT: return "a time, memory or size limit was reached";
    case SLIDEBASE_CANCELLED: return "the call was cancelled";
    case SLIDEBASE_NO_MEMORY: return "out of memory";
    case SLIDEBASE_SHORT_BUFFER: return "the buffer is too short";
    default: return "an internal error";
  }
}

const char* slidebase_last_error(void) { return last_error.data(); }

slidebase_status slidebase_open(const char* path, slidebase_table** table) {
  return create_handle(table, [&] { return Table::open(path, {kOneThread}); }, path);
}

slidebase_status slidebase_open_memory(const void* bytes, size_t size, slidebase_table** table) {
  const auto* data = static_cast<const uint8_t*>(bytes);
  return create_handle(
      table, [&] { return Table::from_bytes({data, data + size}, {kOneThread}); }, bytes);
}

slidebase_status slidebase_generate(int rows, int cols, const char* goal, slidebase_table** table) {
  return create_handle(
      table,
      [&] { return generate(Recipe(GoalSpec::parse(goal).to_board({rows, cols})), {kOneThread}); },
      goal);
}

slidebase_status slidebase_with_goal(const slidebase_table* from, const char* goal,
                                     slidebase_table** table) {
  return create_handle(
      table,
      [&] {
        return from->table.with_goal(GoalSpec::parse(goal).to_board(from->table.get_shape()));
      },
      from, goal);
}

void slidebase_close(slidebase_table* table) { delete table; }

slidebase_status slidebase_info(const slidebase_table* table, int* rows, int* cols, int* radius) {
  return translate_exceptions(
      [&] {
        if (rows != nullptr) *rows = table->table.get_shape().get_row_count();
        if (cols != nullptr) *cols = table->table.get_shape().get_column_count();
        if (radius != nullptr) *radius = table->table.get_info().radius;
      },
      table);
}

slidebase_status slidebase_moves_size(const slidebase_table* table, size_t* size) {
  return translate_exceptions(
      [&] {
        const TableInfo& info = table->table.get_info();
        const Shape shape = table->table.get_shape();
        const size_t max_letters_per_move =
            info.metric == Metric::multi
                ? std::max(shape.get_row_count(), shape.get_column_count()) - 1
                : 1;
        *size = static_cast<size_t>(info.radius) * max_letters_per_move + 1;
      },
      table, size);
}

slidebase_status slidebase_parse(const slidebase_table* table, const char* text, uint8_t* tiles,
                                 size_t cells) {
  return translate_exceptions(
      [&] {
        const Board board = parse_board(text, {table->table.get_shape(), /*default_shape=*/{},
                                               table->table.get_goal().has_duplicates()});
        if (board.tiles().size() > cells) return report_short_buffer(cells, board.tiles().size());
        std::copy(board.tiles().begin(), board.tiles().end(), tiles);
        return SLIDEBASE_OK;
      },
      table, text, tiles);
}

slidebase_status slidebase_distance(const slidebase_table* table, const uint8_t* tiles,
                                    size_t cells, int* distance) {
  return translate_exceptions([&] { *distance = table->table.distance(std::span(tiles, cells)); },
                              table, tiles, distance);
}

slidebase_status slidebase_solve(const slidebase_table* table, const uint8_t* tiles, size_t cells,
                                 char* moves, size_t size, int* distance) {
  return translate_exceptions(
      [&] {
        const std::optional<MoveSequence> solution =
            table->table.solve(to_board(table, tiles, cells));
        *distance =
            solution ? solution->count_moves(table->table.get_info().metric) : SLIDEBASE_UNSOLVABLE;
        return copy_moves(solution.value_or(MoveSequence()), moves, size);
      },
      table, tiles, moves, distance);
}

slidebase_status slidebase_best_moves(const slidebase_table* table, const uint8_t* tiles,
                                      size_t cells, char* moves, size_t size, int* distance) {
  return translate_exceptions(
      [&] {
        if (table->table.get_info().metric == Metric::multi)
          return set_last_error(
              SLIDEBASE_MISMATCH,
              "slidebase_best_moves needs the metric single; query a solver for \"hint\"");
        const HintResult hint = table->table.hint(to_board(table, tiles, cells));
        *distance = hint.distance;
        MoveSequence best_moves;
        for (const Move move : kMoves) {
          if (hint.is_optimal_move(move)) best_moves.push_back(move);
        }
        return copy_moves(best_moves, moves, size);
      },
      table, tiles, moves, distance);
}

slidebase_status slidebase_distance_batch(const slidebase_table* table, const uint8_t* tiles,
                                          size_t count, int* distances) {
  return translate_exceptions(
      [&] {
        table->table.distances(to_board_span(table, tiles, count), {distances, count},
                               {kOneThread});
      },
      table, tiles, distances);
}

slidebase_status slidebase_solve_batch(const slidebase_table* table, const uint8_t* tiles,
                                       size_t count, char* moves, size_t stride, int* distances) {
  return translate_exceptions(
      [&] {
        const auto radius = static_cast<size_t>(table->table.get_info().radius);
        if (stride <= radius) return report_short_buffer(stride, radius + 1);
        const BoardSpan boards = to_board_span(table, tiles, count);
        // Solves in blocks of up to 256 boards, so that memory use is independent of `count`.
        std::vector<SolveResult> results(std::min<size_t>(count, 256));
        for (size_t first_index = 0; first_index < count; first_index += results.size()) {
          const BoardSpan block = boards.slice(first_index, results.size());
          table->table.solve(block, results, /*order=*/{}, {kOneThread});
          for (size_t i = 0; i < block.size(); ++i, moves += stride) {
            *distances++ = results[i].distance;
            if (copy_moves(results[i].moves, moves, stride) != SLIDEBASE_OK)
              return SLIDEBASE_SHORT_BUFFER;
          }
        }
        return SLIDEBASE_OK;
      },
      table, tiles, moves, distances);
}
