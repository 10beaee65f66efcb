// Turning, scaling and moving a whole model on a new root node, so that its vertices, keys and skins stay as they are.

import { CORE } from '../../core/codes.js';
import { getOrCreate, nodesUnder } from '../../core/collections.js';
import { RelicmeshError, type Reporter } from '../../core/diagnostics.js';
import { decompose, hasShear } from '../../core/math/decompose.js';
import {
  compose,
  determinant,
  identityMatrix,
  invert,
  isIdentity,
  type Mat4,
  matrixFromAxes,
  multiply,
  transformPoints,
} from '../../core/math/matrix.js';
import { axesOfQuat, multiplyQuats, quatFromTurn } from '../../core/math/quaternion.js';
import { type Vec3, vec3At } from '../../core/math/vector.js';
import { areAlike } from '../animation/rig.js';
import { createFrameNodes } from '../animation/shear.js';
import { flattenScene, jointMatrices, moveVertices } from '../geometry/bake.js';
import { boundsOf, extremesOf } from '../geometry/vertices.js';
import { scaleLights } from '../lights.js';
import type { TransformStep } from '../options/transforms.js';
import { allNodes, allSkins, parentsOf, worldMatrices } from '../traverse.js';
import type { Mesh, Scene, SceneNode, Skin } from '../types.js';
import { isMarked, nodeLook, removeMark, setMark } from './extras.js';

const ROOT_NAME = 'bearing';

const scaling = (scale: Vec3, translation: Vec3 = [0, 0, 0]): Mat4 =>
  compose({ translation, rotation: [0, 0, 0, 1], scale });

const meanScaleOf = (matrix: Mat4): number => Math.cbrt(Math.abs(determinant(matrix)));

function turning(degrees: Vec3): Mat4 {
  const turns = degrees.map((angle, axis) =>
    quatFromTurn([+(axis === 0), +(axis === 1), +(axis === 2)], (angle * Math.PI) / 180),
  );
  return matrixFromAxes(...axesOfQuat(turns.reduce((earlier, turn) => multiplyQuats(turn, earlier))));
}

/** An axis along which the model or the box has no size keeps its scale. */
function fitting(scene: Scene, before: Mat4, [low, high]: [Vec3, Vec3], isUniform: boolean): Mat4 {
  const parts = flattenScene(scene).flatMap(({ primitives }) => primitives);
  const { min, max } = boundsOf(extremesOf(parts.map(({ positions }) => transformPoints(before, positions))));
  const ratios = low.map((_, i) => (high[i] - low[i]) / (max[i] - min[i]));
  const isUsable = (ratio: number): boolean => Number.isFinite(ratio) && ratio !== 0;
  const least = Math.min(...ratios.filter(isUsable));
  const scale = ratios.map((ratio) => (isUniform ? least : ratio)).map((ratio) => (isUsable(ratio) ? ratio : 1));
  const move = scale.map((factor, i) => (low[i] + high[i] - factor * (min[i] + max[i])) / 2);
  return scaling(scale as Vec3, move as Vec3);
}

function matrixOf(step: TransformStep, scene: Scene, before: Mat4): Mat4 {
  if ('rotate' in step) return turning(step.rotate);
  if ('scale' in step) return scaling(step.scale);
  if ('move' in step) return scaling([1, 1, 1], step.move);
  if ('axes' in step) return matrixFromAxes(vec3At(step.axes, 0), vec3At(step.axes, 3), vec3At(step.axes, 6));
  return fitting(scene, before, step.fit, step.uniform ?? false);
}

/** Puts the roots that `isMoved` under a new one, and returns the new nodes. */
function addRoot(scene: Scene, matrix: Mat4, isMoved: (root: SceneNode) => boolean = () => true): SceneNode[] {
  // Bones alone place a skin, so it stays at the top. Only a mirror above it turns its faces, though.
  const joints = new Set(allSkins(scene).flatMap((skin) => skin.joints));
  const isPlacedByBones = (node: SceneNode): boolean =>
    node.skin !== undefined && node.children.length === 0 && !joints.has(node) && determinant(matrix) > 0;
  const moved = new Set(scene.roots.filter((root) => isMoved(root) && !isPlacedByBones(root)));
  if (moved.size === 0) return [];
  const names = new Set(allNodes(scene).map(({ name }) => name));
  let name = ROOT_NAME;
  for (let number = 2; names.has(name); number++) name = `${ROOT_NAME}_${number}`;
  const { outer, inner } = createFrameNodes(name, matrix, hasShear(matrix));
  inner.children = [...moved];
  const first = scene.roots.findIndex((root) => moved.has(root));
  scene.roots = scene.roots.flatMap((root, i) => (i === first ? outer : moved.has(root) ? [] : root));
  return [...new Set([outer, inner])];
}

