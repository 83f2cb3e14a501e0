import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { routes } from "../testing/server";

const bindings: { settings: { joints: object; height: number | null; own_rig: boolean } }[] = [];
let state: typeof import("./state");
let stop: () => void;

// The first release kept the regions alone as its draft, and the choice of rig beside it.
const NONE = { regions: [], joints: {}, up: null, facing: null };
const RELEASED = {
  "character:mesh": "hero.glb",
  "character:replacing": true,
  "draft:regions": { path: "hero.regions.toml", revision: null, saved: NONE, value: { ...NONE, up: "+Z" } },
};

beforeAll(async () => {
  for (const [name, value] of Object.entries(RELEASED))
    localStorage.setItem(`posewright:1:/folder:${name}`, JSON.stringify(value));
  routes["/key"] = () => "unchanged";
  routes["/characters/side-files"] = () => [];
  routes["/rigging/probe"] = () => ({ result: { rigged: true } });
  routes["/rigging/bind"] = (who) => ({ result: { body: { stamp: String(bindings.push(who)) }, rig: {} } });
  state = await import("./state");
  stop = state.followMesh();
  await state.rebind();
});
afterAll(() => stop());

test("a draft of the first release opens with its edits and its choice of rig", () => {
  expect(bindings).toMatchObject([{ name: "hero.glb", settings: { up: "+Z", own_rig: false, bones: {} } }]);
});

test("a joint waits for a rebinding, a height does not, and an allowed overlap needs none", async () => {
  state.change({ joints: { neck: [0, 1, 0] }, allowed: [{ first: "a", second: "b", reason: "" }] });
  await state.binding.current();
  expect([bindings.length, state.needsRebinding.value]).toEqual([1, true]);
  state.change({ height: 1.2 });
  await vi.waitFor(() => expect(state.bound.value?.who.settings.height).toBe(1.2));
  expect(bindings[1].settings.joints).toEqual({});
  await state.rebind();
  expect([bindings[2].settings.joints, state.needsRebinding.value]).toEqual([{ neck: [0, 1, 0] }, false]);
});
