// Files spelt out field by field from the layout. Nothing here comes from relicmesh's writers.

export const join = (...parts) => new Uint8Array(Buffer.concat(parts.flat(9)));
export const hex = (text) => new Uint8Array(Buffer.from(text.replace(/\s/g, ''), 'hex'));
export const text = (value) => new Uint8Array(Buffer.from(value, 'latin1'));
export const zeros = (count) => new Uint8Array(count);
export const padded = (...parts) => join(parts, zeros(-join(parts).length & 31));

function numbers(size, method, little = false) {
  return (...values) => {
    const view = new DataView(new ArrayBuffer(values.length * size));
    for (const [i, value] of values.entries()) view[method](i * size, value, little);
    return new Uint8Array(view.buffer);
  };
}

export const BIG = { u16: numbers(2, 'setUint16'), u32: numbers(4, 'setUint32'), f32: numbers(4, 'setFloat32') };
export const LITTLE = {
  u16: numbers(2, 'setUint16', true),
  u32: numbers(4, 'setUint32', true),
  f32: numbers(4, 'setFloat32', true),
};
const { u16, u32, f32 } = BIG;
const NO_SLOTS = 'ff ff ff ff ff ff ff ff';

export const layer = (flags, texture, index, combine = 0) =>
  join(u32(flags), u16(texture), hex('00 00  00000000  80 00'), u16(index), u32(combine), zeros(12));

/** A bone that is only moved. */
export const boneAt = (x, y, z) => f32(1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z);
/** A bone at (0, 2, 0) whose X points along the model's Y. */
export const TURNED_BONE = f32(0, -1, 0, 0, 1, 0, 0, 2, 0, 0, 1, 0);

export function modelHeader(
  { flags = 0, layers = [], matrices = [], opaque = 1, translucent = 0, slots = NO_SLOTS, isPadded = true },
  order = BIG,
) {
  const size = 0x40 + 0x20 * layers.length + 0x30 * matrices.length;
  const padding = isPadded ? -size & 31 : 0;
  return join(
    text(order === BIG ? 'GCMF' : 'FMCG'),
    order.u32(flags),
    order.f32(0, 0, 0, 5),
    order.u16(layers.length, opaque, translucent),
    Uint8Array.of(matrices.length, 0),
    order.u32(size + padding, 0),
    hex(slots),
    zeros(16),
    layers,
    matrices,
    zeros(padding),
  );
}

export function shapeHeader(
  {
    flags = 0,
    color = 'b2b2b2ff',
    alpha = 255,
    layers = [],
    lists = 1,
    attributes = 0x600,
    slots = NO_SLOTS,
    sizes,
    blend = 0,
  },
  order = BIG,
) {
  return join(
    order.u32(flags),
    hex(`${color} 7f7f7fff 00000000`),
    Uint8Array.of(0, alpha, layers.length, lists, 0xff, 0),
    order.u16(...[...layers, 0xffff, 0xffff, 0xffff].slice(0, 3)),
    order.u32(attributes),
    hex(slots),
    order.u32(...sizes),
    order.f32(0, 0, 0),
    order.u32(0, blend),
    zeros(28),
  );
}

/** A GMA of one model. */
export const gmaOf = (model, name = 'thing', order = BIG) =>
  join(padded(order.u32(1, 0x20, 0, 0), text(`${name}\0`)), model);

// A unit square in the XY plane that faces +Z, as a counter-clockwise strip.
const SQUARE = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
];

export function squareModel(order = BIG) {
  const list = padded(
    hex('00 98'),
    order.u16(4),
    SQUARE.map(([x, y]) => order.f32(x, y, 0, 0, 0, 1)),
  );
  return join(modelHeader({}, order), shapeHeader({ color: 'ff8000ff', sizes: [list.length, 0] }, order), list);
}

