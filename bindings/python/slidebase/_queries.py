"""Single-board queries, scrambles and statistics."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from . import _core
from ._types import Board, Depth, Grade, Hint, Moves, Options, Route, Trial

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack


def solve(board: Board, **options: Unpack[Options]) -> str | None:
    """Returns an optimal solution, such as "lluurddr", or None if `board` is unsolvable.

    With quick=True, returns a Route: a fast, possibly suboptimal solution for up to 10,000 cells.
    Otherwise an aborted search raises LimitError. See Options for the keywords.
    """
    return _core.solve(options, board)


def distance(board: Board, **options: Unpack[Options]) -> int:
    """Returns the length of an optimal solution, or -1 if `board` is unsolvable.

    An aborted search raises LimitError. See Options for the keywords.
    """
    return _core.distance(options, board)


def hint(board: Board, **options: Unpack[Options]) -> Hint:
    """Returns the distance, every optimal first move, and the distance after each legal move."""
    fields = _core.query(options, "hint", board, None)
    return tuple.__new__(Hint, (fields["distance"], fields["best"], fields["after"]))


def count(board: Board, **options: Unpack[Options]) -> int:
    """Returns the number of optimal solutions: 1 for the goal, 0 for an unsolvable board."""
    return int(_core.query(options, "count", board, None)["count"])


def solve_all(board: Board, limit: int | None = None, **options: Unpack[Options]) -> list[str]:
    """Returns all optimal solutions in move order, or only the first `limit`."""
    return list(_core.query({"limit": limit, **options}, "all", board, None)["solutions"])


def solvable(board: Board, **options: Unpack[Options]) -> bool:
    """Returns true if the goal is reachable. Runs no search; accepts up to 1,000,000 cells."""
    return bool(_core.query(options, "solvable", board, None)["solvable"])


def check(
    board: Board,
    moves: Moves,
    *,
    any_length: bool = False,
    steps: bool = False,
    **options: Unpack[Options],
) -> Grade:
    """Grades `moves` by replaying them. moves=None claims that `board` is unsolvable.

    With `any_length`, any attempt that reaches the goal passes. With `steps`, the grade includes
    the distance after each move.
    """
    flags = {"any_length": bool(any_length), "steps": bool(steps)}
    return Grade.of(_core.query({**flags, **options}, "check", board, moves))


def apply(board: Board, moves: Moves, *, undo: bool = False, **options: Unpack[Options]) -> str:
    """Returns the board after `moves` or, with `undo`, before. Illegal moves raise ValueError."""
    return str(_core.query({"undo": bool(undo), **options}, "apply", board, moves)["result"])


def shorten(board: Board, moves: Moves, **options: Unpack[Options]) -> Route:
    """Returns an equivalent move sequence of equal or shorter length.

    The result is optimal up to 16 cells.
    """
    return cast(Route, Route.of(_core.query(options, "shorten", board, moves)))


def _make_sample_options(
    n: int, depth: Depth | None, unsolvable: bool, seed: int | None
) -> dict[str, Any]:
    if isinstance(depth, range) and depth.step == 1:
        depth = (depth.start, depth.stop - 1)
    if isinstance(depth, tuple | list):
        depth = "-".join(map(str, depth))
    return {"n": n, "depth": depth, "unsolvable": bool(unsolvable), "seed": seed}


def scramble(
    n: int = 1,
    *,
    depth: Depth | None = None,
    unsolvable: bool = False,
    seed: int | None = None,
    each: bool = False,
    as_moves: bool = False,
    **options: Unpack[Options],
) -> list[str]:
    """Returns `n` distinct boards, sampled uniformly from all boards or from those at `depth`.

    `depth` is a distance, a range such as (10, 20), or "max". A `seed` yields the same boards as on
    the command line. With `as_moves`, each item is the moves from the goal to a board. With `each`,
    there are up to `n` boards per depth. With quick=True, sampling at a depth is much faster, but
    not uniform. LimitError.found has the partial result.
    """
    found: list[str] = []
    sample_options = _make_sample_options(n, depth, unsolvable, seed)
    try:
        _core.scramble(
            {**sample_options, "each": bool(each), "as_moves": bool(as_moves), **options}, found
        )
    except _core.LimitError as error:
        error.found = found
        raise
    return found


def scramble_array(
    n: int = 1,
    *,
    depth: Depth | None = None,
    unsolvable: bool = False,
    seed: int | None = None,
    each: bool = False,
    **options: Unpack[Options],
) -> NDArray[np.integer[Any]]:
    """Returns the boards of scramble() as an array of shape (n, rows, cols).

    The dtype is uint8 up to 100 cells. LimitError.found has the partial result as such an array.
    """
    import numpy as np

    samples: list[tuple[Any, int, int]] = []

    def to_array() -> NDArray[np.integer[Any]]:
        [(tiles, rows, cols)] = samples
        return np.asarray(tiles).reshape(-1, rows, cols)

    sample_options = _make_sample_options(n, depth, unsolvable, seed)
    try:
        _core.scramble_tiles({**sample_options, "each": bool(each), **options}, samples)
    except _core.LimitError as error:
        error.found = to_array() if samples else []
        raise
    return to_array()


def compare(
    boards: Iterable[Board] | None = None,
    *,
    n: int = 100,
    depth: Depth | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> list[Trial]:
    """Returns each algorithm's mean node count, effective branching factor and time, by distance.

    Without `boards`, samples `n` boards per depth, by default at 2, 4, ..., 24. method= and
    heuristic= select the algorithms. pandas.DataFrame accepts the result.
    """
    if isinstance(boards, str | bytes):
        boards = [boards]
    sample_options = _make_sample_options(n, depth, False, seed)
    rows = _core.query_batch({**sample_options, **options}, "compare", boards, None, None)
    return [Trial(**row) for row in rows]


def stats(depth: int | None = None, **options: Unpack[Options]) -> dict[str, Any]:
    """Returns the JSON fields of `slidebase stats`; "counts" has the board count per distance.

    Without `depth`, the fields include "radius", "mean" and "hardest". With `depth`, counts only up
    to that distance, and needs no complete table.
    """
    return _core.query_batch({"depth": depth, **options}, "stats", None, None, None)[0]
