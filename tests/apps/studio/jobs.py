"""Jobs for a worker, which imports them by name."""

import os
import threading

from posewright.core.errors import PosewrightError


def endless(progress):
    progress(os.getpid(), 0)
    threading.Event().wait()


def brief(progress):
    progress(os.getpid(), 0)
    return os.getpid()


def dying(_):
    os._exit(1)


def refusing(_, reason):
    raise PosewrightError(reason)
