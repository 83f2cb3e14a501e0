"""The runtime: one character in a scene, a frame at a time."""

import cmath
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError, unknown
from posewright.motion.inbetween.ends import Moment
from posewright.scene.actor import Actor
from posewright.scene.boxes import Box
from posewright.scene.documents import Mode, Vector
from posewright.scene.layout import Layout, Site
from posewright.scene.locomotion import controller as locomotion
from posewright.scene.locomotion.blending import BlendSpace
from posewright.scene.locomotion.climbing import Climber
from posewright.scene.locomotion.pathfinding import Spot, Walker, find_way
from posewright.scene.locomotion.steering import clear_of
from posewright.scene.locomotion.step_clearance import is_low
from posewright.scene.locomotion.steps import FLUSH, Steps
from posewright.scene.pivot import Approach
from posewright.scene.playback import ClipPlayer, Span
from posewright.scene.runtime.errands import ARRIVED, MOST_TRIES, Act, Journey
from posewright.scene.runtime.held_items import HeldItems
from posewright.scene.runtime.interacting import Event, Interacting, Situation
from posewright.scene.targets import POSES, RATE
from posewright.solve.body.kinematic_tree import HEADING, Y
from posewright.solve.body.placing import carried, place_of
from posewright.solve.environment import FLAT_FLOOR
from posewright.solve.posing import bone_tracks

# Assumptions, in legs, seconds and frames.
PROBE_LENGTH, PROBE_SECONDS, PROBE_WIDTH = 0.6, 0.3, 0.55  # It grows by the way that is gone in those seconds.
CROUCHED_PROBE = 0.6  # Of its height, by the specification
HEEDED, HEEDED_SHARE = 0.15, 0.12  # A change of the desired velocity that is more than their sum is acted on at once.
PATIENCE = 4  # Frames between two generations, at the least
AHEAD = 0.5  # The cosine of the angle from the way that it is going, within which a place is ahead
HEADROOM = (0.35, 0.15)  # One who is this near to being under a cube crouches; and one who is going away.
STOPPED = 0.1  # One who is this near to where a cube makes them stop is blocked.
DEAD_ZONE = 0.15  # Of a stick
TOP_SPEED = 7.0
LOOK_AHEAD = 30  # Frames after a span, whose footfalls are planned with it on steps


@dataclass(frozen=True, eq=False)
class Frame:
    """What one step shows. The bones are in the character's space, Y up, and the position is in the scene's, Z up.

    Attributes:
        seconds: The time since the start.
        offsets: (bones, 3) in metres, each in its parent's space.
        rotations: (bones, 4) as x, y, z, w, each in its parent's space.
        position: The root's position.
        state: `idle`, `locomotion`, `crouch_idle`, `crouch_locomotion`, `interaction` or `clip`.
        bearing: Whether the left foot is down, and whether the right is.
        events: What happened during this step.
    """

    seconds: float
    offsets: Floats
    rotations: Floats
    position: Vector
    state: str
    bearing: tuple[bool, bool]
    events: tuple[Event, ...]


