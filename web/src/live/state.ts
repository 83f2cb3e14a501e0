/** The run that is being driven, in the scene that the scene editor holds. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { Matrix4, Vector3 } from "three";
import { remembered } from "../documents/memory";
import { editor, follow as followReferences, referred } from "../scene/state";
import { isCancelled, Refusal, reachable, work } from "../server/client";
import { diskKey, followKey } from "../server/keys";
import { superseding } from "../server/pacing";
import type { Controls } from "../server/wire";
import { sentence } from "../ui/words";
import { loadBody } from "../view/characters";
import { rigBody } from "../world/bodies";
import { sceneShapes } from "../world/contents";
import { Scenery } from "../world/scenery";
import { facing, toDocument, unit } from "../world/space";
import { Connection, type Frame, type SceneEvent } from "./connection";
import { input, listen, mode, pollController, presses } from "./input";
import { Player, type Views } from "./player";
import { Recorder } from "./recordings";

const LOOK_SPEED = 2.2; // Radians a second, with the right stick fully over

export const scenery = new Scenery();
/** Empty for the scene's own rig */
export const chosenCharacter = remembered("live:character", "");
export const characterName = computed(() => chosenCharacter.value || editor.rig.value);
export const autoInteract = remembered("live:auto interact", true);
export const views = remembered<Views & { boxes: boolean; poses: boolean }>("live:views", {
  ...{ context: false, targets: false, blend: false, probe: false, contacts: true },
  ...{ boxes: true, poses: false },
});
export const paused = signal(false);
const recorder = signal<Recorder | null>(null);
export const recording = computed(() => recorder.value !== null);
/** What a run is of, besides the files that these lead to */
export const setting = computed(() => ({ scene: editor.document.value.value, who: { name: characterName.value } }));
/** A scene's name and camera change nothing in a run, but another scene is another run. */
const subject = computed(() => {
  const { scene, who } = setting.value;
  return JSON.stringify([editor.document.generation.value, who, scene.home, { ...scene.data, name: "", editor: null }]);
});
/** Why there is no run */
export const failure = signal<string | null>(null);
export const run = signal<{ key: string; connection: Connection; player: Player } | null>(null);
/** The frame that is on the screen */
export const shown = signal<Frame | null>(null);
/** The scene's metres a second, over the ground */
export const speed = signal(0);
export const events = signal<SceneEvent[]>([]);

const hidden = signal(document.hidden);
document.addEventListener("visibilitychange", () => (hidden.value = document.hidden));
/** The way that the camera looks, on the scene's ground */
const heading = signal<[number, number]>([0, -1]);
const nextStart = superseding();

/** What the last start was of, whether or not it succeeded. `files` is their key as it began. */
let started: { subject: string; files: Promise<string | null> } | undefined;
const filesKey = signal<string | null>(null);

export function stopRecording(): void {
  recorder.peek()?.stop();
  recorder.value = null;
}

function end(): void {
  stopRecording();
  run.peek()?.connection.close();
  run.peek()?.player.dispose();
  batch(() => {
    run.value = shown.value = failure.value = null;
    events.value = [];
    speed.value = 0;
  });
}

/** Begin again at the scene's start: to be driven, to be recorded, or to play a route's text. */
export async function restart({ record = false, route }: { record?: boolean; route?: string } = {}): Promise<void> {
  const abort = nextStart();
  const [asked, known] = [{ ...setting.peek(), auto_interact: autoInteract.peek(), route }, run.peek()?.player.body];
  const files = diskKey(setting.peek()).catch(() => null);
  started = { subject: subject.peek(), files };
  end();
  try {
    await files;
    const begun = await work("Preparing the scene", "/live/start", asked, abort);
    const body = known?.stamp === begun.stamp ? known : await loadBody(asked.who.name, abort);
    const player = new Player(scenery, body, begun.scale);
    const start = editor.world.peek().get(asked.scene.data.character_start.id) ?? new Matrix4();
    player.lookAlong(facing(editor.rig.peek()).transformDirection(start));
    batch(() => {
      presses.value = 0;
      paused.value = false;
      recorder.value = record ? new Recorder(begun.key, asked.auto_interact) : null;
      run.value = { key: begun.key, player, connection: connect(begun.run, player) };
    });
  } catch (error) {
    if (error instanceof Refusal) failure.value = error.message;
    else if (!isCancelled(error)) throw error;
  }
}

