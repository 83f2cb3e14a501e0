/** What the server says of a mesh and its rig. */

import type { Status } from "../ui/controls";

export type Point = [number, number, number];

/** rig/regions.py explains these two. Places are in the mesh file's own space and units. */
export interface Region {
  part: string;
  bones: string[];
  pieces: number[];
  held: boolean;
  reason: string;
}

export interface Regions {
  regions: Region[];
  joints: Record<string, Point>;
  up: string | null;
  facing: string | null;
}

/** As `posewright probe --json` prints it. */
export interface Probe {
  format: string;
  generator: string;
  rigged: boolean;
  vertices: number;
  triangles: number;
  up: string | null;
  facing: string | null;
  height: number | null;
  units: string | null;
  parts: unknown[];
  bones: string[];
  animations: { name: string }[];
  materials: number;
  textures: number;
  notes: string[];
}

export interface Rig {
  /** From the file's space to the character's, by columns */
  fromFile: number[];
  /** As used: they cover each piece of each part once. */
  regions: Region[];
  /** For each part, the index of each vertex's region */
  vertexRegions: Int32Array[];
  groups: Record<string, string[]>;
  findings: {
    measured: string[];
    decided: string[];
    unverified: string[];
    joints: { name: string; source: string; measured: boolean }[];
    /** In the order of `regions`; `after` is the percentage that each bone moves most. */
    regions: { name: string; vertices: number; after: Record<string, number> }[];
  };
}

export interface Finding {
  status: Status;
  message: string;
  advice: string;
  /** Null in the rest pose */
  frame: number | null;
  azimuth: number | null;
  /** (marks, 3): where it is on that frame */
  marks: Float32Array;
}

export interface Verdict {
  title: string;
  status: Status;
  blame: "surface" | "rig" | "motion";
  unseen: string;
  faults: Finding[];
}
