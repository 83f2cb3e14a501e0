/** Colouring the skin: by every bone's weights, by one bone's, or by one region. */

import { effect } from "@preact/signals";
import { BufferAttribute, Color, DoubleSide, MeshLambertMaterial, SRGBColorSpace } from "three";
import { remembered } from "../documents/memory";
import type { PartData } from "../view/data";
import { selectedBone } from "./joints";
import { selectedRegion } from "./parts";
import { performer } from "./showing";
import { bound } from "./state";

export const tab = remembered<"Mesh" | "Joints" | "Parts" | "Bone map">("character:tab", "Mesh");

const HUE_STEP = 0.382; // The golden angle, so that neighbouring bones differ
/** From no weight to all of it */
export const HEAT = ["#aab1bd", "#4f86e8", "#35c2a5", "#f2cf45", "#e8492f"];
const heatColours = HEAT.map((each) => new Color(each));
const paint = new MeshLambertMaterial({ vertexColors: true, side: DoubleSide });

export function boneColour(bone: number): Color {
  return new Color().setHSL((bone * HUE_STEP + 0.6) % 1, 0.55, 0.58, SRGBColorSpace);
}

type Painter = (part: PartData, vertex: number, colour: Color, partIndex: number) => void;

function byAllBones(bones: number): Painter {
  const colours = Array.from({ length: bones }, (_, bone) => boneColour(bone));
  const share = new Color();
  return (part, vertex, colour) => {
    colour.setScalar(0);
    for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
      colour.add(share.copy(colours[part.bones[slot]]).multiplyScalar(part.weights[slot]));
    }
  };
}

function byBone(bone: number): Painter {
  return (part, vertex, colour) => {
    let weight = 0;
    for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++)
      if (part.bones[slot] === bone) weight += part.weights[slot];
    const along = Math.min(weight, 0.9999) * (HEAT.length - 1);
    colour.lerpColors(heatColours[Math.floor(along)], heatColours[Math.floor(along) + 1], along % 1);
  };
}

function painter(): Painter | undefined {
  const { body, rig } = bound.value ?? {};
  const region = selectedRegion.value;
  if (tab.value === "Parts" && rig && region >= 0) {
    return (_, vertex, colour, part) => colour.copy(heatColours[Number(rig.vertexRegions[part][vertex] === region)]);
  }
  if (!body || !(tab.value === "Joints" || (tab.value === "Bone map" && !rig))) return undefined;
  const bone = body.names.indexOf(selectedBone.value ?? "");
  return bone < 0 ? byAllBones(body.names.length) : byBone(bone);
}

effect(() => {
  const [figure, colourOf] = [performer.figure.value, painter()];
  if (!figure || !colourOf || figure.body !== bound.value?.body) return;
  const own = figure.meshes.map(({ material, geometry }) => ({ material, colours: geometry.attributes.color }));
  const colour = new Color();
  for (const [index, mesh] of figure.meshes.entries()) {
    const part = figure.body.parts[index];
    const colours = new Float32Array(part.positions.length);
    for (let vertex = 0; 3 * vertex < colours.length; vertex++) {
      colourOf(part, vertex, colour, index);
      colour.toArray(colours, 3 * vertex);
    }
    mesh.geometry.setAttribute("color", new BufferAttribute(colours, 3));
    mesh.material = paint;
  }
  performer.stage.invalidate();
  return () => {
    for (const [index, mesh] of figure.meshes.entries()) {
      mesh.geometry.dispose(); // Which frees the painted colours
      mesh.material = own[index].material;
      if (own[index].colours) mesh.geometry.setAttribute("color", own[index].colours);
      else mesh.geometry.deleteAttribute("color");
    }
    performer.stage.invalidate();
  };
});
