#pragma once

#include <nanobind/ndarray.h>

#include "solver_cache.hpp"

/// The queries of slidebase._core. Each converts its arguments to a Request, and the results to
/// Python objects. Each requires the GIL, and releases it while the solver runs.
namespace slidebase::python {

/// An ErrorCode::limit from a search for one board, with the bounds of the board's distance.
struct SearchLimitError : Error {
  explicit SearchLimitError(const DistanceResult& result)
      : Error(make_limit_error(result)),
        lower_bound(result.distance),
        upper_bound(result.upper_bound) {}

  int lower_bound;
  int upper_bound;  ///< 0 if no solution is known.
};

int query_distance(SolverLease& lease, nb::handle board);
/// Returns the moves as a str or, with Options::quick, as a Route. Returns None if unsolvable.
nb::object query_solution(SolverLease& lease, nb::handle board);
/// Returns the fields of the command line's JSON. Throws if the search aborts.
nb::object query_fields(SolverLease& lease, nb::handle board, nb::handle moves);
/// Returns the fields of each result; an aborted search yields bounds and does not throw. `boards`
/// is None for a request without boards. `goals` and `moves` are None or have one item per board.
/// An unparsable attempt is treated as empty, and its result gets the field "error".
nb::list query_batch(SolverLease& lease, nb::handle boards, nb::handle goals, nb::handle moves);

/// Returns SVG text. `goals`, `moves` and `titles` are None or have one item per board.
std::string draw(SolverLease& lease, nb::handle boards, nb::handle goals, nb::handle moves,
                 nb::handle titles);

/// Appends each board, or its moves, to `samples` as text. On Error, keeps the partial result.
void scramble(SolverLease& lease, nb::list samples);
/// Like scramble(), but appends one tuple: (tiles of all boards, row count, column count).
void scramble_tiles(SolverLease& lease, nb::list samples);

/// Boards with the dimensions (boards, cells) or (boards, rows, columns).
using TileArray = nb::ndarray<const Tile, nb::c_contig, nb::device::cpu>;
using DistanceArray = nb::ndarray<int, nb::ndim<1>, nb::c_contig>;
using TextArray = nb::ndarray<std::uint8_t, nb::ndim<2>, nb::c_contig>;

/// Writes one element of `out` per board, as Solver::distances() does.
void fill_distances(SolverLease& lease, const TileArray& tiles, const DistanceArray& out);
/// Writes one solution per row of the zero-initialized `out`. Returns the solutions that are longer
/// than a row, keyed by board index.
nb::dict fill_solutions(SolverLease& lease, const TileArray& tiles, const TextArray& out);

}  // namespace slidebase::python
