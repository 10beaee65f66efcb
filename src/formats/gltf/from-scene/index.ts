// Written directly, not through glTF-Transform, which is many times slower on large scenes and drops small transforms.

import type { GLTF } from '@gltf-transform/core';
import { areEqual } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { boundsOf, vertexCount } from '../../../scene/geometry/vertices.js';
import { allImages, allNodes } from '../../../scene/traverse.js';
import type { Camera, Clip, Light, Mesh, Primitive, Scene, SceneNode, Skin } from '../../../scene/types.js';
import { INTERPOLATIONS } from '../document/types.js';
import { BufferBuilder, type PendingGltf } from '../document/write.js';
import { packWithProperties } from '../extras.js';
import { approximateAdditive } from '../rules/additive.js';
import { withClipFrames } from '../rules/clip-frames.js';
import { withUniqueNames } from '../rules/material-names.js';
import type { ImageLinks } from './image-links.js';
import { IndexedList, MaterialWriter, type UseExtensions, unlessDefault, unlessNone } from './materials.js';

/** The `set`-th four of each vertex's `width` numbers. */
function setOfFour<Values extends Float32Array | Uint16Array>(values: Values, width: number, set: number): Values {
  if (width === 4) return values;
  const four = values.slice(0, (values.length / width) * 4);
  for (let at = 0; at < four.length; at++) four[at] = values[(at >> 2) * width + set * 4 + (at & 3)];
  return four as Values;
}

export function describePrimitive(
  primitive: Primitive,
  material: number | undefined,
  buffer: BufferBuilder,
): GLTF.IMeshPrimitive {
  const { positions, normals, tangents, influences, indices } = primitive;
  const attributes: Record<string, number> = {
    POSITION: buffer.addAccessor(positions, 'VEC3', 'vertices', boundsOf(positions)),
  };
  const add = (name: string, values: Float32Array | Uint16Array | undefined, type: 'VEC2' | 'VEC3' | 'VEC4'): void => {
    if (values) attributes[name] = buffer.addAccessor(values, type, 'vertices');
  };
  add('NORMAL', normals, 'VEC3');
  add('TANGENT', tangents, 'VEC4');
  for (const [set, uvs] of primitive.uvs.entries()) add(`TEXCOORD_${set}`, uvs, 'VEC2');
  for (const [set, colors] of primitive.colors.entries()) add(`COLOR_${set}`, colors, 'VEC4');
  for (let set = 0; influences && set * 4 < influences.width; set++) {
    add(`JOINTS_${set}`, setOfFour(influences.joints, influences.width, set), 'VEC4');
    add(`WEIGHTS_${set}`, setOfFour(influences.weights, influences.width, set), 'VEC4');
  }
  const offsets = (values?: Float32Array, isBounded = false): number | undefined =>
    values && buffer.addAccessor(values, 'VEC3', 'vertices', isBounded ? boundsOf(values) : undefined);
  const targets = primitive.targets?.length
    ? (primitive.targets.map((target) => ({
        POSITION: offsets(target.positions, true),
        NORMAL: offsets(target.normals),
        TANGENT: offsets(target.tangents),
      })) as Record<string, number>[])
    : undefined;
  // The largest index of a type is reserved.
  const narrowed = vertexCount(primitive) <= 0xffff ? new Uint16Array(indices) : indices;
  return { attributes, indices: buffer.addAccessor(narrowed, 'SCALAR', 'indices'), material, targets };
}

const KEY_TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;

export function describeClips(
  clips: Clip[],
  nodeIndices: Map<SceneNode, number>,
  buffer: BufferBuilder,
): GLTF.IAnimation[] {
  // Most channels have the same key times, so the last list of each length and span is offered for sharing.
  const recentTimes = new Map<string, { times: Float32Array; accessor: number }>();
  const timesAccessor = (times: Float32Array): number => {
    const last = times[times.length - 1];
    const key = `${times.length} ${last}`;
    let recent = recentTimes.get(key);
    if (!recent || !areEqual(recent.times, times)) {
      recent = { times, accessor: buffer.addAccessor(times, 'SCALAR', 'keys', { min: [times[0]], max: [last] }) };
      recentTimes.set(key, recent);
    }
    return recent.accessor;
  };
  const describe = ({ name, channels, morphs = [] }: Clip): GLTF.IAnimation => {
    const all = [...channels, ...morphs.map((channel) => ({ ...channel, path: 'weights' as const }))];
    return {
      name,
      channels: all.map(({ node, path }, sampler) => ({ sampler, target: { node: nodeIndices.get(node), path } })),
      samplers: all.map(({ times, values, path, interpolation }) => ({
        input: timesAccessor(times),
        output: buffer.addAccessor(values, KEY_TYPES[path], 'keys'),
        interpolation: interpolation === 'linear' ? undefined : INTERPOLATIONS[interpolation],
      })),
    };
  };
  return clips.map(describe);
}

