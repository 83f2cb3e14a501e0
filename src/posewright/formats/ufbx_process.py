"""Running ufbx apart, so that a file which crashes it, or swells, ends in an error. It imports no NumPy."""

import os
import re
import subprocess
import sys
from functools import lru_cache

import msgspec

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_READING_SECONDS
from posewright.formats.ufbx_messages import Reply, Request

# -P keeps the current folder, which may hold a download, out of the places that modules are imported from.
COMMAND = (sys.executable, "-P", "-m", "posewright.formats.fbx.child")
EXPORT_AGAIN = "export it again, or open it in Blender and export it as .glb"


@lru_cache(maxsize=2)  # One command often reads a file as a character and as a clip, and asks for its side files.
def ask(request: Request) -> Reply:
    library = f"the library that reads {request.kind.upper()} files"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    try:
        done = subprocess.run(
            COMMAND,
            input=msgspec.msgpack.encode(request),
            capture_output=True,
            timeout=MAX_READING_SECONDS,
            env=environment,
            check=True,
        )
        reply = msgspec.msgpack.decode(done.stdout, type=Reply)
    except subprocess.TimeoutExpired:
        raise PosewrightError(
            f"reading it took over {MAX_READING_SECONDS} s, which is the limit; export it with fewer takes or meshes"
        ) from None
    except (subprocess.CalledProcessError, msgspec.DecodeError) as error:
        if re.search(rb"(?m)^(ModuleNotFound|Import)Error", getattr(error, "stderr", b"")):
            raise PosewrightError(f"{library}, ufbx, cannot be loaded; install Posewright again") from error
        raise PosewrightError(f"{library} crashed on it, so it may be damaged; {EXPORT_AGAIN}") from error
    except OSError as error:
        raise PosewrightError(f"{library} could not be started: {error.strerror}") from error
    if reply.refusal:
        raise PosewrightError(reply.refusal)
    return reply
