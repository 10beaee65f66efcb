// Archives spelt out field by field from the layouts, with none of the product's writers.
import { crc32 } from 'node:zlib';

export const idOf = (name: string) => (name === '' ? 0 : crc32(name.toUpperCase()));
export const BANNER = 'TotemTech Data v1.73 (c) 1999-2002 Kalisto Entertainment - All right reserved';

const fields =
  (type: string, size: number) =>
  (...values: number[]) =>
    values.map((value) => ({ type, size, value }));
export const u8 = fields('Uint8', 1);
export const u16 = fields('Uint16', 2);
export const u32 = fields('Uint32', 4);
export const f32 = fields('Float32', 4);
export const ids = (...names: string[]) => u32(...names.map(idOf));
export const junk = (size: number) => u8(...new Array(size).fill(0xcd));
export const list = (...items) => [u32(items.length), items];
export const text = (characters: string) => u8(...Buffer.from(characters, 'latin1'));
export const hex = (digits: string) => u8(...Buffer.from(digits.replace(/\s/g, ''), 'hex'));

export function spell(parts, order = 'big') {
  const all = [parts].flat(Infinity);
  const view = new DataView(new ArrayBuffer(all.reduce((size, field) => size + field.size, 0)));
  let offset = 0;
  for (const { type, size, value } of all) {
    view[`set${type}`](offset, value, order === 'little');
    offset += size;
  }
  return new Uint8Array(view.buffer);
}

/** The type, the name and the payload. The short name is the name up to its dot. */
export type SpeltRecord = [type: string, name: string, payload: unknown];
const shortName = (name: string) => name.replace(/\..*/, '');

/** In one chunk. */
export function archive(records: SpeltRecord[], order = 'big', banner = BANNER) {
  const chunk = list(
    ...records.map(([type, name, payload]) => [
      u32(16 + spell(payload).length),
      ids(type, name, shortName(name)),
      payload,
    ]),
  );
  const used = spell(chunk).length;
  const size = Math.ceil(used / 2048) * 2048;
  return spell([text(banner.padEnd(256, '\0')), u32(size), junk(0x6fc), chunk, junk(size - used)], order);
}

export function nameTable(records: SpeltRecord[], ...others: string[]) {
  const names = new Set([...records.flatMap(([type, name]) => [type, name, shortName(name)]), ...others]);
  return spell(text(`${[...names].map((name) => `${idOf(name) | 0} "${name}"\r\n`).join('')}\0`));
}

export const moved = (x = 0, y = 0, z = 0) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
const UNTURNED = f32(1, 0, 0, 0, 1, 0, 0, 0, 1);
const INSTANCE = [u32(0), f32(0, 0, 0, 1)];

export const header = (kind: number, subtype = 0) => [
  f32(0, 0, 0, 1, ...moved(), 1, 1, 1),
  junk(4),
  u16(kind, subtype),
];

const table = (entries: [number, string][]) => list(...entries.map(([symbol, name]) => [u32(symbol), ids(name)]));

/** `slots` has the fields of each slot that is set, by its number. */
export function lod({
  subtype = 0,
  flags = 0,
  slots = { 16: f32(0, 0, 0, 1) },
  parts = ['TRI.TMESH'],
  tables = [[]],
} = {}) {
  const optionals = Array.from({ length: 17 }, (_, index) => (slots[index + 1] ? [u8(1), slots[index + 1]] : u8(0)));
  return [
    header(5, subtype),
    optionals,
    f32(12.5, 40),
    u16(flags),
    list(...parts.map((name) => ids(name))),
    tables.map(table),
  ];
}

export const TRIANGLE_VERTICES = [
  list(f32(0, 0, 0), f32(1, 0, 0), f32(0, 2, 0)),
  list(f32(0, 0), f32(1, 1)),
  list(f32(0, 0, 1)),
];

/** One counter-clockwise triangle in XY. */
export function triangle({ material = 'RED.TMATERIAL', skinned = false, indices = [0, 1, 2] } = {}) {
  return [
    header(6, skinned ? 4 : 0),
    TRIANGLE_VERTICES,
    list([list(...u16(...indices)), u32(0, 2)]),
    skinned ? u32(0) : [],
    list(list(u16(0, 0), u16(1, 0), u16(1, 0))),
    list(ids(material)),
    [list(), list(), list()],
    [list(), list(u32(0))],
  ];
}

export function material({ texture = '', renderFlags = 0, uvMatrix = [1, 0, 0, 0, 1, 0, 0, 0, 1] } = {}) {
  return [
    f32(1, 0, 0, 1),
    f32(0, 0, 0),
    f32(0),
    f32(...uvMatrix),
    f32(0, 0, 0, 1, 1),
    u32(0, renderFlags, 0),
    u8(0),
    ids(texture, ''),
  ];
}

export function bitmap(
  width: number,
  height: number,
  format: number,
  data,
  { palette = 3, mips = 0, packed = 0, filter = 4 } = {},
) {
  return [u32(width, height, packed), u8(format, 0, palette, 0, mips, filter), data, u32(0)];
}

/** One frame with no prediction and a shift of 11. */
export const SOUND = [
  [u8(0), junk(3), u32(8000), junk(4), u32(8, 0, 2, 16, 2, 10_922)],
  [u8(...new Array(10).fill(0)), u16(...new Array(16 + 7).fill(0))],
  hex('0B 01 12 23 F8 00 00 07'),
];

