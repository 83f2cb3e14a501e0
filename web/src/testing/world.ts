/** The server's part in opening and editing scenes and primitives, as far as unit tests need it. */

import "lucide-preact"; // These two are slow to load, which must not count against a test's time.
import "three";
import { vi } from "vitest";
import type { Edit, Scene } from "../server/wire";
import { routes } from "./server";

vi.mock("../world/scenery", () => ({
  Scenery: class {
    setRig() {}
    restore() {}
    camera() {}
  },
}));

export const BUNDLED = "/package/examples";
const transform = { translation: [0, 0, 0], rotation_xyzw: [0, 0, 0, 1] };
const common = { name: "Untitled", rig: "soma", editor: { camera: {} } };
const primitive = { ...common, root: { id: 1, children: [], components: [] }, sequences: [] };

/** Its instances' ids count from 2. */
export function sceneOf(...references: string[]) {
  const smart_primitives = references.map((reference, index) => ({ id: index + 2, reference, parent_id: null }));
  const data = { ...common, character_start: { id: 1, transform }, smart_primitives, solid_cubes: [] };
  return { data: data as unknown as Scene, home: "" };
}

/** An empty folder, and drafts that outlast a page. */
export function serveWorld(): void {
  const files: Record<string, string> = {};
  const drafts = new Map<string, object>();
  for (const storage of [localStorage, sessionStorage]) storage.clear();
  routes["/files/revision"] = ({ path }) => files[path];
  routes["/files/read"] = ({ path }) => ({ text: files[path], revision: files[path] });
  routes["/files/write"] = (text, query) => (files[query.get("path") ?? ""] = text);
  routes["/drafts/list"] = () => [...drafts.values()];
  routes["/drafts/change"] = ({ keep, drop }) => {
    if (keep) drafts.set(keep.id, keep);
    for (const { id } of drop) drafts.delete(id);
  };
  for (const [kind, data] of Object.entries({ primitives: primitive, scenes: sceneOf().data })) {
    routes[`/${kind}/start`] = () => ({ data, examples: [], bundled: BUNDLED, clips: [] });
    routes[`/${kind}/example`] = () => ({ data, home: "" });
    routes[`/${kind}/print`] = ({ held }) => JSON.stringify(held);
    routes[`/${kind}/parse`] = ({ text }) => JSON.parse(text);
  }
  routes["/scenes/edit"] = ({ held: { data }, edits }: { held: { data: Scene }; edits: Edit[] }) => {
    for (const { arguments: [id] = [], settings } of edits)
      Object.assign(data.smart_primitives.find((each) => each.id === id) ?? {}, settings);
    return { data, added: 0 };
  };
}
