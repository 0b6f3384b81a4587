from typing import TYPE_CHECKING, Any  # noqa: F401 (used in quotes)

from ._state import State

if TYPE_CHECKING:
    from numpy.typing import NDArray  # noqa: F401 (used in quotes)


class Trace(dict[str, 'NDArray[Any]']):
    """The columns that `lockstep run` prints, each an array of its field's type. Row 0 is the start.

    `exit` is that of the last frame, and `end` is the state of the last row, with its hidden fields.
    """

    exit: str
    end: State
