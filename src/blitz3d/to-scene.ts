import { getOrCreate, nodesUnder } from '../core/collections.js';
import { srgbToLinear } from '../core/color.js';
import { Reporter } from '../core/diagnostics.js';
import { stemOf } from '../core/paths.js';
import type { Vec3, Vec4 } from '../core/vector.js';
import { createMaterial, createNode, createPrimitive, createScene, createTexture } from '../scene/create.js';
import { mirrorZ } from '../scene/handedness.js';
import { repairScene } from '../scene/repair.js';
import { linearChannel } from '../scene/shear.js';
import type { Channel, ChannelPath, Material, Primitive, Scene, SceneNode } from '../scene/types.js';
import { reversedWinding } from '../scene/vertices.js';
import { poseOf } from './animator.js';
import type { Brush, Entity, EntityKeys, Sequence, Surface } from './types.js';

export const FX = { fullBright: 1, vertexColors: 2, flat: 4, doubleSided: 16, blended: 32 };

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

/** Blitz3D loads a model's textures without their alpha. */
function materialOf({ color, alpha, texture }: Brush, fx: number): Material {
  const shown = fx & FX.vertexColors ? [255, 255, 255] : color;
  return createMaterial(texture ? stemOf(texture.name) : 'brush', {
    baseColor: [...(shown.map((value) => srgbToLinear(value / 255)) as Vec3), alpha] as Vec4,
    specular: [0, 0, 0],
    alphaMode: alpha < 1 || fx & FX.blended ? 'blend' : 'opaque',
    unlit: Boolean(fx & FX.fullBright),
    doubleSided: Boolean(fx & FX.doubleSided),
    textures: texture ? { baseColor: createTexture(texture) } : {},
  });
}

function primitiveOf(
  { positions, normals, uvs, colors, triangles }: Surface,
  material: Material,
  fx: number,
): Primitive {
  const channelAt = (at: number): number => (at % 4 === 3 ? 1 : srgbToLinear(colors[at - (at >> 2)] / 255));
  return createPrimitive(mirrorZ(positions), reversedWinding(triangles), {
    normals: fx & FX.flat ? undefined : mirrorZ(normals),
    uvs: [uvs],
    colors: fx & FX.vertexColors ? [new Float32Array((colors.length / 3) * 4).map((_, at) => channelAt(at))] : [],
    material,
  });
}

/** Keys before frame 0 become one at 0, and a last key makes the clip as long as the sequence. */
function channelsOf({ length, keys }: Sequence, nodes: Map<Entity, SceneNode>, rate: number): Channel[] {
  const channels = [...keys].flatMap(([entity, own]) =>
    KIND_NAMES.flatMap((kind) => {
      const node = nodes.get(entity);
      const [path, convert] = KINDS[kind];
      const frames = [...new Set(own[kind].frames.map((frame) => Math.max(0, frame)))];
      if (!node || frames.length === 0) return [];
      const skipped = own[kind].frames.length - frames.length;
      const values = frames.map((frame, key) =>
        convert(frame > 0 ? own[kind].values[key + skipped] : (poseOf(own, 0)[kind] as number[])),
      );
      return linearChannel(
        node,
        path,
        Float32Array.from(frames, (frame) => frame / rate),
        values,
      );
    }),
  );
  const end = Math.fround(length / rate);
  if (length === 0 || channels.some(({ times }) => times.at(-1) === end)) return channels;
  const [root] = nodes.values();
  return [
    ...channels,
    linearChannel(root, 'translation', Float32Array.of(0, end), [root.translation, root.translation]),
  ];
}

/** The scene is not repaired yet. */
export function buildScene(
  root: Entity,
  { name = '', framesPerSecond = 60, clipNames = [] }: EntitySceneOptions,
): Scene {
  const materials = new Map<Brush, Map<number, Material>>();
  const nodes = new Map<Entity, SceneNode>();
  for (const entity of nodesUnder([root])) {
    const { fx, surfaces } = entity;
    const node = createNode(
      entity.name,
      Object.fromEntries(KIND_NAMES.map((kind) => [KINDS[kind][0], KINDS[kind][1](entity[kind])])),
    );
    const materialFor = (brush: Brush): Material =>
      getOrCreate(
        getOrCreate(materials, brush, () => new Map()),
        fx,
        () => materialOf(brush, fx),
      );
    if (surfaces.length > 0)
      node.mesh = {
        name: entity.name,
        primitives: surfaces.map((surface) => primitiveOf(surface, materialFor(surface.brush), fx)),
      };
    nodes.set(entity, node);
    if (entity.parent) nodes.get(entity.parent)?.children.push(node);
  }
  const clips = (root.animator?.sequences ?? []).map((sequence, number) => ({
    name: clipNames[number] ?? `sequence${number}`,
    channels: channelsOf(sequence, nodes, framesPerSecond),
    frameRate: framesPerSecond,
  }));
  return createScene(name, {
    roots: [nodes.get(root) as SceneNode],
    clips: clips.filter(({ channels }) => channels.length > 0),
  });
}

/** An entity and its children in their present pose, for `save` or `sceneToThree`. Each sequence is a clip, and each surface a primitive. */
export function entityToScene(entity: Entity, options: EntitySceneOptions = {}): Scene {
  const scene = buildScene(entity, options);
  repairScene(scene, new Reporter());
  return scene;
}
