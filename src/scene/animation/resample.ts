import type { Budget } from '../../core/limits.js';
import type { Channel } from '../types.js';
import { sampleChannel } from './pose.js';

const CURVE_SAMPLES_PER_SECOND = 60;
// A curve that spans hours is not worth a key for every frame.
const MOST_SAMPLES_PER_SPAN = 600;
// The share of a tick within which a key counts as lying on it.
const ON_TICK = 0.02;
// A key is several small arrays on its way into a file, and up to a hundred characters there.
const BYTES_PER_KEY = 512;

export function isOnTick(seconds: number, ticksPerSecond: number): boolean {
  const exact = seconds * ticksPerSecond;
  return Math.abs(exact - Math.round(exact)) <= ON_TICK + exact * 2e-7;
}

export function spendOnKeys(count: number, budget: Budget): void {
  budget.spend(count * BYTES_PER_KEY, 'Writing the clips');
}

/** No fewer than `toTickKeys` will give. */
function countTickKeys({ times, interpolation }: Channel, ticksPerSecond: number): number {
  const samplesPerSecond = ticksPerSecond / curveStep(ticksPerSecond);
  let count = 0;
  for (let key = 0; key < times.length; key++) {
    count += interpolation === 'step' || !isOnTick(times[key], ticksPerSecond) ? 2 : 1;
    if (interpolation === 'cubic' && key > 0)
      count += Math.min(MOST_SAMPLES_PER_SPAN, Math.ceil((times[key] - times[key - 1]) * samplesPerSecond));
  }
  return count;
}

/** Call it before `toTickKeys`, with all the channels that will go through that. */
export function spendOnResampling(channels: Channel[], ticksPerSecond: number, budget: Budget): void {
  for (const channel of channels) spendOnKeys(countTickKeys(channel, ticksPerSecond), budget);
}

/** The ticks between the samples of a curve. */
function curveStep(ticksPerSecond: number): number {
  return Math.max(1, Math.round(ticksPerSecond / CURVE_SAMPLES_PER_SECOND));
}

export interface TickKeys {
  /** Whole numbers, rising. */
  ticks: number[];
  values: number[][];
  /** False when keys had to be added or moved. */
  isExact: boolean;
}

/** The keys' ticks, if each lies on one of its own, as most do. */
function ownTicks(times: Float32Array, ticksPerSecond: number): number[] | undefined {
  const ticks: number[] = [];
  for (let key = 0, last = -1; key < times.length; key++) {
    const tick = Math.round(times[key] * ticksPerSecond);
    if (tick <= last || !isOnTick(times[key], ticksPerSecond)) return undefined;
    ticks.push(tick);
    last = tick;
  }
  return ticks;
}

/** A channel as keys on whole ticks that give the same motion under linear interpolation, as nearly as can be. */
export function toTickKeys(channel: Channel, ticksPerSecond: number): TickKeys {
  const { times, interpolation } = channel;
  const own = interpolation === 'linear' ? ownTicks(times, ticksPerSecond) : undefined;
  if (own) return { ticks: own, values: own.map((_, key) => sampleChannel(channel, times[key])), isExact: true };
  // Each tick with the time to sample: a key's own, where it lies on the tick, so that its value stays exact.
  const sampleTimes = new Map<number, number>();
  const addTick = (tick: number): void => {
    if (tick >= 0 && !sampleTimes.has(tick)) sampleTimes.set(tick, tick / ticksPerSecond);
  };
  const step = curveStep(ticksPerSecond);
  let isExact = interpolation === 'linear' || times.length === 1;
  times.forEach((time, key) => {
    const exact = time * ticksPerSecond;
    const nearest = Math.round(exact);
    const fits = isOnTick(time, ticksPerSecond);
    if (fits) sampleTimes.set(nearest, time);
    else {
      isExact = false;
      addTick(Math.floor(exact));
      addTick(Math.ceil(exact));
    }
    if (key === 0) return;
    if (interpolation === 'step' && fits && nearest - 1 > times[key - 1] * ticksPerSecond) addTick(nearest - 1);
    if (interpolation !== 'cubic') return;
    const start = Math.ceil(times[key - 1] * ticksPerSecond);
    const stride = Math.max(step, Math.ceil((exact - start) / MOST_SAMPLES_PER_SPAN));
    for (let i = 0; i < MOST_SAMPLES_PER_SPAN && start + i * stride < exact; i++) addTick(start + i * stride);
  });
  const samples = [...sampleTimes].sort(([a], [b]) => a - b);
  return {
    ticks: samples.map(([tick]) => tick),
    values: samples.map(([, time]) => sampleChannel(channel, time)),
    isExact,
  };
}
