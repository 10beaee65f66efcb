import { getOrCreate } from '../core/collections.js';
import { allNodes } from './traverse.js';
import type { Material, Mesh, Scene, SceneNode, Skin, Texture } from './types.js';

function once<Part>(copy: (part: Part) => Part): (part: Part) => Part {
  const copies = new Map<Part, Part>();
  return (part) => getOrCreate(copies, part, () => copy(part));
}

/** A copy whose structure can be changed freely. It shares the typed arrays and the images, so it is cheap. */
export function cloneScene(scene: Scene): Scene {
  const node = once<SceneNode>((source) => ({ ...source }));
  const skin = once<Skin>((source) => ({ ...source, joints: source.joints.map(node) }));
  const texture = once<Texture>((source) => ({ ...source }));
  const material = once<Material>((source) => ({
    ...source,
    textures: Object.fromEntries(Object.entries(source.textures).map(([slot, each]) => [slot, each && texture(each)])),
    layers: source.layers.map((layer) => ({ ...layer })),
  }));
  const mesh = once<Mesh>((source) => ({
    ...source,
    primitives: source.primitives.map((part) => ({ ...part, material: part.material && material(part.material) })),
  }));
  for (const source of allNodes(scene)) {
    const copy = node(source);
    copy.children = source.children.map(node);
    copy.mesh &&= mesh(copy.mesh);
    copy.skin &&= skin(copy.skin);
  }
  const clips = scene.clips.map((clip) => ({
    ...clip,
    channels: clip.channels.map((channel) => ({ ...channel, node: node(channel.node) })),
    ...(clip.morphs && { morphs: clip.morphs.map((channel) => ({ ...channel, node: node(channel.node) })) }),
  }));
  return { ...scene, roots: scene.roots.map(node), clips };
}
