// A toy monkey and NaomiLib models, spelt out from the layouts. The fuzzer mutates them too.
import {
  BIG,
  boneAt,
  hex,
  join,
  LITTLE,
  modelHeader,
  padded,
  shapeHeader,
  squareModel,
  TPL,
  text,
  zeros,
} from '../../formats/gma/fixtures.js';

const { u16, u32, f32 } = BIG;
const u8 = (...values) => Uint8Array.from(values);

/** An .lz of literals alone. */
export function packed(bytes) {
  const stream = join(
    Array.from({ length: Math.ceil(bytes.length / 8) }, (_, i) => [u8(0xff), bytes.subarray(8 * i, 8 * i + 8)]),
  );
  return join(LITTLE.u32(stream.length + 8, bytes.length), stream);
}

/** Where each part starts, if the first does at `start`. */
function startsOf(parts, start) {
  return parts.map((_, i) => start + join(parts.slice(0, i)).length);
}

/** A GMA of [name, model] pairs, with null for an empty slot. */
export function gmaWith(entries) {
  const names = entries.map((entry) => text(entry ? `${entry[0]}\0` : ''));
  const models = entries.map((entry) => entry?.[1] ?? zeros(0));
  const nameOffsets = startsOf(names, 0);
  const table = startsOf(models, 0).map((start, i) => (entries[i] ? u32(start, nameOffsets[i]) : u32(-1, 0)));
  const base = padded(zeros(8), table, names, zeros(1)).length;
  return join(padded(u32(entries.length, base), table, names, zeros(1)), models);
}

/** A U8 archive of files in one folder. */
export function arcWith(folder, files) {
  const names = ['', folder, ...Object.keys(files)].map((name) => text(`${name}\0`));
  const nameOffsets = startsOf(names, 0);
  const treeSize = 12 * names.length + join(names).length;
  const dataOffset = (32 + treeSize + 31) & ~31;
  const contents = Object.values(files);
  const data = contents.map((bytes) => padded(bytes));
  const nodes = startsOf(data, dataOffset).map((start, i) => u32(nameOffsets[i + 2], start, contents[i].length));
  const folders = u32(0x01000000, 0, names.length, 0x01000001, 0, names.length);
  return join(padded(hex('55aa382d'), u32(32, treeSize, dataOffset), zeros(16), folders, nodes, names), data);
}

// The lowest bit of a whole vertex's first number is set.
const odd = (x) => f32(x).map((byte, i) => (i === 3 ? byte | 1 : byte));
const vertex = (x, y) => join(odd(x), f32(y, 0, 0, 0, 1, x, y));
const colored = (x, y, argb) => join(odd(x), f32(y, 0, 0), hex(argb), f32(0, 0, 0));
const earlier = (distance) => u32(0x5fff0000, distance);

function naomiMesh({ flags = 0x80000000, word = 0x20000000, texture = -1, kind = 0, argb = [1, 1, 1, 1] }, ...lists) {
  const header = [u32(flags, 0, word, 0), f32(0, 0, 0, 1), u32(texture, kind, 0), f32(...argb, 0, 0, 0, 0)];
  return join(header, u32(join(lists).length), lists);
}

function naomiWith(entries) {
  const bodies = entries.map(([, meshes]) => join(u32(meshes ? 1 : -1, 1), f32(0, 0, 0, 2), meshes ?? [], u32(0)));
  const tableSize = 4 * (entries.length + 2);
  const blocks = bodies.map((body) => join(zeros(8), body));
  const names = entries.map(([name]) => text(`obj_${name}\0`));
  const nameStarts = startsOf(names, tableSize + join(blocks).length);
  const offsets = startsOf(blocks, tableSize + 8);
  return join(
    u32(tableSize, ...offsets, 0),
    bodies.map((body, i) => [u32(nameStarts[i], 0), body]),
    names,
  );
}

/** All its faces look along +Z. */
export const NAOMI = naomiWith([
  [
    'FLOOR',
    [
      naomiMesh(
        { texture: 0, word: 0x20000000 | (1 << 16) | (1 << 17), argb: [1, 1, 0, 1] },
        // A counter-clockwise strip, then a clockwise triangle that repeats two of its vertices.
        [u32(0x13, 4), vertex(0, 0), vertex(1, 0), vertex(0, 1), vertex(1, 1)],
        [u32(0x0a, 1), earlier(-112), earlier(-56), vertex(2, 0)],
      ),
      naomiMesh({ kind: -2 }, zeros(56)),
    ],
  ],
  ['NOTHING', null],
  [
    'BEAM',
    [
      naomiMesh({ flags: 0x82000000, word: 0x84000000, kind: -3 }, [
        u32(0x11, 3),
        [colored(0, 0, '80ff0000'), colored(0, 1, 'ff00ff00'), colored(1, 0, 'ff0000ff')],
      ]),
    ],
  ],
]);

export const NAOMI_FILES = { 'st1_p.lz': packed(NAOMI), 'st1.lz': packed(TPL) };

