// A toy game with one stage, and a toy course, spelt out from the layouts. The fuzzer mutates them too.
import {
  BIG,
  hex,
  join,
  layer,
  layeredModel,
  modelHeader,
  padded,
  shapeHeader,
  squareModel,
  TPL,
  text,
  zeros,
} from '../../formats/gma/fixtures.js';
import { gmaWith, packed, samples } from './game-fixtures.js';

const { u16, u32, f32 } = BIG;
const NONE = u32(0, 0);
const QUARTER = 0x4000;

/** Joins labelled parts. `partsWith` gets a function from a label to its offset; a part may be a function of its own. */
export function assemble(partsWith) {
  const offsets = {};
  const pass = () =>
    Object.entries(partsWith((label) => offsets[label] ?? 0)).reduce((file, [label, part]) => {
      offsets[label] = file.length;
      return join(file, typeof part === 'function' ? part(file.length) : part);
    }, zeros(0));
  pass();
  return pass();
}

export const place = (x, y, z, turn = 0, flags = 0) => [f32(x, y, z), u16(0, turn, 0, flags)];
export const key = (kind, seconds, value, slopeIn = 0, slopeOut = 0) => [
  u32(kind),
  f32(seconds, value, slopeIn, slopeOut),
];
const aligned = (length) => zeros(-length & 3);
export const names = (...all) =>
  Object.fromEntries(
    all.flatMap((name) => [
      [`before ${name}`, aligned],
      [name, text(`${name}\0`)],
    ]),
  );

/** A level square from (x, z) to (x + size, z + size), as two collision triangles that face up. */
export function solidSquare(x, y, z, size, flags = 0) {
  const half = Math.SQRT1_2;
  const triangle = (corner, turn) => [
    [f32(...corner, 0, 1, 0), u16(-QUARTER, turn, 0, flags)],
    f32(size, 0, 0, size, -half, -half, 1, 0),
  ];
  return [triangle([x, y, z + size], 0), triangle([x + size, y, z], 2 * QUARTER)];
}

export function squareOnFloor(x, y, z, size) {
  const corners = [0, 1, 2, 3].map((i) => f32(x + (i >> 1) * size, y, z + (i & 1) * size, 0, 1, 0));
  const list = padded(hex('00 98 0004'), corners);
  return join(modelHeader({}), shapeHeader({ sizes: [list.length, 0] }), list);
}

/**
 * FLOOR is 10 × 10 at height 0, with a start, a green goal and one of every other record. LIFT is 4 × 4, stored at
 * height 1 from x = 20, and carries a bunch. Its loop runs from second 1 to 5: it rises by 8 and turns 450° about
 * (22, 1, 2). A third group is a conveyor. `block` is "race", "golf" or "ending".
 */
