/** A document's paths start from its own folder. The page shows them from the studio's, as it does all others. */

import { BUNDLED } from "./bundled";

export const PRIMITIVE_SUFFIX = ".smart_primitive.json";
export const SCENE_SUFFIX = ".scene.json";
export const ROUTE_SUFFIX = ".route.json";

/** Text with a line break is Posecode in place. */
export function isCode(clip: string | null): clip is string {
  return clip?.includes("\n") ?? false;
}

function isBuiltIn(reference: string): boolean {
  return /^(example|gait):/.test(reference);
}

/** Which bundled document a shown path names, if it names one. */
export function exampleOf(name: string): string | undefined {
  return name.match(/^(?:example:|bundled:.*?)([^/.]+)[^/]*$/)?.[1];
}

function isRelative(reference: string): boolean {
  return !isCode(reference) && !isBuiltIn(reference) && !/^([/\\]|\w:)/.test(reference);
}

function partsOf(path: string): string[] {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts;
}

export function shownPath(home: string, reference: string): string {
  if (reference.startsWith(BUNDLED)) return reference.replace(BUNDLED, "bundled:");
  return isRelative(reference) ? partsOf(`${home}/${reference}`).join("/") : reference;
}

/** The inverse of `shownPath`. */
export function writtenPath(home: string, name: string): string {
  if (name.startsWith("bundled:")) return BUNDLED + name.slice("bundled:".length);
  if (!isRelative(name)) return name;
  const [from, to] = [partsOf(home), partsOf(name)];
  while (from.length && to.length > 1 && from[0] === to[0]) for (const parts of [from, to]) parts.shift();
  return [...from.map(() => ".."), ...to].join("/");
}
