/** Smart Primitives and scenes as their files hold them: metres, Z up. world/documents explains each field. */

import type { ClipData } from "../view/data";

export type Triple = [number, number, number];
export type Locks = [boolean, boolean, boolean];
export type Rig = "soma" | "unitree_g1";
export type Axis = "none" | "x" | "y" | "z";

export interface Transform {
  translation: Triple;
  rotation_xyzw: [number, number, number, number];
}

export interface Camera {
  pos: Triple;
  pivot: Triple;
  pitch: number;
  yaw: number;
  fov: number;
}

export interface TargetPose {
  type: "target_pose";
  clip: string | null;
  sample_time_seconds: number;
  frame_index: number;
  playback_mode: "time" | "frames";
  hips_constrained: boolean;
  num_poses_to_use: number;
  transition_early_by_frames: number;
  min_tokens: number;
  max_tokens: number;
  ik_pin_mask: number;
  show_mesh: boolean;
  show_skeletons: boolean;
  show_velocity: boolean;
  show_trajectory: boolean;
  trajectory_scale: number;
  color: number[];
}

export interface Dimensions {
  width: number;
  depth: number;
  height: number;
}

export interface InteractionBox extends Dimensions {
  type: "interaction_box";
  color: number[];
}

export interface Pivot {
  type: "pivot";
  motion_direction: Triple;
  operation_order: "translation_then_rotation" | "rotation_then_translation";
  translation_axis: Axis;
  translation_constraint: "unconstrained" | "line_projection";
  line_min_offset: number;
  line_max_offset: number;
  rotation_axis: Axis;
  rotation_constraint: "unconstrained" | "cone";
  cone_half_angle_degrees: number;
  cone_side: "forward" | "mirrored" | "both";
  show_motion_direction: boolean;
  show_translation_constraint: boolean;
  show_rotation_constraint: boolean;
}

export type Component = TargetPose | InteractionBox | Pivot;

export interface Node {
  id: number;
  name: string;
  local_transform: Transform;
  euler_degrees: Triple | null;
  visible: boolean;
  translation_locks: Locks;
  rotation_locks: Locks;
  /** Another tool's may be among them. */
  components: Component[];
  children: Node[];
}

export interface Sequence {
  id: number;
  name: string;
  node_ids: number[];
  pivot_node_id: number | null;
}

export interface WorldDocument {
  name: string;
  rig: Rig;
  editor: { camera: Camera; selected_node_id?: number | null; selected_item_id?: number | null };
}

export interface Primitive extends WorldDocument {
  sequences: Sequence[];
  root: Node;
}

export interface Placed {
  id: number;
  transform: Transform;
  euler_degrees: Triple | null;
}

export interface Item extends Placed {
  name: string;
  parent_id: number | null;
}

export interface Instance extends Item {
  reference: string;
  visibility: { target_poses: boolean; interaction_boxes: boolean };
  target_pose_color: number[];
  behavior: string | null;
}

export interface Cube extends Item {
  dimensions: Dimensions;
  color: number[];
}

export interface Scene extends WorldDocument {
  character_start: Placed;
  smart_primitives: Instance[];
  solid_cubes: Cube[];
}

/** A document, and the folder within the studio's that its paths start from. */
export interface Held<T> {
  data: T;
  home: string;
}

export interface ClipLength {
  seconds: number;
  frames: number;
  fps: number;
}

/** What the server made of a Target Pose's clip. api/staging.py explains the sample, which is Y up. */
export interface Sampled {
  error?: string;
  length?: ClipLength;
  sample?: { poses: ClipData; speed: number; roots: Float32Array; trajectory: Float32Array };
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
