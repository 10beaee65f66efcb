// The bounds of a SKIN or a LOD follow its meshes.

import { areEqual } from '../../../core/collections.js';
import { extremesOf } from '../../../scene/geometry/vertices.js';
import type { Lod } from '../document/records/lod.js';
import type { Header } from '../document/records/shapes.js';
import type { TypedResource } from '../document/types.js';
import { headerAround } from '../from-scene/meshes.js';
import type { ArchiveChanges } from './changes.js';

/** The header with the bounds of these sets of points. */
export function headerFollowing(header: Header, pointSets: ArrayLike<number>[]): Header {
  const { sphere, box } = headerAround(extremesOf(pointSets), 'MESH', 0);
  return { ...header, sphere, box: { ...box, junk: header.box.junk } };
}

/** The header with the bounds of these parts. If one cannot be read, the bounds only grow. */
export function headerAroundParts(header: Header, parts: number[], archive: ArchiveChanges): Header {
  const { box } = header;
  const former = [-1, 1].flatMap((side) => box.halfExtents.map((half, axis) => box.matrix[12 + axis] + side * half));
  const pointsOf = (id: number, isInSkin = false): ArrayLike<number>[] => {
    const part = archive.find(id);
    if (part?.type === 'SKIN' && !isInSkin) return part.data.parts.flatMap((each) => pointsOf(each, true));
    if (part?.type === 'SURFACE') return [part.data.points];
    return [part?.type === 'MESH' ? part.data.positions : former];
  };
  return headerFollowing(
    header,
    parts.flatMap((id) => pointsOf(id)),
  );
}

/** `edited` with the bounds of its parts, unless the user has given it other bounds than `stored` has. */
export function withBounds(stored: TypedResource<'LOD'>, edited: Lod, archive: ArchiveChanges): Lod {
  const numbersOf = ({ header: { sphere, box } }: Lod): Float32Array =>
    Float32Array.of(...sphere.center, sphere.radius, ...box.matrix, ...box.halfExtents);
  if (!areEqual(numbersOf(stored.data), numbersOf(edited))) return edited;
  return { ...edited, header: headerAroundParts(edited.header, edited.parts, archive) };
}
