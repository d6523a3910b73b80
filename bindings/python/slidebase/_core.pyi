from typing import Any

from typing_extensions import Unpack

from ._types import Board, Encoding, Moves, Options, Path, Size

__version__: str

class TableError(Exception):
    """A table is damaged, too new, or for another size or goal."""

class LimitError(Exception):
    """A search gave up, or the job is past a stated limit."""

class Handle:
    @staticmethod
    def open(path: Path, /) -> Handle: ...
    @staticmethod
    def generate(
        size: Size | None,
        goal: Board,
        encoding: Encoding | None,
        path: Path | None,
        threads: int,
        /,
    ) -> Handle: ...
    def describe(self) -> tuple[str, str, Encoding, int, int, list[int]]: ...

def solve(board: Board, **options: Unpack[Options]) -> str | None: ...
def distance(board: Board, **options: Unpack[Options]) -> int: ...
def count(board: Board, **options: Unpack[Options]) -> int: ...
def solve_all(board: Board, limit: int | None = None, **options: Unpack[Options]) -> list[str]: ...
def hint(board: Board, **options: Unpack[Options]) -> tuple[Any, ...]: ...
def check(
    board: Board, moves: Moves, any_length: bool, **options: Unpack[Options]
) -> tuple[Any, ...]: ...
def scramble(
    count: int,
    depth: str | None,
    unsolvable: bool,
    seed: int,
    as_bytes: bool,
    **options: Unpack[Options],
) -> tuple[Any, int, int]: ...
def distances(tiles: Any, out: Any, **options: Unpack[Options]) -> None: ...
def solutions(tiles: Any, out: Any, **options: Unpack[Options]) -> bool: ...