function describeLight({ cone, ...light }: Light): object {
  return { ...light, spot: cone && { innerConeAngle: cone[0], outerConeAngle: cone[1] } };
}

function describeCamera({ type, ...lens }: Camera): GLTF.ICamera {
  return { type, [type]: lens };
}

/** The scene must have been through `repairScene`. */
export async function sceneToGltf(scene: Scene, context: Context, links?: ImageLinks): Promise<PendingGltf> {
  await approximateAdditive(scene, context);
  const extensionsUsed = new Set<string>();
  const useExtensions: UseExtensions = (extensions) => {
    const used = Object.entries(extensions).filter(([, value]) => value);
    for (const [name] of used) extensionsUsed.add(name);
    return unlessNone(used) && Object.fromEntries(used);
  };
  const buffer = new BufferBuilder();
  const materials = new MaterialWriter(useExtensions);
  await materials.addImages(allImages(scene), links ?? buffer, context);

  const nodeIndices = new Map(allNodes(scene).map((node, index) => [node, index]));
  const indicesOf = (nodes: SceneNode[]): number[] => nodes.map((node) => nodeIndices.get(node) as number);
  const renamed = withUniqueNames(scene);
  const meshes = new IndexedList(({ name, primitives, weights, targetNames }: Mesh) => ({
    name: name || undefined,
    weights,
    extras: targetNames && { targetNames },
    primitives: primitives.map((part) =>
      describePrimitive(
        part,
        part.material && materials.materials.indexOf(renamed.get(part.material) ?? part.material),
        buffer,
      ),
    ),
  }));
  const skins = new IndexedList(({ name, joints, inverseBindMatrices }: Skin) => ({
    name: name || undefined,
    joints: indicesOf(joints),
    inverseBindMatrices: buffer.addAccessor(new Float32Array(inverseBindMatrices.flat()), 'MAT4', 'matrices'),
  }));
  const lights = new IndexedList(describeLight);
  const cameras = new IndexedList(describeCamera);

  const nodes = [...nodeIndices.keys()].map((node) => ({
    name: node.name || undefined,
    children: unlessNone(indicesOf(node.children)),
    translation: unlessDefault(node.translation, 0, 0, 0),
    rotation: unlessDefault(node.rotation, 0, 0, 0, 1),
    scale: unlessDefault(node.scale, 1, 1, 1),
    mesh: node.mesh && meshes.indexOf(node.mesh),
    weights: node.weights,
    skin: node.skin && skins.indexOf(node.skin),
    camera: node.camera && cameras.indexOf(node.camera),
    extensions: node.light && useExtensions({ KHR_lights_punctual: { light: lights.indexOf(node.light) } }),
    extras: packWithProperties({ helper: node.helper || undefined, ...node.extras }, node.properties),
  }));
  const sceneJson = {
    name: scene.name || undefined,
    nodes: unlessNone(indicesOf(scene.roots)),
    extras: packWithProperties(withClipFrames(scene), scene.properties),
  };
  const json: GLTF.IGLTF = {
    asset: { version: '2.0', generator: 'relicmesh' },
    extensionsUsed: unlessNone([...extensionsUsed].sort()),
    extensions: lights.items && { KHR_lights_punctual: { lights: lights.items } },
    scene: 0,
    scenes: [sceneJson as GLTF.IScene],
    nodes: unlessNone(nodes),
    meshes: meshes.items,
    skins: skins.items,
    cameras: cameras.items,
    animations: unlessNone(describeClips(scene.clips, nodeIndices, buffer)),
    ...materials.json,
    accessors: unlessNone(buffer.accessors),
    bufferViews: unlessNone(buffer.bufferViews),
  };
  return { json, buffer };
}
