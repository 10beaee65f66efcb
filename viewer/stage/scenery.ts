// A level's sky and background are many times its size. They surround what is looked at, and are not framed.
import type { Scene } from 'relicmesh';
import type { ThreeModel } from 'relicmesh/three';
import { type AnimationClip, type Mesh, type Object3D, Raycaster, type Vector3 } from 'three';
import { isShown, nearestWith } from './framing.js';

const SIGHT_LINES = 24;
/** Scenery may cut this share of the lines of sight, and stay. */
const MOST_BLOCKED = 0.2;

export const isSky = (object: Object3D): boolean => nearestWith(object, 'sky') !== undefined;

/** The sky counts too. */
export const isScenery = (object: Object3D): boolean => isSky(object) || nearestWith(object, 'scenery') !== undefined;

/** The meshes to frame. */
export function subjectOf(meshes: Mesh[]): Mesh[] {
  const subject = meshes.filter((mesh) => !isScenery(mesh));
  return subject.length > 0 ? subject : meshes;
}

/** The clips that move only scenery. They play beside the stage's own. */
export function sceneryClips({ clips }: Scene, { animations, objects }: ThreeModel): AnimationClip[] {
  return animations.filter((_, i) => {
    const { channels } = clips[i];
    return channels.length > 0 && channels.every(({ node }) => isScenery(objects.get(node) as Object3D));
  });
}

/** The scenery among `meshes` that hides `points` from `eye`. None, if it hides only a few. */
export function sceneryInTheWay(meshes: Mesh[], eye: Vector3, points: Vector3[]): Mesh[] {
  const scenery = meshes.filter((mesh) => isScenery(mesh) && !isSky(mesh) && isShown(mesh));
  const count = Math.min(SIGHT_LINES, points.length);
  const blocked = Array.from({ length: count }, (_, i) => {
    const line = points[Math.floor((i * points.length) / count)].clone().sub(eye);
    const ray = new Raycaster(eye, line.clone().normalize(), 0, line.length());
    return ray.intersectObjects<Mesh>(scenery, false).map(({ object }) => object);
  }).filter((hits) => hits.length > 0);
  return blocked.length > count * MOST_BLOCKED ? [...new Set(blocked.flat())] : [];
}
