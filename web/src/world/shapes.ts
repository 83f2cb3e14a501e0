/** What a document puts on the stage: solid cubes, boxes to see through, and posed bodies. */

import {
  BoxGeometry,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  type Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshPhongMaterial,
  type Object3D,
  SRGBColorSpace,
} from "three";
import type { BodyData, ClipData } from "../view/data";
import { Figure } from "../view/figure";
import type { Dimensions } from "./data";

export type Shown = {
  key: string;
  /** The node or item that a click on it selects */
  owner: number;
  place: Matrix4;
  colour: number[];
  selected?: boolean;
} & (
  | { kind: "solid" | "zone"; size: Dimensions }
  | { kind: "body"; body: BodyData; clip?: ClipData; opacity?: number }
);

export interface Shape {
  object: Object3D;
  meshes: Mesh[];
  suits(shown: Shown): boolean;
  update(shown: Shown): void;
  dispose(): void;
}

const CUBE = new BoxGeometry();
const CUBE_EDGES = new EdgesGeometry(CUBE);
const THINNEST = 1e-3; // Metres. A scale of zero has no inverse.
const GLOW = 0.16; // The share of its colour that a selected thing gives off

export function shapeFor(shown: Shown): Shape {
  return shown.kind === "body" ? bodyShape(shown.body) : boxShape(shown.kind);
}

function paint(material: MeshPhongMaterial | MeshBasicMaterial, { colour: [red, green, blue], selected }: Shown): void {
  material.color.setRGB(red, green, blue, SRGBColorSpace);
  if ("emissive" in material) material.emissive.copy(material.color).multiplyScalar(selected ? GLOW : 0);
}

function boxShape(kind: "solid" | "zone"): Shape {
  const solid = kind === "solid";
  const material = solid
    ? new MeshPhongMaterial({ shininess: 6, specular: 0x101010 })
    : new MeshBasicMaterial({ transparent: true, depthWrite: false });
  const mesh = Object.assign(new Mesh(CUBE, material), { castShadow: solid });
  const edges = new LineSegments(CUBE_EDGES, new LineBasicMaterial({ transparent: true }));
  mesh.add(edges);
  return {
    object: new Group().add(mesh),
    meshes: [mesh],
    suits: (shown) => shown.kind === kind,
    update(shown) {
      if (shown.kind === "body") return;
      mesh.scale.set(shown.size.width, shown.size.depth, shown.size.height).clampScalar(THINNEST, Infinity);
      paint(material, shown);
      material.opacity = solid ? 1 : shown.selected ? 0.14 : 0.06;
      edges.material.color.copy(material.color).multiplyScalar(solid ? 0.5 : 0.8);
      edges.material.opacity = shown.selected ? 1 : 0.6;
    },
    dispose() {
      material.dispose();
      edges.material.dispose();
    },
  };
}

function bodyShape(body: BodyData): Shape {
  const material = new MeshPhongMaterial({ shininess: 16, specular: 0x202020 });
  const figure = new Figure(body, material);
  let posed: ClipData | undefined;
  return {
    object: figure,
    meshes: figure.meshes,
    suits: (shown) => shown.kind === "body" && shown.body === body,
    update(shown) {
      if (shown.kind !== "body") return;
      const { clip, opacity = 1 } = shown;
      paint(material, shown);
      if (material.transparent !== opacity < 1)
        Object.assign(material, { transparent: opacity < 1, needsUpdate: true });
      material.opacity = opacity;
      for (const mesh of figure.meshes) mesh.castShadow = opacity === 1;
      if (clip === posed) return;
      posed = clip;
      if (clip) figure.pose(clip);
      else figure.rest();
      // Picking and framing measure them again when they next need them.
      for (const mesh of figure.meshes) Object.assign(mesh, { boundingBox: null, boundingSphere: null });
    },
    dispose() {
      figure.dispose();
      material.dispose();
    },
  };
}
