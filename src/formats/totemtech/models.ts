// The resources that can be converted on their own.
import { RelicmeshError } from '../../core/diagnostics.js';
import { selectName } from '../select.js';
import { type Library, ofType } from './library.js';
import { isSkinned } from './records/shapes.js';
import { typeNameOf } from './records/table.js';
import type { Resource } from './types.js';

const MODEL_TYPES = ['LOD', 'SKIN', 'MESH', 'SURFACE'];

export function isModel(resource: Resource): boolean {
  return MODEL_TYPES.includes(typeNameOf(resource));
}

/** Those of the first archive, by type and then by name. */
export function listModels({ own, names }: Library): string[] {
  const namesOf = (type: string): string[] =>
    own.filter((resource) => typeNameOf(resource) === type).map(({ id }) => names.nameOf(id));
  return MODEL_TYPES.flatMap((type) => namesOf(type).sort());
}

/** By a unique end of its name; or by its whole name, which also works without a name table and in further archives. */
export function selectModel(library: Library, wanted: string): Resource {
  const byHash = library.find(library.names.idOf(wanted));
  if (byHash && isModel(byHash)) return byHash;
  return library.find(library.names.idOf(selectName(listModels(library), wanted))) as Resource;
}

/** As `selectModel`, but undefined when the name means no model, or several. */
export function findModel(library: Library, wanted: string): Resource | undefined {
  try {
    return selectModel(library, wanted);
  } catch (error) {
    if (error instanceof RelicmeshError) return undefined;
    throw error;
  }
}

/** The models of the first archive that are no part of another. */
export function topModels({ own }: Library): Resource[] {
  const parts = new Set(
    own.flatMap((model) => (model.type === 'LOD' || model.type === 'SKIN' ? model.data.parts : [])),
  );
  return own.filter((resource) => isModel(resource) && !parts.has(resource.id));
}

/** The meshes whose positions some SKIN, here or in another archive, has weights for. */
export function skinnedMeshIds({ all }: Library): Set<number> {
  const flagged = ofType(all, 'MESH').filter(({ data }) => isSkinned(data));
  return new Set([...flagged.map(({ id }) => id), ...ofType(all, 'SKIN').flatMap(({ data }) => data.parts)]);
}
