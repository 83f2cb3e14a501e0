"""The command's own process: its standard output, and Ctrl-C. This is imported first, so it imports little."""

import _thread
import io
import os
import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class OutputError(OSError):
    """Standard output cannot be written."""


class _Output(io.FileIO):
    """After one failure it drops what it is given, or Python would complain again as it exits."""

    failed = False

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return memoryview(data).nbytes if self.failed else super().write(data)
        except OSError as error:
            self.failed = True
            if isinstance(error, BrokenPipeError):
                raise
            raise OutputError(error.errno, error.strerror) from None


def set_up_output() -> None:
    """A pipe or a file gets UTF-8, whatever the locale, for it may be a document. A terminal keeps its encoding."""
    if sys.stdout is None:  # It was closed.
        sys.stdout = io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8")
    elif not sys.stdout.isatty():
        output, at_once = _Output(sys.stdout.fileno(), "w", closefd=False), getattr(sys.stdout, "write_through", False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(output), "utf-8", line_buffering=at_once)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A cue may be in a script that the terminal lacks.


class CtrlC:
    """Notes a Ctrl-C. While a library is imported, its KeyboardInterrupt can become another error, or be dropped."""

    def __init__(self) -> None:
        self.pressed = False
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A background job ignores it.
            signal.signal(signal.SIGINT, self._press)
        sys.unraisablehook = self._dropped

    def release(self) -> None:
        """Once the work is over, there is nothing left to unwind, so another one just ends the process."""
        if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
            signal.signal(signal.SIGINT, signal.SIG_DFL)

    def _press(self, *_: object) -> None:
        self.pressed = True
        raise KeyboardInterrupt

    def _dropped(self, unraisable: "sys.UnraisableHookArgs") -> None:
        """One that lands in a finaliser or a callback cannot leave it. So another thread raises it again."""
        if isinstance(unraisable.exc_value, KeyboardInterrupt):
            _thread.start_new_thread(_thread.interrupt_main, ())
        else:
            sys.__unraisablehook__(unraisable)
