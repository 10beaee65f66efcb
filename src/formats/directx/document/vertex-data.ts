// DeclData and FVFData: further attributes of each vertex, as the bit patterns of Direct3D's vertex formats.
import { bytesOf, viewOf } from '../../../core/binary/bytes.js';
import { sumOf } from '../../../core/collections.js';
import type { XObject } from './types.js';

export const USAGE = { position: 0, normal: 3, pointSize: 4, uv: 5, tangent: 6, binormal: 7, color: 10 };
export const TYPE = { float1: 0, float2: 1, float3: 2, float4: 3, color: 4 };

export interface VertexElement {
  type: number;
  usage: number;
  usageIndex: number;
}

/** One element for every vertex, as four numbers each. Those that the type lacks are 0, 0, 0, 1. */
export interface VertexAttribute extends VertexElement {
  values: Float32Array;
}

type ReadComponent = (view: DataView, offset: number, component: number) => number;

function halfToFloat(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  return (bits & 0x8000 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

const float: ReadComponent = (view, at, i) => view.getFloat32(at + 4 * i, true);
const byte: ReadComponent = (view, at, i) => view.getUint8(at + i);
const short: ReadComponent = (view, at, i) => view.getInt16(at + 2 * i, true);
const word: ReadComponent = (view, at, i) => view.getUint16(at + 2 * i, true);
const half: ReadComponent = (view, at, i) => halfToFloat(word(view, at, i));
const bgra: ReadComponent = (view, at, i) => byte(view, at, i === 3 ? 3 : 2 - i);
const tenBits: ReadComponent = (view, at, i) => (view.getUint32(at, true) >>> (10 * i)) & 1023;
const signedTenBits: ReadComponent = (view, at, i) => (tenBits(view, at, i) << 22) >> 22;

/** By D3DDECLTYPE. */
const TYPES: [dwords: number, components: number, read: ReadComponent, divisor: number][] = [
  [1, 1, float, 1],
  [2, 2, float, 1],
  [3, 3, float, 1],
  [4, 4, float, 1],
  [1, 4, bgra, 255],
  [1, 4, byte, 1],
  [1, 2, short, 1],
  [2, 4, short, 1],
  [1, 4, byte, 255],
  [1, 2, short, 32_767],
  [2, 4, short, 32_767],
  [1, 2, word, 65_535],
  [2, 4, word, 65_535],
  [1, 3, tenBits, 1],
  [1, 3, signedTenBits, 511],
  [1, 2, half, 1],
  [2, 4, half, 1],
];
// Direct3D 9 allows no more.
const MOST_ELEMENTS = 64;

function declaredElements(list: Uint32Array): VertexElement[] {
  const elements: VertexElement[] = [];
  for (let at = 0; at < list.length; at += 4)
    elements.push({ type: list[at], usage: list[at + 2], usageIndex: list[at + 3] });
  // The type after the last is D3DDECLTYPE_UNUSED, which ends a declaration.
  return elements.filter(({ type }) => type !== TYPES.length);
}

/** Positions are not stored, whatever the flags say. */
function fvfElements(flags: number): VertexElement[] {
  const optional: [flag: number, element: VertexElement][] = [
    [0x10, { type: TYPE.float3, usage: USAGE.normal, usageIndex: 0 }],
    [0x20, { type: TYPE.float1, usage: USAGE.pointSize, usageIndex: 0 }],
    [0x40, { type: TYPE.color, usage: USAGE.color, usageIndex: 0 }],
    [0x80, { type: TYPE.color, usage: USAGE.color, usageIndex: 1 }],
  ];
  const uvs = Array.from({ length: (flags >> 8) & 15 }, (_, set) => ({
    type: (((flags >>> (16 + 2 * set)) & 3) + 1) % 4,
    usage: USAGE.uv,
    usageIndex: set,
  }));
  return [...optional.filter(([flag]) => flags & flag).map(([, element]) => element), ...uvs];
}

/** The attributes in a DeclData or an FVFData; undefined when its size does not fit the vertices. */
export function readVertexData({ members }: XObject, vertexCount: number): VertexAttribute[] | undefined {
  const elements =
    'dwFVF' in members ? fvfElements(members.dwFVF as number) : declaredElements(members.Elements as Uint32Array);
  const data = members.data as Uint32Array;
  const stride = sumOf(elements, ({ type }) => TYPES[type]?.[0] ?? Number.NaN);
  if (stride * vertexCount !== data.length || elements.length > MOST_ELEMENTS) return undefined;
  const view = viewOf(bytesOf(data));
  let offset = 0;
  return elements.map((element) => {
    const [dwords, components, read, divisor] = TYPES[element.type];
    const values = new Float32Array(vertexCount * 4);
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      values[vertex * 4 + 3] = 1;
      for (let i = 0; i < components; i++)
        values[vertex * 4 + i] = read(view, (vertex * stride + offset) * 4, i) / divisor;
    }
    offset += dwords;
    return { ...element, values };
  });
}

/** The first `width` of every four numbers. */
export function narrowed(values: Float32Array, width: number): Float32Array {
  return new Float32Array((values.length / 4) * width).map(
    (_, at) => values[Math.floor(at / width) * 4 + (at % width)],
  );
}
