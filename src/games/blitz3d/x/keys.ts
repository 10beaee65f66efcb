import { getOrCreate } from '../../../core/collections.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { vec3At, vec4At } from '../../../core/math/vector.js';
import { forEachKey, isObject, type ObjectIndex, topObjects } from '../../../formats/directx/document/objects.js';
import type { XDocument, XObject, XReference } from '../../../formats/directx/document/types.js';
import { sortedKeys } from '../animator.js';
import { BLITZ3D } from '../codes.js';
import type { LoaderMatrix } from '../loader-matrix.js';
import type { Entity, EntityKeys, Sequence } from '../types.js';
import type { Frames } from './frames.js';

/** By frame, so that a repeated time overwrites. */
type KeyMaps = { [Kind in keyof EntityKeys]: Map<number, EntityKeys[Kind]['values'][number]> };

const FIRST_MATRIX_TYPE = 3;

/** Returns the highest time, which counts keys that are not used too. */
function readBlock(
  { members }: XObject,
  entity: Entity,
  maps: KeyMaps,
  matrix: LoaderMatrix,
  report: Reporter,
): number {
  const type = members.keyType as number;
  const keys = members.keys as Float64Array;
  let last = 0;
  forEachKey(keys, (time, start, width) => {
    last = Math.max(last, time);
    if (type === 0 && width === 4) maps.rotation.set(time, matrix.rotation(vec4At(keys, start)));
    else if (type === 1 && width === 3) maps.scale.set(time, matrix.scale(vec3At(keys, start)));
    else if (type === 2 && width === 3) maps.position.set(time, matrix.position(vec3At(keys, start)));
    else if (type >= FIRST_MATRIX_TYPE)
      report.add(BLITZ3D.MATRIX_KEYS_IGNORED, `${quote(entity.name)} has matrix keys.`);
    else report.add(BLITZ3D.KEYS_IGNORED, `${quote(entity.name)} has a key of type ${type} with ${width} values.`);
  });
  return last;
}

/** All the file's animation sets as one sequence. */
export function readSequence(
  document: XDocument,
  { index, frames, matrix, report }: { index: ObjectIndex; frames: Frames; matrix: LoaderMatrix; report: Reporter },
): Sequence {
  // Of frames with one name, the last wins.
  const byName = new Map([...frames.entities.values()].map((entity) => [entity.name, entity]));
  const entityOf = (reference: XReference): Entity | undefined => {
    const frame = index.resolve(reference, 'Frame');
    return frame && (frame.name === undefined ? frames.entities.get(frame) : byName.get(frame.name));
  };
  const sets = topObjects(document).filter((object) => isObject(object, 'AnimationSet'));
  const found = new Map<Entity, KeyMaps>();
  let length = 0;
  for (const { children } of sets.flatMap((set) => index.children(set, 'Animation'))) {
    const references = children.filter((child) => child.kind === 'reference');
    // The reference may stand after its keys.
    let entity = references.map(entityOf).find(Boolean);
    for (const child of children) {
      if (child.kind === 'reference') entity = entityOf(child) ?? entity;
      if (!isObject(child, 'AnimationKey')) continue;
      if (!entity) report.add(BLITZ3D.KEYS_IGNORED, `No frame is called ${quote(references[0]?.name ?? '')}.`);
      else {
        const maps = getOrCreate(found, entity, () => ({ position: new Map(), scale: new Map(), rotation: new Map() }));
        length = Math.max(length, readBlock(child, entity, maps, matrix, report));
      }
    }
  }
  const sorted = ({ position, scale, rotation }: KeyMaps): EntityKeys => ({
    position: sortedKeys(position),
    scale: sortedKeys(scale),
    rotation: sortedKeys(rotation),
  });
  return { length, keys: new Map([...found].map(([entity, maps]) => [entity, sorted(maps)])) };
}
