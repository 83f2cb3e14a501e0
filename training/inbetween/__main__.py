"""Train the in-betweener on a folder of BVH files, and write its weights."""

import sys
from pathlib import Path

import cyclopts
import torch
from rich.console import Console
from rich.progress import track

from posewright.core.errors import PosewrightError, naming
from posewright.formats.atomic import write_atomically
from posewright.motion.inbetween.network import BUILT_IN, encode_weights
from posewright.motion.inbetween.sketching import END, LONGEST, SKETCHERS
from training.inbetween.follower import train_follower
from training.inbetween.sketcher import train_sketcher
from training.inbetween.takes import Take, read_take, takes_in

CMU = Path(__file__).resolve().parents[3] / "shared" / "motion" / "cmu" / "train"
THREADS = 1  # Sums over more threads come out in other orders, and the weights with them.


def train(folder: Path = CMU, *, output: Path = BUILT_IN, seed: int = 0, steps: int = 8000) -> None:
    """Train the in-betweener.

    Parameters
    ----------
    folder
        Holds .bvh or .bvh.gz files of people, at any depth.
    output
        The weights' file. By default they replace the built-in ones.
    steps
        For each of the networks.
    """
    torch.set_num_threads(THREADS)
    torch.manual_seed(seed)
    takes = [take for path in track(takes_in(folder), "Reading", console=Console(stderr=True)) if (take := _read(path))]
    if not any(len(take.path) > LONGEST + 2 * END for take in takes):
        sys.exit(
            f"{folder} has no BVH file of a person that lasts three seconds; name another: make train TAKES=FOLDER"
        )
    models = {SKETCHERS[0]: train_sketcher(takes, seed, steps), "follow": train_follower(takes, seed, steps)}
    for number, name in enumerate(SKETCHERS[1:], 1):
        torch.manual_seed(seed + number)
        models[name] = train_sketcher(takes, seed + number, steps)
    weights = {
        f"{key}.{name}": values.numpy() for key, model in models.items() for name, values in model.state_dict().items()
    }
    for name in SKETCHERS:
        del weights[f"{name}.backwards"]
    write_atomically(output, encode_weights(weights))
    print(f"Wrote {output}, from {len(takes)} takes of {sum(len(take.path) for take in takes) / 1800:.1f} minutes.")


def _read(path: Path) -> Take | None:
    try:
        with naming(path):
            take = read_take(path)
    except PosewrightError as error:
        print(f"Left out: {error}", file=sys.stderr)
        return None
    return take if len(take.path) > 4 * END else None


cyclopts.run(train)