export function stageWith(block) {
  return assemble((at) => {
    const list = (count, label, skipped = 0) => u32(count, at(label) + skipped);
    const sizes = {
      bumpers: 32,
      jamabars: 32,
      bananas: 16,
      cones: 32,
      spheres: 20,
      cylinders: 28,
      parts: 12,
      boxes: 32,
    };
    const lists = (counts, before = {}) =>
      Object.entries(sizes).map(([label, size]) => list(counts[label] ?? 0, label, (before[label] ?? 0) * size));
    const ones = Object.fromEntries(Object.keys(sizes).map((label) => [label, 1]));
    const first = { ...ones, parts: 2 };
    const all = { ...ones, parts: 3, bananas: 2 };
    const grid = (x, size) => [f32(x - 1, -1, size + 2, size + 2), u32(1, 1)];
    const scenery = (flags, name, x, animation = 0, flipBook = 0) => [
      [u32(flags, at(name), 0), place(x, 30, 0, QUARTER)],
      [f32(2, 2, 2, 0), u32(animation, flipBook)],
    ];
    const blocks = {
      race: {
        line: [key(2, 0, 1), key(2, 1, 2)],
        pathKeys: key(1, 0, 3),
        paths: [list(1, 'pathKeys'), NONE, NONE],
        marks: new Uint8Array(20).fill(7),
        race: [list(2, 'line'), NONE, NONE, list(1, 'paths'), list(1, 'marks'), zeros(8 * 8 + 0x40)],
      },
      golf: {
        flight: key(1, 0, 4),
        flightLists: [list(1, 'flight'), zeros(40)],
        golf: [f32(1, 2, 3), u32(at('flightLists'), 0), zeros(56)],
      },
      ending: { ending: new Uint8Array(36).fill(9) },
    };
    return {
      header: [
        [u32(1, 5), list(3, 'groups'), u32(0xa0, at('fallOut')), list(1, 'goals'), u32(1, 0), lists(all)],
        [list(2, 'fixed'), list(1, 'tilting'), u32(at('race'), 1), list(1, 'mirrors'), u32(at('golf'))],
        [list(block === 'ending' ? 1 : 0, 'ending'), zeros(12)],
      ],
      starts: place(5, 0.5, 9),
      fallOut: f32(-6),
      turns: [key(1, 1, 0), key(1, 5, 450)],
      heights: [key(2, 1, 1, 0, 4), key(0, 3, 5), key(1, 4, 7), key(1, 5, 9)],
      liftKeys: [NONE, list(2, 'turns'), NONE, NONE, list(4, 'heights'), NONE],
      table0: u32(at('FLOOR'), at('null1'), 0),
      table1: u32(at('LIFT'), 0),
      table2: u32(0),
      goals: place(5, 0, 1, 0x6000, 0x4700),
      bumpers: [place(2, 0, 5), f32(1, 2, 1)],
      jamabars: [place(8, 0, 5, QUARTER), f32(1, 1, 1)],
      bananas: [f32(5, 0.5, 5), u32(0), f32(23, 1.5, 2), u32(1)],
      cones: [place(1, 0, 1, 0, 3), f32(2, 5, 2)],
      spheres: [f32(9, 1, 1, 1.5), u16(4, 0)],
      cylinders: [f32(1, 2, 9, 0.5, 4), u16(0, 0, 0, 5)],
      parts: u32(1, at('FLOOR'), 0, 1, at('null1'), 0, 5, at('LIFT'), 0),
      boxes: [f32(15, -2, 5, 4, 1, 6), u16(0, 0, 0, 0)],
      mirrors: u32(at('MIRROR'), 0),
      windows: place(1, 2, 3, 0, 0x0200),
      flames: [f32(4, 5, 6), hex('07 000000')],
      flipBook: [list(1, 'windows'), list(1, 'flames'), zeros(32)],
      fixed: [scenery(0x1f, 'JUN_SKY', 0, 0, at('flipBook')), scenery(0x10, 'JUN_SKY', 50)],
      flight0: [key(1, 0, 10), key(1, 3, 40)],
      shown: [key(0, 0, 0), key(0, 1, 1)],
      animation: [u32(0, 3), zeros(6 * 8), list(2, 'flight0'), NONE, NONE, list(2, 'shown'), NONE],
      tilting: scenery(1, 'JUN_BIRD', 10, at('animation')),
      ...blocks[block],
      groups: [
        [place(0, 0, 0), u32(0, at('table0'), at('triangles0'), at('cells0')), grid(0, 10)],
        [list(1, 'goals'), NONE, lists(first), list(1, 'mirrors'), zeros(0x30)],
        [place(22, 1, 2), u32(at('liftKeys'), at('table1'), at('triangles1'), at('cells1')), grid(20, 4)],
        [list(0, 'goals', 20), NONE, lists({ bananas: 1, parts: 1 }, first), list(0, 'mirrors', 8), zeros(0x30)],
        [place(0, 0, 0), u32(0, at('table2'), at('empty'), at('empty')), zeros(24)],
        [list(0, 'goals', 20), NONE, lists({}, all), list(0, 'mirrors', 8), zeros(0x24), f32(0, 0, 0.25)],
      ],
      triangles0: solidSquare(0, 0, 0, 10, 0x80),
      cell0: u16(0, 1, -1, 0),
      cells0: u32(at('cell0')),
      triangles1: solidSquare(20, 1, 0, 4),
      cell1: u16(0, 1, -1, 0),
      cells1: u32(at('cell1')),
      empty: zeros(1024),
      ...names('LIFT', 'JUN_SKY', 'null1', 'FLOOR', 'JUN_BIRD', 'MIRROR'),
    };
  });
}

