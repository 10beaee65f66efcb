// Finding the skeleton and the motions, which lie in the game's own folder, one above the monkeys.

import { aboutFile, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { describePath, type FoundFile } from '../../../core/files/file-source.js';
import { folderOf } from '../../../core/files/paths.js';
import { readLz } from '../../../formats/gma/document/lz.js';
import { MONKEY } from '../../../formats/gma/monkey/codes.js';
import { type Motion, readMotion, readMotionNames } from '../../../formats/gma/monkey/document/motions.js';
import { readSkeleton, type Skeleton } from '../../../formats/gma/monkey/document/skeletons.js';
import { findAmong, gameFolders } from '../../../formats/gma/rules/neighbours.js';
import { listNames } from '../../../formats/select.js';
import type { MonkeyJob } from '../options.js';
import type { Monkey } from './characters.js';

export interface NamedMotion extends Motion {
  name: string;
}

/** A motion that moves no later joint poses the fingers, on a skeleton that only the program has. */
const LAST_FINGER_JOINT = 16;

function findGameFile(name: string, job: MonkeyJob): Promise<FoundFile | undefined> {
  return findAmong(job, gameFolders(job), [name]);
}

function notFound(name: string, { files, path }: MonkeyJob): string {
  return `${quote(name)} is not in ${quote(describePath(files, folderOf(path)))} or the folder above.`;
}

export async function findSkeleton(monkey: Monkey, job: MonkeyJob): Promise<Skeleton> {
  const file = await findGameFile('motskl.bin', job);
  if (!file) throw new RelicmeshError(MONKEY.SKELETON_MISSING, notFound('motskl.bin', job));
  return aboutFile(describePath(job.files, file.path), () => readSkeleton(file.bytes, monkey.skeleton, job));
}

/** In any letter case, with * for any text. */
function matches(name: string, pattern: string): boolean {
  const text = name.toLowerCase();
  const [first, ...middle] = pattern.toLowerCase().split('*');
  const last = middle.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : Infinity;
  for (const piece of middle) at = text.includes(piece, at) ? text.indexOf(piece, at) + piece.length : Infinity;
  return at + last.length <= text.length && text.endsWith(last);
}

/** The monkey's own motions, or those that the `motions` option picks. A name that it lacks may be another monkey's. */
export async function findMotions(monkey: Monkey, job: MonkeyJob): Promise<NamedMotion[]> {
  const labels = await findGameFile('motlabel.bin', job);
  const packed = await findGameFile('motdat.lz', job);
  if (!labels || !packed) {
    job.report.add(MONKEY.MOTIONS_MISSING, notFound(labels ? 'motdat.lz' : 'motlabel.bin', job));
    return [];
  }
  const names = aboutFile(describePath(job.files, labels.path), () => readMotionNames(labels.bytes, job));
  const inData = <Result>(work: () => Result): Result => aboutFile(describePath(job.files, packed.path), work);
  const { content } = inData(() => readLz(packed.bytes, job));
  const ofBody = (numbers: number[]): [number, NamedMotion][] =>
    numbers
      .map((number): [number, NamedMotion] => [
        number,
        { name: names[number], ...inData(() => readMotion(content, number, job)) },
      ])
      .filter(([, { joints }]) => [...joints.keys()].some((joint) => joint > LAST_FINGER_JOINT));

  const all = [...names.keys()].slice(1);
  const own = all.filter((number) => monkey.motions.some((start) => names[number].startsWith(start)));
  const pick = (pattern: string): [number, NamedMotion][] => {
    for (const numbers of [own, all]) {
      const found = ofBody(numbers.filter((number) => matches(names[number], pattern)));
      if (found.length > 0) return found;
    }
    const known = listNames(ofBody(own).map(([, { name }]) => name)) || 'none';
    throw new RelicmeshError(
      MONKEY.MOTION_NOT_FOUND,
      `No motion fits ${quote(pattern)}. ${monkey.name} has: ${known}.`,
    );
  };
  const patterns = [job.options.motions ?? []].flat();
  return [...new Map(patterns.length > 0 ? patterns.flatMap(pick) : ofBody(own)).values()];
}
