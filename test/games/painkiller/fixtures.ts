// Files spelt out from the layouts, with none of the library's writers.
import { deflateSync } from 'node:zlib';
import { encodeImage } from '../../../src/image/codec.js';

type Field = Iterable<number>;

export const bytes = (...fields: Field[]) => new Uint8Array(fields.flatMap((field) => [...field]));
export const u16 = (...values: number[]) => new Uint8Array(new Uint16Array(values).buffer);
export const u32 = (...values: number[]) => new Uint8Array(new Uint32Array(values).buffer);
export const f32 = (...values: number[]) => new Uint8Array(new Float32Array(values).buffer);
export const text = (value: string) => new Uint8Array(Buffer.from(value, 'latin1'));
export const str = (value: string | null) => (value === null ? u32(0) : bytes(u32(value.length + 1), text(value), [0]));
export const translation = (x: number, y: number, z: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
export const IDENTITY = translation(0, 0, 0);

/** A copy with some bytes replaced. A negative offset counts from the end. */
export function patched(file: Uint8Array, offset: number, patch: ArrayLike<number>) {
  const copy = file.slice();
  copy.set(patch, offset < 0 ? file.length + offset : offset);
  return copy;
}

// A square of side 2 that faces +Z, in each vertex layout.
const CORNERS = [
  [0, 0],
  [2, 0],
  [2, 2],
  [0, 2],
];
const eachCorner = (floats: (x: number, y: number) => number[]) =>
  bytes(u32(4), ...CORNERS.map(([x, y]) => f32(...floats(x, y))));
export const SQUARE = {
  positions: CORNERS.flatMap(([x, y]) => [x, y, 0]),
  box: f32(0, 0, 0, 2, 2, 0),
  clockwise: [0, 2, 1, 0, 3, 2],
  counterClockwise: [0, 1, 2, 0, 2, 3],
  oneSet: bytes(
    eachCorner((x, y) => [x, y, 0, 0, 0, 1, x, -y]),
    u32(0),
  ),
  twoSets: bytes(
    eachCorner((x, y) => [x, y, 0, 0, x, -y, x / 4, y / 4]),
    eachCorner(() => [0, 0, 1]),
  ),
  withTangents: bytes(
    eachCorner((x, y) => [x, y, 0, x, -y, x / 4, y / 4, 1, 0, 0, 0, 1, 0, 0, 0, 1]),
    u32(0),
  ),
};
export const indexList = (indices: number[]) => bytes(u32(indices.length), u16(...indices));

type SlotSpec = string | null | [name: string, ...transform: number[]];

/** The slots are colour, lightmap, blend and mask. */
export function run(firstIndex: number, triangles: number, ...given: SlotSpec[]) {
  const slots = [...given, '', '', '', ''].slice(0, 4).map((slot) => (Array.isArray(slot) ? slot : [slot, 0, 0, 1, 1]));
  return bytes(u16(firstIndex, triangles), ...slots.flatMap(([name, ...transform]) => [str(name), f32(...transform)]));
}

export function mpkMesh(
  name: string,
  runs: Uint8Array[],
  { uvSets = 1, matrix = IDENTITY, indices = SQUARE.clockwise, box = SQUARE.box } = {},
) {
  const vertices = uvSets === 1 ? SQUARE.oneSet : SQUARE.twoSets;
  return bytes(
    u32(0xdeafbabe),
    str(name),
    f32(...matrix),
    u32(uvSets),
    vertices,
    box,
    indexList(indices),
    u32(runs.length),
    ...runs,
  );
}

const offsetsOf = (parts: Uint8Array[], first: number) =>
  parts.map((_, index) => parts.slice(0, index).reduce((sum, part) => sum + part.length, first));

export const mpk = (...meshes: Uint8Array[]) =>
  bytes(...meshes, u32(...offsetsOf(meshes, 0), meshes.length, 0xdeadbeef));

export function container(strings: string[], objects: [classIndex: number, nameIndex: number, payload: Uint8Array][]) {
  const head = bytes(u32(strings.length), ...strings.map(str), u32(objects.length));
  const payloads = objects.map(([, , payload]) => payload);
  const offsets = offsetsOf(payloads, head.length + 20 * objects.length);
  const rows = objects.map(([classIndex, nameIndex, { length }], i) =>
    u32(0, classIndex, nameIndex, length, offsets[i]),
  );
  return bytes(head, ...rows, ...payloads);
}

export function body({
  names = [null, null, null],
  runs = [['skin', 0, 2]],
  list = [],
  strip = [],
  vertices = SQUARE.oneSet,
}) {
  const materials = runs.map(([texture, first, count]) => bytes(str(texture), u32(first, count)));
  return bytes(...names.map(str), u32(runs.length), ...materials, indexList(list), indexList(strip), vertices, u32(0));
}

export function worldMesh(name: string, flags = 0x400, parts = {}) {
  const meshBody = body({ names: [null, '', 'notex'], list: SQUARE.clockwise, ...parts });
  return bytes(str(name), u32(flags), SQUARE.box, f32(...IDENTITY), meshBody);
}

export const itemDat = (name: string, parts = {}) =>
  container(['item.dat', name, 'WorldMesh'], [[2, 1, worldMesh(name, 0x400, parts)]]);

export const bone = (name: string, matrix: number[], children: number) => bytes(str(name), f32(...matrix), [children]);

/** For each vertex, its bones with their weights. */
export const skin = (...vertices: number[][][]) =>
  bytes(
    u32(vertices.length),
    ...vertices.map((own) => bytes(u32(own.length), ...own.flatMap(([index, weight]) => [u16(index), f32(weight)]))),
  );

export function pkmdl(bones: Uint8Array[], meshes: Uint8Array[]) {
  const payload = bytes(str('hero'), u16(1), u32(bones.length), ...bones, u32(meshes.length), ...meshes);
  return container(['hero.pkmdl', 'hero', 'AnimatedMesh'], [[2, 1, payload]]);
}

export function ani(duration: number, tracks: Record<string, [time: number, matrix: number[]][]>) {
  const stored = Object.entries(tracks).map(([name, keys]) =>
    bytes(u32(name.length), text(name), u32(keys.length), ...keys.map(([time, matrix]) => f32(time, ...matrix))),
  );
  return bytes(text('skel'), f32(duration), u32(stored.length), ...stored);
}

export function pak(entries: [name: string, data?: Uint8Array][], isCompressed = true) {
  const packed = entries.map(([, data]) => (data && isCompressed ? deflateSync(data) : (data ?? bytes())));
  const offsets = offsetsOf([...packed, bytes()], 5);
  const directory = entries.map(([name, data], i) => {
    const scrambled = text(name).map((byte, j) => byte ^ ((2 * (name.length + j) + (name.length % 5) + i) % 256));
    return bytes(u32(name.length), scrambled, u32(offsets[i], data?.length ?? 0, packed[i].length));
  });
  return bytes([isCompressed ? 1 : 0], u32(offsets.at(-1)), ...packed, u32(entries.length), ...directory);
}

export const solidPixels = (rgba: number[], size = 4) => ({
  width: size,
  height: size,
  data: new Uint8Array(size * size * 4).map((_, at) => rgba[at % 4]),
});
export const imageFile = (format: 'dds' | 'tga' | 'bmp' | 'png', rgba = [255, 0, 0, 255], size = 4) =>
  encodeImage(solidPixels(rgba, size), format);
