/** The mesh that is open, its regions file, and the rig that was last made from the two. */

import { batch, computed, signal } from "@preact/signals";
import { OpenDocument } from "../documents/document";
import { remembered } from "../documents/memory";
import { call, isCancelled, Refusal, type Request, type SlowRoute, work } from "../server/client";
import { baseName } from "../server/session";
import type { BodyData, Performance } from "../view/data";
import { Performer } from "../view/performer";
import { Stage } from "../view/stage";
import type { Probe, Regions, Rig } from "./data";

export const NO_EDITS: Regions = { regions: [], joints: {}, up: null, facing: null };

export const mesh = remembered<string | null>("character:mesh", null);
/** A rigged file's own rig is set aside for a new one. */
export const replacing = remembered("character:replacing", false);
export const edits = new OpenDocument<Regions>({
  noun: "regions",
  suffix: ".toml",
  initial: NO_EDITS,
  parse: (text, path) => call("/rigging/parse", { text, path }),
  print: (regions) => call("/rigging/print", regions),
  owner: { path: () => mesh.value, open: (path): Promise<void> => openMesh(path) },
});
export const performer = new Performer(new Stage());

export const probe = signal<Probe | null>(null);
/** `rig` is null where the file's own is used. */
export const bound = signal<{ who: Performance["who"]; body: BodyData; rig: Rig | null } | null>(null);
/** What is being done to the mesh, while something is */
export const busy = signal<string | null>(null);
/** Why the last try gave no rig */
export const failure = signal<string | null>(null);

export const usesOwnRig = computed(() => Boolean(probe.value?.rigged) && !replacing.value);
export const needsRebinding = computed(
  () => Boolean(bound.value?.rig) && JSON.stringify(bound.value?.who.regions) !== JSON.stringify(edits.value.value),
);

let running: AbortController | undefined;

export async function openMesh(path: string): Promise<void> {
  const regionsFile = await call("/rigging/regions-file", { path });
  const saved = (await call("/files/revision", { path: regionsFile })) !== null;
  if (!(await (saved ? edits.open(regionsFile) : edits.start(NO_EDITS, regionsFile)))) return;
  batch(() => {
    mesh.value = path;
    replacing.value = saved || edits.dirty.peek();
    probe.value = bound.value = null;
  });
  await rebind();
}

/** Rig the mesh under the edits as they stand. Whether there is then such a rig. */
export async function rebind(): Promise<boolean> {
  const name = mesh.peek();
  if (!name) return false;
  const abort = new AbortController();
  running?.abort();
  running = abort;
  const job = <R extends SlowRoute>(doing: string, route: R, body: Request<R>) => {
    busy.value = `${doing} ${baseName(name)}`;
    return work(busy.peek() ?? "", route, body, abort);
  };
  failure.value = null;
  try {
    probe.value = probe.peek() ?? (await job("Reading", "/rigging/probe", { path: name }));
    const who = usesOwnRig.peek() ? { name, own_rig: true } : { name, regions: edits.value.peek() };
    const made = await job(usesOwnRig.peek() ? "Loading" : "Rigging", "/rigging/bind", who);
    const first = !bound.peek();
    bound.value = { ...made, who };
    if (first) performer.frame();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal || isCancelled(error))) throw error;
    if (running === abort) failure.value = error instanceof Refusal ? error.message : "It was cancelled";
    return false;
  } finally {
    if (running === abort) busy.value = null;
  }
}

/** The rig's name for the server, once it has all the edits in it. */
export async function upToDate(): Promise<Performance["who"] | undefined> {
  return needsRebinding.peek() && !(await rebind()) ? undefined : bound.peek()?.who;
}
