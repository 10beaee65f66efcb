import { UniqueNames } from '../../../core/text/names.js';
import type { Clip, SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';

/** Quake II's. The file states none. */
const USUAL_RATE = 10;

interface Run {
  /** The frames' name without its number. */
  stem: string;
  /** The hundreds of its first frame, where a number of three digits starts at x01. */
  take?: number;
  first: number;
  count: number;
}

/** "pain104" is followed by "pain201", which starts another clip; "walk100" by "walk101", which does not. */
function runsOf(frameNames: string[]): Run[] {
  const runs: Run[] = [];
  let previous = Number.NaN;
  for (const [frame, name] of frameNames.entries()) {
    const stem = name.replace(/\d+$/, '');
    const digits = name.slice(stem.length);
    const number = Number(digits);
    const last = runs.at(-1);
    const startsTake = /^\d01$/.test(digits) && (stem !== last?.stem || number !== previous + 1);
    if (last?.stem === stem && !startsTake) last.count++;
    else runs.push({ stem, take: startsTake ? Number(digits[0]) : undefined, first: frame, count: 1 });
    previous = number;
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
  const clipOf = (name: string, first: number, count: number): Clip => {
    budget.spend(count * width * 4, 'The weights of the frames');
    const values = new Float32Array(count * width);
    for (let key = 0; key < count; key++) values[key * width + first + key] = 1;
    const times = new Float32Array(count).map((_, key) => key / frameRate);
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
  const cutsFile = Object.values(options.clips ?? {}).some((range) => range[2] === undefined);
  return cutsFile && clips.length > 1 ? [clipOf('all frames', 0, width), ...clips] : clips;
}
