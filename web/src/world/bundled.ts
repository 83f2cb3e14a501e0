/** What comes with Posewright. It is known before either editor loads. */

import { call } from "../server/client";
import type { Primitive, Scene } from "./data";

interface Start<T> {
  /** A blank document */
  data: T;
  examples: string[];
  /** The package's folder of examples, which the copy of one points into until it is saved */
  bundled: string;
  /** Those in that folder that the bundled primitives use */
  clips: string[];
}

export const [primitives, scenes] = await Promise.all([
  call<Start<Primitive>>("/primitives/start"),
  call<Start<Scene>>("/scenes/start"),
]);
export const BUNDLED = `${primitives.bundled}/`;
