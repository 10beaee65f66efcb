import { Box3, FrontSide, MathUtils, Mesh, type Object3D, type PerspectiveCamera, Triangle, Vector3 } from 'three';

export const FIELD_OF_VIEW = 40;
/** From a model that faces +Z towards the camera: in front, to the right and a little above. */
const USUAL_DIRECTION: Readonly<Vector3> = new Vector3(0.9, 0.7, 1.5).normalize();

const MOST_SAMPLES = 30_000;
const LEAST_SAMPLES_PER_MESH = 36;

/** Whether it and all above it are visible. */
export function isShown(object: Object3D): boolean {
  for (let at: Object3D | null = object; at; at = at.parent) if (!at.visible) return false;
  return true;
}

/** It, or the nearest object above it, that has this key in its `userData`. */
export function nearestWith(object: Object3D, key: string): Object3D | undefined {
  for (let at: Object3D | null = object; at; at = at.parent) if (at.userData[key]) return at;
  return undefined;
}

export function meshesUnder(root: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((object) => {
    if (object instanceof Mesh) meshes.push(object);
  });
  return meshes;
}

/**
 * Corners of the triangles that are shown, or else of the hidden ones, as posed now: all of a small model's, and a sample
 * of a large one's.
 */
export function samplePoints(meshes: Mesh[]): Vector3[] {
  const shown = meshes.some(isShown) ? meshes.filter(isShown) : meshes;
  const share = Math.max(LEAST_SAMPLES_PER_MESH, Math.floor(MOST_SAMPLES / shown.length));
  return shown.flatMap((mesh) => {
    const indices = mesh.geometry.index?.array ?? [];
    const length = Math.min(indices.length, share);
    return Array.from({ length }, (_, i) => {
      const vertex = indices[Math.floor((i * indices.length) / length)];
      return mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld);
    });
  });
}

function showsFace(mesh: Mesh, direction: Readonly<Vector3>): boolean {
  if ([mesh.material].flat().some(({ side }) => side !== FrontSide)) return true;
  const indices = mesh.geometry.index?.array ?? [];
  const triangle = new Triangle();
  const normal = new Vector3();
  for (let at = 0; at < indices.length; at += 3) {
    for (const [i, corner] of [triangle.a, triangle.b, triangle.c].entries()) {
      mesh.getVertexPosition(indices[at + i], corner).applyMatrix4(mesh.matrixWorld);
    }
    if (triangle.getNormal(normal).dot(direction) * mesh.matrixWorld.determinant() > 0) return true;
  }
  return false;
}

/** The side to show a model from at first: its front, unless it is a sheet that faces away. */
export function firstDirection(meshes: Mesh[], front: Vector3): Vector3 {
  const shown = meshes.filter(isShown);
  const usual = USUAL_DIRECTION.clone().applyAxisAngle(new Vector3(0, 1, 0), Math.atan2(front.x, front.z));
  const directions = [usual, usual.clone().multiply({ x: -1, y: 1, z: -1 }), usual.clone().negate()];
  return directions.find((direction) => shown.some((mesh) => showsFace(mesh, direction))) ?? usual;
}

/** Half the diagonal; 1 for a box that is empty or a point. */
export function radiusOf(box: Box3): number {
  return box.getSize(new Vector3()).length() / 2 || 1;
}

/** Along one axis of the view: the place and the depth from which the points just fit within a slope. */
function fitAxis(points: Vector3[], axis: 'x' | 'y', slope: number): { middle: number; depth: number } {
  const reach = (side: number): number =>
    points.reduce((most, point) => Math.max(most, side * point[axis] + point.z * slope), Number.NEGATIVE_INFINITY);
  const high = reach(1);
  const low = reach(-1);
  return { middle: (high - low) / 2, depth: (high + low) / (2 * slope) };
}

/** Puts the camera in `direction` from the points, where they take `fill` of the view. Returns what it looks at. */
export function framePoints(
  camera: PerspectiveCamera,
  points: Vector3[],
  direction: Readonly<Vector3>,
  fill: number,
): Vector3 {
  camera.position.copy(direction);
  camera.lookAt(0, 0, 0);
  const toView = camera.quaternion.clone().invert();
  const seen = points.map((point) => point.clone().applyQuaternion(toView));
  const box = new Box3().setFromPoints(seen);
  const slope = Math.tan(MathUtils.degToRad(camera.fov / 2)) * fill;
  const across = fitAxis(seen, 'x', slope * camera.aspect);
  const up = fitAxis(seen, 'y', slope);
  const depth = Math.max(across.depth, up.depth, box.max.z + radiusOf(box) / 10);
  camera.position.set(across.middle, up.middle, depth).applyQuaternion(camera.quaternion);
  return box.getCenter(new Vector3()).setX(across.middle).setY(up.middle).applyQuaternion(camera.quaternion);
}
