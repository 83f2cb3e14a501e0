"""A plain whole-body controller that follows a reference in MuJoCo's forward simulation. It shares no product code.

Each tick is one quadratic program in the accelerations and the feet's forces. It has no preview, and moves no footstep.
"""

from pathlib import Path
from typing import NamedTuple

import daqp
import mujoco
import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation

RATE, SUBSTEPS = 500, 2  # Ticks a second, and steps of the simulation to a tick
FLOOR_FRICTION, FRICTION = 0.8, 0.6  # The true one, and what the controller counts on
TOUCHING, STILL = 0.007, 0.4  # In heights of the root, and those a second: a corner that may push
FALLEN_HEIGHT, FALLEN_TILT = 0.3, np.radians(45)  # From the reference: in standing heights of the root, and its tilt
# Each task's weight, and its natural frequency in radians a second. All are critically damped.
CENTRE, ROOT, FEET, POSTURE = (30.0, 5.0), (1.0, 12.0), (100.0, 25.0), (0.05, 15.0)
_CONE = np.array([[FRICTION, 0, 1], [-FRICTION, 0, 1], [0, FRICTION, 1], [0, -FRICTION, 1]])


class Track(NamedTuple):
    """A task's reference, for each tick."""

    places: np.ndarray
    speeds: np.ndarray
    accelerations: np.ndarray


class Simulation:
    def __init__(self, path: Path) -> None:
        spec = mujoco.MjSpec.from_file(str(path))
        for geom in spec.geoms:  # Only the floor is met, since coarse hulls overlap where the true links do not.
            solid = bool(geom.contype or geom.conaffinity) and geom.type != mujoco.mjtGeom.mjGEOM_PLANE
            geom.contype, geom.conaffinity = 0, int(solid)
        floor = spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1), conaffinity=0, priority=1)
        floor.friction[0], floor.solref[0] = FLOOR_FRICTION, 0.005
        spec.option.timestep, spec.option.integrator = 1 / (RATE * SUBSTEPS), mujoco.mjtIntegrator.mjINT_IMPLICITFAST
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_ACTUATION
        self.model = model = spec.compile()
        self.torques = _torque_limits(model)
        self.feet, self.corners, self.radius, self.height = _soles(model)

    def seconds_upright(self, rows: np.ndarray, fps: float) -> float:
        """Infinite if it never falls. rows: (frames, 7 + hinges), in the `unitree` form."""
        model, data = self.model, mujoco.MjData(self.model)
        times = np.arange(0, (len(rows) - 1) / fps, 1 / RATE)
        rows = rows[:, [0, 1, 2, 6, 3, 4, 5, *range(7, model.nq)]]
        rows[1:, 3:7] *= np.cumprod(np.sign((rows[1:, 3:7] * rows[:-1, 3:7]).sum(axis=1)))[:, None]
        poses = CubicSpline(np.arange(len(rows)) / fps, rows)(times)
        poses[:, 3:7] /= np.linalg.norm(poses[:, 3:7], axis=1, keepdims=True)
        places, turns, corners = map(np.array, zip(*(self._placed(data, pose) for pose in poses), strict=True))
        linear, angular, posture = _track(places), _turning(turns), _track(poses[:, 7:])
        speeds = np.linalg.norm(_track(corners[..., :2]).speeds, axis=3)
        down = (corners[..., 2] < TOUCHING * self.height) & (speeds < STILL * self.height)
        data.qpos[:] = poses[0]
        mujoco.mj_differentiatePos(model, data.qvel, 1 / RATE, poses[0], poses[1])
        for tick in range(len(times)):
            mujoco.mj_forward(model, data)
            tilt = np.arccos(np.clip(data.xmat[1][6:] @ turns[tick, 0, 2], -1, 1))
            if tilt > FALLEN_TILT or abs(data.qpos[2] - poses[tick, 2]) > FALLEN_HEIGHT * self.height:
                return float(times[tick])
            wanted = [Track(*(each[tick] for each in track)) for track in (linear, angular, posture)]
            data.qfrc_applied[6:] = self._control(data, *wanted, down[tick])
            mujoco.mj_step(model, data, SUBSTEPS)
        return np.inf

    def _placed(self, data: mujoco.MjData, pose: np.ndarray | None = None) -> tuple[np.ndarray, ...]:
        """The centre of mass and the soles' middles (3, 3); the root's and the feet's turns; the corners (2, 4, 3)."""
        if pose is not None:
            data.qpos[:] = pose
            mujoco.mj_kinematics(self.model, data)
            mujoco.mj_comPos(self.model, data)
        turns = data.xmat[[1, *self.feet]].reshape(3, 3, 3)
        corners = data.xpos[self.feet, None] + self.corners @ turns[1:].swapaxes(1, 2) - (0, 0, self.radius)
        return np.r_[data.subtree_com[1:2], corners.mean(axis=1)], turns, corners

    def _control(self, data: mujoco.MjData, linear: Track, angular: Track, posture: Track, down: np.ndarray):
        """The hinges' torques. down: (2, 4), the corners that are on the floor in the reference."""
        model, size = self.model, self.model.nv
        places, turns, corners = self._placed(data)
        lowest, down = corners[..., 2].min(axis=1), down & (corners[..., 2] < TOUCHING * self.height)
        shifts, twists = linear.places - places, Rotation.from_matrix(angular.places @ turns.mT).as_rotvec()
        shifts[1:, :2] *= ~down.any(axis=1)[:, None]  # A foot that is down stays where it landed,
        shifts[1:, 2] = np.where(down.any(axis=1), -lowest, shifts[1:, 2])  # and on the floor.
        moving, turning, moving_rate, turning_rate = np.zeros((4, 3, 3, size))
        for task, body in enumerate([1, *self.feet]):
            mujoco.mj_jac(model, data, moving[task], turning[task], places[task], body)
            mujoco.mj_jacDot(model, data, moving_rate[task], turning_rate[task], places[task], body)
        mujoco.mj_jacSubtreeCom(model, data, moving[0], 1)
        mass, weight = np.zeros((size, size)), model.body_subtreemass[1]
        for column, unit in zip(mass, np.eye(size), strict=True):
            mujoco.mj_mulM(model, data, column, unit)
        drifts = moving_rate @ data.qvel
        drifts[0] = data.qfrc_bias[:3] / weight + model.opt.gravity

        hessian, gradient = np.zeros((size, size)), np.zeros(size)
        for (cost, frequency), scale, jacobian, drift, error, track, at in (
            *(
                (gains, 1, moving[at], drifts[at], shifts[at], linear, at)
                for at, gains in enumerate((CENTRE, FEET, FEET))
            ),
            *(
                (gains, self.height**2 / 4, turning[at], turning_rate[at] @ data.qvel, twists[at], angular, at)
                for at, gains in enumerate((ROOT, FEET, FEET))
            ),
            (POSTURE, self.height**2, np.eye(size)[6:], 0, posture.places - data.qpos[7:], posture, slice(None)),
        ):
            lag = track.speeds[at] - jacobian @ data.qvel
            wanted = track.accelerations[at] + 2 * frequency * lag + frequency**2 * error - drift
            hessian += cost * scale * jacobian.T @ jacobian
            gradient -= cost * scale * jacobian.T @ wanted

        pushes, jacobian = [np.zeros((size, 0))], np.zeros((3, size))
        for foot, corner in np.argwhere(down):
            mujoco.mj_jac(model, data, jacobian, None, corners[foot, corner], self.feet[foot])
            pushes.append(weight * jacobian.T @ _CONE.T)
        efforts = np.hstack([mass, -np.hstack(pushes)])  # Of the accelerations and the pushes, on each coordinate
        bias, count = data.qfrc_bias - data.qfrc_passive, efforts.shape[1]
        bias[6:] += model.dof_frictionloss[6:] * np.tanh(10 * posture.speeds)
        costs, limits = np.eye(count) * 1e-2, np.r_[np.zeros(6), self.torques]
        costs[:size, :size] = hessian
        upper, lower = np.r_[[1e9] * count, limits - bias], np.r_[[-1e9] * size, [0] * (count - size), -limits - bias]
        kinds = np.r_[[0] * count, [5] * 6, [0] * (size - 6)].astype(np.intc)  # 5 marks an equality.
        found, _, status, _ = daqp.solve(costs, np.r_[gradient, [0.0] * (count - size)], efforts, upper, lower, kinds)
        return (
            np.clip((efforts @ found + bias)[6:], -self.torques, self.torques) if status > 0 else data.qfrc_applied[6:]
        )


