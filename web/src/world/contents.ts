/** From a primitive's nodes, or a scene's items, to what is shown of them. */

import { Matrix4 } from "three";
import type { Referred } from "../server/wire";
import type { BodyData } from "../view/data";
import {
  componentOf,
  type Instance,
  type Item,
  type Node,
  nodesOf,
  type Primitive,
  type Sampled,
  type Scene,
} from "./data";
import { type Entry, worldMatrices } from "./editor";
import type { Shown } from "./shapes";
import { upright } from "./space";

export type { Referred };

export function nodeEntries(node: Node, parent: number | null = null): Entry[] {
  const { id, name, local_transform: transform, euler_degrees: euler } = node;
  const locks = { translation: node.translation_locks, rotation: node.rotation_locks };
  return [{ id, name, parent, transform, euler, locks }, ...node.children.flatMap((child) => nodeEntries(child, id))];
}

export function itemEntries({ character_start: start, smart_primitives, solid_cubes }: Scene): Entry[] {
  const nested = new Map<number | null, Item[]>();
  for (const item of [...smart_primitives, ...solid_cubes])
    nested.set(item.parent_id, [...(nested.get(item.parent_id) ?? []), item]);
  const under = (parent: number | null): Entry[] =>
    (nested.get(parent) ?? []).flatMap(({ id, name, transform, euler_degrees: euler }) => [
      { id, name, parent, transform, euler },
      ...under(id),
    ]);
  const first = {
    id: start.id,
    name: "Character start",
    parent: null,
    transform: start.transform,
    euler: start.euler_degrees,
  };
  return [first, ...under(null)];
}

/** The nodes that are hidden, by their own checkbox or by one above them. */
export function hiddenNodes(node: Node): Node[] {
  return node.visible ? node.children.flatMap(hiddenNodes) : nodesOf(node);
}

/** Each visible node's box and pose, owned by that node. */
export function primitiveShapes(
  { root, rig }: Primitive,
  world: Map<number, Matrix4>,
  targets: Record<number, Sampled>,
  body: BodyData | null,
): Shown[] {
  const hidden = new Set(hiddenNodes(root));
  const shown: Shown[] = [];
  for (const node of nodesOf(root).filter((each) => !hidden.has(each))) {
    const [owner, place] = [node.id, world.get(node.id) ?? new Matrix4()];
    const [box, target] = [componentOf(node, "interaction_box"), componentOf(node, "target_pose")];
    const clip = targets[owner]?.sample?.poses;
    if (box) shown.push({ key: `box ${owner}`, kind: "zone", owner, place, size: box, colour: box.color });
    if (target?.clip && target.show_mesh && clip && body)
      shown.push({
        key: `pose ${owner}`,
        kind: "body",
        owner,
        place: upright(place, rig),
        body,
        clip,
        colour: target.color,
      });
  }
  return shown;
}

/** A scene's cubes and its instances' boxes and poses, each owned by its item. Poses need a body. */
export function sceneShapes(
  scene: Scene,
  world: Map<number, Matrix4>,
  referred: Record<string, Referred>,
  body: BodyData | null,
): Shown[] {
  const placeOf = (id: number) => world.get(id) ?? new Matrix4();
  const ofInstance = ({ id, reference, visibility, target_pose_color }: Instance): Shown[] => {
    const { data, targets = {} } = referred[reference] ?? {};
    if (!data) return [];
    const nodes = worldMatrices(nodeEntries(data.root), new Map([[data.root.id, placeOf(id)]]));
    return primitiveShapes(data, nodes, targets, body)
      .filter(({ kind }) => (kind === "body" ? visibility.target_poses : visibility.interaction_boxes))
      .map((each) => ({
        ...each,
        key: `${id} ${each.key}`,
        owner: id,
        colour: each.kind === "body" ? target_pose_color : each.colour,
      }));
  };
  const cubes = scene.solid_cubes.map(
    ({ id, dimensions: size, color: colour }): Shown => ({
      key: `cube ${id}`,
      kind: "solid",
      owner: id,
      place: placeOf(id),
      size,
      colour,
    }),
  );
  return [...cubes, ...scene.smart_primitives.flatMap(ofInstance)];
}

/** Why an instance cannot play, if that is known. */
export function faultOf({ error, data, targets = {} }: Referred = {}): string | undefined {
  const node = data && nodesOf(data.root).find(({ id }) => targets[id]?.error);
  return error ?? (node && `${node.name}: ${targets[node.id].error}`);
}
