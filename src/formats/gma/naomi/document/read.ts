// The models of Sega's NaomiLib, which Super Monkey Ball kept from its arcade version.
// docs/internals/formats/monkey-ball.md names the source.

import { type Layout, readAt, readRecords, repeated, struct, type ValueOf } from '../../../../core/binary/layout.js';
import { floats, i32, u8, u32 } from '../../../../core/binary/layout-values.js';
import { RecordReader } from '../../../../core/binary/records.js';
import { createContext, type DocumentOptions } from '../../../../core/context.js';
import { readName, splitAt } from '../../document/sections.js';
import { NAOMI } from '../codes.js';
import { EMPTY_MODEL, looksLikeNaomi, MODEL_PREFIX_SIZE } from './sniff.js';

/** Any kind from 0 up is lit. */
export const MESH_KIND = { UNLIT: -1, BUMPED: -2, COLORED: -3 } as const;
export const LIST_FLAG = { TRIANGLES: 0x08, STRIP: 0x10 } as const;

const MODEL_HEADER = struct({ state: i32, flags: u32, sphere: floats(4) });

const MESH_HEADER = struct({
  flags: u32,
  unknown04: u32,
  /** The blend factors, and how the texture wraps. */
  textureWord: u32,
  unknown0c: u32,
  sphere: floats(4),
  /** A slot of the TPL, or -1. */
  texture: i32,
  kind: i32,
  unknown28: u32,
  argb: floats(4),
  unknown3c: floats(4),
  listsSize: u32,
});

const LIST_HEADER = struct({ flags: u32, count: u32 });
const VERTEX = struct({ position: floats(3), normal: floats(3), uv: floats(2) });
const COLORED_VERTEX = struct({
  position: floats(3),
  unknown0c: u32,
  argb: repeated(u8, 4),
  unknown14: u32,
  uv: floats(2),
});
/** Stands for a vertex that came before, `distance` bytes from its own end. */
const REFERENCE = struct({ mark: u32, distance: i32 });

export interface NaomiVertex {
  position: Float32Array;
  normal?: Float32Array;
  argb?: number[];
  uv: Float32Array;
}

export interface NaomiList {
  flags: number;
  vertices: NaomiVertex[];
}

export type NaomiMesh = ValueOf<typeof MESH_HEADER> & { lists: NaomiList[] };

export interface NaomiModel {
  sphere: Float32Array;
  meshes: NaomiMesh[];
}

export interface NaomiDocument {
  /** A name is one character a byte. An empty slot has no model. */
  entries: { name: string; model: NaomiModel | null }[];
}

function nextWord(reader: RecordReader): number {
  const word = reader.u32();
  reader.offset -= 4;
  return word;
}

/** The lowest bit of a whole vertex's first number is set. */
function orReference(whole: Layout<NaomiVertex>): Layout<NaomiVertex> {
  const read = (reader: RecordReader): NaomiVertex => {
    if (nextWord(reader) & 1) return whole.read(reader);
    const { distance } = REFERENCE.read(reader);
    if (distance > -whole.size) reader.fail(NAOMI.DAMAGED, 'A vertex refers to one that does not come before it.');
    return readAt(reader, reader.offset + distance, 'earlier', whole);
  };
  return { ...whole, size: REFERENCE.size, read };
}

function readList(reader: RecordReader, vertex: Layout<NaomiVertex>): NaomiList {
  const { flags, count } = LIST_HEADER.read(reader);
  if (!(flags & (LIST_FLAG.STRIP | LIST_FLAG.TRIANGLES)))
    reader.fail(NAOMI.DAMAGED, 'A list holds neither a strip nor triangles.');
  return { flags, vertices: readRecords(reader, 'vertices', vertex, flags & LIST_FLAG.STRIP ? count : count * 3) };
}

function readMesh(reader: RecordReader): NaomiMesh {
  const header = MESH_HEADER.read(reader);
  const body = reader.part(reader.skip(header.listsSize), reader.offset);
  const vertex = orReference(header.kind === MESH_KIND.COLORED ? COLORED_VERTEX : VERTEX);
  const lists: NaomiList[] = [];
  // The vertices of a bumped mesh have another layout, which the game does not read either.
  while (body.remaining > 0 && header.kind !== MESH_KIND.BUMPED)
    lists.push(body.fieldAt(['lists', lists.length], () => readList(body, vertex)));
  return { ...header, lists };
}

function readModel(reader: RecordReader): NaomiModel | null {
  if ((nextWord(reader) | 0) === EMPTY_MODEL) return null;
  const { sphere } = MODEL_HEADER.read(reader);
  const meshes: NaomiMesh[] = [];
  while (nextWord(reader) !== 0) meshes.push(reader.fieldAt(['meshes', meshes.length], readMesh));
  return { sphere, meshes };
}

/** Reads the unpacked content of a NAME_p.lz. */
export function readNaomi(bytes: Uint8Array, options: DocumentOptions = {}): NaomiDocument {
  const reader = new RecordReader(bytes, 'big', createContext(options));
  if (!looksLikeNaomi(bytes)) reader.fail(NAOMI.BAD_HEADER, 'The file does not start with the offsets of models.');
  reader.field('unknown00', u32.read);
  const starts: number[] = [];
  while (nextWord(reader) !== 0) starts.push(reader.fieldAt(['entries', starts.length, 'offset'], u32.read));
  const parts = splitAt(reader, starts);
  const models = new Map<number, NaomiModel | null>();
  const entries = starts.map((start, slot) =>
    reader.fieldAt(['entries', slot], () => {
      // The name follows a prefix of four characters, such as "obj_".
      const name = readName(reader, readAt(reader, start - MODEL_PREFIX_SIZE, 'name', u32) + 4);
      if (!models.has(start)) models.set(start, (parts.get(start) as RecordReader).field('model', readModel));
      return { name, model: models.get(start) ?? null };
    }),
  );
  return { entries };
}
