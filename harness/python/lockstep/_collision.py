from __future__ import annotations

import dataclasses
import json
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._errors import Error
from ._state import World, native_world

if TYPE_CHECKING:
    from numpy import float32, int32
    from numpy.typing import ArrayLike, NDArray


class Hits(NamedTuple):
    """Where there is no surface, `triangle` is -1, and `height` is -11000 for a floor and 20000 for a ceiling."""

    triangle: NDArray[int32]
    height: NDArray[float32]


@dataclasses.dataclass(frozen=True, kw_only=True)
class PedroSpot:
    """A row of `lockstep scan pedro`."""

    floor: int
    ceil: int
    kind: str
    x: int
    y: float
    z: int
    floor_height: float
    ceil_height: float
    from_x: int
    from_z: int
    columns: int
    floor_object: str | None
    ceil_object: str | None


def find_floors(world: World, x: ArrayLike, y: ArrayLike, z: ArrayLike, *, mario: ArrayLike | None = None) -> Hits:
    """Super Mario 64's find_floor at each point. The coordinates are rounded to float32 and broadcast together.

    With `mario`, one (x, y, z), only the objects that are solid for him there count. Without it, all do.
    Raises Stopped for the first point on which the console would crash.
    """
    return find_surfaces(world, True, mario, x=x, y=y, z=z)


def find_ceilings(world: World, x: ArrayLike, y: ArrayLike, z: ArrayLike, *, mario: ArrayLike | None = None) -> Hits:
    """Super Mario 64's find_ceil at each point; otherwise as find_floors."""
    return find_surfaces(world, False, mario, x=x, y=y, z=z)


def pedro_spots(world: World) -> list[PedroSpot]:
    """Every pedro spot of a Super Mario 64 world, by floor and then ceiling."""
    names = [field.name for field in dataclasses.fields(PedroSpot)]
    rows = json.loads(_native.pedro_json(native_world(world)))['rows']
    return [PedroSpot(**{name: row[name] for name in names}) for row in rows]


def coordinates(name: str, given: ArrayLike) -> NDArray[float32]:
    import numpy
    if numpy.ma.is_masked(given):  # type: ignore[no-untyped-call]
        raise Error(f'{name}: some values are masked; fill them or leave them out')
    array = numpy.asarray(given)
    if array.dtype.kind not in 'iuf':
        raise Error(f'{name}: expected integers or floats, found {array.dtype}')
    with numpy.errstate(all='ignore'):
        rounded = array.astype(numpy.float32, copy=False)
    if rounded is not array and (numpy.isinf(rounded) & numpy.isfinite(array)).any():
        raise Error(f'{name}: a value is too large for a 32-bit float')
    return rounded


def find_surfaces(world: World, floors: bool, mario: ArrayLike | None, **given: ArrayLike) -> Hits:
    import numpy
    native = native_world(world)
    place = None if mario is None else coordinates('mario', mario)
    if place is not None and (place.shape != (3,) or not numpy.isfinite(place).all()):
        raise Error('mario: expected three finite numbers, x, y and z')
    arrays = [coordinates(name, values) for name, values in given.items()]
    try:
        shape = numpy.broadcast_shapes(*(array.shape for array in arrays))
    except ValueError:
        shapes = ', '.join(f'{name} {array.shape}' for name, array in zip(given, arrays))
        raise Error(f'the shapes do not broadcast together: {shapes}') from None
    # Copies, which no other thread can change during the search.
    x, y, z = (numpy.broadcast_to(array, shape).flatten() for array in arrays)
    triangle, height = numpy.empty(x.size, numpy.int32), numpy.empty(x.size, numpy.float32)
    _native.fill_hits(native, floors, x, y, z, triangle, height, None if place is None else place.tolist())
    return Hits(triangle.reshape(shape), height.reshape(shape))
