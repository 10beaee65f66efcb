// What the game's program knows of its four monkeys, and no file says.
import { stemOf } from '../../../core/files/paths.js';
import type { Vec3 } from '../../../core/math/vector.js';
import type { GmaDocument } from '../../../formats/gma/document/types.js';

/** The slots of the finest level of detail in one file. Pairs are left, then right. */
export interface PartSlots {
  body: number;
  hands: [number, number];
  ears: [number, number];
  /** The face, the eyes, and whatever else sits on the head as it is. */
  head: number[];
}

interface Character {
  name: string;
  /** Of its files' names, and in capitals of its models'. */
  prefix: string;
  /** How the names of its motions start. */
  motions: string[];
  skeleton: number;
  toeDegrees: number;
  leftEar: Vec3;
  /** In PREFIX_h and PREFIX_l. */
  files: Record<'h' | 'l', PartSlots>;
}

export type Monkey = Omit<Character, 'files'> & { slots: PartSlots };

/** The joint that replaces each of the body's matrices. */
export const BODY_JOINTS = [1, 5, 7, 8, 12, 13, 16, 18, 19, 21, 22, 23, 24, 26, 27];

const CHARACTERS: Character[] = [
  {
    name: 'AiAi',
    prefix: 'boy',
    motions: ['APE_', 'Pit_', 'END_APE_'],
    skeleton: 0,
    toeDegrees: 23,
    leftEar: [-0.03, 0.12, 0.1],
    files: {
      h: { body: 1, hands: [62, 65], ears: [2, 4], head: [60, 6, 14] },
      l: { body: 0, hands: [20, 22], ears: [1, 2], head: [19, 18] },
    },
  },
  {
    name: 'MeeMee',
    prefix: 'gal',
    motions: ['GAL_', 'END_GAL_'],
    skeleton: 2,
    toeDegrees: 21.1,
    leftEar: [-0.03, 0.12, 0.1],
    files: {
      h: { body: 3, hands: [17, 20], ears: [16, 18], head: [15, 6] },
      l: { body: 0, hands: [19, 22], ears: [1, 2], head: [18, 16] },
    },
  },
  {
    name: 'Baby',
    prefix: 'kid',
    motions: ['KID_', 'END_KID_'],
    skeleton: 3,
    toeDegrees: 22,
    leftEar: [-0.002, 0.09, 0.078],
    files: {
      h: { body: 9, hands: [17, 20], ears: [10, 12], head: [15, 14] },
      l: { body: 0, hands: [20, 23], ears: [1, 2], head: [19, 16, 26] },
    },
  },
  {
    name: 'GonGon',
    prefix: 'gor',
    motions: ['GOR_'],
    skeleton: 4,
    toeDegrees: 21.5,
    leftEar: [0, 0.19, 0.15],
    files: {
      h: { body: 4, hands: [6, 7], ears: [0, 1], head: [5, 2] },
      l: { body: 0, hands: [7, 9], ears: [1, 2], head: [4, 3] },
    },
  },
];

const FILES = CHARACTERS.flatMap(({ files, ...character }) =>
  (['h', 'l'] as const).map((detail) => ({
    stem: `${character.prefix}_${detail}`,
    bodyName: `${character.prefix.toUpperCase()}_${detail === 'h' ? 5000 : 1000}_c_hara`,
    monkey: { ...character, slots: files[detail] },
  })),
);

/** The monkey that the game keeps in a file of this name, such as "ape/boy_h.gma.lz". */
export function monkeyOfPath(path: string): Monkey | undefined {
  const name = stemOf(path).toLowerCase();
  return FILES.find(({ stem }) => name === stem || name === `${stem}.gma`)?.monkey;
}

/** By the name of its body, so that the file may have any; else by the file's, so that a mod's models may. */
export function monkeyIn({ entries }: GmaDocument, path: string): Monkey | undefined {
  const monkey =
    FILES.find(({ monkey: { slots }, bodyName }) => entries[slots.body]?.name === bodyName)?.monkey ??
    monkeyOfPath(path);
  return monkey && entries[monkey.slots.body]?.model ? monkey : undefined;
}
