/* The C API of slidebase: optimal solutions of sliding-tile puzzles.
 *
 * A slidebase_table is the fastest interface for sizes that have a complete table. A
 * slidebase_solver supports every size and query. A board is an array of tiles in row-major order,
 * one byte each, with 0 for the blank. Moves are the blank's, as the letters u, d, l and r. Paths
 * are UTF-8. Tables are thread-safe. No function prints, exits or throws, and none starts a thread
 * unless the option "threads" requests it. */
#ifndef SLIDEBASE_H
#define SLIDEBASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define SLIDEBASE_API __attribute__((visibility("default")))
#else
#define SLIDEBASE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The distance of a board that cannot reach the goal. It is a result, not an error. */
#define SLIDEBASE_UNSOLVABLE (-1)
/* The buffer size for any solution and its null terminator, if the table has the metric single and
 * a goal with no duplicate tile and no ?. slidebase_moves_size supports every table. */
#define SLIDEBASE_MOVES_SIZE 251

/* The numeric values are stable across releases. */
typedef enum slidebase_status {
  SLIDEBASE_OK = 0,
  SLIDEBASE_BAD_INPUT = 1,   /* An invalid board, goal or option, or a null pointer. */
  SLIDEBASE_IO = 2,          /* The file could not be read. */
  SLIDEBASE_DAMAGED = 3,     /* The table is truncated or corrupt. */
  SLIDEBASE_UNSUPPORTED = 4, /* The table needs a newer release. */
  SLIDEBASE_MISMATCH = 5,    /* The table is for another size or goal. */
  SLIDEBASE_LIMIT = 6,       /* The request exceeds a time, memory or size limit. */
  SLIDEBASE_CANCELLED = 7,
  SLIDEBASE_NO_MEMORY = 8,
  SLIDEBASE_SHORT_BUFFER = 9,
  SLIDEBASE_INTERNAL = 10
} slidebase_status;

typedef struct slidebase_table slidebase_table;

SLIDEBASE_API const char* slidebase_version(void);
/* Returns a static description of `status`. */
SLIDEBASE_API const char* slidebase_status_message(slidebase_status status);
/* Returns the message of this thread's last failed call. The next failure overwrites it. */
SLIDEBASE_API const char* slidebase_last_error(void);

/* The next four functions set *table to a handle for slidebase_close to free, or to null on
 * failure. `goal` is "last", "first", "snail" or the text of a board. */
SLIDEBASE_API slidebase_status slidebase_open(const char* path, slidebase_table** table);
/* Opens a copy of the `size` bytes of a table file. */
SLIDEBASE_API slidebase_status slidebase_open_memory(const void* bytes, size_t size,
                                                     slidebase_table** table);
/* Generates a table of up to 14 cells in memory. */
SLIDEBASE_API slidebase_status slidebase_generate(int rows, int cols, const char* goal,
                                                  slidebase_table** table);
/* Shares the data of `from` for another `goal`, which must have the blank on the same cell. The two
 * handles may be closed in either order. */
SLIDEBASE_API slidebase_status slidebase_with_goal(const slidebase_table* from, const char* goal,
                                                   slidebase_table** table);
/* Does nothing if `table` is null. */
SLIDEBASE_API void slidebase_close(slidebase_table* table);

/* *radius is the maximum distance in the table's metric. Any output pointer may be null. */
SLIDEBASE_API slidebase_status slidebase_info(const slidebase_table* table, int* rows, int* cols,
                                              int* radius);
/* Sets *size to a buffer size, in bytes, that fits any solution from `table` and its null
 * terminator. A solution has one letter per tile moved, so in the metric multi it can have more
 * letters than its distance. */
SLIDEBASE_API slidebase_status slidebase_moves_size(const slidebase_table* table, size_t* size);

/* Parses `text`, a board of the table's size in any format, into `tiles` of capacity `cells`. */
SLIDEBASE_API slidebase_status slidebase_parse(const slidebase_table* table, const char* text,
                                               uint8_t* tiles, size_t cells);

SLIDEBASE_API slidebase_status slidebase_distance(const slidebase_table* table,
                                                  const uint8_t* tiles, size_t cells,
                                                  int* distance);
/* Writes an optimal solution, or "" for an unsolvable board, to the `size`-byte buffer `moves`.
 * Sets *distance even if the buffer is too short. */
SLIDEBASE_API slidebase_status slidebase_solve(const slidebase_table* table, const uint8_t* tiles,
                                               size_t cells, char* moves, size_t size,
                                               int* distance);
/* Writes every optimal first move to `moves` as a string. A `size` of 5 always suffices. */
SLIDEBASE_API slidebase_status slidebase_best_moves(const slidebase_table* table,
                                                    const uint8_t* tiles, size_t cells, char* moves,
                                                    size_t size, int* distance);

