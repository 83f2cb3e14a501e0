import { CircleGeometry, Group, Mesh, MeshBasicMaterial, type Vector3 } from "three";

const KEPT = 24;
const COLOURS = [0x2f6fdb, 0xe8842a]; // Left and right, as elsewhere in the studio
const SOLE = { long: 0.95, wide: 0.42, least: 0.1 }; // Half sizes, as shares of the way from ankle to toe; and metres

/** Where the feet bear weight, and where they lately did. In the stage's space. */
export class Footprints extends Group {
  private readonly disc = new CircleGeometry(1, 20).rotateX(-Math.PI / 2);
  private readonly prints: Mesh<CircleGeometry, MeshBasicMaterial>[] = [];
  private readonly bearing: (Mesh | undefined)[] = [];

  /** side: 0 for the left. */
  update(side: number, bears: boolean, ankle: Vector3, toe: Vector3): void {
    if (!bears) this.bearing[side] = undefined;
    else {
      this.bearing[side] ??= this.another(side);
      const length = Math.max(ankle.distanceTo(toe), SOLE.least);
      const print = this.bearing[side];
      const floor = Math.min(ankle.y, toe.y) < 2 * length ? 0 : Math.min(ankle.y, toe.y) - 0.02;
      print.position.lerpVectors(ankle, toe, 0.5).setY(floor + 0.004);
      print.rotation.y = Math.atan2(toe.x - ankle.x, toe.z - ankle.z);
      print.scale.set(SOLE.wide * length, 1, SOLE.long * length);
    }
    for (const [age, print] of this.prints.entries())
      print.material.opacity = this.bearing.includes(print) ? 0.9 : 0.4 * (1 - age / KEPT);
  }

  dispose(): void {
    for (const each of [this.disc, ...this.prints.map((print) => print.material)]) each.dispose();
  }

  /** The oldest is used again. */
  private another(side: number): Mesh {
    const spare = this.prints.length === KEPT ? this.prints.findLastIndex((each) => !this.bearing.includes(each)) : -1;
    const [print] =
      spare < 0
        ? [new Mesh(this.disc, new MeshBasicMaterial({ transparent: true, depthWrite: false }))]
        : this.prints.splice(spare, 1);
    print.material.color.set(COLOURS[side]);
    this.prints.unshift(print);
    this.add(print);
    return print;
  }
}
