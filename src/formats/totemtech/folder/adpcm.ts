// Encoding GameCube DSP ADPCM. Each frame of 14 samples picks one of eight predictors, which are fitted to the sound.

import { alignUp } from '../../../core/binary/bytes.js';
import { clamp, type Vec2 } from '../../../core/math/vector.js';
import type { Sound } from '../document/records/media.js';
import { FRAME_SIZE, HEADER_NIBBLES, SAMPLES_PER_FRAME } from '../rules/media.js';
import type { Wave } from './wav.js';

const PREDICTORS = 8;
const FITTING_ROUNDS = 6;
/** What a coefficient of 1 is stored as. */
const COEFFICIENT_ONE = 2048;
/** With this, one nibble reaches any sample. */
const LARGEST_SHIFT = 13;
/** The game plays only whole blocks of this many bytes. */
const BLOCK_SIZE = 32;
const FIRST_NIBBLE = 2;
const MIXER_RATE = 48_000;
const LOOPS = 2;

/** Over a frame, the sums of products of each sample (x), the one before it (a), and the one before that (b). */
interface Moments {
  xx: number;
  xa: number;
  xb: number;
  aa: number;
  ab: number;
  bb: number;
}

const noMoments = (): Moments => ({ xx: 0, xa: 0, xb: 0, aa: 0, ab: 0, bb: 0 });

function momentsAt(samples: Int16Array, start: number): Moments {
  const sums = noMoments();
  for (let at = start; at < Math.min(start + SAMPLES_PER_FRAME, samples.length); at++) {
    const x = samples[at];
    const a = samples[at - 1] ?? 0;
    const b = samples[at - 2] ?? 0;
    addMoments(sums, { xx: x * x, xa: x * a, xb: x * b, aa: a * a, ab: a * b, bb: b * b });
  }
  return sums;
}

function addMoments(sums: Moments, { xx, xa, xb, aa, ab, bb }: Moments): void {
  sums.xx += xx;
  sums.xa += xa;
  sums.xb += xb;
  sums.aa += aa;
  sums.ab += ab;
  sums.bb += bb;
}

/** The energy that a predictor leaves. */
function residualOf({ xx, xa, xb, aa, ab, bb }: Moments, [p, q]: Vec2): number {
  return xx - 2 * (p * xa + q * xb) + p * p * aa + 2 * p * q * ab + q * q * bb;
}

/** By least squares, and within the range in which a predictor is stable. */
function bestPredictor({ xa, xb, aa, ab, bb }: Moments): Vec2 {
  const determinant = aa * bb - ab * ab;
  const q = determinant > 1e-12 * aa * bb ? clamp((xb * aa - xa * ab) / determinant, -1, 1) : 0;
  return [aa > 0 ? clamp((xa - q * ab) / aa, q - 1, 1 - q) : 0, q];
}

function nearestPredictor(frame: Moments, predictors: Vec2[]): number {
  let best = 0;
  for (let index = 1; index < predictors.length; index++)
    if (residualOf(frame, predictors[index]) < residualOf(frame, predictors[best])) best = index;
  return best;
}

/** k-means over the frames. Each new predictor starts as that of the frame which would gain most from its own. */
function fitPredictors(frames: Moments[]): Vec2[] {
  // One predictor stays at 0, for noise and sudden starts.
  let predictors: Vec2[] = [[0, 0]];
  while (predictors.length < PREDICTORS) {
    let seed = { gain: 0, predictor: predictors[0] };
    for (const frame of frames) {
      const predictor = bestPredictor(frame);
      const gain = residualOf(frame, predictors[nearestPredictor(frame, predictors)]) - residualOf(frame, predictor);
      if (gain > seed.gain) seed = { gain, predictor };
    }
    predictors.push(seed.predictor);
    for (let round = 0; round < FITTING_ROUNDS; round++) {
      const sums = predictors.map(noMoments);
      for (const frame of frames) addMoments(sums[nearestPredictor(frame, predictors)], frame);
      predictors = predictors.map((kept, index) =>
        index > 0 && sums[index].aa > 0 ? bestPredictor(sums[index]) : kept,
      );
    }
  }
  return predictors;
}

/** One way to encode a frame. `history` is the last two samples that the decoder then has, the later one first. */
interface Trial {
  error: number;
  header: number;
  nibbles: number[];
  history: Vec2;
}

/** Undefined as soon as the squared error reaches `limit`. */
function tryFrame(
  frame: Int16Array,
  header: number,
  coefficients: number[],
  history: Vec2,
  limit: number,
): Trial | undefined {
  const pair = (header >> 4) * 2;
  const step = 1 << (header & 15);
  let [previous, older] = history;
  let error = 0;
  const nibbles: number[] = [];
  for (const sample of frame) {
    const weighted = coefficients[pair] * previous + coefficients[pair + 1] * older;
    const predicted = Math.floor(weighted / COEFFICIENT_ONE + 0.5);
    const nibble = clamp(Math.round((sample - predicted) / step), -8, 7);
    older = previous;
    previous = clamp(predicted + nibble * step, -0x8000, 0x7fff);
    error += (sample - previous) ** 2;
    if (error >= limit) return undefined;
    nibbles.push(nibble & 15);
  }
  return { error, header, nibbles, history: [previous, older] };
}

/** Tries every predictor with every shift. The last frame's choice goes first, since it soon rules out most others. */
function encodeFrame(frame: Int16Array, coefficients: number[], last: Pick<Trial, 'header' | 'history'>): Trial {
  let best = tryFrame(frame, last.header, coefficients, last.history, Infinity) as Trial;
  for (let predictor = 0; predictor < PREDICTORS; predictor++) {
    for (let shift = 0; shift <= LARGEST_SHIFT; shift++)
      best = tryFrame(frame, (predictor << 4) | shift, coefficients, last.history, best.error) ?? best;
  }
  return best;
}

/** `original` with these samples. It keeps its flags. */
export function encodeSound({ samples, sampleRate }: Wave, original: Sound): Sound {
  const count = Math.ceil(samples.length / SAMPLES_PER_FRAME);
  const moments = Array.from({ length: count }, (_, frame) => momentsAt(samples, frame * SAMPLES_PER_FRAME));
  const coefficients = fitPredictors(moments).flatMap((pair) => pair.map((part) => Math.round(part * COEFFICIENT_ONE)));
  const frames = new Uint8Array(alignUp(count * FRAME_SIZE, BLOCK_SIZE));
  let last: Pick<Trial, 'header' | 'history'> = { header: 0, history: [0, 0] };
  for (let frame = 0; frame < count; frame++) {
    const start = frame * SAMPLES_PER_FRAME;
    const trial = encodeFrame(samples.subarray(start, start + SAMPLES_PER_FRAME), coefficients, last);
    frames[frame * FRAME_SIZE] = trial.header;
    for (const [place, nibble] of trial.nibbles.entries())
      frames[frame * FRAME_SIZE + 1 + (place >> 1)] |= place & 1 ? nibble : nibble << 4;
    last = trial;
  }
  return {
    ...original,
    sampleRate,
    dataSize: frames.length,
    loopNibble: FIRST_NIBBLE,
    nibbles: samples.length + (HEADER_NIBBLES * frames.length) / FRAME_SIZE,
    firstNibble: FIRST_NIBBLE,
    rateRatio: Math.floor((sampleRate * 0x10000) / MIXER_RATE),
    coefficients,
    state: [0, frames[0], 0, 0, original.flags & LOOPS ? frames[0] : 0, 0, 0],
    frames,
  };
}
