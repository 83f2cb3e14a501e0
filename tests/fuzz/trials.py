"""One damaged file through one command. Many, on Linux: python -m tests.fuzz.trials FIRST_SEED COUNT [TARGET...]"""

import os
import re
import resource
import signal
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from pathlib import Path
from random import Random

from tests.apps.command import run
from tests.fuzz.targets import BESIDE, TARGETS

ENDINGS = ("results", "refusals", "faults")
MOST_SECONDS = 10  # Of the processor, for one trial
MOST_BYTES = 1_000_000_000  # Of memory
_NOT_A_NUMBER = re.compile(rb"(?<![\w\"'])-?(nan|inf|infinity)(?![\w\"'])", re.IGNORECASE)


def trial(name, seed, folder, damaged=True, command=None):
    """Whether the file was refused. Raises unless it ended in a sound result, or in a short refusal of our own."""
    target, random = TARGETS[name], Random(f"{name} {seed}")
    data = target.sample(random)
    (folder / f"input{target.suffix}").write_bytes(target.damage(data, random) if damaged else data)
    command = (command or random.choice(target.commands)).format(f"input{target.suffix}")
    for file, make in BESIDE.items():
        if file in command or file.encode() in data:
            (folder / file).write_bytes(written := make())
            data += written
    for old in folder.glob("out.*"):
        old.unlink()
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        done = run(folder, *command.split())
    said = f"{command}: {done.stderr[:300]}"
    assert done.returncode in (0, 1), said
    assert "out of memory" not in done.stderr, said
    assert "not finite" not in done.stderr, said  # A writer's last guard: the fault was let in long before.
    assert max(map(len, done.stderr.split("\n"))) < 2000, said
    assert "\x1b" not in done.stderr + done.stdout, said
    for written in (*folder.glob("out.bvh"), *folder.glob("out.csv")):
        assert not _NOT_A_NUMBER.search(written.read_bytes().rpartition(b"MOTION")[2]), said
    return done.returncode == 1 and not (command.startswith("gate") and done.stdout)  # A failed gate is a result.


def _apart(name, seeds, folder):
    """In a process of their own, so that a crash, a hang and the memory used all show. Counts how they ended."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        resource.setrlimit(resource.RLIMIT_DATA, (4 * MOST_BYTES,) * 2)
        for seed in seeds:
            signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
            os.write(writer, bytes([_ending(name, seed, folder)]))
        os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        ends = Counter(ENDINGS[each] for each in pipe.read())
    if os.WIFSIGNALED(status := os.waitpid(child, 0)[1]):
        print(f"{name} {seeds[ends.total()]}: {signal.strsignal(os.WTERMSIG(status))}", flush=True)
        ends["faults"] += 1
    return ends


def _ending(name, seed, folder):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    try:
        refused = trial(name, seed, folder)
        assert 1024 * (peak := resource.getrusage(resource.RUSAGE_SELF).ru_maxrss) < MOST_BYTES or peak == before, peak
    except Exception as error:
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "posewright" in frame.filename]
        where = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in ours[:-4:-1])
        print(f"{name} {seed}: {error!r:.200} at {where}", flush=True)
        return ENDINGS.index("faults")
    return int(refused)


def main(first, count, names):
    """`trial` repeats a fault from the name and the seed that are printed."""
    with tempfile.TemporaryDirectory() as place:
        for name in names or TARGETS:
            for command in TARGETS[name].commands:  # Loads the kernels once for all the trials.
                trial(name, 0, Path(place), damaged=False, command=command)
            ends = Counter()
            while ends.total() < count:
                ends += _apart(name, range(first + ends.total(), first + count), Path(place))
            print(f"{name}: {dict(ends)}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
