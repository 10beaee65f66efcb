import { sampleChannel } from './pose.js';
import type { Channel } from './types.js';

const CURVE_SAMPLES_PER_SECOND = 60;
// A curve that spans hours is not worth a key for every frame.
const MOST_SAMPLES_PER_SPAN = 600;
// The share of a tick within which a key counts as lying on it.
const ON_TICK = 0.02;

export interface TickKeys {
  /** Whole numbers, rising. */
  ticks: number[];
  values: number[][];
  /** False when keys had to be added or moved. */
  isExact: boolean;
}

/** A channel as keys on whole ticks that give the same motion under linear interpolation, as nearly as can be. */
export function toTickKeys(channel: Channel, ticksPerSecond: number): TickKeys {
  const { times, interpolation } = channel;
  // Each tick with the time to sample: a key's own, where it lies on the tick, so that its value stays exact.
  const sampleTimes = new Map<number, number>();
  const addTick = (tick: number): void => {
    if (tick >= 0 && !sampleTimes.has(tick)) sampleTimes.set(tick, tick / ticksPerSecond);
  };
  const step = Math.max(1, Math.round(ticksPerSecond / CURVE_SAMPLES_PER_SECOND));
  let isExact = interpolation === 'linear' || times.length === 1;
  times.forEach((time, key) => {
    const exact = time * ticksPerSecond;
    const nearest = Math.round(exact);
    const isOnTick = Math.abs(exact - nearest) <= ON_TICK + exact * 2e-7;
    if (isOnTick) sampleTimes.set(nearest, time);
    else {
      isExact = false;
      addTick(Math.floor(exact));
      addTick(Math.ceil(exact));
    }
    if (key === 0) return;
    if (interpolation === 'step' && isOnTick && nearest - 1 > times[key - 1] * ticksPerSecond) addTick(nearest - 1);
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
