"""Batch queries. Only distances() and solutions() need NumPy."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, Any

from . import _core
from ._types import Board, Boards, Grade, Hint, Moves, Options, Unknown

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

MAX_PACKED_CELLS = 100


def _is_missing(value: Any) -> bool:
    """Returns true for None, NaN, pandas.NA and pandas.NaT."""
    if isinstance(value, Real):
        return bool(value != value)
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT))


def _normalize_missing(values: Iterable[Any]) -> list[Any]:
    return [None if _is_missing(value) else value for value in values]


def read_data_frame(frame: Any, columns: str) -> tuple[Any, Any, Any, Any]:
    """Returns the lists (boards, goals, moves, ids) from the rows of `frame`."""
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return _core.parse_data_frame(list(map(str, frame.columns)), rows, columns)


def require_one_per_board(boards: list[Any], **lists: list[Any] | None) -> None:
    for name, items in lists.items():
        if items is not None and len(items) != len(boards):
            raise ValueError(
                f"expected {len(boards)} {name}, one per board, but found {len(items)}"
            )


def _read_batch(boards: Any, goals: Any, columns: str) -> tuple[list[Any], Any, Any]:
    """Returns the boards, their goals or None, and a DataFrame's moves or None."""
    if isinstance(boards, str | bytes):
        raise ValueError("boards must be a list, an array, a Series or a DataFrame, not text")
    if isinstance(goals, str | bytes):
        raise ValueError("goals= takes a goal for each board, and goal= one for all")
    if not isinstance(columns, str):
        raise TypeError('the columns must be text, like "board=A,goal=B"')
    moves = None
    if hasattr(boards, "columns"):
        boards, frame_goals, moves, _ = read_data_frame(boards, columns)
        goals = frame_goals if goals is None else goals
    boards = [] if boards is None else list(boards)
    goals = None if goals is None else _normalize_missing(goals)
    require_one_per_board(boards, goals=goals)
    return boards, goals, moves


def _run_batch_query(
    command: str, boards: Any, goals: Any, columns: str, options: Options
) -> list[dict[str, Any]]:
    boards, goals, _ = _read_batch(boards, goals, columns)
    return _core.query_batch(options, command, boards, goals, None)


def _to_tile_array(boards: Any) -> NDArray[np.uint8] | None:
    """Returns `boards` as a uint8 array for the fast path, or None if they need the parser."""
    import numpy as np

    try:
        array = np.asarray(boards)
    except ValueError:  # The boards differ in size.
        return None
    is_numeric = array.dtype.kind in "iuf" and array.ndim in (2, 3)
    if not is_numeric or array[:1].size > MAX_PACKED_CELLS or hasattr(boards, "columns"):
        return None
    if array.size and array.max() == array[0].size:  # The cell count denotes the blank.
        return None
    if array.dtype == np.uint8:
        return np.ascontiguousarray(array)
    with np.errstate(invalid="ignore"):
        tiles = array.astype(np.uint8, order="C")
    is_blank = array == -1
    if is_blank.any() and not array.all():  # The tiles may be numbered from 0.
        return None
    tiles[is_blank] = 0
    return tiles if ((tiles == array) | is_blank).all() else None


def distances(
    boards: Boards,
    *,
    goals: Iterable[Board] | None = None,
    columns: str = "",
    **options: Unpack[Options],
) -> NDArray[np.intc]:
    """Returns the distance of each board, or -1 for an unsolvable board.

    `boards` is an array of shape (n, cells) or (n, rows, cols), which is the fastest; a list or a
    Series of boards in any format; or a DataFrame, whose columns are detected as in a CSV file or
    named as in columns="board=A,goal=B". `goals` has one goal per board.

    An aborted search yields its negated lower bound, which is below -1, and a RuntimeWarning.
    """
    import numpy as np

    tiles = _to_tile_array(boards) if goals is None else None
    if tiles is None:
        results = _run_batch_query("distance", boards, goals, columns, options)
        out = np.array(
            [
                -fields["lower_bound"] if fields["distance"] is None else fields["distance"]
                for fields in results
            ],
            np.intc,
        )
    else:
        _core.distances(options, tiles, out := np.empty(len(tiles), np.intc))
    if out.min(initial=0) < -1:
        warnings.warn(
            "some searches exceeded a limit; their entries are negated lower bounds",
            RuntimeWarning,
            stacklevel=2,
        )
    return out


