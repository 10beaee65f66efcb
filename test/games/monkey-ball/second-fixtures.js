// A toy stage of Super Monkey Ball 2, spelt out from the layouts, in an order of records that relicmesh does not write.
import { BIG, layer, layeredModel, TPL, zeros } from '../../formats/gma/fixtures.js';
import { gmaWith, packed, samples } from './game-fixtures.js';
import { assemble, key, names, place, solidSquare, squareOnFloor } from './stage-fixtures.js';

const { u16, u32, f32 } = BIG;

/** A record of `size` bytes, with each field at its offset. */
function record(size, fields) {
  const bytes = zeros(size);
  for (const [at, parts] of Object.entries(fields))
    bytes.set(
      [parts].flat(3).flatMap((part) => [...part]),
      Number(at),
    );
  return bytes;
}

/**
 * Group 1 has FLOOR, 10 × 10 at height 0, with a red goal, a switch for id 7, two wormholes and an instance of POST.
 * Each other has a square of 4 × 4 at height 1, from x = 20, 30, 40 and 50. LIFT loops from second 2 to 6, in which it
 * rises by 4. DOOR has the id 7, is paused, and rises by 3 once. BACK rises by 8 in the header's 8 seconds, backwards at
 * double speed. PLANK is a seesaw and a conveyor, and scrolls.
 */
export const SECOND_STAGE = assemble((at) => {
  const list = (count, label, skipped = 0) => u32(count, at(label) + skipped);
  const solid = (name, x, fields) =>
    record(0x49c, {
      0: f32(x + 2, 1, 2),
      36: [u32(at(`${name} triangles`), at('cells')), f32(x - 2, -2, 14, 14), u32(1, 1)],
      148: list(1, 'parts', 4 * MODELS.indexOf(name)),
      ...fields,
    });
  const rising = (label) => record(48, { 32: list(2, label), 24: list(0, label) });
  const MODELS = ['FLOOR', 'LIFT', 'DOOR', 'BACK', 'PLANK', 'POST'];
  const floorLists = (goals, instances, switches, wormholes) => ({
    [goals]: list(1, 'goals'),
    [instances]: list(1, 'instances'),
    [switches]: list(1, 'switches'),
    [wormholes]: list(2, 'wormholes'),
  });
  return {
    header: record(0x89c, {
      0: [f32(0, 8), list(6, 'groups'), u32(at('starts'), at('fallOut'))],
      ...floorLists(0x18, 0x84, 0xa8, 0xb4),
      88: list(1, 'scenery'),
      108: u32(1),
      140: [list(6, 'references'), list(5, 'parts'), list(1, 'markers')],
      176: u32(at('fogKeys')),
      188: u32(at('fog')),
      200: u32(at('plane')),
      212: u32(at('unknown')),
      512: u32(0xcafe),
    }),
    starts: place(5, 1, 8),
    unknown: u32(1, 2, 3),
    wormholes: [1, 0].map((to, i) => [u32(1), place(2 + 6 * i, 0, 5), u32(at('wormholes') + 28 * to)]),
    groups: [
      zeros(0x49c),
      solid('FLOOR', 0, {
        0: f32(0, 0, 0),
        ...floorLists(0x44, 0x8c, 0xa8, 0xc4),
        156: list(1, 'markers'),
        180: u32(at('bounds')),
      }),
      solid('LIFT', 20, { 20: u32(at('lift')), 208: f32(2, 6) }),
      solid('DOOR', 30, { 18: u16(1), 20: u32(at('door')), 164: u16(7), 204: [u32(1), f32(0, 3)] }),
      solid('BACK', 40, { 20: u32(at('back')), 204: u32(4) }),
      solid('PLANK', 50, { 18: u16(2), 24: f32(0.25, 0, 0), 184: f32(1, 2, 3), 216: u32(at('scroll')) }),
    ],
    fallOut: f32(-5),
    goals: place(5, 0, 1, 0, 0x200),
    switches: [place(1, 0, 1), u16(7, 0)],
    instances: [u32(at('references') + 60), place(9, 0, 9), f32(1, 2, 1)],
    parts: u32(...[0, 1, 2, 3, 4].map((i) => at('references') + 12 * i)),
    references: MODELS.map((name, i) => [u32(i === 0 ? 2 : 0), list(i === 0 ? 2 : 1, `${name} levels`)]),
    ...Object.fromEntries(
      MODELS.map((name) => [`${name} levels`, [u32(0, at(name), 0), f32(60), u32(0, at('FAR'), 0, 0)]]),
    ),
    lift: rising('liftKeys'),
    door: rising('doorKeys'),
    back: rising('backKeys'),
    liftKeys: [key(1, 2, 1), key(1, 6, 5)],
    doorKeys: [key(1, 0, 1), key(1, 3, 4)],
    backKeys: [key(1, 0, 1), key(1, 8, 9)],
    ...Object.fromEntries(
      MODELS.slice(0, 5).map((name, i) => [
        `${name} triangles`,
        i ? solidSquare(10 + 10 * i, 1, 0, 4) : solidSquare(0, 0, 0, 10),
      ]),
    ),
    cells: u32(at('cell')),
    cell: u16(0, 1, 0xffff, 0),
    bounds: f32(5, 0, 5, 8),
    scroll: f32(0.5, 0),
    scenery: record(0x38, { 0: u32(0x1f, at('JUN_SKY')), 32: f32(1, 1, 1), 48: u32(at('animation'), at('effects')) }),
    animation: record(0x60, { 0: f32(0, 2.5), 64: list(2, 'doorKeys') }),
    effects: record(48, { 16: u32(at('scroll')) }),
    fog: record(36, { 0: u16(0x200), 4: f32(1, 2, 1, 0.5, 0) }),
    fogKeys: record(48, { 0: list(1, 'backKeys'), 8: list(1, 'backKeys', 20) }),
    markers: record(0x70, { 0: u32(at('MARK')), 32: list(2, 'liftKeys') }),
    plane: record(28, { 22: u16(4) }),
    ...names(...MODELS, 'FAR', 'JUN_SKY', 'MARK'),
  };
});

export const SECOND_PATH = 'two/stage/STAGE201.lz';
const painted = (flags = 0) => layeredModel([layer(0x14 | flags, 3, 0)]);

export const SECOND_GAME = {
  [SECOND_PATH]: packed(SECOND_STAGE),
  'two/stage/st201.gma': gmaWith([
    ['FLOOR', squareOnFloor(0, 0, 0, 10)],
    ...['LIFT', 'DOOR', 'BACK', 'PLANK'].map((name, i) => [name, squareOnFloor(20 + 10 * i, 1, 0, 4)]),
    ['POST', painted(0x20000)],
    ['FAR', squareOnFloor(0, 0, 0, 10)],
  ]),
  'two/stage/st201.tpl': TPL,
  'two/bg/bg_jun2.gma': gmaWith(['JUN_SKY', 'JUN_GOAL_R', 'JUN_BUTTON_P', 'WORMHOLE'].map((name) => [name, painted()])),
  'two/bg/bg_jun2.tpl': TPL,
};

export function secondGameSamples() {
  const { [SECOND_PATH]: _packed, ...models } = SECOND_GAME;
  const [sample] = samples('stage', { [`${SECOND_PATH}.raw`]: SECOND_STAGE, ...models });
  return [sample, { ...sample, convertsTo: 'one/STAGE013.lz', options: { game: 'smb1' } }];
}
