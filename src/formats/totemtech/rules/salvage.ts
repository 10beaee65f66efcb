// Two kinds of opaque record have a part that is known to be readable, and a scene would be of little use without it.

import type { Layout } from '../../../core/binary/layout.js';
import { RecordReader } from '../../../core/binary/records.js';
import { TOTEM } from '../codes.js';
import { KNOWN_VERSION, versionOf } from '../document/container.js';
import { LATER_MESH_START, MESH, type Mesh, PS2_MESH_START } from '../document/records/mesh.js';
import { NODE_END, NODE_START, type Node } from '../document/records/node.js';
import type { OpaqueResource } from '../document/types.js';
import type { Library } from './library.js';

function salvage<Value>(
  layout: Layout<Value>,
  offset: number,
  record: OpaqueResource,
  library: Library,
): Value | undefined {
  const reader = new RecordReader(record.payload, library.archiveOf(record.id).byteOrder, library.context);
  return reader.attempt(() => layout.read(reader.seek(offset)));
}

/** The positions and strips of a mesh from another platform or version, whose end is not understood. */
export function salvageMesh(record: OpaqueResource, library: Library): Mesh | undefined {
  const archive = library.archiveOf(record.id);
  const isKnownVersion = versionOf(archive) === KNOWN_VERSION;
  if (isKnownVersion && archive.byteOrder === 'big') return undefined;
  const start = salvage<Partial<Mesh>>(isKnownVersion ? PS2_MESH_START : LATER_MESH_START, 0, record, library);
  if (!start) return undefined;
  library.context.report.add(
    TOTEM.RECORD_PARTLY_READ,
    `Only the start of the mesh ${library.label(record.id)} is used.`,
  );
  return { ...MESH.blank(), ...start };
}

/** The links and the placement of a node, without the embedded resource that lies between them. */
export function salvageNode(record: OpaqueResource, library: Library): Node | undefined {
  const endOffset = record.payload.length - NODE_END.size;
  if (endOffset <= NODE_START.size) return undefined;
  const start = salvage(NODE_START, 0, record, library);
  const end = salvage(NODE_END, endOffset, record, library);
  // The last element of a matrix is 1, unless the end is not where it should be.
  if (!start || !end || end.local[15] !== 1 || end.world[15] !== 1) return undefined;
  const message = `The node ${library.label(record.id)} is used without what it embeds.`;
  library.context.report.add(TOTEM.RECORD_PARTLY_READ, message);
  return { ...start, instance: undefined, ...end };
}