/** The square with these layers, and the same UVs in each of three sets. */
export function layeredModel(layers, shape = {}, isTranslucent = false) {
  const list = padded(
    hex('00 98 0004'),
    SQUARE.map(([x, y]) => f32(x, y, 0, 0, 0, 1, x, y, x, y, x, y)),
  );
  return join(
    modelHeader({ layers, opaque: isTranslucent ? 0 : 1, translucent: isTranslucent ? 1 : 0 }),
    shapeHeader({ layers: [...layers.keys()], attributes: 0xe600, sizes: [list.length, 0], ...shape }),
    list,
  );
}

/** 16-bit, with vertex colours, in list 1: clockwise as stored. */
export const SHORT_MODEL = join(
  modelHeader({ flags: 0x01 }),
  shapeHeader({ lists: 2, attributes: 0x2e00, sizes: [0, 64] }),
  hex(`00 99 0003
    0000 0000 0000  0000 0000 4000  ff000080  0000 0000
    0000 2000 0000  0000 0000 4000  00ff00ff  0000 1000
    c000 0000 0000  0000 0000 c000  0000ffff  e000 0000`),
);

/** Slot 0 comes from the model's header, slot 1 from the first shape, and slot 2 from the block before lists 2 and 3. */
export function stitchingModel() {
  const list = (selector) =>
    padded(
      hex('00 98 0003'),
      SQUARE.slice(0, 3).map(([x, y]) => [Uint8Array.of(selector), f32(x, y, 0, 0, 0, 1)]),
    );
  const shape = { attributes: 0x601, sizes: [96, 96] };
  return join(
    modelHeader({
      flags: 0x04,
      matrices: [boneAt(10, 0, 0), TURNED_BONE, boneAt(0, 0, 30)],
      opaque: 2,
      slots: '02 ff ff ff ff ff ff ff',
    }),
    shapeHeader({ ...shape, lists: 15, slots: 'ff 01 ff ff ff ff ff ff' }),
    [list(3), list(0)],
    [hex('ff ff 00 ff ff ff ff ff'), u32(96, 96), zeros(16)],
    [list(9), list(9)],
    shapeHeader({ ...shape, sizes: [96, 0] }),
    list(6),
  );
}

/** As the games read it: a triangle over two bones, with its weight records in bone space. */
export const SKIN_MODEL = join(
  modelHeader({ flags: 0x08, matrices: [boneAt(0, 1, 0), TURNED_BONE] }),
  u32(3, 0x140, 0x80, 0x1e0, 0x1c0, 0, 0, 0),
  shapeHeader({ attributes: 0x2600, sizes: [4, 0] }),
  // The games overwrite a pool's positions and normals, so these say nothing.
  [f32(9, 9, 9, 0, 1, 0, 0, 0, 0, 0, 0, 0), hex('ffffffff 01000001 00000000 00000000')],
  [f32(9, 9, 9, 0, 1, 0, 1, 0, 0, 0, 0, 0), hex('ffffffff 02000002 00000000 12345678')],
  [f32(9, 9, 9, 0, 1, 0, 0, 1, 0, 0, 0, 0), hex('ffffffff 01000001 00000000 00000000')],
  [f32(0, 0, 0, 0, 0, 1), u16(0, 0), f32(1)],
  [f32(1, 1, 0, 0, 0, 0.25), u16(0, 0), f32(0.25)],
  [f32(0, -1, 0, 0, 0, 0.75), u16(1, 0), f32(0.75)],
  [f32(1, 0, 0, 0, 0, 1), u16(1, 0), f32(1)],
  padded(hex('ffff 0000')),
  padded(u32(3, 0x00, 0x40, 0x80)),
);

const SPEC_POINTS = [
  [0, 1, 0],
  [0, 3, 0],
  [1, 2, 0],
];

/**
 * As the "GMA-GML Skinning info" notes have it, with three bones and no padding. Each record is the number of
 * the vertex that it repeats, two bones and a weight.
 */
