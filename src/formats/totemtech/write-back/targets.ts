// Which models of an archive a scene stands for.

import { nodesUnder } from '../../../core/collections.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { fileNameOf, stemOf } from '../../../core/files/paths.js';
import { compose, isIdentity } from '../../../core/math/matrix.js';
import { isSameAfterBlender } from '../../../scene/blender-names.js';
import { allNodes } from '../../../scene/traverse.js';
import type { Scene, SceneNode } from '../../../scene/types.js';
import { listNames, SELECT } from '../../select.js';
import { idOfName } from '../document/names.js';
import type { Resource } from '../document/types.js';
import { nodeExtras, sourceInExtras } from '../extras.js';
import { folderNamed } from '../from-scene/new-resources.js';
import type { DgcJob } from '../options.js';
import { type Library, ofType } from '../rules/library.js';
import { skinnedMeshIds, topModels } from '../rules/models.js';
import { refuseEdit } from './changes.js';
import { type Replaceable, storedModel } from './model.js';

/** A model of the archive, and the part of the scene that replaces it. */
export interface Target {
  id: number;
  scene: Scene;
}

/** A skinned MESH that was selected alone has no weights in its scene. */
export function isReplaceable(resource: Resource | undefined, library: Library): resource is Replaceable {
  if (resource?.type === 'MESH') return !skinnedMeshIds(library).has(resource.id);
  return resource?.type === 'LOD' || resource?.type === 'SKIN';
}

function partOf(scene: Scene, root: SceneNode): Scene {
  const nodes = new Set(nodesUnder([root]));
  const clips = scene.clips.map((clip) => ({ ...clip, channels: clip.channels.filter(({ node }) => nodes.has(node)) }));
  return { ...scene, roots: [root], clips: clips.filter(({ channels }) => channels.length > 0) };
}

/** One model takes the whole scene. Several each take their root. */
function divide(scene: Scene, idOf: (root: SceneNode) => number | undefined): Target[] {
  const ids = scene.roots.map(idOf);
  const distinct = [...new Set(ids.filter((id) => id !== undefined))];
  if (distinct.length <= 1) return distinct.map((id) => ({ id, scene }));
  return scene.roots.flatMap((root, index) => {
    const id = ids[index];
    if (id !== undefined && ids.indexOf(id) === index) return { id, scene: partOf(scene, root) };
    if (!nodesUnder([root]).some(({ mesh }) => mesh)) return [];
    return refuseEdit(`${quote(root.name)} belongs to none of the scene's models.`, 'Make it a child of one.');
  });
}

function lodsNamed(name: string, library: Library): Replaceable[] {
  const { names } = library;
  const wanted = name.replace(/\.TLOD$/i, '').toUpperCase();
  return ofType(library.all, 'LOD').filter(
    ({ id }) => id === idOfName(name) || isSameAfterBlender(wanted, names.stemOf(id).toUpperCase()),
  );
}

/** Whether the nodes have every bone of the model's skins; or without any, a mesh and a material as it is exported. */
function cameFrom(root: SceneNode, lod: Replaceable, library: Library): boolean {
  const { names } = library;
  const { skins, parts, ids } = storedModel(lod, library);
  const nodes = nodesUnder([root]);
  const bones = skins.flatMap(({ data }) => data.groups.map(({ bone }) => names.nameOf(bone)));
  if (bones.length > 0) return bones.every((bone) => nodes.some(({ name }) => isSameAfterBlender(name, bone)));
  const isPart = (name: string): boolean =>
    parts.some(({ resource }) => isSameAfterBlender(name, names.stemOf(resource.id)));
  const isMaterial = (name = ''): boolean =>
    [...ids].some((id) => library.find(id)?.type === 'MATERIAL' && isSameAfterBlender(name, names.stemOf(id)));
  return nodes.some(
    ({ mesh }) =>
      mesh &&
      isPart(mesh.name) &&
      mesh.primitives.some(({ material }) => material?.doubleSided && isMaterial(material.name)),
  );
}

