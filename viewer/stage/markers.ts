import {
  BufferAttribute,
  BufferGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  type Object3D,
  Points,
  PointsMaterial,
  Vector3,
} from 'three';

const DRAWN_LAST = 2;

function nearestAbove(object: Object3D, among: Set<Object3D>): Object3D | undefined {
  for (let at = object.parent; at; at = at.parent) if (among.has(at)) return at;
  return undefined;
}

/** A dot for each object, and a line from it to the nearest of them above it, all seen through the model. */
export class Markers extends Group {
  /** Two for each object: itself, and where its line goes. */
  readonly #ends: Object3D[];
  readonly #positions: BufferAttribute;
  readonly #parts: (LineSegments<BufferGeometry, LineBasicMaterial> | Points<BufferGeometry, PointsMaterial>)[];

  constructor(objects: Object3D[], color: number, dotSize: number) {
    super();
    const all = new Set(objects);
    this.#ends = objects.flatMap((object) => [object, nearestAbove(object, all) ?? object]);
    this.#positions = new BufferAttribute(new Float32Array(this.#ends.length * 3), 3);
    const geometry = new BufferGeometry().setAttribute('position', this.#positions);
    const seenThrough = { color, depthTest: false, transparent: true, fog: false };
    this.#parts = [
      new LineSegments(geometry, new LineBasicMaterial(seenThrough)),
      new Points(geometry, new PointsMaterial({ ...seenThrough, size: dotSize, sizeAttenuation: false })),
    ];
    for (const part of this.#parts) this.add(Object.assign(part, { frustumCulled: false, renderOrder: DRAWN_LAST }));
  }

  /** Call it once the objects' world matrices are up to date. */
  follow(): void {
    const place = new Vector3();
    for (const [i, { matrixWorld }] of this.#ends.entries()) {
      place.setFromMatrixPosition(matrixWorld).toArray(this.#positions.array, i * 3);
    }
    this.#positions.needsUpdate = true;
  }

  discard(): void {
    this.removeFromParent();
    for (const { geometry, material } of this.#parts) {
      geometry.dispose();
      material.dispose();
    }
  }
}
