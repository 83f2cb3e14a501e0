/** What the server sends to be drawn. formats/viewing.py has the same fields. World metres, Y up; arrays are flat. */

export interface SurfaceData {
  name: string;
  positions: Float32Array;
  normals: Float32Array;
  faces: Int32Array;
  /** Linear RGB */
  colour: [number, number, number];
  colours: Float32Array | null;
}

export interface PartData extends SurfaceData {
  /** Four for each vertex */
  bones: Int32Array;
  weights: Float32Array;
  uvs: Float32Array | null;
  texture: number | null;
}

export interface BodyData {
  name: string;
  /** In the studio. A motion with another stamp was solved on a later version of the character's file. */
  stamp?: string;
  height: number;
  names: string[];
  parents: Int32Array;
  /** The rest pose, in each parent's space */
  offsets: Float32Array;
  rotations: Float32Array;
  /** The bone of each humanoid joint */
  joints: Record<string, number>;
  parts: PartData[];
  textures: Uint8Array<ArrayBuffer>[];
}

export interface Marker {
  name: string;
  start: number;
  /** Seconds; its key pose is here. */
  end: number;
  cue: string;
  line: number | null;
}

export interface ClipData {
  name: string;
  fps: number;
  frames: number;
  loops: boolean;
  /** (frames, bones, 4) */
  rotations: Float32Array;
  /** The bones that leave their rest offsets, and those offsets (frames, moving, 3) */
  moving: Int32Array;
  offsets: Float32Array;
  markers: Marker[];
  props: SurfaceData[];
}

export interface ContactSpan {
  effector: string;
  bone: number;
  hold: string;
  target: string;
  start: number;
  end: number;
  line: number | null;
  miss_cm: number;
  missed: boolean;
}

export interface MotionData {
  clip: ClipData;
  contacts: ContactSpan[];
  notes: string[];
  stamp?: string;
}

/** A character and a motion, as the server's `Who` and `What` name them. */
export interface Performance {
  who: { name: string; regions?: object };
  what: { name: string; text?: string };
}

export function secondsOf(clip: ClipData): number {
  return (clip.frames - 1) / clip.fps;
}

/** The index of the marker that a time is in, or -1. A key pose belongs to the step that leads to it. */
export function markerAt(clip: ClipData, time: number): number {
  return clip.markers.findIndex((marker) => time >= marker.start && time <= marker.end + 1e-6);
}
