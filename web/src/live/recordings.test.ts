import { beforeEach, expect, test, vi } from "vitest";
import type { Played } from "../server/wire";
import { routes } from "../testing/server";
import { sceneOf, serveWorld } from "../testing/world";

vi.mock("../ui/dialogs", () => ({
  ask: async () => "Discard",
  askText: async ({ accept }: { accept(text: string): unknown }) => (await accept("yard")) && "yard",
}));

beforeEach(serveWorld);

async function load() {
  vi.resetModules();
  const recordings = await import("./recordings");
  function record(...frames: Played[]) {
    const recorder = new recordings.Recorder("key", true);
    for (const frame of frames) recorder.add(frame);
    return recorder;
  }
  const lengths = () =>
    [recordings.ofThisScene, recordings.ofOtherScenes].map((list) => list.value.map(({ route }) => route.seconds));
  return { ...recordings, record, lengths, scene: (await import("../scene/state")).editor.document };
}

function played(seconds: number, ...times: number[]): Played {
  return { seconds, commands: times.map((at) => ({ at, move: [0, 1], run: false, mode: "forward", interact: false })) };
}

test("commands that come again after a reconnection are recorded once", async () => {
  const { record, chosen } = await load();
  record(played(0), played(0.1, 0), played(0.6, 0.5), played(0.9, 0, 0.5, 0.7)).stop();
  expect(chosen.value?.route).toEqual({ version: 1, auto_interact: true, ...played(0.9, 0, 0.5, 0.7) });
});

test("a run with no frame leaves no recording, and a new one replaces none", async () => {
  const { record, lengths } = await load();
  record(played(2, 0)).stop();
  record(played(0)).stop();
  record(played(3, 0)).stop();
  expect(lengths()[0].sort()).toEqual([2, 3]);
});

test("a recording outlasts its page while the server is away", async () => {
  const { record } = await load();
  routes["/drafts/change"] = () => Response.json({ error: "away" }, { status: 503 });
  const recorder = record(played(0.1, 0), played(0.8));
  dispatchEvent(new Event("pagehide"));
  expect((await load()).lengths()).toEqual([[0.8], []]);
  recorder.stop();
});

test("a recording goes with its scene's first file, and into no other scene", async () => {
  const { record, lengths, scene } = await load();
  record(played(2, 0)).stop();
  await scene.save();
  await scene.start(sceneOf());
  expect(lengths()).toEqual([[], [2]]);
  const recorder = record(played(3, 0));
  await scene.open("yard.scene.json");
  recorder.stop();
  expect(lengths()).toEqual([[2], [3]]);
});

test("the one recording that the first release kept is still there", async () => {
  const route = { version: 1, auto_interact: true, ...played(4, 0) };
  const take = { scene: sceneOf(), who: { name: "soma" }, name: "gym", text: JSON.stringify(route), seconds: 4 };
  localStorage.setItem("posewright:1:/folder:live:take", JSON.stringify(take));
  await load();
  expect((await load()).ofOtherScenes.value).toMatchObject([{ scene: { name: "gym" }, route }]);
});
