/** Small drawings over the view. Their points are the document's. */

import { Matrix4, type Vector3 } from "three";
import type { Editor } from "./editor";
import type { Pen } from "./pen";
import { originOf } from "./space";
import "./marks.css";

export function Arrow(props: { pen: Pen; from: Vector3; to: Vector3; kind: string }) {
  const { pen, from, to, kind } = props;
  return (
    <g class={kind}>
      <path d={pen.follow().line(from, to)} />
      <path class="head" d={pen.head(from, to)} />
    </g>
  );
}

/** A dot at each entry's origin, by which one that shows nothing else can be picked. */
export function Origins({ editor, hidden }: { editor: Editor; hidden?: Set<number> }) {
  const pen = editor.scenery.pen.follow();
  const dots = [...editor.entries.value.values()].map(({ id, name }) => {
    const at = hidden?.has(id) ? null : pen.at(originOf(editor.world.value.get(id) ?? new Matrix4()));
    if (!at) return null;
    const selected = id === editor.selection.value;
    return (
      <g
        key={id}
        class={`origin ${selected ? "selected" : ""}`}
        transform={`translate(${at.x} ${at.y})`}
        onPointerDown={() => (editor.selection.value = id)}
      >
        <circle class="reach" r="8" />
        <circle r="3.25" />
        <text x="-10" y="18">
          {name}
        </text>
      </g>
    );
  });
  return <>{dots}</>;
}

/** The bones of a body, given each one's place. Only the humanoid joints are joined. */
export function skeletonPath(
  pen: Pen,
  body: { parents: Int32Array; joints: Record<string, number> },
  places: Vector3[],
) {
  const joints = new Set(Object.values(body.joints));
  let path = "";
  for (const bone of joints) {
    let above = body.parents[bone];
    while (above >= 0 && !joints.has(above)) above = body.parents[above];
    if (above >= 0) path += pen.line(places[above], places[bone]);
  }
  return path;
}
