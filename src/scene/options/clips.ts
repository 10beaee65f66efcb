// The values of the options that cut clips.

import { isRecord } from '../../core/collections.js';
import { anyText, numberIn, type OptionType, toggle } from '../../core/options.js';

/** A frame or tick of the file, or seconds such as "1.5s". */
export type ClipTime = number | `${number}s`;

/** `source` names the clip to cut from, in a model that has several. By default it is the longest. */
export type ClipRange = [start: ClipTime, end: ClipTime, source?: string];

/** A range with a rate of its own. */
export interface ClipCut {
  start: ClipTime;
  end: ClipTime;
  source?: string;
  /** The frames a second to play it at. By default `ticksPerSecond`, or else the file's rate. */
  rate?: number;
  /** The range ends at the last key, where it would hold that pose, and is left out if it starts there or later. */
  trim?: boolean;
}

export type ClipChoice = Record<string, ClipRange | ClipCut>;

export const cutOf = (range: ClipRange | ClipCut): ClipCut =>
  Array.isArray(range) ? { start: range[0], end: range[1], source: range[2] } : range;

/** The clip of all a file's frames, which a reader adds for ranges to be cut from if no clip of the file has them all. */
export const ALL_FRAMES = 'all frames';

/** Whether any range names no clip to cut from, and so counts the frames of the whole file. */
export const countsAllFrames = (ranges: ClipChoice = {}): boolean =>
  Object.values(ranges).some((range) => cutOf(range).source === undefined);

const NUMBER = '(?:\\d+\\.?\\d*|\\.\\d+)';
const SECONDS = `^${NUMBER}s$`;
const CLIP_FLAG = new RegExp(`^([^=]+)=\\s*(${NUMBER}s?)\\s*[-,]\\s*(${NUMBER}s?)\\s*(?:@(.+))?$`);
const LATEST = 2 ** 32;

const amountOf = (time: ClipTime): number => Number.parseFloat(String(time));

function isClipTime(time: unknown): time is ClipTime {
  const isWellFormed = typeof time === 'number' || (typeof time === 'string' && new RegExp(SECONDS).test(time));
  return isWellFormed && amountOf(time as ClipTime) >= 0 && amountOf(time as ClipTime) <= LATEST;
}

function isClipRange(range: unknown): boolean {
  if (!Array.isArray(range) || range.length > 3) return false;
  const [start, end, source = ''] = range;
  if (!isClipTime(start) || !isClipTime(end) || typeof source !== 'string') return false;
  return typeof start === typeof end && amountOf(start) <= amountOf(end);
}

const RATE = numberIn(1e-3, 2 ** 31, 'a positive number');

function isClipCut(cut: unknown): boolean {
  if (!isRecord(cut)) return false;
  const { start, end, source, rate = 1, trim = false, ...unknown } = cut;
  return (
    isClipRange([start, end, source]) && RATE.accepts(rate) && toggle.accepts(trim) && !Object.keys(unknown).length
  );
}

const TIME_SCHEMA = {
  anyOf: [
    { type: 'number', minimum: 0 },
    { type: 'string', pattern: SECONDS },
  ],
};

export const CLIP_RANGES: OptionType<ClipChoice> = {
  wanted: 'a range that runs forwards under each name, as in {"walk": [120, 160]} or {"walk": ["1.5s", "2s"]}',
  wantedAsText: 'a name and a range that runs forwards, such as walk=120-160 or walk=1.5s-2s',
  accepts: (value): value is ClipChoice =>
    isRecord(value) &&
    Object.entries(value).every(([name, range]) => name !== '' && (isClipRange(range) || isClipCut(range))),
  parse(text): unknown {
    const [, name = '', start = '', end = '', source] = CLIP_FLAG.exec(text) ?? [];
    // In "1.5-2s" the unit is meant for both.
    const times = [start, end].map((time) => (`${start}${end}`.includes('s') ? `${Number.parseFloat(time)}s` : +time));
    return { [name.trim()]: source ? [...times, source] : times };
  },
  collect: (earlier, item) => ({ ...earlier, ...(item as ClipChoice) }),
  schema: {
    type: 'object',
    additionalProperties: {
      anyOf: [
        { type: 'array', items: [TIME_SCHEMA, TIME_SCHEMA, { type: 'string' }], minItems: 2, maxItems: 3 },
        {
          type: 'object',
          required: ['start', 'end'],
          additionalProperties: false,
          properties: {
            start: TIME_SCHEMA,
            end: TIME_SCHEMA,
            source: anyText.schema,
            rate: RATE.schema,
            trim: toggle.schema,
          },
        },
      ],
    },
  },
};
