import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posewright.scene.documents import Pivot, Transform
from posewright.scene.pivot import Approach, align

HERE = Transform()
FREE = Pivot(1)  # Moves toward -Y, and turns freely about Z
RAIL = replace(FREE, rotation_axis="none", translation_axis="x", translation_constraint="line_projection")
LINE = replace(RAIL, translation_constraint="unconstrained")


def coming(position=(0, 2), velocity=(0, -1), reach=3.0):
    (x, y), (u, v) = position, velocity
    scale = reach / (math.hypot(u, v) or 1)
    return Approach((x, y, 0), (u, v, 0), (x + u * scale, y + v * scale, 0))


def heading(degrees):
    """Anticlockwise from -Y."""
    return coming(velocity=(math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))))


@pytest.mark.parametrize(
    ("side", "approach", "turn"),
    [
        *[("forward", *case) for case in [(25, 25), (70, 40), (-70, -40), (170, 40)]],
        *[("mirrored", *case) for case in [(170, 170), (-150, -150), (10, 140), (-10, -140)]],
        *[("both", *case) for case in [(25, 25), (80, 40), (100, 140), (-100, -140), (-175, -175), (90, 40)]],
    ],
)
def test_cone_clamps_the_turn_about_its_centre(side, approach, turn):
    pivot = replace(FREE, rotation_constraint="cone", cone_half_angle_degrees=40, cone_side=side)
    assert align(pivot, HERE, heading(approach)).euler_degrees == pytest.approx((0, 0, turn))


def test_free_pivot_points_its_motion_direction_along_the_velocity():
    placed = Transform.from_euler((3, 4, 0), (0, 0, 30))
    aligned = align(FREE, placed, coming(velocity=(3, 4)))
    assert aligned.turn((0, -1, 0)) == pytest.approx((0.6, 0.8, 0))
    assert aligned.translation == (3, 4, 0)


def test_pivot_does_not_turn_without_a_velocity_across_its_axis():
    assert align(FREE, HERE, coming(velocity=(0, 0))) == HERE
    assert align(FREE, HERE, Approach((0, 0, 0), (0, 0, 2), (0, 0, 1))) == HERE
    assert align(replace(FREE, rotation_axis="y"), HERE, heading(30)) == HERE


@pytest.mark.parametrize(
    ("pivot", "approach", "x"),
    [
        (RAIL, coming((0.3, 2)), 0.3),
        (RAIL, coming((2, 2)), 0.5),
        (RAIL, coming((-1, 1), (3, -4)), -0.25),  # The probe crosses the line.
        (RAIL, coming((-1, 4), (3, -4), reach=1), -0.4),  # It stops short, so its tip is nearest.
        (RAIL, coming((0.2, 1), (3, 4)), 0.2),  # It points away, so its start is.
        (RAIL, coming((-0.1, 1), (1, 0)), -0.1),  # It is parallel.
        (LINE, coming((-1, 4), (3, -4), reach=1), 2),  # A ray has no end.
        (LINE, coming((7, 4), (3, 4)), 7),  # The crossing is behind.
        (LINE, coming((7, 4), (1, 0)), 7),
        (LINE, coming((7, 4), (0, 0)), 7),
    ],
)
def test_pivot_slides_to_the_point_nearest_the_approach(pivot, approach, x):
    assert align(pivot, HERE, approach).translation == pytest.approx((x, 0, 0))


def test_turning_first_turns_the_line():
    pivot = replace(RAIL, rotation_axis="z")
    along_x = coming((-2, 0.3), (1, 0))
    assert align(pivot, HERE, along_x).translation == pytest.approx((-0.5, 0, 0))
    turned_first = replace(pivot, operation_order="rotation_then_translation")
    assert align(turned_first, HERE, along_x).translation == pytest.approx((0, 0.3, 0))


def test_axis_of_none_keeps_the_current_value():
    current = Transform.from_euler((5, 6, 7), (0, 0, 50))
    assert align(FREE, HERE, coming(), current) == Transform((5, 6, 7))
    assert align(RAIL, HERE, coming(), current) == Transform((0, 0, 0), current.rotation_xyzw)


def vectors(size):
    return st.tuples(*[st.floats(-size, size)] * 3)


axes = st.sampled_from(["none", "x", "y", "z"])
placements = st.builds(Transform.from_euler, vectors(20), vectors(180))
approaches = st.builds(Approach, vectors(20), vectors(5), vectors(20))
pivots = st.builds(
    Pivot,
    id=st.just(1),
    motion_direction=vectors(1).filter(any),
    operation_order=st.sampled_from(["translation_then_rotation", "rotation_then_translation"]),
    translation_axis=axes,
    translation_constraint=st.just("line_projection"),
    line_min_offset=st.floats(-2, 0.5),
    line_max_offset=st.floats(0.5, 2),
    rotation_axis=axes,
    rotation_constraint=st.just("cone"),
    cone_half_angle_degrees=st.floats(0, 180),
    cone_side=st.sampled_from(["forward", "mirrored", "both"]),
)


@settings(deadline=None, max_examples=150)
@given(pivots, placements, approaches)
def test_limits_hold_from_the_authored_placement(pivot, authored, approach):
    aligned = align(pivot, authored, approach)
    change = authored.inverse() @ aligned
    offset = np.array(change.translation)
    if pivot.operation_order == "rotation_then_translation":
        offset = np.array(change.inverse().turn(change.translation))
    for index, axis in enumerate("xyz"):
        low, high = (pivot.line_min_offset, pivot.line_max_offset) if axis == pivot.translation_axis else (0, 0)
        assert low - 1e-9 <= offset[index] <= high + 1e-9
        assert axis == pivot.rotation_axis or abs(change.rotation[index]) < 1e-9
    turn = math.degrees(2 * math.atan2(math.hypot(*change.rotation[:3]), abs(change.rotation[3])))
    from_centre = {"forward": turn, "mirrored": 180 - turn, "both": min(turn, 180 - turn)}[pivot.cone_side]
    assert turn < 1e-6 or from_centre <= pivot.cone_half_angle_degrees + 1e-6


@settings(deadline=None, max_examples=60)
@given(placements, approaches)
def test_no_point_within_the_offsets_is_nearer_the_probe(authored, approach):
    start, probe = np.array(approach.position), np.subtract(approach.probe_end, approach.position)

    def distance(point):
        share = np.clip((point - start) @ probe / max(probe @ probe, 1e-30), 0, 1)
        return np.linalg.norm(start + share * probe - point)

    best = min(distance(np.array(authored.place((x, 0, 0)))) for x in np.linspace(-0.5, 0.5, 21))
    slack = 1e-3 * np.linalg.norm(probe) + 1e-5  # A probe that is all but parallel counts as parallel.
    assert distance(np.array(align(RAIL, authored, approach).translation)) <= best + slack


@settings(deadline=None, max_examples=12)
@given(pivots, placements, approaches)
def test_a_thousand_alignments_do_not_drift(pivot, authored, approach):
    current = authored
    for position, velocity, end in np.random.default_rng(0).uniform(-9, 9, (1000, 3, 3)).tolist():
        current = align(pivot, authored, Approach(position, velocity, end), current)
    assert align(pivot, authored, approach, current) == align(pivot, authored, approach)
