"""The `posewright` command. Each subcommand is a file here, with a function of the same name.

Whatever takes time to import is imported within `main`, where a Ctrl-C is handled.
"""

import atexit
import gc
import os
import sys
from contextlib import suppress

from posewright import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from cyclopts import App

COMMANDS = {  # Only the one that is run is imported.
    "animate": "Solve a movement on a character, and save it.",
    "batch": "Solve many sources on many characters, on all cores or on a cluster.",
    "check": "Report every error and likely slip in Posecode documents, Smart Primitives and scenes.",
    "examples": "List the built-in documents, or print one.",
    "fmt": "Lay Posecode documents out in the canonical way, or mirror them.",
    "gait": "Fit a gait to a table of angles or to a clip, or list the built-in gaits.",
    "gate": "Measure a character's surface and rig, and what a motion does to them.",
    "inbetween": "Generate the motion from the end of one source to the start of another.",
    "lsp": "Serve an editor, over the Language Server Protocol.",
    "mcp": "Serve a language model, over the Model Context Protocol.",
    "pack": "Make a character's whole set of animations for a game, with root motion and events.",
    "player": "Write the web component that plays GLB files in any page.",
    "probe": "Say what a character's or a clip's file holds.",
    "programme": "Make an exercise programme into a handout to print, and a page for a phone.",
    "rig": "Measure a bare mesh's joints, and bind its skin to them.",
    "scene": "Drive a character through a scene of Smart Primitives.",
    "studio": "Open a folder in the browser studio.",
    "transcribe": "Turn a clip into a short Posecode document.",
    "warmup": "Compile everything ahead, so that no later command waits for it.",
}
REFUSED, WRONG_USAGE, INTERRUPTED = 1, 2, 130


def application() -> "App":
    from cyclopts import App, Parameter

    app = App(
        name="posewright",
        help="Say what the body should do; get motion solved on your character and proven by measurement.",
        help_format="plaintext",
        version=__version__,
        default_parameter=Parameter(negative=()),
    )
    for name, summary in COMMANDS.items():
        app.command(f"posewright.apps.cli.{name}:{name}", name=name, help=summary)
    return app


def run(arguments: "Sequence[str]") -> int:
    """Run one command line, and return its exit status."""
    from cyclopts import CycloptsError

    from posewright.apps.cli.process import OutputError
    from posewright.apps.cli.terminal import complain
    from posewright.core.errors import PosewrightError

    try:
        command, bound, _ = application().parse_args(list(arguments), exit_on_error=False, print_error=False)
        status = command(*bound.args, **bound.kwargs)
        sys.stdout.flush()
    except CycloptsError as error:
        name = f" {arguments[0]}" if arguments and arguments[0] in COMMANDS else ""
        complain(f'{error}\n"posewright{name} --help" shows the usage.')
        return WRONG_USAGE
    except PosewrightError as error:
        complain(str(error))
        return REFUSED
    except MemoryError:
        complain("out of memory; use fewer loops, a lower frame rate, a shorter movement or a lighter mesh")
        return REFUSED
    except KeyboardInterrupt:
        return _interrupted()
    except BrokenPipeError:  # The reader has gone, as after `| head`.
        return REFUSED
    except OutputError as error:
        complain(f"cannot write to standard output: {error.strerror}; send it to another place")
        return REFUSED
    return int(status or 0) if arguments else WRONG_USAGE


def main() -> None:
    ending: list[int] = []
    try:
        from posewright.apps.cli.process import CtrlC, set_up_output
        from posewright.apps.threads import use_one_blas_thread
        from posewright.core.compiling import on_empty_cache, own_process
        from posewright.core.stack import with_room

        ctrl_c = CtrlC()
    except KeyboardInterrupt:
        sys.exit(_interrupted())
    try:
        use_one_blas_thread()
        # Loading Numba makes a great many objects that live to the end, and scanning them again frees nothing.
        gc.set_threshold(500_000)
        gc.callbacks.append(lambda *_: gc.set_threshold(100_000))
        atexit.register(_leave, ending)  # The first to be registered is the last to run.
        set_up_output()
        own_process.set()
        os.environ.setdefault("NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING", "1")  # It colours many that it never shows.
        on_empty_cache.append(_announce_compiling)
        status = with_room(run, sys.argv[1:])
        ctrl_c.release()
    except BaseException:
        if not ctrl_c.pressed:
            raise
        ctrl_c.release()
        status = _interrupted()
    ending.append(status)
    sys.exit(status)


def _leave(ending: list[int]) -> None:
    """Threads have ended and files are closed by now. Freeing Numba's objects one by one would take 0.07 s more."""
    for status in ending:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(status)


def _announce_compiling() -> None:
    notice = 'Compiling for this machine, which makes the first use of a command slow. "posewright warmup" does it all.'
    print(notice, file=sys.stderr, flush=True)


def _interrupted() -> int:
    print("Interrupted.", file=sys.stderr)
    return INTERRUPTED
