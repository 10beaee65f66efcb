// Real files hold much that glTF forbids. Every scene passes through here, so no format has to know those rules.

import { maxOf } from '../../core/collections.js';
import { plural, quote, RelicmeshError, type Reporter } from '../../core/diagnostics.js';
import { determinant, type Mat4 } from '../../core/math/matrix.js';
import { normalizedQuat } from '../../core/math/quaternion.js';
import { clamp, type Vec3, type Vec4 } from '../../core/math/vector.js';
import { keyWidth } from '../animation/pose.js';
import { SCENE } from '../codes.js';
import { attributesOf } from '../geometry/attributes.js';
import { jointMatrices } from '../geometry/bake.js';
import { repairMorphs } from '../geometry/morphs.js';
import { repairNormals, repairTangents } from '../geometry/normals.js';
import { vertexCount } from '../geometry/vertices.js';
import { allMaterials, allMeshes, allNodes, allSkins, texturesOf, worldMatrices } from '../traverse.js';
import type { Camera, Light, Material, Mesh, Primitive, Scene, SceneNode, Texture, TextureLayer } from '../types.js';
import { repairClips } from './clips.js';
import { finiteOr, finiteValues } from './finite.js';
import { repairSkins } from './skins.js';

const toUnitRange = (value: number): number => clamp(value, 0, 1);
const toPositive = (value: number): number => clamp(value, 1e-6, 1e30);

function readsUvs(texture: Texture | TextureLayer): boolean {
  return !('role' in texture) || !['reflection', 'reflection-multiply', 'other'].includes(texture.role);
}

function repairPrimitive(primitive: Primitive, mesh: Mesh, report: Reporter): void {
  primitive.positions = finiteValues(primitive.positions, 'positions', report);
  primitive.uvs = primitive.uvs.map((set) => finiteValues(set, 'UVs', report));
  primitive.colors = primitive.colors.map((set) => set.map(toUnitRange));
  const textures = primitive.material ? texturesOf(primitive.material).filter(readsUvs) : [];
  const needed = maxOf(textures, ({ uvSet, image }) => (image.bytes || image.pixels ? uvSet + 1 : 0));
  if (primitive.uvs.length < needed) report.add(SCENE.UVS_MISSING, `${quote(mesh.name)} lacks UV set ${needed - 1}.`);
  while (primitive.uvs.length < needed) primitive.uvs.push(new Float32Array(vertexCount(primitive) * 2));
}

/** The skins have to be repaired first. */
function repairDirections(scene: Scene, report: Reporter): void {
  const users = new Map(allNodes(scene).map((node) => [node.mesh, node]));
  let worlds: Map<SceneNode, Mat4> | undefined;
  for (const [mesh, node] of users) {
    const joints = (): Mat4[] => {
      if (!node.skin) return [];
      worlds ??= worldMatrices(scene);
      // Under a node that mirrors, the faces are turned along with the normals.
      return determinant(worlds.get(node) as Mat4) < 0 ? [] : jointMatrices(node.skin, worlds);
    };
    for (const primitive of mesh?.primitives ?? []) {
      if (!primitive.normals) primitive.tangents = undefined;
      const count = repairNormals(primitive, joints) + repairTangents(primitive);
      if (count === 0) continue;
      const faulty = plural(count, 'normal or tangent', 'normals or tangents');
      report.add(SCENE.NORMALS_REPAIRED, `${quote(mesh?.name ?? '')} has ${faulty} not of unit length.`, { count });
    }
  }
}

function repairMaterial(material: Material): void {
  material.baseColor = material.baseColor.map(toUnitRange) as Vec4;
  material.emissive = material.emissive.map(toUnitRange) as Vec3;
  material.specular &&= material.specular.map(toUnitRange) as Vec3;
  material.metallic = toUnitRange(material.metallic);
  material.roughness = toUnitRange(material.roughness);
  material.alphaCutoff = toUnitRange(material.alphaCutoff);
}

