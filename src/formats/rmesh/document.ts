// The rooms of SCP: Containment Breach. The layout is that of the game's loader (Regalis11/scpcb).

import { type Layout, list, repeated, struct, type ValueOf, when } from '../../core/binary/layout.js';
import { triangleList } from '../../core/binary/layout-lists.js';
import { byteList, countedText, f32, i32, u8, vec3, vectorList } from '../../core/binary/layout-values.js';
import { RecordReader } from '../../core/binary/records.js';
import { createContext, type DocumentOptions } from '../../core/context.js';
import { type Place, plural, quote } from '../../core/diagnostics.js';
import { checkSize } from '../../core/limits.js';
import { decodeLatin1 } from '../../core/text/text.js';
import { RMESH } from './codes.js';

const HEADERS = { plain: 'RoomMesh', withTriggers: 'RoomMesh.HasTriggerBox' };
const LONGEST_NAME = 64;
/** A position, UVs and lightmap UVs as floats, then red, green and blue. */
export const VERTEX_SIZE = 31;
export const TRANSPARENT = 3;

/** Text has one character for each byte. Axes are left-handed. */
export interface RmeshDocument {
  header: string;
  surfaces: RmeshSurface[];
  solids: RmeshSolid[];
  triggers?: { solids: RmeshSolid[]; name: string }[];
  entities: RmeshEntity[];
}

export type RmeshSurface = ValueOf<typeof SURFACE>;
export type RmeshSolid = ValueOf<typeof SOLID>;
export type RmeshEntity = {
  [Kind in keyof typeof ENTITIES]: { kind: Kind } & ValueOf<(typeof ENTITIES)[Kind]>;
}[keyof typeof ENTITIES];

const TEXTURE = struct({ kind: u8, file: when(({ kind }: { kind: number }) => kind !== 0, countedText) });
/** The first texture is the lightmap, and the second the colour. */
const SURFACE = struct({ textures: repeated(TEXTURE, 2), vertices: byteList(VERTEX_SIZE), triangles: triangleList() });
const SOLID = struct({ positions: vectorList(3), triangles: triangleList() });
const TRIGGERS = list(struct({ solids: list(SOLID), name: countedText }));

/** `color` is "r g b", from 0 to 255. `angles` is "pitch yaw roll"; all angles are in degrees. */
const LIGHT = { position: vec3, range: f32, color: countedText, intensity: f32 };
const ENTITIES = {
  waypoint: struct({ position: vec3 }),
  screen: struct({ position: vec3, image: countedText }),
  light: struct(LIGHT),
  spotlight: struct({ ...LIGHT, angles: countedText, innerCone: i32, outerCone: i32 }),
  soundemitter: struct({ position: vec3, sound: i32, range: f32 }),
  playerstart: struct({ position: vec3, angles: countedText }),
  model: struct({ file: countedText, position: vec3, rotation: vec3, scale: vec3 }),
};
const KINDS = Object.keys(ENTITIES);

function readEntity(reader: RecordReader): RmeshEntity | string {
  const kind = reader.field('kind', countedText.read);
  if (!Object.hasOwn(ENTITIES, kind)) return kind;
  const layout: Layout<object> = ENTITIES[kind as keyof typeof ENTITIES];
  return { kind, ...layout.read(reader) } as RmeshEntity;
}

/** Goes on to where the next entity of a known class starts, and says whether there is one. */
function seekEntity(reader: RecordReader): boolean {
  for (; reader.remaining > 4; reader.skip(1)) {
    const { bytes, offset } = reader;
    const isAt = (kind: string): boolean =>
      bytes[offset] === kind.length && decodeLatin1(bytes, offset + 1, offset + 4 + kind.length) === `\0\0\0${kind}`;
    if (KINDS.some(isAt)) return true;
  }
  return false;
}

/** Entities have no sizes. A mod may add a class, or fields to a class, so each is found by its class's name. */
function readEntities(reader: RecordReader): RmeshEntity[] {
  const { report } = reader.context;
  if (reader.remaining < 4) {
    report.add(RMESH.ENTITIES_SKIPPED, 'The file ends before its list of entities.', { place: reader.place });
    return [];
  }
  const count = reader.u32();
  const entities: RmeshEntity[] = [];
  let cause = 'the data is of no known class';
  let place: Place | undefined;
  while (entities.length < count) {
    const { offset, place: start } = reader;
    const isNamed = reader.remaining < 4 || reader.part(reader.offset).u32() <= LONGEST_NAME;
    const entity = isNamed ? reader.attempt(() => reader.field(entities.length, readEntity)) : '';
    if (typeof entity === 'object') {
      entities.push(entity);
      continue;
    }
    if (entity === '')
      report.add(RMESH.ENTITIES_SKIPPED, 'An entity has more fields than its class.', { place: start });
    else if (!place) {
      cause = entity === undefined ? 'the file ends too soon' : `the class ${quote(entity)} is not known`;
      place = start;
    }
    reader.seek(Math.min(offset + 1, reader.bytes.length));
    if (!seekEntity(reader)) break;
  }
  const left = count - entities.length;
  const message = `${plural(left, 'entity', 'entities')} cannot be read: ${cause}.`;
  report.add(RMESH.ENTITIES_SKIPPED, message, { count: left, place });
  return entities;
}

export function readRmesh(file: Uint8Array, options: DocumentOptions = {}): RmeshDocument {
  const reader = new RecordReader(file, 'little', createContext(options));
  checkSize(file.length, 'The file', reader.context.limits);
  if (file.length === 0) reader.fail(RMESH.BAD_FILE, 'The file is empty.');
  const header = reader.attempt(() => reader.field('header', countedText.read)) ?? '';
  if (!Object.values(HEADERS).includes(header)) {
    reader
      .seek(0)
      .fail(RMESH.BAD_FILE, `The header is ${quote(header)}, not "${HEADERS.plain}" or "${HEADERS.withTriggers}".`);
  }
  return {
    header,
    surfaces: reader.field('surfaces', list(SURFACE).read),
    solids: reader.field('solids', list(SOLID).read),
    ...(header === HEADERS.withTriggers && { triggers: reader.field('triggers', TRIGGERS.read) }),
    entities: reader.field('entities', readEntities),
  };
}
