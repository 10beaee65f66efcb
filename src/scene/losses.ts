import { plural, type Reporter } from '../core/diagnostics.js';
import { SCENE } from './codes.js';
import { allMaterials, allNodes, allPrimitives, allSkins } from './traverse.js';
import type { Material, Primitive, Scene, SceneNode } from './types.js';

type Count = (scene: Scene) => number;

function countOf<Part>(all: (scene: Scene) => Part[]): (has: (part: Part) => unknown) => Count {
  return (has) => (scene) => all(scene).filter(has).length;
}

const nodes = countOf<SceneNode>(allNodes);
const primitives = countOf<Primitive>(allPrimitives);
const materials = countOf<Material>(allMaterials);

/** For each feature: what to call it, what it is counted in, and how many of those have it. */
const FEATURES = {
  skins: ['skinning', 'skin', (scene: Scene): number => allSkins(scene).length],
  clips: ['animation', 'clip', (scene: Scene): number => scene.clips.length],
  lights: ['lights', 'node', nodes((node) => node.light)],
  cameras: ['cameras', 'node', nodes((node) => node.camera)],
  tangents: ['tangents', 'primitive', primitives((part) => part.tangents)],
  vertexColors: ['vertex colours', 'primitive', primitives((part) => part.colors.length > 0)],
  moreColorSets: ['a second set of vertex colours', 'primitive', primitives((part) => part.colors.length > 1)],
  secondUvSet: ['a second UV set', 'primitive', primitives((part) => part.uvs.length > 1)],
  thirdUvSet: ['a third UV set', 'primitive', primitives((part) => part.uvs.length > 2)],
  baseColor: [
    'a material colour',
    'material',
    materials(({ baseColor }) => baseColor.slice(0, 3).some((value) => value < 1)),
  ],
  emission: ['emission', 'material', materials(({ emissive }) => emissive.some((value) => value > 0))],
  metal: ['metalness', 'material', materials(({ metallic, textures }) => metallic > 0 || textures.metallicRoughness)],
  normalMap: ['a normal map', 'material', materials(({ textures }) => textures.normal)],
  occlusionMap: ['an occlusion map or lightmap', 'material', materials(({ textures }) => textures.occlusion)],
  emissiveMap: [
    'an emissive map',
    'material',
    materials(({ textures }) => textures.emissive && textures.emissive.image !== textures.baseColor?.image),
  ],
  layers: ['further texture layers', 'material', materials(({ layers }) => layers.length > 0)],
  doubleSided: ['double-sided faces', 'material', materials(({ doubleSided }) => doubleSided)],
  unlit: ['unlit shading', 'material', materials(({ unlit }) => unlit)],
  additive: ['additive blending', 'material', materials(({ additive }) => additive)],
  wrapModes: [
    'clamped or mirrored textures',
    'material',
    materials(({ textures: { baseColor: base } }) => base && (base.wrapU !== 'repeat' || base.wrapV !== 'repeat')),
  ],
} satisfies Record<string, [string, string, Count]>;

export type Feature = keyof typeof FEATURES;

/** Warns of each of these features that the scene has. A writer lists what its format cannot hold. */
export function reportLosses(scene: Scene, format: string, lacking: Feature[], report: Reporter): void {
  for (const feature of lacking) {
    const [what, unit, countIn] = FEATURES[feature];
    const count = countIn(scene);
    report.add(SCENE.FEATURE_DROPPED, `${format} cannot hold ${what} (${plural(count, unit)}).`, { count });
  }
}