function repairLight({ type, color, intensity, range, cone = [0, Math.PI / 4] }: Light): Light {
  const outer = clamp(cone[1], 1e-3, 1.5707);
  return {
    type,
    color: color.map(toUnitRange) as Vec3,
    intensity: clamp(intensity, 0, 1e30),
    range: type !== 'directional' && range ? toPositive(range) : undefined,
    cone: type === 'spot' ? [clamp(cone[0], 0, outer - 1e-4), outer] : undefined,
  };
}

function repairCamera(camera: Camera): Camera {
  const znear = toPositive(camera.znear);
  const beyond = (zfar: number): number => clamp(zfar, znear * 1.001, 1e31);
  if (camera.type === 'orthographic') {
    return {
      ...camera,
      xmag: toPositive(camera.xmag),
      ymag: toPositive(camera.ymag),
      znear,
      zfar: beyond(camera.zfar),
    };
  }
  const { yfov, aspectRatio, zfar } = camera;
  return {
    ...camera,
    yfov: clamp(yfov, 1e-3, 3.14),
    aspectRatio: aspectRatio ? toPositive(aspectRatio) : undefined,
    znear,
    zfar: zfar ? beyond(zfar) : undefined,
  };
}

function repairNode(node: SceneNode, report: Reporter): void {
  node.translation = finiteOr(node.translation, [0, 0, 0], 'node transforms', report);
  node.rotation = normalizedQuat(finiteOr(node.rotation, [0, 0, 0, 1], 'node transforms', report));
  node.scale = finiteOr(node.scale, [1, 1, 1], 'node transforms', report);
  node.light &&= repairLight(node.light);
  node.camera &&= repairCamera(node.camera);
  if (node.mesh?.primitives.length === 0) node.mesh = undefined;
}

/** Mends a scene in place until it meets glTF's rules, and reports each kind of change. */
export function repairScene(scene: Scene, report: Reporter): void {
  for (const mesh of allMeshes(scene)) {
    mesh.primitives = mesh.primitives.filter((primitive) => primitive.indices.length > 0);
    for (const primitive of mesh.primitives) repairPrimitive(primitive, mesh, report);
    if (mesh.primitives.length === 0) report.add(SCENE.EMPTY_PART_DROPPED, `The mesh ${quote(mesh.name)} is empty.`);
  }
  for (const material of allMaterials(scene)) repairMaterial(material);
  for (const node of allNodes(scene)) repairNode(node, report);
  repairMorphs(scene, report);
  repairSkins(scene, report);
  repairDirections(scene, report);
  scene.clips = repairClips(scene.clips, allNodes(scene), report);
}

/** Refuses what no repair can mend, in a scene that a program has built. The readers never make such a one. */
export function checkScene(scene: Scene): void {
  for (const { name, primitives } of allMeshes(scene)) {
    const refuse = (fault: string): never => {
      throw new RelicmeshError(SCENE.BAD_SCENE, `The mesh ${quote(name)} ${fault}.`);
    };
    for (const primitive of primitives) {
      const count = Math.floor(vertexCount(primitive));
      for (const [{ length }, { name: what, width }] of attributesOf(primitive)) {
        if (length !== count * width) refuse(`has ${plural(length, 'number')} for its ${what}, not ${count * width}`);
      }
      const { indices } = primitive;
      if (indices.length % 3 !== 0)
        refuse(`has ${plural(indices.length, 'index', 'indices')}, which is not three a triangle`);
      const stray = indices.find((index) => index >= count);
      if (stray !== undefined) refuse(`uses vertex ${stray}, but has only ${count}`);
    }
  }
  for (const { name, joints, inverseBindMatrices } of allSkins(scene)) {
    if (inverseBindMatrices.length >= joints.length) continue;
    throw new RelicmeshError(SCENE.BAD_SCENE, `The skin ${quote(name)} has fewer inverse bind matrices than joints.`);
  }
  for (const { name, channels } of scene.clips) {
    const odd = channels.find(
      (keys) => keys.times.length > 0 && keyWidth({ ...keys, path: undefined }) !== keyWidth(keys),
    );
    if (!odd) continue;
    throw new RelicmeshError(
      SCENE.BAD_SCENE,
      `In the clip ${quote(name)}, the times and values of ${quote(odd.node.name)} do not match.`,
    );
  }
}
