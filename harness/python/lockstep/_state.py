from __future__ import annotations

import functools
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, final

from . import _native

if TYPE_CHECKING:
    from numpy import int32
    from numpy.typing import NDArray


@final
class World:
    """A game's terrain, read from a world file. It never changes."""

    __slots__ = ('_native', '__weakref__')

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._native = _native.load_world(path)

    @property
    def game(self) -> str:
        return self._native.game()

    @property
    def path(self) -> Path | None:
        """Absolute; None for a generated or unpickled world."""
        return optional_path(self._native.path())

    def text(self) -> str:
        """The JSON of a world file that holds it."""
        return self._native.text()

    def arrays(self) -> dict[str, NDArray[int32]]:
        """Copies of the arrays that a port in C gets."""
        return as_arrays(self._native.arrays())

    def __repr__(self) -> str:
        return f'<lockstep.World of {self.game}{f" from {self.path}" if self.path else ""}>'

    def __copy__(self) -> World:
        return self

    def __deepcopy__(self, memo: object) -> World:
        return self

    def __reduce__(self) -> tuple[Callable[[str], World], tuple[str]]:
        return parse_world, (self.text(),)


@final
class Scene:
    """What surrounds the player on one frame of a world. It never changes."""

    __slots__ = ('_native', '_world', '__weakref__')
    _native: _native.Scene
    _world: World

    def __init__(self, world: World, /, **keys: Any) -> None:
        """The world's own scene, with these keys of `data()` replaced."""
        self._native, self._world = _native.own_scene(native_world(world)), world
        if keys:
            self._native = _native.parse_scene(world._native, json.dumps(self.data() | keys, default=plain))

    @property
    def world(self) -> World:
        return self._world

    @property
    def kinds(self) -> list[str]:
        """Of the things that are in it."""
        return self._native.kinds()

    def data(self) -> dict[str, Any]:
        """A copy of what a port gets over the protocol."""
        keys: dict[str, Any] = json.loads(self._native.text())
        return keys

    def arrays(self) -> dict[str, NDArray[int32]]:
        """Copies of the arrays that a port in C gets."""
        return as_arrays(self._native.arrays())

    def __repr__(self) -> str:
        return f'<lockstep.Scene of {self._world.game}: {", ".join(self.kinds) or "no kinds"}>'

    def __reduce__(self) -> tuple[Callable[[World], Scene], tuple[World]]:
        return functools.partial(Scene, **self.data()), (self._world,)


@final
class State(Mapping[str, Any]):
    """A game's fields by name, in a world. Two states are equal if their games and all their fields' bits are."""

    __slots__ = ('_native', '_world')
    _native: _native.State
    _world: World | None

    def __init__(self, world: World | str, /, **fields: Any) -> None:
        """The fields are a scenario's `start`, with the same defaults. A game with no world is given by its name."""
        if isinstance(world, str):
            self._native, self._world = _native.start_without_world(world, fields), None
        else:
            self._native, self._world = _native.start_in(native_world(world), fields), world

    @property
    def game(self) -> str:
        return self._native.game()

    @property
    def world(self) -> World | None:
        return self._world

    @property
    def scene(self) -> Scene | None:
        """That of the next frame, unless `step` is given another. None in a game without scenes."""
        native = self._native.scene()
        return None if native is None or self._world is None else wrap_scene(native, self._world)

    def step(self, buttons: Iterable[str] = (), *, scene: Scene | None = None, **axes: Any) -> str:
        """Plays one frame, with the keys of a scenario's inputs. Returns its exit: 'return', or one that ends a run.

        Raises Stopped, and leaves the state as it was, if the frame traps or is out of scope.
        """
        if scene is not None and not isinstance(scene, Scene):
            raise TypeError(f'expected a lockstep.Scene, found {type(scene).__name__}')
        return self._native.step(buttons, axes, None if scene is None else scene._native)

    def update(self, fields: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        """Sets all of these fields or, on an error, none."""
        self._native.update(more if fields is None else {**fields, **more})

    def copy(self) -> State:
        """An independent state in the same world."""
        return wrap_state(self._native.copy(), self._world)

    def __getitem__(self, name: str) -> Any:
        return self._native.get(name)

    def __setitem__(self, name: str, value: Any) -> None:
        self._native.update({name: value})

    def __iter__(self) -> Iterator[str]:
        return iter(self._native.names())

    def __len__(self) -> int:
        return len(self._native.names())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self._native.equals(other._native)

    def __repr__(self) -> str:
        fields = (f'{name}={"..." if isinstance(value, tuple) else value}' for name, value in self.items())
        return f'<lockstep.State of {self.game}: {" ".join(fields)}>'

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[[], State], tuple[()]]:
        return functools.partial(State, self._world or self.game, **self.copy()), ()


def as_arrays(arrays: list[tuple[str, list[int], bytearray]]) -> dict[str, NDArray[int32]]:
    import numpy
    return {name: numpy.frombuffer(data, numpy.int32).reshape(shape) for name, shape, data in arrays}


def plain(value: Any) -> Any:
    """NumPy's scalars and arrays, for JSON."""
    if not hasattr(value, 'tolist'):
        raise TypeError(f'a scene cannot hold a {type(value).__name__}')
    return value.tolist()


def optional_path(path: bytes | None) -> Path | None:
    return None if path is None else Path(os.fsdecode(path))


def native_world(world: World) -> _native.World:
    if not isinstance(world, World):
        raise TypeError(f'expected a lockstep.World, found {type(world).__name__}')
    return world._native


def wrap_world(native: _native.World) -> World:
    world = World.__new__(World)
    world._native = native
    return world


def parse_world(text: str) -> World:
    return wrap_world(_native.parse_world(text))


def wrap_scene(native: _native.Scene, world: World) -> Scene:
    scene = Scene.__new__(Scene)
    scene._native, scene._world = native, world
    return scene


def wrap_state(native: _native.State, world: World | None) -> State:
    state = State.__new__(State)
    state._native, state._world = native, world
    return state
