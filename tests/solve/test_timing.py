import numpy as np
import pytest

from tests.solve.solving import document, play


def elbow(*steps, fps=30):
    return -play(document(*steps), fps=fps).degrees("elbow_left")


def speeds(timing):
    return np.diff(elbow(f"1s {timing}; elbows: flex 120", "1s linear")[:31])


def test_linear_keeps_one_speed():
    assert speeds("linear") == pytest.approx(4, abs=0.3)


def test_settle_is_fastest_early_and_comes_to_rest():
    assert speeds("settle").argmax() < 12 and speeds("settle")[-1] < 0.1


def test_drive_starts_from_rest_and_is_fastest_late():
    assert speeds("drive")[0] < 0.1 and speeds("drive").argmax() > 17


def test_snap_arrives_by_half_time_and_stands_still():
    assert speeds("snap")[:15].sum() == pytest.approx(120, abs=0.5)
    assert np.abs(speeds("snap")[16:]).max() < 0.1


@pytest.mark.parametrize(("timing", "moving"), [("flow", True), ("settle", False)])
def test_only_flow_passes_through_its_key(timing, moving):
    angles = elbow(f"1s {timing}; elbows: flex 60", "1s settle; elbows: flex 120")
    assert angles[30] == pytest.approx(60, abs=0.5)
    assert (angles[30] - angles[29] > 1.5) == moving


@pytest.mark.parametrize("timing", ["flow", "settle", "drive", "snap", "linear"])
def test_no_mode_overshoots(timing):
    angles = elbow("0.3s flow; elbows: flex 100", f"2s {timing}; elbows: flex 105", "0.3s flow; elbows: flex 30")
    assert angles.max() < 105.1


@pytest.mark.parametrize("fps", [10, 24, 60, 120])
def test_the_frame_rate_changes_only_the_sampling(fps):
    angles = elbow("1s settle; elbows: flex 120", fps=fps)
    assert len(angles) == 2 * fps + 1
    assert angles[fps // 2] == pytest.approx(elbow("1s settle; elbows: flex 120")[15], abs=0.5)