export const STAGE = stageWith('race');
export const STAGE_PATH = 'game/st013/STAGE013.lz';
const painted = (slot) => layeredModel([layer(0x14, slot, 0)]);

export const GAME = {
  [STAGE_PATH]: packed(STAGE),
  'game/st013/st013.gma': gmaWith([
    ['FLOOR', squareOnFloor(0, 0, 0, 10)],
    null,
    ['LIFT', squareOnFloor(20, 1, 0, 4)],
    ['MIRROR', painted(3)],
    ['OWN_GOAL_G2', painted(0)],
  ]),
  'game/st013/st013.tpl': TPL,
  'game/bg/bg_jun.gma': gmaWith(
    ['JUN_SKY', 'JUN_BIRD', 'JUN_GOAL_G', 'JUN_BUMPER_L1'].map((name) => [name, painted(3)]),
  ),
  'game/bg/bg_jun.tpl': TPL,
  'game/init/common.gma.lz': packed(
    gmaWith(['OBJ_BANANA_01_LOD150', 'OBJ_BANANA_02_LOD100', 'mb_jamabar'].map((name) => [name, squareModel()])),
  ),
};

/** Four objects: the road, a turned arch, another that one player does not see, and a gate. AX has a shorter header. */
export function courseWith(isAx = false) {
  return assemble((at) => {
    const object = (flags, name, x, turn = 0) => [
      [u32(flags, 0, at(`shape ${name}`)), place(x, 0, 0, turn)],
      [f32(1, 2, 1), zeros(20)],
    ];
    const models = ['ROAD', 'ARCH', 'GATE'];
    return {
      header: [zeros(0x24), u32(isAx ? 0xf8 : 0xfc), zeros(0x20), u32(4), zeros(isAx ? 4 : 8), u32(at('objects'))],
      rest: (length) => zeros(0xfc - length),
      objects: [object(15, 'ROAD', 0), object(3, 'ARCH', 10, QUARTER), object(2, 'ARCH', 20), object(1, 'GATE', 30)],
      ...Object.fromEntries(
        models.flatMap((name) => [
          [`shape ${name}`, u32(0, 2, at(`levels ${name}`), 0)],
          [`levels ${name}`, [u32(0, at(name), 0), f32(10), u32(0, at('COARSE'), 0), f32(50)]],
        ]),
      ),
      ...names(...models, 'COARSE'),
    };
  });
}

export const COURSE_PATH = 'gx/stage/COLI_COURSE24.lz';
export const COURSE_GAME = {
  [COURSE_PATH]: packed(courseWith()),
  'gx/stage/st24.gma.lz': packed(gmaWith([['ROAD', squareModel()]])),
  'gx/bg/bg_ele.gma.lz': packed(gmaWith(['ARCH', 'ROAD'].map((name) => [name, squareOnFloor(0, 0, 0, 3)]))),
  'gx/init/race.gma': gmaWith([['GATE', squareModel()]]),
};

/** The definitions are unpacked, since damage to a packed file seldom gets past the unpacker. */
export function stageSamples() {
  const unpacked = (game, path, bytes) => ({ [path.slice(0, -3)]: bytes, ...game });
  return [
    ...samples('stage', unpacked(GAME, STAGE_PATH, STAGE)).filter(({ target }) => target !== STAGE_PATH),
    ...['golf', 'ending'].flatMap((block) => samples('stage', { STAGE013: stageWith(block) })),
    ...[false, true].map((isAx) => samples('course', unpacked(COURSE_GAME, COURSE_PATH, courseWith(isAx)))[0]),
  ];
}