export function specSkinModel(records, { word = '01000001', isWordsFirst = true, poolOffset = 0x80 } = {}) {
  const words = hex(`ffffffff ${word} 00000000 00000000`);
  const values = (point) => f32(...point, 0, 0, 1, 0, 0, 0, 0, 0, 0);
  const parentsAt = 0x140 + 0x20 * records.length;
  return join(
    modelHeader({ flags: 0x08, matrices: [boneAt(0, 1, 0), TURNED_BONE, boneAt(0, 3, 0)], isPadded: false }),
    u32(3, 0x140, poolOffset, parentsAt + 30, parentsAt, 0, 0, 0),
    shapeHeader({ lists: 3, attributes: 0x2600, sizes: [0, 4] }),
    SPEC_POINTS.map((point) => (isWordsFirst ? [words, values(point)] : [values(point), words])),
    records.map(([vertex, first, second, weight]) => [
      f32(...SPEC_POINTS[vertex], 0, 0, 1),
      u16(first, second),
      f32(weight),
    ]),
    [hex('ff 01 00000001'), zeros(24)],
    u32(3, 0x00, 0x40, 0x80),
  );
}

/** Flag 0x01 with a pool that really is 16-bit, as the later games read it. */
export const SHORT_EFFECTIVE_MODEL = join(
  modelHeader({ flags: 0x11 }),
  u32(3, 0xe0, 0x80, 0xe0, 0xe0, 0, 0, 0),
  shapeHeader({ sizes: [4, 0] }),
  ['0000 0000 0000', '2000 0000 0000', '0000 4000 0000'].map((position) => padded(hex(`${position} 0000 0000 4000`))),
  padded(u16(3, 0x00, 0x20, 0x40)),
);

/** Two models around an empty slot. */
export const GMA = join(
  hex('00000003 00000040  00000000 00000000  ffffffff 00000000  00000120 00000007'),
  padded(text('square\0short\0')),
  squareModel(),
  SHORT_MODEL,
);

/** The same in a GML whose names come last. */
export const GML = join(
  hex('00000003 00000260 0000000e  00000001 00000002 00000003 00000004 00000005'),
  hex('00000060 00000120 00000000 0000000a  ffffffff 00000000 00000000 00000000  00000180 000000e0 00000007 0000000b'),
  zeros(16),
  squareModel(),
  SHORT_MODEL,
  text('square\0short\0'),
);

/** Slot 0 is red RGB565, 1 is empty with garbage for a format, 2 is I8 that is dark on the left, and 3 is blue CMPR. */
export const TPL = join(
  hex(`00000004
    00000004 00000060 0004 0004 0001 1234
    0badf00d 00000000 0000 0000 0000 1234
    00000001 00000080 0004 0004 0001 1234
    0000000e 000000a0 0008 0008 0002 1234`),
  Uint8Array.from({ length: 28 }, (_, i) => i),
  hex('f800'.repeat(16)),
  hex('0000ffff 00000000'.repeat(4)),
  hex('001f 0000 00000000'.repeat(4)),
  hex('07e0 0000 00000000'.repeat(4)),
);

/** Slot 0 is one green DXT1 block. Slot 1 is 4 × 2 of intensity and alpha in Morton order, compressed. */
export const XTPL = join(
  padded(text('XTPL'), hex('02000000  0e000000 40000000 0400 0400 0100 1234  01000000 80000000 0400 0200 0100 1234')),
  LITTLE.u32(0x0c, 4, 4, 1, 0, 8, 0, 0),
  padded(hex('e007 0000 00000000')),
  LITTLE.u32(0x1a, 4, 2, 1, 1, 16, 28, 0),
  // The second flag byte comes before the eighth literal; its match copies 8 bytes from 2 back.
  padded(hex('00 10 ff 20 ff 30 ff 40  80 7f  15 00')),
);

export const ARC = join(
  hex('55aa382d 00000020 0000003d 00000060'),
  zeros(16),
  hex('01000000 00000000 00000004  01000001 00000000 00000003  00000005 00000060 00000003  00000009 00000080 00000002'),
  padded(zeros(16), text('\0dir\0b.x\0a.y\0')).subarray(16),
  padded(text('one')),
  text('hi'),
);