/** By default Blender drops the extras. The names of a model's nodes, meshes and materials then tell where it is from. */
function recognise(scene: Scene, library: Library, job: DgcJob): Target[] {
  const { names } = library;
  const lodOf = (root: SceneNode): number | undefined => {
    const lods = lodsNamed(root.name, library).filter((lod) => cameFrom(root, lod, library));
    return lods.length === 1 ? lods[0].id : undefined;
  };
  const roots = scene.roots.filter((root) => lodOf(root) !== undefined);
  const placed = new Set(ofType(library.own, 'NODE').map(({ id }) => names.stemOf(id)));
  const isLevel =
    scene.roots.some((root) => !roots.includes(root) && placed.has(root.name)) ||
    (roots.length > 1 && !roots.every((root) => isIdentity(compose(root), 1e-6)));
  // An archive that was made from this very scene is made anew, skeleton and all.
  const ids = new Set(roots.map(lodOf));
  const folder = folderNamed(stemOf(job.path));
  const isMadeFromScene = topModels(library).every(({ id }) => ids.has(id) && names.nameOf(id).startsWith(folder));
  const hasMore = library.own.some(({ type }) => ['SOUND', 'WORLD', 'opaque'].includes(type));
  return isLevel || (isMadeFromScene && !hasMore) ? [] : divide(scene, lodOf);
}

/** By the names of the roots; else by that of the scene, or of any node. */
function byName(scene: Scene, library: Library, job: DgcJob): Target[] {
  const lodOf = ({ name }: { name: string }): number | undefined => {
    const lods = lodsNamed(name, library).map(({ id }) => id);
    if (lods.length <= 1) return lods[0];
    const message = `${quote(name)} fits ${listNames(lods.map((id) => library.names.nameOf(id)))}.`;
    throw new RelicmeshError(
      { ...SELECT.AMBIGUOUS, advice: 'Give the top node the whole name of one.', options: [] },
      message,
    );
  };
  const ofRoots = divide(scene, lodOf);
  if (ofRoots.length > 0) return ofRoots;
  for (const named of [scene, ...allNodes(scene)]) {
    const id = lodOf(named);
    if (id !== undefined) return [{ id, scene }];
  }
  const lods = listNames(ofType(library.own, 'LOD').map(({ id }) => library.names.stemOf(id))) || 'none';
  const message = `${quote(fileNameOf(job.path))} has no LOD called ${quote(scene.roots[0]?.name ?? scene.name)}. There are: ${lods}.`;
  throw new RelicmeshError(
    { ...SELECT.NOT_FOUND, advice: "Give the scene's top node the name of the LOD to replace." },
    message,
  );
}

/** None for a scene that is to be an archive of its own. */
export function findTargets(scene: Scene, library: Library, job: DgcJob): Target[] {
  const { models, partial } = sourceInExtras(scene);
  const sources = (models ?? []).map((name) => library.names.idOf(name));
  const isKnown = (id: number): boolean => isReplaceable(library.find(id), library);
  const shownBy = (root: SceneNode): number | undefined => {
    const id = library.names.idOf(nodeExtras(root).resource ?? '');
    return isKnown(id) ? id : undefined;
  };
  if (partial && sources.length > 0 && sources.every(isKnown))
    return sources.length === 1 ? [{ id: sources[0], scene }] : divide(scene, shownBy);
  // The first release recorded no selection. A node of a level has a name in its extras, and a selected model has none.
  const isLevel = allNodes(scene).some((node) => nodeExtras(node).name !== undefined);
  const selected = models === undefined && !isLevel ? divide(scene, shownBy) : [];
  if (selected.length > 0) return selected;
  if (isLevel && allNodes(scene).some(shownBy)) return [];
  const recognised = scene.extras?.totemtech ? [] : recognise(scene, library, job);
  return recognised.length === 0 && job.options.merge ? byName(scene, library, job) : recognised;
}
