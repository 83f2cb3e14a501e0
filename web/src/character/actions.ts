/** Opening a mesh, and exporting what is made of it. */

import { chooseFile } from "../documents/choosing";
import { chooseFormat, exportFile, exportMotion } from "../documents/exporting";
import { browse, slug, upload } from "../documents/transfer";
import { characterName } from "../movement/state";
import { Refusal } from "../server/client";
import { hasSuffix, session, stem } from "../server/session";
import { shownWorkspace } from "../shell/navigation";
import { motion, source, subject } from "./playing";
import { bound, edits, mesh, openMesh, upToDate } from "./state";

const { meshes, clips, sideFiles } = session.suffixes;

export async function chooseMesh(): Promise<void> {
  const path = await chooseFile("Open a mesh", meshes);
  if (path) await openMesh(path);
}

export async function importMesh(): Promise<void> {
  await takeFiles(await browse([...meshes, ...sideFiles]));
}

/** A mesh, with any side files, is opened. A motion is played on the open one. */
export async function takeFiles(files: File[]): Promise<void> {
  const motions = [...clips, ".posecode"];
  if (files.length && !files.some(({ name }) => hasSuffix(name, [...meshes, ...motions, ...sideFiles]))) {
    throw new Refusal(
      `${files[0].name} is not one of ${meshes.join(", ")}; export it as .glb, with a tool such as Blender`,
    );
  }
  const names = await upload(files);
  const found = names.find((name) => hasSuffix(name, meshes));
  if (found) await openMesh(found);
  if (bound.peek()) source.value = names.find((name) => hasSuffix(name, motions)) ?? source.peek();
}

/** The Movement workspace rigs a mesh with the regions that are saved beside it. */
export async function animateIt(): Promise<void> {
  if (bound.peek()?.rig && (edits.dirty.peek() || !edits.exists.peek()) && !(await edits.save())) return;
  characterName.value = mesh.peek() ?? characterName.peek();
  shownWorkspace.value = "Movement";
}

function name(): string {
  return stem(mesh.peek() ?? "");
}

export async function exportRig(): Promise<void> {
  const suffix = await chooseFormat("Export the rig", [
    [".glb", "Rigged character", "The file as it was, with the new skeleton and weights"],
    [".png", "Picture", "Its joints and weights, from three sides"],
    [".toml", "Regions", "Every rule and measured joint, to edit as text"],
  ]);
  const who = suffix && (await upToDate());
  if (who) await exportFile(`${name()}-rigged${suffix}`, "/rigging/export", { who, suffix });
}

export async function exportPlaying(): Promise<void> {
  const title = slug(motion.peek()?.clip.name ?? "");
  const asked = await subject();
  if (asked?.what) await exportMotion(`${name()}-${title}`, { ...asked, what: asked.what });
}

export async function exportReport(): Promise<void> {
  const suffix = await chooseFormat("Export the gates' report", [
    [".html", "Page", "With a picture of each finding"],
    [".md", "Markdown", "For a review or a ticket"],
    [".json", "Data", "Every reading, for programs"],
  ]);
  const asked = suffix && (await subject());
  if (asked) await exportFile(`${name()}-report${suffix}`, "/rigging/report", { ...asked, suffix });
}
