/** The mesh that is open, its settings, and what the server makes of the two. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { OpenDocument } from "../documents/document";
import { recall, remembered } from "../documents/memory";
import { call, Refusal, work } from "../server/client";
import { Derived } from "../server/keys";
import { baseName } from "../server/session";
import type { Settings } from "../server/wire";
import { ask } from "../ui/dialogs";
import { editsIn, faultyEdits, NO_EDITS } from "./settings";

/** It is saved as the mesh's regions file. */
class SettingsDocument extends OpenDocument<Settings> {
  override async save(): Promise<boolean> {
    return (await mayBeSaved()) && super.save();
  }
}

export const mesh = remembered<string | null>("character:mesh", null);
export const edits = new SettingsDocument({
  noun: "regions",
  suffix: ".toml",
  initial: NO_EDITS,
  parse: (text, path) => call("/characters/parse", { text, path }),
  print: (value) => call("/characters/print", { mesh: mesh.peek() ?? "", settings: complete(value) }),
  owner: { path: () => mesh.value, open: openMesh },
});
export const settings = computed(() => complete(edits.value.value));

/** A draft of version 1 has the regions alone. The choice of rig was kept beside it. */
function complete(value: Partial<Settings>): Settings {
  return { ...NO_EDITS, own_rig: value.own_rig ?? !recall("character:replacing"), ...value };
}

export function change(changes: Partial<Settings>, gesture?: object): void {
  edits.edit({ ...settings.peek(), ...changes }, gesture);
}

/** Joints and parts are edited many at a time, so they reach the rig only on a rebinding. All else does at once. */
const weighting = ({ regions, joints }: Settings) => ({ regions, joints });
const lastRebound = signal(weighting(settings.peek()));

const ofMesh = { asked: () => mesh.value, inputs: (name: string) => ({ mesh: name }) };
const probing = new Derived({
  ...ofMesh,
  make: (path, abort) => work(`Reading ${baseName(path)}`, "/rigging/probe", { path }, abort),
});
const sideFiles = new Derived({ ...ofMesh, make: (path) => call("/characters/side-files", { path }) });

const who = computed(() =>
  mesh.value ? { name: mesh.value, settings: { ...settings.value, ...lastRebound.value, allowed: [] } } : null,
);
export const binding = new Derived({
  asked: () => who.value,
  inputs: (asked) => ({ who: asked }),
  make: (asked, abort) => work(`Rigging ${baseName(asked.name)}`, "/rigging/bind", asked, abort),
});
/** While there is no rig, the edits that are to blame */
export const blaming = new Derived({
  asked: () => (binding.failure.value?.error && editsIn(settings.value).length ? who.value : null),
  inputs: (asked) => ({ who: asked }),
  make: ({ name, settings: all }, abort) =>
    faultyEdits(
      all,
      async (tried) => !(await work("Finding the edit at fault", "/rigging/refusal", { name, settings: tried }, abort)),
    ),
});

export const probe = probing.value;
export const missingFiles = computed(() => sideFiles.value.value?.filter(({ present }) => !present) ?? []);
/** The rig that is shown, which stays until the next one is made. `rig` is null where the file's own is used. */
export const bound = computed(() => {
  const made = binding.last.value;
  return made?.asked.name === mesh.value ? { ...made.value, who: made.asked } : null;
});
export const usesOwnRig = computed(() => Boolean(probe.value?.rigged) && settings.value.own_rig);
export const needsRebinding = computed(
  () => !usesOwnRig.value && JSON.stringify(lastRebound.value) !== JSON.stringify(weighting(settings.value)),
);
/** The regions file of another mesh with the same name, while this one has none */
export const namesake = signal<string | null>(null);

effect(() => {
  edits.generation.value;
  untracked(takeEdits);
});
// Nothing waits for a rebinding while there is no rig to look at, or once the settings are those on disk.
effect(() => {
  if (needsRebinding.value && !(bound.value && edits.dirty.value)) untracked(takeEdits);
});

function takeEdits(): void {
  lastRebound.value = weighting(settings.peek());
}

/** Follow the settings and the mesh's files until the result is called. */
export function followMesh(): () => void {
  const stops = [probing, sideFiles, binding, blaming].map((each) => each.follow());
  return () => {
    for (const stop of stops) stop();
  };
}

export async function openMesh(path: string): Promise<boolean> {
  if (path === mesh.peek() && edits.dirty.peek()) return true;
  const file = await call("/characters/settings-file", { path });
  if (!(await (file.exists ? edits.open(file.path) : edits.start(NO_EDITS, file.path)))) return false;
  batch(() => {
    mesh.value = path;
    namesake.value = file.another;
  });
  return true;
}

export async function readSettings(path: string): Promise<Settings> {
  return edits.kind.parse((await call("/files/read", { path })).text, path);
}

/** Take all the settings of another file, as one edit. */
export async function loadSettings(path: string): Promise<void> {
  const found = await readSettings(path);
  if (found.unreadable) throw new Refusal(found.unreadable);
  batch(() => {
    edits.edit(found);
    takeEdits();
  });
}

/** Bring every edit into the rig, and any change on disk. Whether there is then a rig. */
export async function rebind(): Promise<boolean> {
  takeEdits();
  if (probing.failure.peek()) probing.current();
  return (await binding.current()) !== null;
}

/** Saved settings are those of the whole studio, so it asks before it keeps any that give no rig. */
async function mayBeSaved(): Promise<boolean> {
  const path = edits.path.peek();
  if (!path || settings.peek().unreadable) return true; // Which printing refuses, with the reason
  const refusal = editsIn(settings.peek()).length && !(await rebind()) && binding.failure.peek()?.error;
  const warning = refusal && `${refusal.message}. No workspace can use the mesh until that is mended here.`;
  if (warning && !(await ask("These edits give no rig", warning, ["Save anyway"]))) return false;
  const onDisk = edits.exists.peek() ? await readSettings(path).catch(() => null) : null;
  const loss = `${path} could not be read, so nothing that is in it now will be kept.`;
  return !onDisk?.unreadable || Boolean(await ask("Replace the file?", loss, ["Replace"]));
}
