from ._trace import Trace


class Error(ValueError):
    """A file, name or value that will not do. The message has the place and the cause."""


class UnknownField(Error, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the whole message in quotes.


class Stopped(Error):
    """The console would crash (`exit` is 'trap') or hang ('budget'), or the reference ends here ('out_of_scope').

    After `run`, `trace` has the rows before that frame; otherwise it is None.
    """

    def __init__(self, message: str, exit: str = 'trap', trace: Trace | None = None) -> None:
        super().__init__(message)
        self.exit = exit
        self.trace = trace
