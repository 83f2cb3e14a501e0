/** Dragging rows from one list to a place in another. */

import { signal } from "@preact/signals";

export type Cargo = { entry: number } | { sequence: number; step?: number };
export type Zone = "before" | "inside" | "after";

let cargo: Cargo | null = null;
const over = signal<{ key: string; zone: Zone } | null>(null);

/** The attributes of a row that can be dragged. */
export function carries(what: Cargo) {
  return {
    draggable: true,
    onDragStart(event: DragEvent) {
      event.stopPropagation();
      event.dataTransfer?.setData("application/x-posewright", ""); // Firefox drags nothing without.
      cargo = what;
    },
    onDragEnd() {
      cargo = null;
      over.value = null;
    },
  };
}

/** The attributes of a place to drop. `offer` says what a drop would do at a share of its height, if anything. */
export function receives(key: string, offer: (cargo: Cargo, share: number) => { zone: Zone; drop(): unknown } | null) {
  const offered = (event: DragEvent) => {
    const { top, height } = (event.currentTarget as Element).getBoundingClientRect();
    const found = cargo && offer(cargo, (event.clientY - top) / height);
    if (found) event.preventDefault();
    event.stopPropagation();
    return found;
  };
  const hover = (event: DragEvent) => {
    const zone = offered(event)?.zone;
    if (over.value?.key !== key || over.value.zone !== zone) over.value = zone ? { key, zone } : null;
  };
  return {
    "data-drop": over.value?.key === key ? over.value.zone : undefined,
    onDragEnter: hover,
    onDragOver: hover,
    onDrop(event: DragEvent) {
      over.value = null;
      offered(event)?.drop();
    },
  };
}
