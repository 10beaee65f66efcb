import { areEqual } from '../../../core/collections.js';
import { UniqueNames } from '../../../core/text/names.js';
import { ALL_FRAMES, countsAllFrames } from '../../../scene/options/clips.js';
import type { Clip, SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';

/** Quake II's. The file states none. */
const USUAL_RATE = 10;
/** The clips that Quake II repeats, upright and crouching. It blends their last frame into their first. */
const LOOPED = /^(cr_?)?(stand|stnd|run|walk)[\d\s._-]*$/i;

interface Run {
  /** The frames' name without its number. */
  stem: string;
  /** What comes before the 0, 1, 00 or 01 that ends its first frame's number. */
  take?: string;
  first: number;
  count: number;
}

/**
 * Whether a frame's number starts another take: "pain201" after "pain104", or "hit20" after "hit13". "walk101" after
 * "walk100" does not, nor does a frame after a short gap, nor one of frames that count in even steps.
 */
function startsTake(numbers: number[], frame: number): boolean {
  const [before, previous, number, next] = [-2, -1, 0, 1].map((offset) => numbers[frame + offset]);
  const jump = number - previous;
  if (jump === 1) return false;
  if (number > 100 && number % 100 === 1) return true;
  if (jump === previous - before || jump === next - number) return false;
  return number >= 10 && number % 10 <= 1 && (jump > 2 || (number % 100 === 0 && jump !== 0));
}

function runsOf(frameNames: string[]): Run[] {
  const stems = frameNames.map((name) => name.replace(/\d+$/, ''));
  const numbers = frameNames.map((name, frame) => Number(name.slice(stems[frame].length)));
  const runs: Run[] = [];
  for (const [frame, stem] of stems.entries()) {
    const last = runs.at(-1);
    if (last?.stem === stem && !startsTake(numbers, frame)) last.count++;
    else runs.push({ stem, take: /^(\d+?)0*[01]$/.exec(String(numbers[frame]))?.[1], first: frame, count: 1 });
  }
  return runs;
}

function nameOf({ stem, take }: Run, neighbours: (Run | undefined)[]): string {
  const isOneOfSeveral = neighbours.some((other) => other?.stem === stem);
  return `${stem.replace(/[\s._-]+$/, '') || 'frames'}${isOneOfSeveral ? (take ?? '') : ''}`;
}

/** A clip for each run of frames. Frame n is morph target n of the node. */
export function clipsOf(node: SceneNode, frameNames: string[], { options, budget }: Job): Clip[] {
  const frameRate = options.ticksPerSecond ?? USUAL_RATE;
  const width = frameNames.length;
  const names = new UniqueNames();
  const shapeOf = (frame: number): ArrayLike<number> => node.mesh?.primitives[0].targets?.[frame].positions ?? [];
  const clipOf = (name: string, first: number, count: number): Clip => {
    const isOpenLoop = LOOPED.test(name) && !areEqual(shapeOf(first), shapeOf(first + count - 1));
    const keys = count + Number(isOpenLoop);
    budget.spend(keys * width * 4, 'The weights of the frames');
    const values = new Float32Array(keys * width);
    for (let key = 0; key < keys; key++) values[key * width + first + (key % count)] = 1;
    const times = new Float32Array(keys).map((_, key) => key / frameRate);
    return {
      name: names.take(name),
      channels: [],
      morphs: [{ node, interpolation: 'linear', times, values }],
      frameRate,
    };
  };
  const runs = runsOf(frameNames);
  const clips = runs.map((run, i) => clipOf(nameOf(run, [runs[i - 1], runs[i + 1]]), run.first, run.count));
  // A game's code plays ranges of all the file's frames, and a range that names no clip is cut from the longest.
  const cutsFile = countsAllFrames(options.clips) || countsAllFrames(options.addClips);
  return cutsFile && clips.length > 1 ? [clipOf(ALL_FRAMES, 0, width), ...clips] : clips;
}
