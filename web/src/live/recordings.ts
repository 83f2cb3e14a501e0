/**
 * Recordings. The page builds each from the frames as they come, and keeps it as a draft from the first one. So none
 * depends on Stop, on the connection or on this tab.
 */

import { computed, effect, signal, untracked } from "@preact/signals";
import { type Draft, DraftKeeper, discardDraft, drafts, RECORDING } from "../documents/drafts";
import { forget, keep, recall } from "../documents/memory";
import { slug } from "../documents/transfer";
import { editor } from "../scene/state";
import type { Played, Route } from "../server/wire";
import { SCENE_SUFFIX } from "../world/paths";

const KEEP_EVERY_SECONDS = 1;

export interface Recording {
  version: 1;
  /** Milliseconds since 1970 */
  made: number;
  /** The scene's file if it has one, the stem of its name, and which opening of it this was */
  scene: { path: string | null; name: string; opening: string };
  /** Of all that the run was made from. With the same key, the route gives the same motion. */
  key: string;
  route: Route;
}

export type Kept = Recording & { draft: Draft };

const firstOpening = recall<string>("live:opening") ?? crypto.randomUUID();
/** It tells apart scenes that have no file, and outlasts a reload. */
const opening = computed(() => (editor.document.generation.value ? crypto.randomUUID() : firstOpening));
export const sceneName = computed(() => slug(editor.document.name.value.replace(SCENE_SUFFIX, "")) || "run");

/** The newest first */
const all = computed(() =>
  drafts.value
    .filter(({ noun }) => noun === RECORDING)
    .map((draft): Kept => ({ ...(draft.value as Recording), draft }))
    .sort((a, b) => b.made - a.made),
);

function isOfThisScene({ scene }: Recording): boolean {
  return scene.opening === opening.value || (scene.path !== null && scene.path === editor.document.path.value);
}

export const ofThisScene = computed(() => all.value.filter(isOfThisScene));
export const ofOtherScenes = computed(() => all.value.filter((each) => !isOfThisScene(each)));
/** When the one that the user picked was made */
export const picked = signal<number | null>(null);
/** The one that Replay, Save route and Export take */
export const chosen = computed(
  () => ofThisScene.value.find(({ made }) => made === picked.value) ?? ofThisScene.value.at(0),
);

function thisScene(): Recording["scene"] {
  return { path: editor.document.path.peek(), name: sceneName.peek(), opening: opening.peek() };
}

function write(keeper: DraftKeeper, value: Recording): void {
  keeper.keep({ noun: RECORDING, value, saved: null, path: null, revision: null, owner: null, behind: false });
}

function store(value: Recording, over?: Draft): void {
  const keeper = new DraftKeeper(over);
  write(keeper, value);
  keeper.close();
}

export function discard({ draft }: Kept): void {
  discardDraft(draft);
}

/** When each that is still being made was begun */
const unfinished = new Set<number>();

export class Recorder {
  private readonly keeper = new DraftKeeper();
  private readonly made = Date.now();
  private scene = thisScene();
  private readonly route: Route;
  private keptSeconds = -KEEP_EVERY_SECONDS;

  constructor(
    private readonly key: string,
    readonly autoInteract: boolean,
  ) {
    this.route = { version: 1, seconds: 0, auto_interact: autoInteract, commands: [] };
    picked.value = null;
    unfinished.add(this.made);
    addEventListener("pagehide", this.keep);
  }

  /** After a reconnection, commands come again. */
  add({ seconds, commands }: Played): void {
    const last = this.route.commands.at(-1)?.at ?? -1;
    this.route.commands = this.route.commands.concat(commands.filter(({ at }) => at > last));
    this.route.seconds = seconds;
    if (seconds >= this.keptSeconds + KEEP_EVERY_SECONDS) this.keep();
  }

  stop(): void {
    removeEventListener("pagehide", this.keep);
    this.keep();
    this.keeper.close();
    unfinished.delete(this.made);
  }

  private readonly keep = (): void => {
    const { made, key, route } = this;
    if (!route.seconds) return;
    if (this.scene.opening === opening.peek()) this.scene = thisScene();
    this.keptSeconds = route.seconds;
    write(this.keeper, { version: 1, made, scene: this.scene, key, route: { ...route } });
  };
}

effect(() => void keep("live:opening", opening.value));

// Those of a scene that had no file go with the one that it is saved in.
effect(() => {
  if (!editor.document.path.value) return;
  untracked(() => {
    for (const { draft, ...each } of ofThisScene.value)
      if (each.scene.path === null && !unfinished.has(each.made)) store({ ...each, scene: thisScene() }, draft);
  });
});

/** The first release kept one recording, in the browser. */
const single = recall<{ name: string; text: string } | null>("live:take");
if (single) {
  const scene = single.name === sceneName.peek() ? thisScene() : { path: null, name: single.name, opening: "" };
  store({ version: 1, made: Date.now(), scene, key: "", route: JSON.parse(single.text) });
  forget("live:take");
}