function connect(name: string, player: Player): Connection {
  let last: Frame | undefined;
  return new Connection(name, {
    onFrame(frame) {
      player.take(frame);
      recorder.peek()?.add(frame.played);
      if (frame.events) events.value = frame.events;
      const [x, y] = [0, 1].map((axis) => frame.position[axis] - (last ?? frame).position[axis]);
      if (last) speed.value += 0.15 * (Math.hypot(x, y) / (frame.seconds - last.seconds) - speed.value);
      last = frame;
    },
    onError(message) {
      failure.value = sentence(message);
      stopRecording();
    },
    onGone: () => restart(),
  });
}

function tellServer(): void {
  const { way, run: running, interact } = input.value;
  const [[right, ahead], [x, y]] = [way, heading.value];
  const move = [ahead * x + right * y, ahead * y - right * x].map((each) => Number(each.toFixed(2))) as [
    number,
    number,
  ];
  const { context, targets, blend, probe } = views.value;
  run.value?.connection.ask({
    controls: { move, run: running, mode: mode.value as Controls["mode"], interact, presses: presses.value },
    auto_interact: recorder.value?.autoInteract ?? autoInteract.value,
    overlays: context || targets || blend || probe,
    paused: paused.value || hidden.value,
  });
}

function showScene(): void {
  const { boxes, poses } = views.value;
  const data = editor.data.value;
  const shapes = sceneShapes(data, editor.world.value, referred.value, poses ? rigBody(data.rig) : null);
  scenery.setRig(data.rig);
  scenery.show(shapes.filter(({ kind }) => boxes || kind !== "zone").map((each) => ({ ...each, opacity: 0.3 })));
}

function animate(): () => void {
  const { camera, controls } = scenery.stage;
  let [request, before] = [0, performance.now()];
  const tick = (now: number) => {
    const seconds = Math.max(now - before, 0) / 1000;
    [request, before] = [requestAnimationFrame(tick), now];
    const look = pollController();
    if (look) {
      camera.position
        .sub(controls.target)
        .applyAxisAngle(unit(1), -look * LOOK_SPEED * Math.min(seconds, 0.1))
        .add(controls.target);
      controls.update();
    }
    shown.value = run.peek()?.player.advance(seconds, views.peek()) ?? null;
  };
  request = requestAnimationFrame(tick);
  return () => cancelAnimationFrame(request);
}

scenery.stage.controls.enablePan = false;
scenery.stage.controls.maxPolarAngle = Math.PI / 2;
scenery.stage.controls.addEventListener("change", () => {
  const { camera, controls } = scenery.stage;
  const sight = new Vector3().subVectors(controls.target, camera.position).setY(0).normalize();
  const { x, y } = sight.applyQuaternion(toDocument(editor.rig.peek()));
  heading.value = [x, y];
});

async function restartIfFilesChanged(): Promise<void> {
  const last = started;
  const [then, now] = await Promise.all([last?.files, diskKey(setting.peek()).catch(() => null)]);
  if (then && now && then !== now && last === started && !recording.peek()) await restart();
}

/** Play until the result is called. A change of the scene, of the character or of their files begins again. */
export function play(): () => void {
  const stops = [
    followReferences(),
    listen(),
    animate(),
    effect(showScene),
    effect(tellServer),
    effect(() => {
      const goesOn = subject.value === started?.subject && run.peek(); // After an outage, its connection comes back.
      if (reachable.value && !goesOn) untracked(restart);
    }),
    followKey(
      () => setting.value,
      (key) => (filesKey.value = key),
    ),
    effect(() => {
      // A recording is not cut short for a file, which another program may write at any time.
      if (filesKey.value && !recording.value) untracked(restartIfFilesChanged);
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    nextStart();
    started = undefined;
    end();
  };
}
