from __future__ import annotations

import dataclasses
import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any, final

from . import _native
from ._errors import Error
from ._state import State, wrap_state, wrap_world


@dataclasses.dataclass(frozen=True)
class Update:
    """A frame on which the whole game updated the player."""

    level: str
    before: State | None  # In the real level and scene. None where the reference cannot start, as in a cutscene.
    input: dict[str, Any]  # The arguments of `State.step`.
    after: dict[str, Any]
    exit: str
    unmodelled: str | None  # What the game was seen to do that the reference lacks.


@final
class SavedGame:
    """All of a game in play, from `Movie.save`. It never changes."""

    __slots__ = ('_native', '_movie')

    def __init__(self, movie: Movie, /) -> None:
        self._native, self._movie = movie._native.save(), movie

    @property
    def row(self) -> int:
        return self._native.row()

    def __repr__(self) -> str:
        return f'<lockstep.SavedGame of {self._movie.game} at row {self.row}>'


@final
class Movie:
    """The whole game, playing a movie. It starts at row 0, and row n is the state once n inputs have been played."""

    __slots__ = ('_native', '__weakref__')

    def __init__(self, movie: str | os.PathLike[str], /, original: str, *,
                 lag: str | os.PathLike[str] | None = None, core: str | os.PathLike[str] | None = None) -> None:
        """`movie` is a file or 'demo:NAME', and `original` is 'rom:FILE' or 'stub'."""
        if lag is not None and core is not None:
            raise Error('give either lag or core, and not both')
        self._native = _native.open_movie(movie, original, lag or '', core or '')

    @property
    def game(self) -> str:
        return self._native.game()

    @property
    def frames(self) -> int:
        """How many inputs the movie has, which is also its last row."""
        return self._native.frames()

    @property
    def row(self) -> int:
        return self._native.row()

    @property
    def warnings(self) -> list[str]:
        """What the program would say of the ROM, the movie, and the frames up to this row."""
        return self._native.warnings()

    def step(self, buttons: Iterable[str] | None = None, *, stick: Sequence[int] | None = None) -> None:
        """Plays the movie's next input or, given buttons or a stick, those in its place."""
        self._native.step(*pad(buttons, stick), False)

    def watch(self, buttons: Iterable[str] | None = None, *, stick: Sequence[int] | None = None) -> Update | None:
        """The same as `step`, and says what became of the player, if the frame updated him."""
        seen = self._native.step(*pad(buttons, stick), True)
        if seen is None:
            return None
        level, before, inputs, after, exit, unmodelled = seen
        world = None if before is None else before.world()
        start = None if before is None else wrap_state(before, None if world is None else wrap_world(world))
        return Update(level, start, inputs, after, exit, unmodelled or None)

    def seek(self, row: int) -> None:
        """Goes to that row of the movie itself, forward or back, whatever was played in its place."""
        if not 0 <= operator.index(row) <= self.frames:
            raise Error(f'expected a row from 0 to {self.frames}, found {row}')
        self._native.seek(operator.index(row))

    def save(self) -> SavedGame:
        return SavedGame(self)

    def restore(self, saved: SavedGame) -> None:
        if not isinstance(saved, SavedGame):
            raise TypeError(f'expected a lockstep.SavedGame, found {type(saved).__name__}')
        if saved._movie is not self:
            raise Error('that game was saved from another Movie')
        self._native.restore(saved._native)

    def __getitem__(self, name: str) -> Any:
        """One of the game's fields, or of the columns that a movie's trace adds."""
        return self._native.get(name)

    __iter__ = None  # Python would otherwise ask for movie[0].

    def fields(self) -> dict[str, Any]:
        """All of them, from one row."""
        return self._native.fields()

    def read(self, place: int | str, type: str | None = None) -> Any:
        """A number in memory. The place and the type are those of `--watch`."""
        where = place if isinstance(place, str) else hex(place)
        return self._native.read(where if type is None else f'{where}:{type}')

    def memory(self, address: int, size: int) -> bytes:
        return self._native.memory(address, size)

    def __repr__(self) -> str:
        return f'<lockstep.Movie of {self.game} at row {self.row} of {self.frames}>'


def pad(buttons: Iterable[str] | None, stick: Sequence[int] | None) -> tuple[list[str] | None, list[int]]:
    if isinstance(buttons, str):
        raise Error(f'buttons: expected a list of names, such as [{buttons!r}]')
    axes = [0, 0] if stick is None else [operator.index(axis) for axis in stick]
    if len(axes) != 2:
        raise Error(f'stick: expected two numbers, found {len(axes)}')
    return None if buttons is None and stick is None else list(buttons or ()), axes
