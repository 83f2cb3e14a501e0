import { expect, test } from "vitest";
import { placeSideFiles } from "./sideFiles";

function placed(wanted: [places: string[], present?: boolean][], ...names: string[]) {
  const files = wanted.map(([places, present = false]) => ({ name: places[0], places, present }));
  const given = names.map((name) => ({ name }));
  return Object.fromEntries([...placeSideFiles(files, given)].map(([place, { name }]) => [place, name]));
}

test("a loose texture goes into the folder that its mesh names, in the mesh's spelling", () => {
  expect(placed([[["kit/maps/Skin.PNG"]]], "skin.png", "hair.png")).toEqual({ "kit/maps/Skin.PNG": "skin.png" });
});

test("of two textures with one name, each goes to the place most like its own", () => {
  expect(placed([[["body/base.png"]], [["hair/base.png"]]], "x/hair/base.png", "x/body/base.png")).toEqual({
    "body/base.png": "x/body/base.png",
    "hair/base.png": "x/hair/base.png",
  });
});

test("a new texture takes the place of the one that is in use", () => {
  expect(placed([[["skin.png", "maps/skin.png"], true]], "maps/skin.png")).toEqual({ "skin.png": "maps/skin.png" });
});
