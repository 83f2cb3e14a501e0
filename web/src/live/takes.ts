/** Keeping a recording: as a route, or as an animation. */

import { chooseFile, chooseName } from "../documents/choosing";
import { chooseFormat, exportFile, type Format } from "../documents/exporting";
import { call, Refusal, writeFile } from "../server/client";
import { refreshFiles } from "../server/session";
import { ask } from "../ui/dialogs";
import { notify } from "../ui/notices";
import { ROUTE_SUFFIX } from "../world/paths";
import { paused, restart, stopRecording, type Take, take } from "./state";

const FORMATS: Format[] = [
  [".glb", "glTF", "The skinned character with its animation, and the cubes"],
  [".bvh", "Motion capture", "The skeleton and its motion, in centimetres"],
  [".csv", "Robot joints", "Joint angles, for the Unitree G1 only"],
  [".mp4", "Video", "A shaded movie"],
  [".gif", "Animated picture", "A shaded movie"],
  [".html", "Web player", "One page that plays offline or in an iframe"],
];

/** The run waits while the user is in a dialog. */
async function withTake(use: (found: Take, name: string) => Promise<void>): Promise<void> {
  await stopRecording();
  const found = take.peek();
  if (!found) throw new Refusal("nothing has been recorded yet; press Record, and drive the character");
  const was = paused.peek();
  paused.value = true;
  await use(found, found.name || "run").finally(() => (paused.value = was));
}

async function write(path: string, text: string, over: string | null): Promise<void> {
  try {
    await writeFile(path, text, over);
    notify(`Saved ${path}`);
    await refreshFiles();
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 409)) throw error;
    if (await ask("Replace the file?", `${path} already exists.`, ["Replace"])) await write(path, text, error.revision);
  }
}

export function saveRoute(): Promise<void> {
  return withTake(async ({ text }, name) => {
    const path = await chooseName("Save the route as", name + ROUTE_SUFFIX, ROUTE_SUFFIX);
    if (path) await write(path, text, null);
  });
}

export function exportTake(): Promise<void> {
  return withTake(async ({ scene, who, text: route }, name) => {
    const suffix = await chooseFormat("Export the recording", FORMATS);
    if (suffix) await exportFile(name + suffix, "/live/export", { scene, who, route, suffix });
  });
}

export async function playRoute(): Promise<void> {
  const path = await chooseFile("Play a route", [ROUTE_SUFFIX]);
  if (path) await restart({ route: (await call("/files/read", { path })).text });
}
