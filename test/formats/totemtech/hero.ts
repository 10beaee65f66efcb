// A level with a character that is hard on Blender: turned and scaled bones, and curves whose keys miss its frames.
import * as b from './bytes.js';
import { curve, f32, ids, junk, list, rotationKey, u8, u16, u32, vectorKey } from './bytes.js';

const ANY_MATRICES = f32(1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, ...b.moved(), ...b.moved());
const INSTANCE = [u32(0), f32(0, 0, 0, 1)];

const bone = (name: string, parent: string, at: number[], wxyz: number[], scale = 1) => [
  [ids(name, parent, '', '', ''), u32(0)],
  [f32(...at), junk(4), f32(...wxyz), f32(scale, scale, scale), ANY_MATRICES],
];

const SKELETON = [
  [ids('SKEL', 'SKEL1', 'SKEL1'), INSTANCE],
  list(
    bone('HIP', '', [0, 0.25, 0], [0.8, 0, 0.6, 0], 2),
    bone('TIP', 'HIP', [0.1, 0.4, 0.2], [0.6, 0.8, 0, 0]),
    bone('HAT', 'TIP', [0.3, 0, 0.1], [1, 0, 0, 0]),
  ),
  ids('HIP'),
  list([ids('MATERIAL', 'RED.COPY', 'RED'), b.material({ texture: 'RED.TGA' })]),
  [list(), list(), list()],
  list([ids('MESHDATA', 'BODY.DATA', 'BODY'), INSTANCE]),
  list(...ids('HIP', 'TIP')),
];

const track = (name: string, { translation = curve(1), rotation = curve(1), scale = curve(1) }) => [
  [ids(name), u16(0), translation, rotation, scale, curve(1)],
];
const clip = (seconds: number, ...tracks) => [f32(seconds), u16(0), list(), list(...tracks), list()];
const wander = (...frames: number[]) =>
  curve(
    1,
    ...frames.map((frame, key) =>
      vectorKey(frame, [key * key * 40, (key % 3) * 300, 500 - frame * 7], [90, 0, 50], [0, 400, 0]),
    ),
  );

export const HERO = b.levelWith(
  ['NODE', 'FLAG.T3DNODE', b.node({ resource: 'FLAG.TLOD', at: [5, 0, 0], instance: b.lodData(SKELETON) })],
  [
    'ANIMATION',
    'RISE.TANIM',
    clip(
      1.3,
      track('HIP', {
        translation: wander(0, 7, 9, 31, 44, 58, 71),
        scale: curve(3, vectorKey(0, [2000, 2000, 2000]), vectorKey(20, [1500, 1500, 1500])),
      }),
      track('TIP', {
        translation: wander(0, 13, 40, 52),
        rotation: curve(
          1,
          rotationKey(0, [0, 0, 0, 32_000]),
          rotationKey(33, [27_712, 0, 0, -16_000]),
          rotationKey(70, [0, 22_624, 0, 22_624]),
        ),
      }),
    ),
  ],
  ['ANIMATION', 'LATE.TANIM', clip(0.9, track('HAT', { translation: wander(8, 21, 50) }))],
  [
    'LOD',
    'FLAG.TLOD',
    b.lod({
      subtype: 2,
      flags: 128,
      parts: ['FLAG.TSKIN'],
      slots: { 2: f32(1, 2, 3, 4), 15: [f32(0, 0, 0, 1), u8(0, 0, 0, 7)], 16: f32(0, 0, 0, 1) },
      tables: [
        [
          [21, 'RISE.TANIM'],
          [1, 'BEND.TANIM'],
          [0, 'BEND.TANIM'],
          [5, 'LATE.TANIM'],
        ],
        [[3, 'POP.TSOUND']],
      ],
    }),
  ],
);

/** The records as an archive and its name table. */
export const levelFiles = (records = HERO, stem = 'L') => ({
  [`${stem}.DGC`]: b.archive(records),
  [`${stem}.NGC`]: b.nameTable(records, ...b.BONES, 'HAT'),
});

export const heroWith = (...records: b.SpeltRecord[]) => [
  ...new Map([...HERO, ...records].map((record) => [record[1], record])).values(),
];
export const heroWithout = (...names: string[]) => HERO.filter(([, name]) => !names.includes(name));