/** The scene must be repaired. */
export function transformScene(scene: Scene, steps: TransformStep[], isFromGame: boolean): void {
  const matrix = steps.reduce(
    (before: Mat4, step) => multiply(matrixOf(step, scene, before), before),
    identityMatrix(),
  );
  if (isIdentity(matrix, 1e-12)) return;
  if (!matrix.every((value) => Math.abs(value) < 1e30) || !invert(matrix))
    throw new RelicmeshError(CORE.BAD_OPTION, 'transform must leave the model a size along each axis.');
  scaleLights(allNodes(scene), meanScaleOf(matrix));
  const stayed = scene.roots;
  for (const node of addRoot(scene, matrix)) {
    // The file's order of the roots is lost where some of them stay at the top.
    const places = node.children.map((child) => stayed.indexOf(child)).filter((place) => place >= 0);
    const isInOrder = places.every((place, i) => place === places[0] + i);
    if (isFromGame) setMark(node, { matrix: compose(node), ...(!isInOrder && { places }) });
  }
}

/** Keeps the marks true when a scene's units or axes change. */
export function reframeMarks(scene: Scene, change: Mat4): void {
  for (const node of allNodes(scene).filter(isMarked)) {
    const mark = nodeLook(node);
    if (mark.matrix)
      setMark(node, { ...mark, matrix: multiply(multiply(change, mark.matrix), invert(change) as Mat4) });
  }
}

/** Blender stores a skin's vertices as they stand in the scene, and so with the look's turn in them. */
function unbakeSkins(scene: Scene, root: SceneNode, matrix: Mat4, inverse: Mat4): void {
  const worlds = worldMatrices(scene);
  const [skins, meshes] = [new Map<Skin, Skin>(), new Map<Mesh, Mesh>()];
  for (const node of nodesUnder([root])) {
    const { skin, mesh } = node;
    if (!skin || !mesh || !jointMatrices(skin, worlds).some((joint) => areAlike(joint, identityMatrix()))) continue;
    node.skin = getOrCreate(skins, skin, () => ({
      ...skin,
      inverseBindMatrices: skin.inverseBindMatrices.map((bind) => multiply(bind, matrix)),
    }));
    node.mesh = getOrCreate(meshes, mesh, () => ({
      ...mesh,
      primitives: mesh.primitives.map((part) => moveVertices(part, inverse)),
    }));
  }
}

function replaceByChildren(scene: Scene, node: SceneNode, places: number[] | undefined): void {
  const parent = parentsOf(scene).get(node);
  const siblings = parent?.children ?? scene.roots;
  const spliced = places
    ? siblings.filter((other) => other !== node)
    : siblings.flatMap((other) => (other === node ? node.children : other));
  if (places) for (const [i, child] of node.children.entries()) spliced.splice(places[i] ?? spliced.length, 0, child);
  if (parent) parent.children = spliced;
  else scene.roots = spliced;
}

/** Undoes the marked roots, and returns how many there were. What the user has done to such a node stays. */
export function restoreTransform(scene: Scene, report: Reporter): number {
  const marked = allNodes(scene).filter(isMarked);
  for (const node of marked) {
    const { matrix, places } = nodeLook(node, report);
    removeMark(node);
    const inverse = matrix && invert(matrix);
    if (!matrix || !inverse) continue;
    unbakeSkins(scene, node, matrix, inverse);
    scaleLights(scene.roots.includes(node) ? allNodes(scene) : nodesUnder([node]), meanScaleOf(inverse));
    const isAnimated = scene.clips.some(({ channels }) => channels.some((keys) => keys.node === node));
    const isUntouched = areAlike(compose(node), matrix);
    const rest = isUntouched ? identityMatrix() : multiply(inverse, compose(node));
    const isUndoneAbove = scene.roots.includes(node) && (isAnimated || hasShear(rest));
    // What the user has added beside the root keeps its place on the model.
    if (scene.roots.includes(node))
      addRoot(scene, inverse, (root) => (root === node ? isUndoneAbove : !marked.includes(root)));
    if (isUndoneAbove) continue;
    Object.assign(node, decompose(rest));
    const isInUse = isAnimated || node.mesh || allSkins(scene).some(({ joints }) => joints.includes(node));
    if (isUntouched && !isInUse) replaceByChildren(scene, node, places);
  }
  return marked.length;
}