def _track(places: np.ndarray) -> Track:
    speeds = np.gradient(places, 1 / RATE, axis=0)
    return Track(places, speeds, np.gradient(speeds, 1 / RATE, axis=0))


def _turning(turns: np.ndarray) -> Track:
    steps = Rotation.from_matrix((turns[1:] @ turns[:-1].mT).reshape(-1, 3, 3)).as_rotvec().reshape(-1, 3, 3)
    return _track(np.cumsum(np.r_[0 * steps[:1], steps], axis=0))._replace(places=turns)


def _torque_limits(model: mujoco.MjModel) -> np.ndarray:
    most = np.full(model.njnt, 1e3)
    for motor in np.flatnonzero(model.actuator_ctrllimited & (model.actuator_biastype == 0)):
        most[model.actuator_trnid[motor, 0]] = model.actuator_ctrlrange[motor, 1] * abs(model.actuator_gear[motor, 0])
    return np.where(model.jnt_actfrclimited, model.jnt_actfrcrange[:, 1], most)[1:]


def _soles(model: mujoco.MjModel) -> tuple[list[int], np.ndarray, float, float]:
    """The feet's bodies, each one's corners (2, 4, 3) in its own space, their radius, and the root's height.

    A foot is one box, or four spheres.
    """
    data, points, bodies = mujoco.MjData(model), [], []
    mujoco.mj_kinematics(model, data)
    for geom in np.flatnonzero(model.geom_conaffinity):
        size, own = model.geom_size[geom], []
        if model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_BOX:
            own = (2 * np.array([*np.ndindex(2, 2, 2)]) - 1) * size @ data.geom_xmat[geom].reshape(3, 3).T
        elif model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_SPHERE:
            own = [(0, 0, 0)]
        points += [data.geom_xpos[geom] + each for each in own]
        bodies += [model.geom_bodyid[geom]] * len(own)
    lowest = np.argsort(np.array(points)[:, 2])[:8]
    lowest = lowest[np.argsort(np.array(bodies)[lowest])]
    feet, corners = np.array(bodies)[lowest[::4]].tolist(), np.array(points)[lowest].reshape(2, 4, 3)
    own = (corners - data.xpos[feet, None]) @ data.xmat[feet].reshape(2, 3, 3)
    balls = (model.geom_bodyid == feet[0]) & (model.geom_type == mujoco.mjtGeom.mjGEOM_SPHERE)
    radius = float(model.geom_size[balls & (model.geom_conaffinity > 0), 0].max(initial=0))
    return feet, own, radius, float(data.xpos[1, 2] - corners[..., 2].min())
