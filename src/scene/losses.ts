// A format says what it holds. Whatever else a scene has is a loss, so a new feature is reported with no edit to a writer.

import { plural, type Reporter } from '../core/diagnostics.js';
import type { AlphaUse } from '../image/rgba.js';
import { SCENE } from './codes.js';
import { highlightColor } from './create.js';
import type { Feature } from './features.js';
import { ALL_FEATURES, FEATURE_NAMES } from './features.js';
import { helperNodes, removeHelpers } from './geometry/helper-geometry.js';
import { bakeMorphs, targetCount } from './geometry/morphs.js';
import { mirroredByKeys, unmirrorSkinnedNodes } from './geometry/sides.js';
import { allMaterials, allNodes, allPrimitives, allSkins } from './traverse.js';
import type { Material, Scene, SceneNode, Texture } from './types.js';

/** Whether a texture, a colour or a node is there, and is not among what the writer has stored all the same. */
type IsLost = (part: object | undefined) => boolean;
type Counter = [unit: string, count: (scene: Scene, isLost: IsLost) => number];

function counting<Part>(
  unit: string,
  all: (scene: Scene) => Part[],
): (has: (part: Part, isLost: IsLost) => unknown) => Counter {
  return (has) => [unit, (scene, isLost) => all(scene).filter((part) => has(part, isLost)).length];
}

const nodes = counting('node', allNodes);
const primitives = counting('primitive', allPrimitives);
const materials = counting('material', allMaterials);
const sampling = (has: (texture: Texture) => boolean): Counter =>
  materials(({ textures: { baseColor } }) => baseColor && has(baseColor));

/** A writer that puts the rule into the base texture's pixels has stored that texture. */
const alphaRules = (has: (material: Material) => boolean): Counter =>
  materials((material, isLost) => has(material) && isLost(material.textures.baseColor));

const hasOneSide = ({ mesh }: SceneNode): boolean =>
  mesh?.primitives.some(({ material }) => !material?.doubleSided) ?? false;

const alphaOf = ({ textures }: Material): AlphaUse => textures.baseColor?.image.alpha ?? 'opaque';

/** Whether a cut of its texture's alpha at one half would show other texels. Helpers are all clear, and show none. */
function hasOwnCutoff(material: Material): boolean {
  const { alphaMode, alphaCutoff, baseColor } = material;
  if (alphaMode !== 'mask' || baseColor[3] === 0) return false;
  if (alphaOf(material) === 'cutout') return alphaCutoff === 0;
  return alphaOf(material) === 'blended' && Math.abs(alphaCutoff / baseColor[3] - 0.5) > 1 / 255;
}

function countHiddenAtRest(scene: Scene): number {
  const scaled = scene.clips.flatMap(({ channels }) => channels.filter(({ path }) => path === 'scale'));
  const grown = new Set(scaled.filter(({ values }) => !values.every((value) => value === 0)).map(({ node }) => node));
  return [...grown].filter(({ scale }) => scale.includes(0)).length;
}

/** Markers, such as spawn points. */
function emptyNodes(scene: Scene): SceneNode[] {
  const joints = new Set(allSkins(scene).flatMap((skin) => skin.joints));
  const isBare = ({ mesh, light, camera, helper }: SceneNode): boolean => !(mesh || light || camera || helper);
  return allNodes(scene).filter((node) => node.children.length === 0 && isBare(node) && !joints.has(node));
}

