// The three loading commands, from a document.

import { nodesUnder } from '../core/collections.js';
import { plural, quote } from '../core/diagnostics.js';
import { folderOf } from '../core/paths.js';
import { ObjectIndex } from '../formats/directx/document/objects.js';
import type { XDocument } from '../formats/directx/document/types.js';
import type { TextureContext } from '../scene/texture-finder.js';
import { applyPose } from './animator.js';
import { loadBrushes } from './brushes.js';
import { BLITZ3D } from './codes.js';
import type { LoaderMatrix } from './loader-matrix.js';
import { type Frames, readFrames } from './read-frames.js';
import { readSequence } from './read-keys.js';
import { readMesh } from './read-mesh.js';
import { collapse, surfacesOfEntity } from './surfaces.js';
import type { Entity, Sequence } from './types.js';

const MOST_VERTICES = 2 ** 16;

export interface Loading extends TextureContext {
  /** Of the model. */
  path: string;
  /** Where textures are looked for after the model's own folder. */
  textureFolders: string[];
  matrix: LoaderMatrix;
  strictCounts: boolean;
}

async function loadTree(document: XDocument, index: ObjectIndex, loading: Loading): Promise<Frames> {
  const frames = readFrames(document, loading.matrix, loading.report);
  const brushes = await loadBrushes(index, [folderOf(loading.path), ...loading.textureFolders], loading);
  for (const [entity, meshes] of frames.meshes) {
    entity.surfaces = surfacesOfEntity(meshes.map((mesh) => readMesh(mesh, { ...loading, index, brushes })));
  }
  return frames;
}

function checkSurfaces(root: Entity, { report }: Loading): Entity {
  for (const { name, surfaces } of nodesUnder([root])) {
    for (const count of surfaces
      .map(({ positions }) => positions.length / 3)
      .filter((count) => count > MOST_VERTICES)) {
      report.add(BLITZ3D.SURFACE_TOO_LARGE, `A surface of ${quote(name)} has ${plural(count, 'vertex', 'vertices')}.`);
    }
  }
  return root;
}

export async function loadMesh(document: XDocument, loading: Loading): Promise<Entity> {
  const { root } = await loadTree(document, new ObjectIndex(document), loading);
  return checkSurfaces(collapse(root), loading);
}

export async function loadAnimMesh(document: XDocument, loading: Loading): Promise<Entity> {
  const index = new ObjectIndex(document);
  const frames = await loadTree(document, index, loading);
  const { root } = frames;
  root.animator = {
    sequences: [readSequence(document, { ...loading, index, frames })],
    sequence: 0,
    time: 0,
    mode: 'stop',
    speed: 1,
  };
  applyPose(root.animator);
  return checkSurfaces(root, loading);
}

/** Each entity takes the keys of the file's first frame with exactly its name. */
export function loadSequence(target: Entity, document: XDocument, loading: Loading): Sequence {
  const frames = readFrames(document, loading.matrix, loading.report);
  const { length, keys } = readSequence(document, { ...loading, index: new ObjectIndex(document), frames });
  const sources = new Map(
    nodesUnder([frames.root])
      .reverse()
      .map((entity) => [entity.name, keys.get(entity)]),
  );
  const sequence: Sequence = { length, keys: new Map() };
  for (const entity of nodesUnder([target])) {
    const found = sources.get(entity.name);
    if (found) sequence.keys.set(entity, found);
  }
  const taken = new Set(sequence.keys.values());
  for (const [{ name }, unused] of keys) {
    if (!taken.has(unused))
      loading.report.add(BLITZ3D.KEYS_IGNORED, `The model has no entity for the keys of ${quote(name)}.`);
  }
  return sequence;
}