/* `tiles` has `count` contiguous boards of the table's size. On failure the output is undefined. */
SLIDEBASE_API slidebase_status slidebase_distance_batch(const slidebase_table* table,
                                                        const uint8_t* tiles, size_t count,
                                                        int* distances);
/* Writes solution i as a string at moves + i * stride. A `stride` of slidebase_moves_size always
 * suffices. Returns SLIDEBASE_SHORT_BUFFER if `stride` <= radius or a solution does not fit. */
SLIDEBASE_API slidebase_status slidebase_solve_batch(const slidebase_table* table,
                                                     const uint8_t* tiles, size_t count,
                                                     char* moves, size_t stride, int* distances);

/* A solver is not thread-safe. By default it generates small tables in memory on demand, and
 * accesses no file.
 *
 * `options` is null, or alternating names and values followed by null:
 * {"size", "4x4", "timeout", "2.5", NULL}. The names are the command line's, with _ for -. The
 * value of a flag is "true" or "false". */
typedef struct slidebase_solver slidebase_solver;

/* Sets *solver to a new handle, or to null on failure. If `table` is not null, the solver uses only
 * that table, and the caller may close the `table` handle at any time. */
SLIDEBASE_API slidebase_status slidebase_solver_create(const char* const* options,
                                                       const slidebase_table* table,
                                                       slidebase_solver** solver);
/* Does nothing if `solver` is null. */
SLIDEBASE_API void slidebase_solver_close(slidebase_solver* solver);
/* Makes the solver load and cache tables of any size in `directory`. Null selects the command
 * line's table directories. */
SLIDEBASE_API slidebase_status slidebase_solver_use_folder(slidebase_solver* solver,
                                                           const char* directory);
/* Sets *table to the complete table for the solver's size and goal. The caller closes it. */
SLIDEBASE_API slidebase_status slidebase_solver_table(slidebase_solver* solver,
                                                      slidebase_table** table);

/* Called periodically during long operations, with the completed `fraction`, if known, and the
 * `lower_bound` of a search. Returning 0 cancels the operation. Must not call the solver. */
typedef int (*slidebase_progress)(void* context, double fraction, int lower_bound);
SLIDEBASE_API void slidebase_solver_watch(slidebase_solver* solver, slidebase_progress progress,
                                          void* context);
/* Cancels the solver's running call, if any. Safe to call from any thread. */
SLIDEBASE_API void slidebase_solver_cancel(slidebase_solver* solver);

/* Runs the query that `question` names. `board` is text in any format.
 *   "solve", "distance", "hint", "count", "all", "solvable": `moves` must be null.
 *   "check", "apply", "shorten": `moves` is required.
 *   "draw": `moves` is optional, and the result is the field "svg".
 *   "scramble", "stats": `board` must be null. For "compare", `board` is optional.
 * `options` override the solver's for this call, and one that has no effect on the query is an
 * error. An aborted search returns SLIDEBASE_LIMIT, and its result has the fields "lower_bound" and
 * "upper_bound", or a scramble's boards found so far. */
SLIDEBASE_API slidebase_status slidebase_ask(slidebase_solver* solver, const char* question,
                                             const char* board, const char* moves,
                                             const char* const* options);
/* Like slidebase_ask, with the board as an array of `cells` tiles. */
SLIDEBASE_API slidebase_status slidebase_ask_tiles(slidebase_solver* solver, const char* question,
                                                   const int* tiles, size_t cells,
                                                   const char* moves, const char* const* options);

/* The next four functions read the last query's result. Returned pointers are valid until the next
 * query returns. `name` is a key of the command line's JSON: "moves", "best", "after.u". `index`
 * selects a list item, a board of a scramble or a row of a comparison, and is otherwise 0. A JSON
 * null counts as a value, and a non-integer number is stored as text. */
#define SLIDEBASE_NO_NUMBER INT64_MIN
SLIDEBASE_API size_t slidebase_field_count(const slidebase_solver* solver, const char* name);
/* Returns null if the value is absent or not text. */
SLIDEBASE_API const char* slidebase_field_text(const slidebase_solver* solver, const char* name,
                                               size_t index);
/* Returns SLIDEBASE_NO_NUMBER if the value is absent or not an integer. A boolean is 1 or 0. */
SLIDEBASE_API int64_t slidebase_field_number(const slidebase_solver* solver, const char* name,
                                             size_t index);
/* Returns the result as JSON lines: one object, or one per scrambled board or comparison row. */
SLIDEBASE_API const char* slidebase_json(const slidebase_solver* solver);

#ifdef __cplusplus
}
#endif

#endif
