"""Exact physics of retro games, and checks of a Python function against it. The manual is docs/python.md."""
from . import _native
from ._collision import Hits, PedroSpot, find_ceilings, find_floors, pedro_spots
from ._errors import Error, Stopped
from ._movie import Movie, SavedGame, Update
from ._run import run
from ._state import Scene, State, World
from ._trace import Trace
from ._verify import Check, verify

__all__ = ['Check', 'Error', 'Hits', 'Movie', 'PedroSpot', 'SavedGame', 'Scene', 'State', 'Stopped', 'Trace', 'Update',
           'World', 'find_ceilings', 'find_floors', 'pedro_spots', 'run', 'verify']
__version__: str = _native.version

# Tracebacks and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
