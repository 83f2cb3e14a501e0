from dataclasses import replace

import numpy as np
import pytest

from posewright.bodies.mannequin import mannequin
from posewright.core import rotations
from posewright.core.errors import PosewrightError
from posewright.core.props import Block, Prop
from posewright.render.camera import Camera, plan_shot
from posewright.render.shading import BACKDROP
from posewright.render.still import render_still
from posewright.render.surfaces import pack
from tests.formats.samples import box
from tests.render.scenes import GREEN, RED, figure, gliding, mostly

SIZE = (160, 160)
LEVEL = Camera(np.array([0.0, 0.5, 0.0]), azimuth=0, elevation=0, distance=50, span=2)
POST = box("post", (-0.2, 0, -0.2), (0.2, 1.7, 0.2), colour=RED)


def test_square_metre_covers_its_share_of_the_picture():
    cube = figure(box("cube", (-0.5, 0, -1), (0.5, 1, 0), colour=RED))
    red = mostly(render_still(cube, gliding(cube), 0, SIZE, camera=LEVEL), 0)
    assert red.mean() == pytest.approx(0.25, rel=0.02)
    assert red[42:118, 42:118].all()


def test_front_view_has_the_figures_left_on_the_right_and_side_view_shows_its_left():
    pair = figure(
        box("left", (0, 0, 0), (0.5, 1, 0.5), colour=RED), box("right", (-0.5, 0, 0), (0, 1, 0.5), colour=GREEN)
    )
    front, side = (render_still(pair, gliding(pair), 0, SIZE, azimuth) for azimuth in (0, 90))
    assert np.nonzero(mostly(front, 0))[1].min() >= np.nonzero(mostly(front, 1))[1].max()
    assert mostly(side, 0).sum() > 10 * mostly(side, 1).sum()


def test_slanted_edge_is_smoothed():
    black = figure(replace(POST, colour=(0, 0, 0)))
    picture = render_still(black, gliding(black, turn=rotations.about((0, 0, 1), 0.2)), 0, SIZE, camera=LEVEL)
    sky = picture[:60, :, 0]
    assert ((sky > 70) & (sky < BACKDROP[0] - 5)).sum() > 60


@pytest.mark.parametrize("travel", [0.0, 2.0, 40.0])
def test_body_is_whole_and_large_in_every_frame(travel):
    post = figure(POST)
    clip = gliding(post, 300, (0, 0, travel))
    assert (plan_shot(post, clip).path is not None) == (travel > 10)
    for frame in (0, 150, 299):
        rows, columns = np.nonzero(mostly(render_still(post, clip, frame, SIZE), 0))
        assert 2 < min(rows.min(), columns.min()) < max(rows.max(), columns.max()) < 157
        assert np.ptp(rows) > 90


def test_floor_is_darkest_where_it_is_touched():
    def darkest_floor(height):
        cube = figure(box("cube", (-0.15, height, -0.15), (0.15, height + 0.3, 0.15), colour=RED))
        picture = render_still(cube, gliding(cube), 0, SIZE, camera=Camera(np.array([0, 0.3, 0]), 0, 25, 6, 2))
        return picture[picture[..., 2] >= picture[..., 0]][:, 0].min()

    assert darkest_floor(0.0) + 20 < darkest_floor(0.6) < BACKDROP[0] - 25


def test_wall_in_the_way_is_seen_through():
    post = figure(POST)
    walled = replace(gliding(post), props=(Prop("wall", (Block((-1, 0, -0.4), (1, 2.2, -0.3)),)),))
    behind = replace(LEVEL, azimuth=180)
    clear, through = (render_still(post, clip, 0, SIZE, camera=behind) for clip in (gliding(post), walled))
    assert mostly(through, 0).sum() > 0.9 * mostly(clear, 0).sum() > 0
    assert np.abs(through[5, 30].astype(int) - clear[5, 30]).max() > 3


def test_texture_is_upright_and_its_holes_show_what_is_behind():
    texture = np.zeros((32, 32, 4), np.uint8)
    texture[:16], texture[16:, :16] = (0, 0, 255, 255), (255, 0, 0, 255)
    card = box("card", (-0.5, 0, 0), (0.5, 1, 0.01))
    card = replace(card, uvs=card.positions[:, :2] * (1, -1) + (0.5, 1), texture=texture)
    back = box("back", (-0.5, 0, -0.3), (0.5, 1, -0.2))
    scene = figure(card, replace(back, vertex_colours=np.tile(GREEN, (24, 1))))
    picture = render_still(scene, gliding(scene), 0, SIZE, camera=LEVEL)
    assert [picture[place].argmax() for place in ((60, 80), (100, 60), (100, 100))] == [2, 0, 1]


def test_only_a_closed_outward_surface_has_its_far_side_left_out():
    shells = (POST, replace(POST, faces=POST.faces[1:]), replace(POST, faces=POST.faces[:, ::-1]))
    assert [pack([shell], 1, [], [], 64).closed for shell in shells] == [True, False, False]
    inside_out = figure(shells[2])
    assert mostly(render_still(inside_out, gliding(inside_out), 0, SIZE, camera=LEVEL), 0)[80, 80]


def test_lying_body_is_seen_more_from_the_side_than_a_standing_one():
    body = mannequin()
    standing, lying = (plan_shot(body, gliding(body, turn=rotations.about((1, 0, 0), a))) for a in (0, -np.pi / 2))
    assert 20 < standing.azimuth < 40 < 55 < lying.azimuth < 75
    assert standing.aspect < 1 < lying.aspect


def test_frame_or_size_out_of_range_is_refused():
    post = figure(POST)
    with pytest.raises(PosewrightError, match="frames 0 to 0"):
        render_still(post, gliding(post), 1)
    with pytest.raises(PosewrightError, match="sides must be"):
        render_still(post, gliding(post), 0, (0, 10))