class World:
    """On the floor, places and velocities are z + ix, in the character's own metres."""

    def __init__(self, actor: Actor, layout: Layout, spaces: Mapping[Mode, BlendSpace], auto_interact: bool) -> None:
        self.actor, self.layout, self.spaces, self.auto_interact = actor, layout, spaces, auto_interact
        start = actor.placed(spaces["forward"].idle[:1], layout.start)[0]
        start = carried(spaces["forward"].idle[:1], start[HEADING], place_of(start))  # It stands, whatever the tilt.
        self.history: deque[Floats] = deque([start[0]] * POSES, POSES)
        self.bearing: tuple[bool, bool] = (True, True)
        self.interaction: Interacting | None = None
        self.count = 0  # Frames shown
        self._mode: Mode = "forward"
        self._wanted = 0j
        self._planned: tuple[Mode, complex, int] = ("forward", 0j, 0)  # What the span was made for, and when
        self._facing = float(start[0, HEADING])
        self._idling: ClipPlayer | None = ClipPlayer(spaces["forward"].reel, np.array(self.history), True)
        self._aim: locomotion.Aim | None = None
        self._cycling: ClipPlayer | None = None
        self._pressed = False
        self._probe_heights = actor.raised(actor.rig_height), actor.raised(actor.rig_height * CROUCHED_PROBE)
        self._visited: set[Site] = set()  # Started on this approach
        self._stop: locomotion.Aim | None = None  # The last aim, if it stops for a cube
        self._began = 0j  # Where the character was when that aim was taken
        self._blocked: tuple[Box, complex] | None = None  # By which cube, and where
        self._rotations: Floats | None = None
        self._next = 0  # The frame of the span to show next
        self._poses: Floats  # The span's, as they are shown
        self._tracks: tuple[Floats, Floats]
        self._steps = Steps(layout, actor.leg)
        self._climber = Climber(actor, self._steps)
        self._items = HeldItems(actor, layout)
        self.errands: deque[Journey | Act] = deque()  # The first is under way, unless an interaction is.
        self._errand: Journey | Act | None = None  # That one, once it has begun
        self._rest: complex | None = None  # Where the next aim is to stop
        self._show(Span(start, np.ones((1, 2), bool)))
        self.pose: Floats = self._poses[0]  # As it was shown. `history` has it as it was made, on a level floor.

    def step(self, move: complex, run: bool, mode: Mode, interact: bool, speed: float | None) -> Frame:
        """move: on the floor, at most 1 long. speed: the scene's metres a second, in place of the mode's own."""
        if mode not in self.spaces:
            raise unknown(str(mode), self.spaces, "mode")
        if not (cmath.isfinite(move) and 0 <= (speed or 0) < np.inf):
            raise PosewrightError("move must be two finite numbers, and speed a finite number that is not negative")
        ended, events = self._next == len(self._span.poses), []
        if abs(move) >= DEAD_ZONE and self.errands and not (isinstance(act := self.errands[0], Act) and not act.loop):
            self.errands.clear()
        if self.count and self.interaction is None:
            acted = isinstance(self._errand, Act)
            events += self._take_up_errands(ended, mode)
            ended = (ended or acted) and not isinstance(self._errand, Act)
        if isinstance(journey := self._errand, Journey):
            (move, run), speed = self._heading_for(journey), journey.speed
        self._steer(move, run, mode, speed)
        self._pressed &= interact
        if self.count and not isinstance(self._errand, Act):  # The first frame is the start pose.
            if self.interaction is None and self._errand is None:
                self._enter(interact and not self._pressed)
            elif self.interaction is not None:
                # An approach to another instance ends when the probe leaves its box, in an interaction too.
                self._visited &= {self.interaction.site, *(self._touched() if len(self._visited) > 1 else ())}
                if interact and not self._pressed:
                    self._pressed, self.interaction.situation = True, self._situation()
                    self.interaction.behavior.on_press(self.interaction)
            if self.interaction is not None and (ended or self.interaction.interrupted):
                events += self._interact(self.interaction)
                ended = self.interaction is None
            if self.interaction is None and (ended or self._has_changed() or self._rest is not None):
                self._walk(ended)

        index, self._next = self._next, self._next + 1
        pose, self._rotations = self._span.poses[index], self._tracks[1][index]
        self.history.append(pose)
        self.pose = pose = self._poses[index]
        self._items.advance(index)
        if drift := self._climber.advance(self._span, index):
            self._move(drift)
        left, right = self._span.bearing[index].tolist()
        self.bearing, self.count = (left, right), self.count + 1
        if self.interaction is not None and self._next == len(self._span.poses):
            self.interaction.situation = self._situation()
            self.interaction.arrive()
        if self.interaction is not None:
            events, self.interaction.events = events + self.interaction.events, []
        events += self._blockage(place_of(pose))
        position = self.actor.in_the_scene(place_of(pose), pose[Y])
        return Frame(
            self.seconds, self._tracks[0][index], self._rotations, position, self.state, self.bearing, tuple(events)
        )

    @property
    def seconds(self) -> float:
        """Of the frame that was shown last."""
        return max(self.count - 1, 0) / RATE

    @property
    def blend(self) -> Floats | None:
        """The poses that locomotion is heading for."""
        return None if self._aim is None else self._aim.poses

    @property
    def state(self) -> str:
        if self.interaction is not None:
            return "interaction"
        if isinstance(self._errand, Act):
            return "clip"
        return "crouch_" * (self._planned[0] == "crouching") + ("locomotion" if self._idling is None else "idle")

    @property
    def spot(self) -> Spot:
        """Where it stands."""
        return Spot(place_of(self.history[-1]), self._climber.height)

    def way(self, start: Spot, end: Spot, mode: Mode) -> list[Spot] | None:
        space = self.spaces[mode]
        walker = Walker(self.actor.leg, locomotion.radius_of(self.actor, space), space.height)
        return find_way([box for box, _ in self.layout.solids], walker, start, end)

    def probe(self) -> Box:
        place, way, length = self._probe()
        middle, height = place + way * length / 2, self._probe_heights[self._mode == "crouching"]
        axes = np.array([[way.real, 0, way.imag], [0, 1, 0], [-way.imag, 0, way.real]])
        return Box(
            np.array([middle.imag, height / 2, middle.real]),
            axes,
            np.array([PROBE_WIDTH * self.actor.leg, height, length]) / 2,
        )

    def _probe(self) -> tuple[complex, complex, float]:
        """Where it starts, its unit direction and its length."""
        pose, speed = self.history[-1], abs(self._wanted)
        way = self._wanted / speed if speed else cmath.rect(1, pose[HEADING])
        return place_of(pose), way, PROBE_LENGTH * self.actor.leg + PROBE_SECONDS * speed

    def _take_up_errands(self, ended: bool, mode: Mode) -> list[Event]:
        """End the errand that is done or dropped, begin the next, and show a clip's next span. ended: the span has."""
        events, now = [], self.count / RATE
        while True:
            errand, wanted = self._errand, self.errands[0] if self.errands else None
            if errand is not wanted:
                events += [Event(now, "clip_finished", errand.name, "")] if isinstance(errand, Act) else []
                events += [Event(now, "clip_started", wanted.name, "")] if isinstance(wanted, Act) else []
                self._errand, ended = wanted, True
                if isinstance(wanted, Journey) and abs(wanted.start - self.spot.place) > ARRIVED * self.actor.leg:
                    wanted.follow(self.way(self.spot, wanted.end, mode) or [self.spot, wanted.end])
            if isinstance(wanted, Act) and ended:
                self._idling = self._aim = self._cycling = self._stop = None
                if not (wanted.loop and wanted.player and len(self.errands) > 1) and (
                    span := wanted.next_span(self.actor, self._moment())
                ):
                    self._show(span)
                    return events
                self._facing = float(self.history[-1][HEADING])
            elif isinstance(wanted, Journey) and (outcome := self._outcome(wanted, mode)):
                events.append(Event(now, outcome, "", ""))
            else:
                return events
            self.errands.popleft()

    def _outcome(self, journey: Journey, mode: Mode) -> Literal["arrived", "gave_up"] | None:
        """One who has come to rest elsewhere than at the end sets off again."""
        if self._idling is None or not (journey.stopping or self._blocked) or self.count - self._planned[2] < PATIENCE:
            return None
        if abs(self.spot.place - journey.end.place) < ARRIVED * self.actor.leg:
            return "arrived"
        if journey.tries == MOST_TRIES or (way := self.way(self.spot, journey.end, mode)) is None:
            return "arrived" if journey.stopping else "gave_up"
        journey.follow(way)
        journey.tries, self._planned = journey.tries + 1, (self._mode, 0j, self.count)
        return None

    def _heading_for(self, journey: Journey) -> tuple[complex, bool]:
        if not journey.stopping:
            now = locomotion.stride_of(np.array(self.history), None, None)
            if steered := journey.steer(now.place, now.velocity):
                return steered
            journey.stopping, self._rest = True, journey.end.place
        return 0j, False

    def _steer(self, move: complex, run: bool, mode: Mode, speed: float | None) -> None:
        if mode != "crouching" and self._has_no_headroom(mode, move):
            mode = "crouching"
        space = self.spaces[mode]
        if space.keeps_facing and (not self.spaces[self._mode].keeps_facing or self.interaction is not None):
            going = self._planned[1] if self.interaction is None and self._idling is None else 0
            heading = float(self.history[-1][HEADING])
            # The pelvis swings as it walks, so a heading near the way is the way.
            self._facing = (
                cmath.phase(going) if going and (going / cmath.rect(abs(going), heading)).real > 0.95 else heading
            )
        self._mode, size = mode, abs(move)
        if size < DEAD_ZONE or self._must_crouch_first(space):
            self._wanted = 0j
            return
        own = space.speed(move / cmath.rect(size, self._facing), run) if speed is None else speed * self.actor.scale
        self._wanted = move / max(size, 1) * min(own, TOP_SPEED * self.actor.leg)

    def _has_changed(self) -> bool:
        mode, wanted, made = self._planned
        differs = abs(self._wanted - wanted) > HEEDED * self.actor.leg + HEEDED_SHARE * abs(wanted)
        return (mode != self._mode or differs or bool(wanted) != bool(self._wanted)) and (
            self.count - made >= PATIENCE or not made
        )

    def _blockage(self, place: complex) -> list[Event]:
        """It is blocked once a cube has brought it to a stop, and until it walks on or starts an interaction."""
        stop, leg = self._stop, self.actor.leg
        if self._blocked is None:
            if not (stop and stop.obstacle and self._wanted and abs(place_of(stop.poses[0]) - place) < STOPPED * leg):
                return []
            self._blocked = stop.obstacle, place
            return [Event(self.seconds, "blocked", *self.layout.named(stop.obstacle))]
        cube, where = self._blocked
        if self.interaction is None and abs(place - where) < locomotion.RADIUS * leg:
            return []
        self._blocked = None
        return [Event(self.seconds, "unblocked", *self.layout.named(cube))]

    def _touched(self) -> dict[Site, float]:
        """The instances whose interaction boxes the probe touches, and how far off each is."""
        place, way, length = self._probe()
        middle, top, touched = place + way * length / 2, self._probe_heights[self._mode == "crouching"], {}
        for box, site in self.layout.boxes.near(place):
            if box.footprint_meets(middle, way, length / 2, PROBE_WIDTH * self.actor.leg / 2) and (
                box.heights[0] <= top and box.heights[1] >= 0 if box.is_upright else box.overlaps(self.probe())
            ):
                touched[site] = abs(box.footprint[0] - place)
        return touched

    def _enter(self, pressed: bool) -> None:
        touched = self._touched() if self._climber.is_on_the_floor else {}
        self._visited &= touched.keys()
        automatic = self.auto_interact and bool(self._wanted)
        ready = (site for site in touched if pressed or (automatic and site not in self._visited))
        if nearest := next(
            (each for each in sorted(ready, key=touched.__getitem__) if not self.cubes_before(each)), None
        ):
            self._visited.add(nearest)
            self._pressed |= pressed
            interaction = Interacting(nearest, self.actor, self.layout, self._situation())
            self.interaction = interaction if interaction.interrupted else None

    def cubes_before(self, site: Site) -> list[Box]:
        """Those that bar the way to its first target: a wall, a bar that the target is too tall for, or any cube that
        the character would go back through, as after a vault."""
        place, way, _ = self._probe()
        if (found := site.entrance(self.actor, self._approach())) is None:
            return []
        (entrance, top), leg = found, self.actor.leg
        ahead = ((entrance - place) / way).real >= AHEAD * abs(entrance - place)
        cubes = (cube for cube in self._cubes_in_the_way(self.actor.height) if cube.is_between(place, entrance))
        cubes = (cube for cube in cubes if not self._steps.can_mount(cube, place))
        return [cube for cube in cubes if not (ahead and (is_low(cube, leg) or cube.heights[0] >= top))]

    def _cubes_in_the_way(self, height: float) -> list[Box]:
        """Those near, that a body of this height cannot pass under."""
        near, least = self.layout.cubes.near(place_of(self.history[-1])), FLUSH * self.actor.leg
        return [cube for cube, _ in near if cube.heights[0] < self._climber.height + height and cube.heights[1] > least]

    def _has_no_headroom(self, mode: Mode, move: complex) -> bool:
        """One who is out from under a cube, and is going away from it, may stand."""
        place, ground = place_of(self.history[-1]), self._climber.height
        lowest, tall = (ground + self.spaces[each].height for each in ("crouching", mode))
        near = self.layout.overhead.near(place)
        ways_out = (cube.way_out(place) for cube, _ in near if lowest <= cube.heights[0] < tall)
        return any(gap < self.actor.leg * HEADROOM[(move / out).real > AHEAD] for gap, out in ways_out)

    def _interact(self, interaction: Interacting) -> list[Event]:
        """Returns its last events, if it has ended."""
        interaction.situation = self._situation()
        self._idling = self._aim = self._cycling = self._stop = None
        if (span := interaction.next_span()) is not None:
            self._show(span)
            return []
        self.interaction, self._facing = None, float(self.history[-1][HEADING])
        return interaction.events

    def _walk(self, ended: bool) -> None:
        space, history, last = self.spaces[self._mode], np.array(self.history), self._aim
        # Steps shorten its strides, so it may have stopped short of the cube that it meant to stop at.
        short = ended and self._climber.is_climbing and self._stop is not None and self._blocked is None
        if short and self._stop and abs(place_of(history[-1]) - self._began) < STOPPED * self.actor.leg:
            short, self._stop = False, replace(self._stop, poses=history[-1:])  # It can get no nearer.
        rest, self._rest = self._rest, None
        if (
            ended
            and (self._idling or (last and not last.velocity))
            and not (short or self._has_changed())
            and rest is None
        ):
            self._idling = self._idling or ClipPlayer(self.spaces[self._planned[0]].reel, history, True)
            self._aim = None
            self._play(self._idling)
            return
        arrived, actor = last is not None and (ended or self._cycling is not None), self.actor
        now = locomotion.stride_of(history, self._landing(), last.velocity if last and arrived else None)
        now = replace(now, ground=self._climber.height)
        if self._blocked and self._must_crouch_first(space):  # A crouch leans forward, so it steps back.
            now = replace(now, place=clear_of([self._blocked[0]], space.girth, now.place))
        aim = locomotion.aim(
            actor, space, self._cubes_in_the_way(space.height), self._steps, now, self._wanted, self._facing
        )
        if rest is not None:
            cubes = [cube for cube in self._cubes_in_the_way(space.height) if not self._steps.can_mount(cube, rest)]
            rest, far = clear_of(cubes, locomotion.radius_of(actor, space), rest), abs(rest - now.place) > actor.leg / 2
            aim = locomotion.stop_at(space, rest, cmath.phase(rest - now.place) if far else now.heading)
        self._planned, self._idling = (self._mode, self._wanted, self.count), None
        self._stop, self._began = aim if aim.obstacle else None, now.place
        if ended and last and last.cycle and last.is_kept_by(aim):
            # Generating would keep only the style's posture. Its own clip has its rhythm too.
            self._cycling = self._cycling or ClipPlayer(last.cycle[0], history, True, last.cycle[1])
            self._aim, self._planned = replace(last, poses=aim.poses), (self._mode, self._wanted, 0)
            self._play(self._cycling)
            return
        bridge = actor.bridger.bridge(self._moment(), actor.bridger.moment(aim.poses, 0), aim.frames, by_rule=True)
        self._aim, self._cycling = aim, None
        self._show(Span(bridge.poses[1:], bridge.bearing[1:]))

    def _must_crouch_first(self, space: BlendSpace) -> bool:
        """One whom a bar has stopped, and who now crouches, does not go on until their head is under it."""
        bottom = self._blocked[0].heights[0] - self._climber.height if self._blocked else 0.0
        return space.height <= bottom < self.actor.height_in(self.history[-1][np.newaxis])

    def _play(self, loop: ClipPlayer) -> None:
        span = loop.next_span()
        assert span
        self._show(span)

    def _landing(self) -> tuple[int, float] | None:
        """The foot that lands next, and in how many frames; or the one that landed last, and how long ago."""
        landed = self._span.bearing[1:] & ~self._span.bearing[:-1]
        frames, feet = np.nonzero(landed)
        frames = frames + 2 - self._next
        if not len(frames) or np.abs(frames).min() > 20:
            return (int(self.bearing[0]), 6.0) if not all(self.bearing) else None
        nearest = int(np.abs(frames).argmin())
        return int(feet[nearest]), float(frames[nearest])

    def _show(self, span: Span) -> None:
        self._span, self._next = span, 0  # It is on a level floor.
        self._poses = self._climber.adapted(span, None if self.interaction else self._following)
        self._poses = self._items.cleared(self._poses)
        ground = self._steps.environment if self._climber.is_climbing else FLAT_FLOOR
        self._tracks = bone_tracks(self.actor.character, self._poses, RATE, self._rotations, ground)

    def _following(self) -> Span:
        """What is expected after the span, if the controls stay as they are."""
        aim, ending = self._aim, np.r_[np.array(self.history), self._span.poses][-POSES:]
        if player := self._idling or self._cycling:
            return player.preview(LOOK_AHEAD)
        if isinstance(self._errand, Act):
            return Span(ending[-1:].repeat(POSES, axis=0), self._span.bearing[-1:].repeat(POSES, axis=0))
        if aim and aim.cycle:
            return ClipPlayer(aim.cycle[0], ending, True, aim.cycle[1]).preview(LOOK_AHEAD)
        if aim and aim.velocity:
            return Span(aim.poses[1:], self._span.bearing[-1:].repeat(POSES - 1, axis=0))
        return ClipPlayer(self.spaces[self._mode].reel, ending, True).preview(LOOK_AHEAD)

    def _move(self, shift: complex) -> None:
        """Carry all that was made on the level floor along it."""
        self.history = deque(carried(np.array(self.history), 0, shift), POSES)
        self._span = Span(carried(self._span.poses, 0, shift), self._span.bearing)
        if self._aim:
            self._aim = replace(self._aim, poses=carried(self._aim.poses, 0, shift))
        if player := self._idling or self._cycling or (isinstance(self._errand, Act) and self._errand.player):
            player.move(shift)

    def _moment(self) -> Moment:
        return self.actor.bridger.moment(np.array(self.history), -1)

    def _situation(self) -> Situation:
        return Situation(self.seconds, np.array(self.history), self._moment, self._approach)

    def _approach(self) -> Approach:
        place, way, length = self._probe()
        at = self.actor.in_the_scene
        # One who presses Interact while standing is taken to come the way that they face.
        return Approach(at(place), at(self._wanted or way * self.actor.leg), at(place + way * length))
