/** What comes with Posewright. It is known before either editor loads. */

import { call } from "../server/client";
import type { Primitive, Scene, Starters } from "../server/wire";

export const [primitives, scenes] = await Promise.all([
  call("/primitives/start", {}) as Promise<Starters & { data: Primitive }>,
  call("/scenes/start", {}) as Promise<Starters & { data: Scene }>,
]);
export const BUNDLED = `${primitives.bundled}/`;
