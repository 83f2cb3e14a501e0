/** Selecting a part of the mesh, and ruling which bones may move it. */

import { computed, signal } from "@preact/signals";
import type { Region } from "../server/wire";
import { bound, change, settings } from "./state";

/** A rebinding may group a part's pieces anew, so the selection is one piece of it. */
const selected = signal<{ part: string; piece: number } | null>(null);

function covers({ part, pieces }: Region, piece: { part: string; piece: number }): boolean {
  return part === piece.part && (!pieces.length || pieces.includes(piece.piece));
}

function firstPiece({ part, pieces }: Region) {
  return { part, piece: pieces[0] ?? 0 };
}

/** Its index among the rig's regions, or -1 */
export const selectedRegion = computed(() => {
  const piece = selected.value;
  return (piece && bound.value?.rig?.regions.findIndex((region) => covers(region, piece))) ?? -1;
});

export function selectRegion(region: Region | null): void {
  selected.value = region && firstPiece(region);
}

/** The user's own rule for a region, if there is one. The last one wins, as in the file. */
export function ownRule(region: Region): Region | undefined {
  return settings.value.regions.findLast((rule) => covers(rule, firstPiece(region)));
}

/** No bones leaves it open to all, and one makes it rigid. Null leaves it to be decided again. */
export function setRule(region: Region, rule: Pick<Region, "bones" | "held"> | null): void {
  const now = settings.peek();
  const others = (bound.peek()?.rig?.regions ?? []).filter((each) => each.part === region.part && each !== region);
  const regions = now.regions.flatMap((old) => {
    if (old.part !== region.part) return [old];
    const pieces = others.flatMap((each) => each.pieces).filter((piece) => covers(old, { part: old.part, piece }));
    return pieces.length ? [{ ...old, pieces }] : [];
  });
  change({ regions: rule ? [...regions, { ...region, ...rule, reason: "" }] : regions });
}
