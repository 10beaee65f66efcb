import { getOrCreate, groupBy, maxOf } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { plural, quote } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import { identityMatrix, type Mat4 } from '../../../core/math/matrix.js';
import { UniqueNames } from '../../../core/text/names.js';
import { createFrameNodes, type FrameNodes } from '../../../scene/animation/shear.js';
import { createNode, createScene } from '../../../scene/create.js';
import { jointMatrices } from '../../../scene/geometry/bake.js';
import { PairNumbering } from '../../../scene/geometry/pair-numbering.js';
import { mirroredByKeys } from '../../../scene/geometry/sides.js';
import { recordSurfaces, type StoredMesh } from '../../../scene/geometry/surfaces.js';
import { worldMatrices } from '../../../scene/traverse.js';
import type { Material, Mesh, Scene, SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { X } from '../codes.js';
import { isObject, ObjectIndex, topObjects } from '../document/objects.js';
import { describeObject } from '../document/read-values.js';
import { INTERPRETED_TYPES, STANDARD_TEMPLATES } from '../document/templates.js';
import type { XDocument, XObject } from '../document/types.js';
import {
  hasShearedKeys,
  inferRate,
  readTrackSets,
  reportMadeFrames,
  type TrackSet,
  tracksToChannels,
} from './clips.js';
import { buildFrameTree, type FrameTree, type MeshUse } from './frames.js';
import { convertMaterials, NORMAL_MAP_TYPES } from './materials.js';
import { type MeshParts, meshToPrimitives } from './meshes.js';
import { fitRestToKeys, TwoSidedMeshes } from './mirrors.js';
import { convertSkin } from './skins.js';

interface SceneInProgress extends Context {
  scene: Scene;
  index: ObjectIndex;
  tree: FrameTree;
}

/** A reference that leads nowhere keeps its place, so that the later materials keep their numbers. */
function listMaterials(
  mesh: XObject,
  materials: Map<XObject, Material>,
  { index, report }: SceneInProgress,
): (Material | undefined)[] {
  const [list] = index.children(mesh, 'MeshMaterialList');
  if (!list) return [];
  const entries = list.children.filter((entry) => entry.kind === 'reference' || isObject(entry, 'Material'));
  const declared = list.members.nMaterials as number;
  // A list with no material at all is how some exporters say "none".
  if (entries.length > 0 && entries.length !== declared) {
    const message = `${describeObject(mesh)} declares ${plural(declared, 'material')}, but has ${entries.length}.`;
    report.add(X.COUNT_CORRECTED, message);
  }
  return entries.map((entry) => {
    const object = index.resolve(entry, 'Material');
    if (!object) report.add(X.MATERIAL_MISSING, `No material is called ${quote(entry.name ?? entry.guid ?? '')}.`);
    return object && materials.get(object);
  });
}

function addMeshes(materials: Map<XObject, Material>, conversion: SceneInProgress): void {
  const { scene, tree, index, report } = conversion;
  const shared = { index, report, pairs: new PairNumbering() };
  const addRoot = (node: SceneNode): SceneNode => scene.roots[scene.roots.push(node) - 1];
  const unused = new Map<XObject, number[]>();
  const holders = new Map<MeshUse, SceneNode>();
  const convert = ({ mesh, holder }: MeshUse, given: Omit<MeshParts, 'materials'>): Mesh => {
    const parts = { ...given, materials: listMaterials(mesh, materials, conversion) };
    const { primitives, empty } = meshToPrimitives(mesh, parts, shared);
    unused.set(mesh, empty);
    return { name: mesh.name ?? holder?.name ?? '', primitives };
  };
  const rigid = tree.meshUses.filter(({ mesh }) => !mesh.children.some((child) => isObject(child, 'SkinWeights')));
  const byKeys = mirroredByKeys(scene, [...new Set(rigid.flatMap(({ holder }) => holder ?? []))]);
  const twoSided = new TwoSidedMeshes();
  let worlds: Map<SceneNode, Mat4> | undefined;
  for (const uses of groupBy(tree.meshUses, (use) => use.mesh).values()) {
    const [first] = uses;
    const name = first.mesh.name ?? (first.holder ? `${first.holder.name}_mesh` : scene.name);
    const skinning = convertSkin(first.mesh, () => first.holder ?? addRoot(createNode(`${name}_anchor`)), conversion);
    if (skinning) {
      const { skin, influences } = skinning;
      const joints = (): Mat4[] => {
        worlds ??= worldMatrices(scene);
        return jointMatrices(skin, worlds);
      };
      // Bones alone place a skin, so it stands at the top, where no viewer mirrors it.
      const mesh = convert(first, { reversesFaces: true, influences, joints });
      for (const use of uses) holders.set(use, addRoot(createNode(name, { mesh, skin })));
      continue;
    }
    const byMirroring = new Map<boolean, Mesh>();
    for (const use of uses) {
      // A mesh that every clip mirrors was wound to be seen so.
      const mirroring = use.holder && byKeys.get(use.holder);
      const isMirrored = use.isMirrored !== (mirroring === 'always');
      const wound = getOrCreate(byMirroring, isMirrored, () => convert(use, { reversesFaces: !isMirrored }));
      const mesh = mirroring ? twoSided.of(wound) : wound;
      const node = use.holder && !use.holder.mesh ? use.holder : createNode(name);
      node.mesh = mesh;
      if (node !== use.holder) (use.holder?.children ?? scene.roots).push(node);
      holders.set(use, node);
    }
  }
  const stored = (use: MeshUse): StoredMesh => ({
    node: holders.get(use) as SceneNode,
    empty: unused.get(use.mesh) ?? [],
  });
  recordSurfaces(tree.meshUses.map(stored).filter(({ node }) => node.mesh?.primitives.length));
}

/** Gives each set the rate to play it at. */
function withRates(sets: TrackSet[], { options, report }: Job): (TrackSet & { rate: number })[] {
  let inferred: number | undefined;
  const infer = (): number => {
    inferred ??= inferRate(
      sets.flatMap((set) => set.tracks),
      report,
    );
    return inferred;
  };
  return sets.map((set) => ({ ...set, rate: options.ticksPerSecond ?? set.rate ?? infer() }));
}

function addClips(
  sets: (TrackSet & { rate: number })[],
  shearedByKeys: Set<unknown>,
  { scene, tree, report }: SceneInProgress,
): void {
  const made = new Map<string, FrameNodes[]>();
  const nodesOf = (target: XObject | string): FrameNodes[] => {
    if (typeof target !== 'string') return tree.nodes.get(target) ?? [];
    return getOrCreate(made, target, () => [createFrameNodes(target, identityMatrix(), shearedByKeys.has(target))]);
  };
  const names = new UniqueNames();
  scene.clips = sets.map((set) => ({
    name: names.take(set.name ?? scene.name),
    channels: tracksToChannels(set.tracks, set.rate, nodesOf),
    frameRate: set.rate,
  }));
  for (const [nodes] of made.values()) scene.roots.push(nodes.outer);
  fitRestToKeys(scene.clips);
  reportMadeFrames([...made.keys()], report);
}

/** The standard templates that are not interpreted only repeat or hint at what the model holds anyway. */
function reportCustomObjects({ index, report }: SceneInProgress): void {
  const isKnown = (type: string): boolean =>
    INTERPRETED_TYPES.has(type) || STANDARD_TEMPLATES.has(type) || NORMAL_MAP_TYPES.includes(type);
  for (const [type, { length: count }] of groupBy(index.objects, (object) => object.type)) {
    if (isKnown(type.toLowerCase())) continue;
    report.add(X.OBJECTS_NOT_CONVERTED, `The file has ${plural(count, 'object')} of type ${quote(type)}.`, { count });
  }
}

export async function xToScene(document: XDocument, job: Job): Promise<Scene> {
  const { limits, report, budget } = job;
  const top = topObjects(document);
  const index = new ObjectIndex(document);
  const sets = withRates(readTrackSets(index, top, job), job);
  const shearedByKeys = new Set(sets.flatMap((set) => set.tracks.filter(hasShearedKeys).map((track) => track.target)));
  const tree = buildFrameTree(top, index, shearedByKeys, job);
  const conversion: SceneInProgress = {
    scene: createScene(stemOf(job.path), { roots: tree.roots }),
    index,
    tree,
    limits,
    budget,
    report,
  };
  addClips(sets, shearedByKeys, conversion);
  addMeshes(await convertMaterials(index, [...new Set(tree.meshUses.map((use) => use.mesh))], job), conversion);
  reportCustomObjects(conversion);
  const ticksPerSecond = maxOf(sets, (set) => set.rate) || undefined;
  const textEncoding = document.textEncoding === 'utf-8' ? undefined : document.textEncoding;
  if (ticksPerSecond || textEncoding) conversion.scene.extras = { directx: { ticksPerSecond, textEncoding } };
  return conversion.scene;
}