def _format_solution(fields: dict[str, Any]) -> str:
    if "moves" not in fields:
        return f"unknown: at least {fields['lower_bound']}"
    return str(fields["moves"]) if fields["solvable"] else "unsolvable"


def solutions(
    boards: Boards,
    *,
    goals: Iterable[Board] | None = None,
    columns: str = "",
    **options: Unpack[Options],
) -> NDArray[np.bytes_]:
    """Returns bytes for each board: an optimal solution, b"unsolvable" or b"unknown: at least 57".

    With quick=True the solutions may be suboptimal. See distances() for the arguments.
    """
    import numpy as np

    tiles = _to_tile_array(boards) if goals is None and not options.get("quick") else None
    if tiles is None:
        return np.array(
            list(map(_format_solution, _run_batch_query("solve", boards, goals, columns, options))),
            np.bytes_,
        )
    width = 32 if tiles[:1].size <= 9 else 128
    long_texts = _core.solutions(options, tiles, rows := np.zeros((len(tiles), width), np.uint8))
    texts = rows.view(f"S{width}")[:, 0]
    if long_texts:
        texts = texts.astype(f"S{max(map(len, long_texts.values()))}")
        texts[list(long_texts)] = list(long_texts.values())
    return texts


def hints(
    boards: Boards,
    *,
    goals: Iterable[Board] | None = None,
    columns: str = "",
    **options: Unpack[Options],
) -> list[Hint | Unknown]:
    """Returns a Hint for each board, or Unknown if its search was aborted.

    Both types have the same fields, so pandas.DataFrame accepts the result. See distances() for
    the arguments.
    """
    return [
        Unknown(fields["lower_bound"], fields.get("upper_bound"))
        if fields["distance"] is None
        else Hint(fields["distance"], fields["best"], fields["after"])
        for fields in _run_batch_query("hint", boards, goals, columns, options)
    ]


def grades(
    boards: Boards,
    moves: Iterable[Moves] | None = None,
    *,
    goals: Iterable[Board] | None = None,
    columns: str = "",
    any_length: bool = False,
    steps: bool = False,
    **options: Unpack[Options],
) -> list[Grade]:
    """Returns a Grade for each board's attempt, taken from `moves` or from a DataFrame's column.

    An unparsable attempt gets the verdict "error". A missing attempt (None, NaN or pandas.NA) never
    passes; the text "unsolvable" claims that a board is unsolvable. See distances() and check() for
    the other arguments.
    """
    boards, goals, frame_moves = _read_batch(boards, goals, columns)
    if moves is None and frame_moves is None:
        raise ValueError("grades() needs moves=, or a DataFrame with a moves column")
    attempts = _normalize_missing(frame_moves if moves is None else moves)
    require_one_per_board(boards, attempts=attempts)
    flags = {"any_length": bool(any_length), "steps": bool(steps)}
    attempt_texts = ["" if attempt is None else attempt for attempt in attempts]
    results = _core.query_batch({**flags, **options}, "check", boards, goals, attempt_texts)
    for attempt, fields in zip(attempts, results, strict=True):
        if attempt is None and not fields["solvable"]:
            fields["error"] = 'the answer is missing; for an unsolvable board, write "unsolvable"'
        elif attempt is None and fields["passed"]:
            fields["error"] = 'the answer is missing; for a solved board, write "" or 0'
    return list(map(Grade.of, results))
