/** Where a dropped texture, material or buffer goes: to the place in which its mesh looks for it. */

import type { SideFile } from "../server/wire";

/** How many parts, from the end, two paths have in common. Systems differ on case. */
function sharedTail(one: string, other: string): number {
  const [first, second] = [one, other].map((path) => path.normalize().toLowerCase().split("/").reverse());
  const differs = first.findIndex((part, index) => part !== second[index]);
  return differs < 0 ? first.length : differs;
}

/** For each wanted file that is among those given: its place, and the one given whose path is most like that. */
export function placeSideFiles<Given extends { name: string }>(wanted: SideFile[], given: Given[]): Map<string, Given> {
  const placed = new Map<string, Given>();
  for (const { places, present } of wanted) {
    const pairs = places
      .slice(0, present ? 1 : undefined)
      .flatMap((place) => given.map((file) => ({ place, file, shared: sharedTail(place, file.name) })));
    const [best] = pairs.sort((one, other) => other.shared - one.shared);
    if (best?.shared) placed.set(best.place, best.file);
  }
  return placed;
}
