import { expect, test } from "vitest";
import type { Settings } from "../server/wire";
import { editsIn, faultyEdits, NO_EDITS, withAxis, without } from "./settings";

const rule = (part: string) => ({ part, bones: [], pieces: [], held: false, reason: "" });
const MANY: Settings = {
  ...NO_EDITS,
  up: "+Z",
  height: 1.2,
  joints: { knee_left: [1, 2, 3], knee_right: [-1, 2, 3], neck: [0, 9, 0] },
  regions: [rule("Cape"), rule("Hat")],
  bones: { toe_left: "" },
  held: [],
};

async function blamed(givesRig: (tried: Settings) => boolean): Promise<string[]> {
  return (await faultyEdits(MANY, async (tried) => givesRig(tried))).map(({ label }) => label);
}

test("dropping every edit leaves none", () => {
  expect(without(MANY, editsIn(MANY))).toEqual(NO_EDITS);
});

test("only the edits that keep the rig from being made are blamed", async () => {
  const givesRig = ({ joints, regions }: Settings) => !joints.knee_left && regions.every(({ part }) => part !== "Hat");
  expect(await blamed(givesRig)).toEqual(["Left and right knee, placed by hand", "The rule for Hat"]);
});

test("an axis that the mesh needs is kept", async () => {
  expect(await blamed(({ up, joints }) => up === "+Z" && !joints.neck)).toEqual(["Neck, placed by hand"]);
});

test("no edit is blamed for a mesh that gives no rig at all", async () => {
  expect(await blamed(() => false)).toEqual([]);
});

test("up and facing never come to lie along one axis", () => {
  expect(withAxis(MANY, "facing", "-Z")).toMatchObject({ up: null, facing: "-Z" });
  expect(withAxis(MANY, "facing", "-Y")).toMatchObject({ up: "+Z", facing: "-Y" });
});
