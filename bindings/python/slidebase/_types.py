"""The types of slidebase's arguments and results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Literal, NamedTuple, Protocol, TypedDict


class Array(Protocol):
    def tolist(self) -> Any: ...


class PandasObject(Protocol):
    def to_numpy(self) -> Any: ...


Board = (
    str
    | bytes
    | PandasObject
    | Sequence[int | str | None]
    | Sequence[Sequence[int | str | None]]
    | Array
)
Boards = Iterable[Board] | Array | PandasObject
Moves = str | bytes | Sequence[str] | Sequence[int] | Array | None
Size = str | int | tuple[int, int]
Path = str | PathLike[str]
Depth = int | str | tuple[int, int] | list[int] | range
Encoding = Literal["moves", "bits", "patterns", "thirds", "colours"]
Metric = Literal["single", "multi"]
TableDescription = tuple[str, str, Encoding, int, int, list[int], Metric, int]
"""(size, goal, encoding, state count, radius, counts per distance, metric, file bytes)"""


class Options(TypedDict, total=False):
    """The keywords of every function. `slidebase COMMAND --help` lists those that a command takes.

    goal: "last" (the default), "first", "snail", "row", "fringe" or a board.
    size: Rows by columns, as "4x3" or (4, 3). By default it comes from the board, or is 3x3.
    metric: "single" (the default), or "multi" if a move slides a line of tiles.
    direction: Whether a move names the motion of the "blank" (the default) or of the "tile".
    notation: "letters" (the default), "counts", "words" or "tiles".
    order: Of several shortest solutions, selects the first in this order. The default is "udlr".
    method: "auto" (the default), "table", "bfs", "bibfs", "astar" or "idastar".
    heuristic: "misplaced", "manhattan", "conflict" (the default) or "pattern".
    timeout: The time limit per board, in seconds. The default is 60.
    threads: The thread count. The default is one per core.
    memory: The memory limit, in bytes or as text such as "8G".
    quick: Solves fast but possibly suboptimally, or scrambles fast but not uniformly.
    effort: From 1 to 9. A higher effort makes quick solutions shorter. The default is 5.
    table: A Table, or the path of a table file.
    """

    goal: Board
    size: Size
    metric: Metric
    direction: Literal["blank", "tile"]
    notation: Literal["letters", "counts", "words", "tiles"]
    order: str
    method: Literal["auto", "table", "bfs", "bibfs", "astar", "idastar"]
    heuristic: Literal["misplaced", "manhattan", "conflict", "pattern"]
    timeout: float
    threads: int
    memory: int | str
    quick: bool
    effort: int
    table: Any


class Route(str):
    """A move sequence that may be suboptimal.

    length: The number of moves in the metric.
    lower_bound: A proven lower bound on the optimal length.
    optimal: True if `length` equals `lower_bound`.
    """

    length: int
    lower_bound: int
    optimal: bool

    @staticmethod
    def of(fields: dict[str, Any]) -> Route | None:
        """Builds a Route from a result's JSON fields. Returns None for an unsolvable board."""
        if fields["moves"] is None:
            return None
        route = Route(fields["moves"])
        route.length = fields["length"]
        route.lower_bound = fields["lower_bound"]
        route.optimal = fields["optimal"]
        return route


class _MissingHint(NamedTuple):
    distance: None = None
    best: None = None
    after: None = None


class Unknown(_MissingHint):
    """The entry of hints() for a board whose search was aborted.

    It has the fields of a Hint, all None. The bounds are attributes, and not fields of the tuple.
    """

    lower_bound: int
    upper_bound: int | None
    """The length of a known solution, if any."""

    def __new__(cls, lower_bound: int, upper_bound: int | None) -> Unknown:
        unknown = super().__new__(cls)
        unknown.lower_bound, unknown.upper_bound = lower_bound, upper_bound
        return unknown

    def __reduce__(self) -> tuple[type[Unknown], tuple[int, int | None]]:
        return Unknown, (self.lower_bound, self.upper_bound)

    def __repr__(self) -> str:
        return f"Unknown(lower_bound={self.lower_bound}, upper_bound={self.upper_bound})"


class Hint(NamedTuple):
    """A board's distance, its optimal first moves, and the distance after each legal move."""

    distance: int
    """-1 if the board is unsolvable."""
    best: list[str]
    after: dict[str, int]


class Step(NamedTuple):
    """One move of an attempt."""

    move: str
    distance: int | None
    """The distance after the move, or None if the search was aborted."""
    wasted: bool


class Trial(NamedTuple):
    """One algorithm's statistics at one distance.

    The means are None if the search was aborted at this distance or a smaller distance.
    """

    distance: int
    boards: int
    method: str
    heuristic: str | None
    nodes: float | None
    branching: float | None
    seconds: float | None


class Grade(NamedTuple):
    """The result of replaying an attempt. Its truth value is `passed`.

    verdict: As in `slidebase check`. Only grades() returns "error", for an unparsable attempt.
    distance, remaining: The distance before and after the attempt, or None if it is unknown.
    length: The attempt's move count, or None for the verdict "error".
    first_wasted, illegal_move: 1-based move numbers, or None.
    text: The line that `slidebase check` prints, or the reason for an error.
    steps: With steps=True, the moves that were applied.
    """

    verdict: Literal["optimal", "longer", "solved", "unfinished", "illegal", "unsolvable", "error"]
    passed: bool
    distance: int | None
    length: int | None
    remaining: int | None
    first_wasted: int | None
    illegal_move: int | None
    text: str
    steps: list[Step] | None = None

    def __bool__(self) -> bool:
        return self.passed

    @staticmethod
    def of(fields: dict[str, Any]) -> Grade:
        """Builds a Grade from the JSON fields of a check result. Modifies `fields`."""
        if "error" in fields:
            text = f"error: {fields['error']}"
            return Grade("error", False, fields["distance"], None, None, None, None, text)
        if not fields["solvable"]:
            fields["remaining"] = -1
        if "steps" in fields:
            wasted = set(fields["wasted"])
            moves = enumerate(zip(fields["played"], fields["steps"], strict=True), 1)
            fields["steps"] = [Step(*move, move_number in wasted) for move_number, move in moves]
        return Grade._make(map(fields.get, Grade._fields))