const CHILDREN = { 0: [1, 16], 2: [3, 6, 11], 3: [4, 5], 4: [], 5: [], 10: [], 15: [], 17: [18, 23], 22: [], 27: [] };
const limb = (side) => [0, 0, side, 3, 0, 0, 4, 0, 0];

/** Every limb has the lengths 3 and 4, so that it bends at a right angle to reach 5. */
function skeletonFile() {
  const children = Array.from({ length: 28 }, (_, joint) => u8(...(CHILDREN[joint] ?? [joint + 1])));
  const arm = (side) => [0, 0, 0, ...limb(side), 0, 0, 0];
  const leg = (side) => [...limb(side), 1, 0, 0];
  const offsets = f32(1, 0, 0, 0, 0, 0, 1, 0, 0, ...arm(-1), ...arm(1), 1, 0, 0, ...leg(1), ...leg(-1));
  const parts = [zeros(28 * 8), f32(0, 0, -Math.PI / 2), offsets, children];
  const [table, angles, joints, numbers] = startsOf(parts, 8 + 5 * 24);
  parts[0] = startsOf(children, numbers).map((start, joint) => u32(children[joint].length, start));
  return join(u32(8, 5), zeros(4 * 24), u32(0, table, angles, joints, joints, 0), parts);
}

const at = (...values) => values.map((value) => [[1, value]]);

/** For each joint: its mask, and for each channel of that its keys, each a frame and up to three values. */
const STRIDE = {
  0: [
    0x100,
    [
      [
        [1, 3, 0],
        [61, 1, 9, 6],
      ],
    ],
  ],
  2: [0x1c0, at(0, 5, 0)],
  4: [0x1c0, [[[1]], ...at(9, 0)]],
  9: [0x1c0, at(5, 1, -1)],
  14: [0x1c0, at(20, 1, 1)],
  20: [0x1c0, at(0, -6, 1)],
  25: [0x1c0, at(0, -6, -1)],
  26: [0x038, at(0.5, 0.25, 1)],
};
const MOTIONS = [
  ['GOR_STRIDE', 61, STRIDE],
  ['GOR_TE_FIST', 3, { 1: [0x020, at(1)] }],
  ['APE_STRIDE', 4, STRIDE],
  ['GOR_STAND', 2, STRIDE],
];

function motionFile() {
  const streams = MOTIONS.flatMap(([, , joints]) => {
    const channels = Object.values(joints).flatMap(([, own]) => own);
    const keys = channels.flat();
    return [
      Object.entries(joints).map(([joint, [mask]]) => [u8(joint, 0), u16(mask)]),
      u8(...channels.map(({ length }) => length)),
      u16(...keys.map(([frame]) => frame)),
      u8(...keys.map(({ length }) => length - 1)),
      f32(...keys.flatMap((key) => key.slice(1))),
    ];
  });
  const starts = startsOf(streams, 24 * MOTIONS.length);
  return join(
    MOTIONS.map(([, frames], i) => [u16(frames, 0), u32(...starts.slice(5 * i, 5 * i + 5))]),
    streams,
  );
}

function labelFile() {
  const names = ['NONE', ...MOTIONS.map(([name]) => name)].map((name) => text(`${name}\0`));
  return join(u32(MOTIONS.length, ...startsOf(names, 4 + 4 * names.length)), names);
}

/** A triangle on the right foot, one on the right toe, and a speck in model space. */
function bodyModel() {
  const corners = (selector, size) =>
    [
      [size, 0],
      [0, size],
      [0, 0],
    ].map(([x, y]) => [u8(selector), f32(x, y, 0, 0, 0, 1)]);
  const list = padded([corners(3, 1), corners(6, 1), corners(0, 0.001)].map((strip) => [hex('98 0003'), strip]));
  const matrices = Array.from({ length: 15 }, (_, bone) => boneAt(bone, 1, 0));
  return join(
    modelHeader({ flags: 0x04, matrices, slots: '09 0a ff ff ff ff ff ff' }),
    shapeHeader({ attributes: 0x601, sizes: [list.length, 0] }),
    list,
  );
}

const PARTS = ['EAR_L', 'EAR_R', 'EYE', 'FACE', 'COARSE', null, 'HAND_L', null, 'HAND_R'];

/** In the slots of GonGon's smaller file. */
export const MONKEY_FILES = {
  'ape/gor_l.gma': gmaWith([['GOR_1000_c_hara', bodyModel()], ...PARTS.map((name) => name && [name, squareModel()])]),
  'motskl.bin': skeletonFile(),
  'motlabel.bin': labelFile(),
  'motdat.lz': packed(motionFile()),
};

/** For the fuzzer: a sample for each of these files, which is read through the first. */
export function samples(kind, all, options) {
  const files = new Map(Object.entries(all));
  return [...files.keys()].map((target) => ({ kind, input: Object.keys(all)[0], target, files, options }));
}

/** Files that no writer makes, and those that only an option opens. */
export function monkeyBallSamples() {
  return [
    ...samples('naomi', NAOMI_FILES),
    ...samples('naomi', { st1_p: NAOMI }),
    ...samples('monkey', MONKEY_FILES, { character: true }),
  ];
}
