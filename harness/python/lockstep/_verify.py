from __future__ import annotations

import dataclasses
import json
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._errors import Error
from ._state import World, native_world, optional_path, wrap_scene, wrap_world

MOST_CASES = 2**53
LARGEST_SEED = 2**63 - 1


@dataclasses.dataclass(frozen=True, kw_only=True)
class Check:
    """What `verify` found. It is true only if the sides agree, and `str` gives the program's report.

    But for `saved`, the path of a failing case, the attributes are the keys of a check in `lockstep verify --json`.
    """

    status: str
    cases: int
    apart: dict[str, int]
    not_ported: dict[str, int]
    exhaustive: bool
    not_compared: list[str]
    difference: dict[str, Any] | None
    saved: Path | None
    _text: str = dataclasses.field(repr=False)

    def __bool__(self) -> bool:
        return self.status == 'agree'

    def __str__(self) -> str:
        return self._text


def verify(target: str | os.PathLike[str], port: Callable[..., Mapping[str, Any] | tuple[Mapping[str, Any], str]], *,
           original: str = 'reference', world: World | None = None, cases: int | None = None, seed: int = 1,
           save: str | os.PathLike[str] | None = None, actions: Iterable[str] | None = None,
           groups: Iterable[str] | None = None, kinds: Iterable[str] | None = None, scenes: bool = False) -> Check:
    """Runs generated cases on the original and on `port`, and shrinks the first that differs.

    `target` is 'GAME/ROUTINE' or 'BINDING.toml/ROUTINE', and the options are those of `lockstep verify`.
    `port` gets a dict of the fields, with `world=` if the routine needs one and `input=` for a frame. It returns the
    fields to compare, or those and an exit. Whatever it raises is raised here.
    `actions`, `groups` and `kinds` say what it has of the game. With `scenes`, a frame also gets `scene=`.
    """
    if not callable(port):
        raise TypeError(f'expected a function as the port, found {type(port).__name__}')
    name = f'python:{getattr(port, "__name__", type(port).__name__)}'
    as_json, text, saved = _native.verify(
        target, port, name, lambda native, unchanged: world if world and unchanged else wrap_world(native), wrap_scene,
        original, None if world is None else native_world(world),
        None if cases is None else whole_number('cases', cases, 1, MOST_CASES),
        whole_number('seed', seed, 0, LARGEST_SEED), save, names(actions), names(groups), names(kinds), bool(scenes))
    check = json.loads(as_json)['checks'][0]
    keys = 'status', 'cases', 'apart', 'not_ported', 'exhaustive', 'not_compared', 'difference'
    return Check(**{key: check[key] for key in keys}, saved=optional_path(saved), _text=text.rstrip('\n'))


def names(given: Iterable[str] | None) -> list[str] | None:
    """One name may stand alone."""
    return None if given is None else [given] if isinstance(given, str) else list(given)


def whole_number(name: str, given: int, low: int, high: int) -> int:
    number = operator.index(given)
    if not low <= number <= high:
        raise Error(f'{name}: expected a whole number from {low} to {high}, found {number}')
    return number
