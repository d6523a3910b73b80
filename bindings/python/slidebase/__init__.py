"""Optimal solutions of sliding-tile puzzles.

A board is text in any format, bytes, a sequence of tiles or of rows, an array, or a pandas Series
or DataFrame. Every function takes its command's options as keywords; see Options. An invalid board,
and an option that has no effect on the function, raise ValueError. A search for a single board that
exceeds a limit raises LimitError.
"""

from ._batches import distances, grades, hints, solutions
from ._core import LimitError, TableError, __version__
from ._pictures import Picture, draw
from ._queries import (
    apply,
    check,
    compare,
    count,
    distance,
    hint,
    scramble,
    scramble_array,
    shorten,
    solvable,
    solve,
    solve_all,
    stats,
)
from ._table import Table
from ._types import Grade, Hint, Options, Route, Step, Trial, Unknown

__all__ = [
    "Grade",
    "Hint",
    "LimitError",
    "Options",
    "Picture",
    "Route",
    "Step",
    "Table",
    "TableError",
    "Trial",
    "Unknown",
    "__version__",
    "apply",
    "check",
    "compare",
    "count",
    "distance",
    "distances",
    "draw",
    "grades",
    "hint",
    "hints",
    "scramble",
    "scramble_array",
    "shorten",
    "solutions",
    "solvable",
    "solve",
    "solve_all",
    "stats",
]
