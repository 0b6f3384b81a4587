from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, overload

from . import _native
from ._errors import Stopped
from ._state import State, wrap_state, wrap_world
from ._trace import Trace


@overload
def run(scenario: str | os.PathLike[str], /) -> Trace: ...
@overload
def run(start: State, /, inputs: Iterable[Mapping[str, Any]]) -> Trace: ...


def run(source: str | os.PathLike[str] | State, /, inputs: Iterable[Mapping[str, Any]] | None = None) -> Trace:
    """Plays a scenario file, or a scenario's `inputs` from a copy of a state. A death, portal or warp ends it early.

    Raises Stopped at a frame that traps or is out of scope.
    """
    import numpy
    if isinstance(source, State):
        if inputs is None or isinstance(inputs, Mapping) or not isinstance(inputs, Iterable):
            raise TypeError("a state needs a list of inputs, such as [{'frames': 30, 'buttons': ['right']}]")
        columns, exit, stop, end = _native.run_inputs(source._native, inputs)
        world = source.world
    else:
        if inputs is not None:
            raise TypeError('a scenario has its own inputs; to go on from its end, use run(run(path).end, inputs)')
        columns, exit, stop, end = _native.run_file(source)
        stop = stop and f'{os.fsdecode(source)}: {stop}'
        loaded = end.world()
        world = None if loaded is None else wrap_world(loaded)
    trace = Trace((name, numpy.frombuffer(data, dtype)) for name, dtype, data in columns)
    trace.exit, trace.end = exit, wrap_state(end, world)
    if stop:
        raise Stopped(stop, exit, trace)
    return trace
