/** What the server sends to be drawn. World metres, Y up; arrays are flat. */

import type { ClipData, What, Who } from "../server/wire";

export type { BodyData, ClipData, ContactSpan, Marker, MotionData, PartData, SurfaceData } from "../server/wire";

/** A character and a motion, each with its name. */
export interface Performance {
  who: Who & { name: string };
  what: What & { name: string };
}

export function secondsOf(clip: ClipData): number {
  return (clip.frames - 1) / clip.fps;
}

/** The index of the marker that a time is in, or -1. A key pose belongs to the step that leads to it. */
export function markerAt(clip: ClipData, time: number): number {
  return clip.markers.findIndex((marker) => time >= marker.start && time <= marker.end + 1e-6);
}
