import { beforeEach, expect, test, vi } from "vitest";
import { BUNDLED, sceneOf, serveWorld } from "../testing/world";

vi.mock("../ui/dialogs", () => ({
  ask: async () => "Discard",
  askText: async ({ accept }: { accept(text: string): unknown }) => (await accept("mine")) && "mine",
}));

const SIT = `${BUNDLED}/world/sit.smart_primitive.json`;
const MINE = "mine.smart_primitive.json";

beforeEach(serveWorld);

/** A page whose scene has two bundled seats and a bundled jump. */
async function opened() {
  vi.resetModules();
  const instances = await import("./instances");
  const { editor } = await import("./state");
  const primitive = (await import("../primitive/state")).editor.document;
  await editor.document.start(sceneOf(SIT, "example:jump", SIT));
  async function referencesAfterSave() {
    await primitive.save();
    await editor.document.settled();
    return editor.data.value.smart_primitives.map(({ reference }) => reference);
  }
  const pencil = () => instances.editPrimitive(editor.data.value.smart_primitives[0]);
  return { ...instances, scene: editor.document, primitive, pencil, referencesAfterSave };
}

test("every instance of a bundled primitive takes the copy that its pencil opened, as one step", async () => {
  const { pencil, referencesAfterSave, isPlayedOnceSaved, instancesOfOpenPrimitive, scene } = await opened();
  await pencil();
  expect(isPlayedOnceSaved.value).toBe(true);
  expect(await referencesAfterSave()).toEqual([MINE, "example:jump", MINE]);
  expect(instancesOfOpenPrimitive.value.map(({ id }) => id)).toEqual([2, 4]);
  scene.undo();
  await scene.settled();
  expect(scene.value.value).toEqual(sceneOf(SIT, "example:jump", SIT));
});

test("a copy that is opened from the File menu changes no instance", async () => {
  const { pencil, primitive, referencesAfterSave, isPlayedOnceSaved } = await opened();
  await pencil();
  await primitive.openExample("sit");
  expect(isPlayedOnceSaved.value).toBe(false);
  expect(await referencesAfterSave()).toEqual([SIT, "example:jump", SIT]);
});

test("another scene does not take the copy", async () => {
  const { pencil, scene, referencesAfterSave } = await opened();
  await pencil();
  await scene.start(sceneOf("example:jump"));
  expect(await referencesAfterSave()).toEqual(["example:jump"]);
});
