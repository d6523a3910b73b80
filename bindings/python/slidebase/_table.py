"""The Table class: queries on an explicitly opened or generated table."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from . import _batches, _core, _pictures, _queries
from ._types import Board, Encoding, Metric, Path, Size, TableDescription

P = ParamSpec("P")
R = TypeVar("R")


def _make_method(function: Callable[P, R]) -> Callable[Concatenate[Table, P], R]:
    """Returns a method that calls `function` with table=self, and has its name and help text."""
    untyped_function: Callable[..., R] = function

    @wraps(function)
    def method(self: Table, /, *arguments: P.args, **options: P.kwargs) -> R:
        return untyped_function(*arguments, table=self, **options)

    signature = inspect.signature(function)
    self_parameter = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    parameters = [self_parameter, *signature.parameters.values()]
    vars(method)["__signature__"] = signature.replace(parameters=parameters)
    method.__module__, method.__qualname__ = __name__, f"Table.{method.__name__}"
    return method


class Table:
    """A table from Table.open() or Table.generate().

    Its size, goal and metric are the defaults of its methods.

    A Table is thread-safe. It pickles as its path or its generation parameters. An unpickled Table,
    and a call with memory=, reopen `path`; if the file is now a different table, the call raises
    TableError.
    """

    def __init__(self, handle: _core.Handle, path: Path | None = None) -> None:
        """Private. Use Table.open() or Table.generate()."""
        if not isinstance(handle, _core.Handle):
            raise TypeError("create a Table with Table.open(path) or Table.generate()")
        self._handle: _core.Handle | None = handle
        self.path = None if path is None else os.path.abspath(path)
        self._description: TableDescription = handle.describe()
        self.size, self.goal, self.encoding, self.states, self.radius, counts, self.metric, _ = (
            self._description
        )
        self.counts = list(counts)

    @staticmethod
    def open(path: Path) -> Table:
        """Opens a .slide.zst file. Each compressed block is validated on first use."""
        return Table(_core.Handle.open(path, 0, 0), path)

    @staticmethod
    def generate(
        size: Size | None = None,
        goal: Board = "last",
        encoding: Encoding | None = None,
        metric: Metric = "single",
        *,
        path: Path | None = None,
        force: bool = False,
        threads: int = 0,
    ) -> Table:
        """Generates a table in memory or, given `path`, in that file.

        Without `force`, an existing file is replaced only if it is a writable table of the same
        size, goal, metric and encoding.
        """
        options = {"size": size, "goal": goal, "metric": metric, "threads": threads}
        return Table(_core.Handle.generate(encoding, path, force, options), path)

    solve = _make_method(_queries.solve)
    solve_all = _make_method(_queries.solve_all)
    distance = _make_method(_queries.distance)
    count = _make_method(_queries.count)
    hint = _make_method(_queries.hint)
    check = _make_method(_queries.check)
    solvable = _make_method(_queries.solvable)
    apply = _make_method(_queries.apply)
    shorten = _make_method(_queries.shorten)
    scramble = _make_method(_queries.scramble)
    scramble_array = _make_method(_queries.scramble_array)
    compare = _make_method(_queries.compare)
    draw = _make_method(_pictures.draw)
    distances = _make_method(_batches.distances)
    solutions = _make_method(_batches.solutions)
    hints = _make_method(_batches.hints)
    grades = _make_method(_batches.grades)

    def _get_handle(self, threads: int, memory: int) -> _core.Handle:
        """Called by _core. A handle's memory limit is fixed, so `memory` requires a new handle."""
        if self._handle is not None and (memory == 0 or self.path is None):
            return self._handle
        assert self.path is not None
        handle = _core.Handle.open(self.path, threads, memory)
        if handle.describe() != self._description:
            raise _core.TableError(f"{self.path} was replaced after this Table was opened")
        return handle

    def __reduce__(self) -> tuple[Any, ...]:
        if self.path is not None:
            return object.__new__, (type(self),), {**vars(self), "_handle": None}
        return Table.generate, (self.size, self.goal, self.encoding, self.metric)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # An error during unpickling would hang multiprocessing.Pool, so defer it to each call.
        with suppress(OSError, _core.TableError):
            self._handle = self._get_handle(0, 0)

    def __repr__(self) -> str:
        return f"<slidebase.Table {self.size} {self.encoding}, goal {self.goal}>"
