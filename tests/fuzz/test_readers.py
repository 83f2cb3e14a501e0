"""A short, seeded run of the fuzzer. `python -m tests.fuzz.trials` makes a long one."""

import pytest

from tests.fuzz.targets import TARGETS
from tests.fuzz.trials import trial

SEEDS = 25
FEWER = dict.fromkeys(("table", "meshopt", "ply", "text ply", "stl", "text stl"), 10)  # A trial of these takes longer.
FEWER |= dict.fromkeys(("obj", "text fbx", "regions", "bone map", "expectations"), 6)


@pytest.mark.parametrize("name", TARGETS)
def test_a_damaged_file_ends_in_a_result_or_in_our_own_error(tmp_path, name):
    quickest = TARGETS[name].commands[0]
    refused = [trial(name, seed, tmp_path, command=quickest) for seed in range(FEWER.get(name, SEEDS))]
    assert any(refused)
    # Refusals show little unless the file was sound before it was damaged.
    assert not (all(refused) and trial(name, 0, tmp_path, damaged=False, command=quickest))