const COUNTERS: Record<Feature, Counter> = {
  skins: ['skin', (scene) => allSkins(scene).length],
  clips: ['clip', (scene) => scene.clips.length],
  mirroringKeys: ['node', (scene) => [...mirroredByKeys(scene).keys()].filter(hasOneSide).length],
  hiddenAtRest: ['node', countHiddenAtRest],
  morphs: nodes((node) => targetCount(node.mesh)),
  lights: nodes((node) => node.light),
  cameras: nodes((node) => node.camera),
  empties: ['node', (scene, isLost) => emptyNodes(scene).filter(isLost).length],
  helpers: ['node', (scene) => [...helperNodes(scene)].filter(({ mesh }) => mesh).length],
  tangents: primitives((part, isLost) => part.tangents && isLost(part.material ?? part)),
  vertexColors: primitives((part) => part.colors.length > 0),
  moreColorSets: primitives((part) => part.colors.length > 1),
  secondUvSet: primitives((part) => part.uvs.length > 1),
  thirdUvSet: primitives((part) => part.uvs.length > 2),
  baseColor: materials(
    ({ baseColor }, isLost) => isLost(baseColor) && baseColor.slice(0, 3).some((value) => value < 1),
  ),
  emission: materials(({ emissive }) => emissive.some((value) => value > 0)),
  specular: materials((material) => !material.unlit && highlightColor(material).some((value) => value > 0)),
  metal: materials(({ metallic, textures }) => metallic > 0 || textures.metallicRoughness),
  normalMap: materials(({ textures }, isLost) => isLost(textures.normal)),
  occlusionMap: materials(({ textures }, isLost) => isLost(textures.occlusion)),
  emissiveMap: materials(
    ({ textures: { emissive, baseColor } }, isLost) => isLost(emissive) && emissive?.image !== baseColor?.image,
  ),
  specularMap: materials(({ textures }, isLost) => isLost(textures.specular)),
  layers: materials(({ layers }, isLost) => layers.some(isLost)),
  singleSided: primitives(({ material }) => !material?.doubleSided),
  doubleSided: materials(({ doubleSided }) => doubleSided),
  opaqueAlpha: alphaRules((material) => material.alphaMode === 'opaque' && alphaOf(material) !== 'opaque'),
  softMask: alphaRules((material) => material.alphaMode === 'mask' && alphaOf(material) === 'blended'),
  alphaCutoff: alphaRules(hasOwnCutoff),
  unlit: materials(({ unlit }) => unlit),
  additive: materials(({ additive }) => additive),
  clamp: sampling(({ wrapU, wrapV }) => wrapU === 'clamp' || wrapV === 'clamp'),
  mirror: sampling(({ wrapU, wrapV }) => wrapU === 'mirror' || wrapV === 'mirror'),
  nearest: sampling(({ nearest }) => nearest),
};

/** In how many of its parts a scene has a feature. */
export function countFeature(scene: Scene, feature: Feature, stored?: ReadonlySet<object>): number {
  return COUNTERS[feature][1](scene, (part) => part !== undefined && !stored?.has(part));
}

function reportLoss(feature: Feature, count: number, format: string, report: Reporter): void {
  const message = `${format} cannot hold ${FEATURE_NAMES[feature]} (${plural(count, COUNTERS[feature][0])}).`;
  report.add(SCENE.FEATURE_DROPPED, message, { count });
}

/** Takes out what would change the look of a format that cannot hold it: helpers go, and morph targets are baked. */
export function bakeUnheld(scene: Scene, format: string, holds: readonly Feature[], report: Reporter): void {
  if (!holds.includes('helpers')) removeHelpers(scene, report);
  const morphs = holds.includes('morphs') ? 0 : countFeature(scene, 'morphs');
  reportLoss('morphs', morphs, format, report);
  if (morphs > 0) bakeMorphs(scene);
  // Only a format that turns faces under a mirror, as glTF does, can leave that to the node of a skin.
  if (!holds.includes('mirroringKeys')) unmirrorSkinnedNodes(scene);
}

/** Warns of each feature that the scene has and the format does not hold. `stored` is what its writer kept all the same. */
export function reportLosses(
  scene: Scene,
  format: string,
  holds: readonly Feature[],
  report: Reporter,
  stored?: ReadonlySet<object>,
): void {
  for (const feature of ALL_FEATURES) {
    if (!holds.includes(feature)) reportLoss(feature, countFeature(scene, feature, stored), format, report);
  }
}
