/** Smart Primitives and scenes as their files hold them: metres, Z up. world/documents explains each field. */

import type * as wire from "../server/wire";
import type {
  CharacterStart,
  Cube,
  Instance,
  InteractionBox,
  Node,
  Pivot,
  Primitive,
  Scene,
  TargetPose,
} from "../server/wire";

export type {
  ClipLength,
  Cube,
  Dimensions,
  Instance,
  InteractionBox,
  Node,
  Pivot,
  Primitive,
  Sampled,
  Scene,
  Sequence,
  TargetPose,
  Transform,
} from "../server/wire";

export type Triple = wire.Transform["translation"];
export type Locks = Node["rotation_locks"];
export type Rig = Scene["rig"];
export type Axis = Pivot["rotation_axis"];
/** A node may also hold another tool's. */
export type Component = TargetPose | InteractionBox | Pivot;
export type Placed = CharacterStart;
export type Item = Pick<Cube, keyof Cube & keyof Instance>;
/** As far as a view sets it */
export type Camera = Omit<wire.Camera, "near" | "far">;

export interface WorldDocument extends Pick<Primitive | Scene, "name" | "rig"> {
  editor: { camera: Camera } & Partial<Omit<wire.PrimitiveView & wire.SceneView, "camera">>;
}

/** A document, and the folder within the studio's that its paths start from. */
export interface Held<T> extends wire.Held {
  data: T & object;
}

export function componentOf<Type extends Component["type"]>(node: Node, type: Type) {
  return node.components.find((each): each is Extract<Component, { type: Type }> => each.type === type);
}

/** A node and all below it, parents first. */
export function nodesOf(node: Node): Node[] {
  return [node, ...node.children.flatMap(nodesOf)];
}

export const RIGS = [
  { value: "soma", label: "SOMA" },
  { value: "unitree_g1", label: "Unitree G1" },
];
