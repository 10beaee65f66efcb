// Vertices, between a file's interleaved bytes and one array for each attribute.

import type { ByteOrder } from '../../../core/binary/byte-reader.js';
import { bitsOf, viewOf } from '../../../core/binary/bytes.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import { GMA } from '../codes.js';
import type { GmaPool, GmaVertices } from './types.js';

export type AttributeName = keyof GmaVertices;

interface Attribute {
  name: AttributeName;
  width: number;
  isBytes: boolean;
  /** What a 16-bit value is divided by; 0 for an attribute that stays as it is. */
  divisor: number;
  /** Its bit in a shape's attributes; 0 for one that only pools have. */
  mask: number;
}

const DIGITS = [0, 1, 2, 3, 4, 5, 6, 7] as const;
export const UV_NAMES = DIGITS.map((set) => `uv${set}` as const);
const COORDINATE_DIVISOR = 8192;
const NORMAL_DIVISOR = 16_384;

function bytes(name: AttributeName, width: number, bit?: number): Attribute {
  return { name, width, isBytes: true, divisor: 0, mask: bit === undefined ? 0 : 1 << bit };
}

function numbers(name: AttributeName, width: number, bit: number, divisor: number): Attribute {
  return { name, width, isBytes: false, divisor, mask: 1 << bit };
}

/** In the order in which a vertex stores them. */
const ATTRIBUTES: readonly Attribute[] = [
  bytes('selector', 1, 0),
  ...DIGITS.map((set) => bytes(`textureSelector${set}`, 1, 1 + set)),
  numbers('position', 3, 9, COORDINATE_DIVISOR),
  numbers('normal', 3, 10, NORMAL_DIVISOR),
  numbers('normalFrame', 9, 25, NORMAL_DIVISOR),
  bytes('color0', 4, 11),
  bytes('color1', 4, 12),
  ...UV_NAMES.map((name, set) => numbers(name, 2, 13 + set, set < 3 ? COORDINATE_DIVISOR : 0)),
  bytes('weightCount', 1),
  bytes('unknown35', 3),
  bytes('unknown38', 8),
];

const attributesNamed = (names: readonly string[]): Attribute[] =>
  names.flatMap((name) => ATTRIBUTES.filter((attribute) => attribute.name === name));

const MASKS = new Map<string, number>(ATTRIBUTES.map(({ name, mask }) => [name, mask]));

export function attributeMask(...names: string[]): number {
  return names.reduce((bits, name) => bits | (MASKS.get(name) ?? 0), 0);
}

export interface VertexLayout {
  stride: number;
  columns: (Attribute & { offset: number })[];
}

function layoutOf(attributes: Attribute[], isShort: boolean): VertexLayout {
  let stride = 0;
  const columns = attributes.map(({ name, width, isBytes, divisor, mask }) => {
    const column = { name, width, isBytes, divisor: isShort ? divisor : 0, mask, offset: stride };
    stride += width * (isBytes ? 1 : column.divisor ? 2 : 4);
    return column;
  });
  return { stride, columns };
}

const NORMAL_FRAME = attributeMask('normalFrame');

/** The layouts of a display list's vertices: with floats, and with 16-bit values. */
export function inlineLayouts(attributes: number): [VertexLayout, VertexLayout] {
  const replaced = attributes & NORMAL_FRAME ? 'normal' : undefined;
  const present = ATTRIBUTES.filter(({ name, mask }) => attributes & mask && name !== replaced);
  return [layoutOf(present, false), layoutOf(present, true)];
}

const POOL_VALUES = ['position', 'normal', 'uv0', 'uv1', 'uv2'];
const POOL_WORDS = ['color0', 'weightCount', 'unknown35'];

export const POOL_LAYOUTS: Readonly<Record<GmaPool['layout'], VertexLayout>> = {
  float: layoutOf(attributesNamed([...POOL_VALUES, ...POOL_WORDS, 'unknown38']), false),
  short: layoutOf(attributesNamed([...POOL_VALUES, ...POOL_WORDS]), true),
  'words-first': layoutOf(attributesNamed([...POOL_WORDS, 'unknown38', ...POOL_VALUES]), false),
};

/** Vertices that follow one another in a file. The runs of one list have the same attributes. */
export interface VertexRun {
  at: number;
  count: number;
  layout: VertexLayout;
}

type Values = Float32Array | Uint8Array;

const movable = (values: Values): Int32Array | Uint8Array => (values instanceof Float32Array ? bitsOf(values) : values);