export function node({
  parent = '',
  resource = '',
  instance = u32(0),
  at = [0, 0, 0],
  local = moved(...at),
  world = local,
  firstChild = '',
  next = '',
} = {}) {
  return [
    [ids(parent, firstChild, '', next, resource), instance, ids('', '', '')],
    [UNTURNED, UNTURNED, f32(...local), f32(...at), junk(4), f32(1, 0, 0, 0), f32(1, 1, 1), junk(4)],
    [junk(56), u32(1), f32(...world), f32(...moved())],
  ];
}

export function bone(name: string, parent: string, translation: number[]) {
  const transform = [f32(...translation), junk(4), f32(1, 0, 0, 0), f32(1, 1, 1)];
  return [
    ids(name, parent, '', '', ''),
    u32(0),
    transform,
    UNTURNED,
    UNTURNED,
    f32(...moved(...translation), ...moved()),
  ];
}

export function skeleton(...bones) {
  return [
    ids('SKEL', 'SKEL1', 'SKEL1'),
    INSTANCE,
    list(...bones),
    ids('HIP'),
    list(),
    [list(), list(), list()],
    list(),
  ];
}

export function lodData(...parts) {
  return [ids('LODDATA', 'DATA', 'DATA'), INSTANCE, list(...parts), junk(100), ids('', '', ''), list(), list()];
}

/** `groups` has, for each bone, the positions of the first part that follow it wholly. */
export function skin(part: string, groups: Record<string, number[]>) {
  const group = ([name, positions]) => [
    ids(name),
    list([u16(0), list(...positions.map((index) => [u32(index), f32(1)])), list()]),
  ];
  return [header(3, 2), list(ids(part)), list(), list(...Object.entries(groups).map(group)), u8(0), list()];
}

export const curve = (mode: number, ...keys) => [u16(mode), list(...keys)];
export const vectorKey = (frame: number, value: number[], tangentIn = [0, 0, 0], tangentOut = [0, 0, 0]) =>
  u16(frame, ...value, ...tangentIn, ...tangentOut);
export const rotationKey = (frame: number, xyzw: number[]) => [u16(frame, ...xyzw), junk(2), f32(0, 0)];

export function animation(
  seconds: number,
  name: string,
  { translation = curve(1), rotation = curve(1), scale = curve(1), events = curve(1) },
) {
  return [f32(seconds), u16(0), list(), list([ids(name), u16(0), translation, rotation, scale, events]), list()];
}

export const BONES = ['HIP', 'TIP'];
const QUARTER_TURN = curve(1, rotationKey(0, [0, 0, 0, 32_000]), rotationKey(60, [0, 0, 22_624, 22_624]));

/** A triangle whose top corner, at (0, 2, 0), follows the bone TIP at (0, 1, 0); and a still one beside it. */
export const LEVEL: SpeltRecord[] = [
  ['BITMAP', 'RED.TGA', bitmap(4, 4, 8, u16(...new Array(16).fill(0xf800)))],
  ['MATERIAL', 'RED.TMATERIAL', material({ texture: 'RED.TGA' })],
  ['MESH', 'TRI.TMESH', triangle()],
  ['MESH', 'BODY.TMESH', triangle({ skinned: true })],
  ['SKIN', 'FLAG.TSKIN', skin('BODY.TMESH', { TIP: [2], HIP: [0, 1] })],
  [
    'ANIMATION',
    'BEND.TANIM',
    animation(1, 'TIP', {
      rotation: QUARTER_TURN,
      events: curve(1, [u16(30), list([u32(17, 5), list(...text('POP')), ids('')])]),
    }),
  ],
  [
    'ANIMATION',
    'RISE.TANIM',
    animation(2, 'HIP', {
      translation: curve(1, vectorKey(0, [0, 0, 0], [0, 0, 0], [0, 4000, 0]), vectorKey(30, [0, 1000, 0])),
    }),
  ],
  ['SOUND', 'POP.TSOUND', SOUND],
  [
    'LOD',
    'FLAG.TLOD',
    lod({
      subtype: 2,
      flags: 128,
      parts: ['FLAG.TSKIN'],
      tables: [
        [
          [21, 'RISE.TANIM'],
          [1, 'BEND.TANIM'],
          [0, 'BEND.TANIM'],
        ],
        [[3, 'POP.TSOUND']],
      ],
    }),
  ],
  ['NODE', 'TRI.T3DNODE', node({ resource: 'TRI.TMESH', at: [-5, 0, 0] })],
  [
    'NODE',
    'FLAG.T3DNODE',
    node({
      resource: 'FLAG.TLOD',
      at: [5, 0, 0],
      instance: lodData(skeleton(bone('HIP', '', [0, 0, 0]), bone('TIP', 'HIP', [0, 1, 0]))),
    }),
  ],
  ['PARTICLES', 'DUST.TPARTICLES', junk(33)],
];

/** LEVEL with these records in place of those of the same names, or added. */
export const levelWith = (...records: SpeltRecord[]) => [
  ...new Map([...LEVEL, ...records].map((record) => [record[1], record])).values(),
];
export const levelWithout = (...names: string[]) => LEVEL.filter(([, name]) => !names.includes(name));
