// The three loading commands, from a document.

import { nodesUnder } from '../../core/collections.js';
import { plural, quote } from '../../core/diagnostics.js';
import { applyPose } from './animator.js';
import { BLITZ3D } from './codes.js';
import type { Loader } from './loaders.js';
import type { Loading } from './loading.js';
import { collapse } from './surfaces.js';
import type { Entity, Sequence } from './types.js';

const MOST_VERTICES = 2 ** 16;

/** A file that has been read. */
export interface Source {
  loader: Loader;
  document: unknown;
  loading: Loading;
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

export async function loadMesh({ loader, document, loading }: Source): Promise<Entity> {
  const root = await loader.load(document, loading, 'mesh');
  if (nodesUnder([root]).some(({ animator }) => animator?.sequences[0].keys.size)) {
    loading.report.add(BLITZ3D.DATA_IGNORED, 'LoadMesh leaves out the animation.');
  }
  return checkSurfaces(collapse(root), loading);
}

export async function loadAnimMesh({ loader, document, loading }: Source): Promise<Entity> {
  const root = await loader.load(document, loading, 'anim');
  if (root.animator) applyPose(root.animator);
  return checkSurfaces(root, loading);
}

const movedBy = (root: Entity): Entity[] => root.animator?.entities ?? nodesUnder([root]);

/** Each entity takes the keys of the file's first with exactly its name. Undefined if the file's root has no animator. */
export async function loadSequence(
  target: Entity,
  { loader, document, loading }: Source,
): Promise<Sequence | undefined> {
  const root = await loader.load(document, loading, 'keys');
  if (!root.animator) {
    loading.report.add(BLITZ3D.COMMAND_FAILED, "LoadAnimSeq added nothing, since the file's root has no animation.");
    return undefined;
  }
  const [{ length, keys }] = root.animator.sequences;
  const sources = new Map(
    movedBy(root)
      .toReversed()
      .map((entity) => [entity.name, keys.get(entity)]),
  );
  const sequence: Sequence = { length, keys: new Map() };
  for (const entity of movedBy(target)) {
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
