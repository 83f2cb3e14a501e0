import { Group, Mesh, PlaneGeometry, ShaderMaterial, ShadowMaterial, Vector3 } from "three";

const vertexShader = `
  varying vec2 place;
  void main() {
    place = (modelMatrix * vec4(position, 1.0)).xz;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const fragmentShader = `
  uniform vec3 centre;
  uniform float reach;
  varying vec2 place;
  float lines(float spacing) {
    vec2 cell = place / spacing, pixel = fwidth(cell), away = abs(fract(cell - 0.5) - 0.5) / pixel;
    return (1.0 - min(min(away.x, away.y), 1.0)) * (1.0 - smoothstep(0.05, 0.4, max(pixel.x, pixel.y)));
  }
  void main() {
    float near = 1.0 - smoothstep(0.25 * reach, reach, distance(place, centre.xz));
    gl_FragColor = vec4(0.5, 0.54, 0.62, near * max(0.16 * lines(0.25), 0.38 * lines(1.0)));
  }`;

/** A grid of metres and quarters, and the shadows on it. Its grey suits a light backdrop and a dark one. */
export class Floor extends Group {
  private readonly uniforms = { centre: { value: new Vector3() }, reach: { value: 1 } };

  constructor() {
    super();
    const plane = new PlaneGeometry(2, 2).rotateX(-Math.PI / 2);
    const clear = { transparent: true, depthWrite: false };
    const grid = new Mesh(
      plane,
      new ShaderMaterial({ vertexShader, fragmentShader, uniforms: this.uniforms, ...clear }),
    );
    const shadows = new Mesh(plane, new ShadowMaterial({ color: 0x000000, opacity: 0.17, ...clear }));
    shadows.receiveShadow = true;
    grid.renderOrder = shadows.renderOrder = -1;
    this.add(grid, shadows);
  }

  /** It fades out `reach` metres from under `centre`. */
  surround(centre: Vector3, reach: number): void {
    this.position.set(centre.x, this.position.y, centre.z);
    this.scale.setScalar(reach);
    this.uniforms.centre.value.copy(centre);
    this.uniforms.reach.value = reach;
  }
}
