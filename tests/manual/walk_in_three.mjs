// Runs the game guide's hero.js on a GLB from standard input, and prints where a toe is on each frame.
import { readFileSync } from "node:fs";
import { Vector3 } from "three";
import { walker } from "./hero.js";

globalThis.ProgressEvent ??= class {}; // The loader expects a browser's.
const { hero, update } = await walker(`data:model/gltf-binary;base64,${readFileSync(0).toString("base64")}`);
const places = Array.from({ length: 90 }, () => {
  update(1 / 30);
  return hero.getObjectByName("toe_left").getWorldPosition(new Vector3()).toArray();
});
console.log(JSON.stringify(places));
