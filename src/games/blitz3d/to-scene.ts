import { getOrCreate, maxOf, nodesUnder } from '../../core/collections.js';
import { Reporter } from '../../core/diagnostics.js';
import { srgbToLinear } from '../../core/math/color.js';
import { determinant, type Mat4 } from '../../core/math/matrix.js';
import { clamp } from '../../core/math/vector.js';
import { FX } from '../../formats/b3d/rules/brushes.js';
import { linearChannel } from '../../scene/animation/shear.js';
import { createNode, createScene } from '../../scene/create.js';
import { mirrorMatrix, mirrorZ } from '../../scene/geometry/handedness.js';
import { reversedWinding } from '../../scene/geometry/vertices.js';
import { repairScene } from '../../scene/repair/index.js';
import type { Channel, ChannelPath, Clip, Material, Primitive, Scene, SceneNode, Skin } from '../../scene/types.js';
import { poseOf } from './animator.js';
import { worldMatricesUnder } from './entity.js';
import { fxOf, materialOf } from './materials.js';
import { asPrimitive } from './surfaces.js';
import type { Brush, Entity, EntityKeys, Sequence, Surface } from './types.js';

export interface EntitySceneOptions {
  /** Of the scene. */
  name?: string;
  /** 60 by default. */
  framesPerSecond?: number;
  /** For each sequence. By default "sequence0" and so on. */
  clipNames?: string[];
}

const KINDS: Record<keyof EntityKeys, [ChannelPath, (value: number[]) => number[]]> = {
  position: ['translation', ([x, y, z]) => [x, y, 0 - z]],
  rotation: ['rotation', ([w, x, y, z]) => [x, y, 0 - z, w]],
  scale: ['scale', (scale) => [...scale]],
};
const KIND_NAMES = Object.keys(KINDS) as (keyof EntityKeys)[];

type Nodes = Map<Entity, SceneNode>;

/** Blitz3D does not turn the faces under a mirror, as glTF does. */
function primitiveOf(surface: Surface, material: Material, fx: number, isMirrored: boolean): Primitive {
  const part = asPrimitive(surface);
  const linear = (value: number, at: number): number => (at % 4 === 3 ? value / 255 : srgbToLinear(value / 255));
  return {
    ...part,
    positions: mirrorZ(surface.positions),
    normals: fx & FX.flat ? undefined : mirrorZ(surface.normals),
    colors: fx & FX.vertexColors ? [part.colors[0].map(linear)] : [],
    indices: isMirrored ? surface.triangles : reversedWinding(surface.triangles),
    material,
  };
}

/** Keys outside the sequence become one at either end. */
function channelsOf({ length, keys }: Sequence, nodes: Nodes, rate: number): Channel[] {
  return [...keys].flatMap(([entity, own]) =>
    KIND_NAMES.flatMap((kind) => {
      const node = nodes.get(entity);
      const [path, convert] = KINDS[kind];
      const stored = new Map<number, number[]>(own[kind].frames.map((frame, key) => [frame, own[kind].values[key]]));
      const frames = [...new Set(own[kind].frames.map((frame) => clamp(frame, 0, length)))];
      if (!node || frames.length === 0) return [];
      const values = frames.map((frame) => convert(stored.get(frame) ?? (poseOf(own, frame)[kind] as number[])));
      return linearChannel(
        node,
        path,
        Float32Array.from(frames, (frame) => frame / rate),
        values,
      );
    }),
  );
}

/** The sequences of one number, from all animators. A last key makes the clip as long as the longest. */
function clipOf(name: string, sequences: Sequence[], nodes: Nodes, frameRate: number): Clip {
  const channels = sequences.flatMap((sequence) => channelsOf(sequence, nodes, frameRate));
  const end = Math.fround(maxOf(sequences, ({ length }) => length) / frameRate);
  if (end === 0 || channels.some(({ times }) => times.at(-1) === end)) return { name, channels, frameRate };
  const [root] = nodes.values();
  const held = channels.find(({ node, path }) => node === root && path === 'translation');
  const last = held ? [...held.values.slice(-3)] : root.translation;
  const times = Float32Array.from([...(held?.times ?? [0]), end]);
  const holding = linearChannel(root, 'translation', times, [held ? [...held.values] : last, last]);
  return { name, channels: [...channels.filter((channel) => channel !== held), holding], frameRate };
}

/** A bone outside the entities that are exported keeps still with the mesh. */
function skinOf(entity: Entity, nodes: Nodes): Skin | undefined {
  const bones = entity.bones?.map((bone, _, [own]) => (nodes.has(bone.entity) ? bone : own));
  return (
    bones && {
      name: entity.name,
      joints: bones.map((bone) => nodes.get(bone.entity) as SceneNode),
      inverseBindMatrices: bones.map(({ inverseBind }) => mirrorMatrix(inverseBind)),
    }
  );
}

/** The scene is not repaired yet. */
export function buildScene(
  root: Entity,
  { name = '', framesPerSecond = 60, clipNames = [] }: EntitySceneOptions,
  report: Reporter,
): Scene {
  const nodes: Nodes = new Map();
  for (const entity of nodesUnder([root])) {
    const node = createNode(
      entity.name,
      Object.fromEntries(KIND_NAMES.map((kind) => [KINDS[kind][0], KINDS[kind][1](entity[kind])])),
    );
    if (entity.parent) nodes.get(entity.parent)?.children.push(node);
    nodes.set(entity, node);
  }
  const scene = createScene(name, { roots: [nodes.get(root) as SceneNode] });
  const worlds = worldMatricesUnder(root);
  const materials = new Map<Brush, Map<Entity | number, Material>>();
  for (const [entity, node] of nodes) {
    if (entity.surfaces.length === 0) continue;
    const skin = skinOf(entity, nodes);
    const isMirrored = !skin && determinant(worlds.get(entity) as Mat4) < 0;
    const primitives = entity.surfaces.map((surface) => {
      const { brush } = surface;
      const known = getOrCreate(materials, brush, () => new Map());
      const material = getOrCreate(known, entity.brush ? entity : entity.fx, () => materialOf(brush, entity, report));
      return primitiveOf(surface, material, fxOf(brush, entity), isMirrored);
    });
    const mesh = { name: entity.name, primitives };
    if (skin) scene.roots.push(createNode(`${entity.name}_skin`, { mesh, skin }));
    else node.mesh = mesh;
  }
  const animators = [...nodes.keys()].flatMap(({ animator }) => animator ?? []);
  const clips = Array.from({ length: maxOf(animators, ({ sequences }) => sequences.length) }, (_, number) =>
    clipOf(
      clipNames[number] ?? `sequence${number}`,
      animators.flatMap(({ sequences }) => sequences[number] ?? []),
      nodes,
      framesPerSecond,
    ),
  );
  return { ...scene, clips: clips.filter(({ channels }) => channels.length > 0) };
}

/** An entity and its children in their present pose, for `save` or `sceneToThree`. Each sequence is a clip, and each surface a primitive. */
export function entityToScene(entity: Entity, options: EntitySceneOptions = {}): Scene {
  const report = new Reporter();
  const scene = buildScene(entity, options, report);
  repairScene(scene, report);
  return scene;
}
