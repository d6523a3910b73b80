"""Boards, solutions and worksheets as SVG."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _core
from ._batches import read_data_frame, require_one_per_board
from ._types import Board, Boards, Moves, Options, Path

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Picture(str):
    """The text of an SVG file, which a notebook displays as an image."""

    def _repr_svg_(self) -> str:
        return str(self)

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes the SVG to `path` atomically.

        Raises OSError if `path` exists and is not a writable slidebase picture, unless `force`.
        """
        _core.save_picture(path, self, bool(force))

    def __repr__(self) -> str:
        return f"<slidebase.Picture: {len(self):,} characters of SVG>"


def _is_board(value: Any, options: Options) -> bool:
    shape_options = {name: options.get(name) for name in ("size", "goal", "table")}
    try:
        _core.query(shape_options, "solvable", value, None)
    except ValueError:
        return False
    return True


def _is_batch(value: Any, options: Options) -> bool:
    if isinstance(value, str | bytes) or _is_board(value, options):
        return False
    return hasattr(value, "columns") or any(_is_board(item, options) for item in value)


def draw(
    board: Board | Boards,
    moves: Moves | Iterable[Moves] = None,
    *,
    solution: bool = False,
    animate: bool = False,
    titles: Iterable[object] | None = None,
    columns: str = "",
    **options: Unpack[Options],
) -> Picture:
    """Draws `board` or, with `moves` or `solution`, a strip of boards or an animation.

    A batch, as for distances(), yields a printable worksheet; with `moves` or `solution`, its
    answer key. `titles` has one title per board, and defaults to a DataFrame's ids.
    """
    boards: Any = board if hasattr(board, "__len__") else list(board)  # type: ignore[arg-type]
    attempts: Any = moves
    goals = None
    if not _is_batch(boards, options):
        boards, attempts = [boards], None if moves is None else [moves]
    elif hasattr(boards, "columns"):
        boards, goals, _, ids = read_data_frame(boards, columns)
        titles = ids if titles is None else titles
    boards, attempts = list(boards), None if attempts is None else list(attempts)
    title_texts = None if titles is None else list(map(str, titles))
    require_one_per_board(boards, attempts=attempts, titles=title_texts)
    flags = {"solution": bool(solution), "animate": bool(animate)}
    return Picture(_core.draw({**flags, **options}, boards, goals, attempts, title_texts))