const countOf = (runs: VertexRun[]): number => runs.reduce((sum, { count }) => sum + count, 0);

/** Calls `visit` with the place in the file of one attribute of each vertex, and its divisor there. */
function forEachVertex(
  runs: VertexRun[],
  column: number,
  visit: (vertex: number, at: number, divisor: number) => void,
): void {
  let vertex = 0;
  for (const { at, count, layout } of runs) {
    const { offset, divisor } = layout.columns[column];
    for (let i = 0; i < count; i++) visit(vertex++, at + i * layout.stride + offset, divisor);
  }
}

export function createVertices({ columns }: VertexLayout, count: number): GmaVertices {
  const create = ({ isBytes, width }: Attribute): Values => new (isBytes ? Uint8Array : Float32Array)(count * width);
  return Object.fromEntries(columns.map((column) => [column.name, create(column)]));
}

/** Reads one attribute of every vertex. It has a loop for each kind of value, since most of a file passes through it. */
function readColumn(view: DataView, little: boolean, runs: VertexRun[], column: number, values: Values): void {
  const bits = values instanceof Float32Array ? bitsOf(values) : undefined;
  let item = 0;
  for (const { at: start, count, layout } of runs) {
    const { offset, divisor, width } = layout.columns[column];
    const { stride } = layout;
    for (let at = start + offset, end = at + count * stride; at < end; at += stride) {
      if (!bits) for (let k = 0; k < width; k++) values[item++] = view.getUint8(at + k);
      else if (divisor) for (let k = 0; k < width; k++) values[item++] = view.getInt16(at + 2 * k, little) / divisor;
      else for (let k = 0; k < width; k++) bits[item++] = view.getInt32(at + 4 * k, little);
    }
  }
}

/** The runs must lie within `file`. */
export function readVertices(file: Uint8Array, order: ByteOrder, runs: VertexRun[]): GmaVertices {
  if (runs.length === 0) return {};
  const view = viewOf(file);
  const vertices = createVertices(runs[0].layout, countOf(runs));
  for (const [column, { name }] of runs[0].layout.columns.entries())
    readColumn(view, order === 'little', runs, column, vertices[name] as Values);
  return vertices;
}

const fitsShort = (value: number): boolean => value >= -0x8000 && value <= 0x7fff;

/** Whether 16-bit values can hold these vertices. */
export function fitsSixteenBits(vertices: GmaVertices): boolean {
  return ATTRIBUTES.every(
    ({ name, divisor }) => !divisor || (vertices[name] ?? []).every((value) => fitsShort(Math.round(value * divisor))),
  );
}

function toShort(value: number, divisor: number): number {
  const short = Math.round(value * divisor);
  if (!fitsShort(short)) throw new RelicmeshError(GMA.DOES_NOT_FIT, `A 16-bit vertex cannot hold ${value}.`);
  return short;
}

/** Fills in the runs, for which `file` has room. */
export function writeVertices(file: Uint8Array, order: ByteOrder, runs: VertexRun[], vertices: GmaVertices): void {
  const view = viewOf(file);
  const little = order === 'little';
  const total = countOf(runs);
  runs[0]?.layout.columns.forEach(({ name, width, isBytes }, column) => {
    const values = vertices[name];
    if (values?.length !== total * width) {
      const message = `${name} has ${plural(values?.length ?? 0, 'value')} for ${plural(total, 'vertex', 'vertices')}.`;
      throw new RelicmeshError(GMA.DOES_NOT_FIT, message);
    }
    const bits = movable(values);
    forEachVertex(runs, column, (vertex, at, divisor) => {
      for (let k = 0, item = vertex * width; k < width; k++, item++) {
        if (divisor) view.setInt16(at + 2 * k, toShort(values[item], divisor), little);
        else if (isBytes) file[at + k] = values[item];
        else view.setInt32(at + 4 * k, bits[item], little);
      }
    });
  });
}

/** The vertices that `picks` names, in that order. */
export function gatherVertices(vertices: GmaVertices, picks: ArrayLike<number>): GmaVertices {
  const layout = layoutOf(attributesNamed(Object.keys(vertices)), false);
  const picked = createVertices(layout, picks.length);
  for (const { name, width } of layout.columns) {
    const from = vertices[name] as Values;
    const to = picked[name] as Values;
    for (let i = 0; i < picks.length; i++)
      for (let k = 0; k < width; k++) to[i * width + k] = from[picks[i] * width + k];
  }
  return picked;
}
