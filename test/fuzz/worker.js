// Runs a range of cases. It shows the case in hand through shared memory, so that a hang or a crash can be traced.
import { parentPort, workerData } from 'node:worker_threads';
import { createPicker, makeCase, runCase } from './case.js';

const { samples, from, to, step, state, mostBufferBytes } = workerData;
const pickSample = createPicker(samples);
const STATE = { current: 0, accepted: 1, refused: 2 };

for (let number = from; number < to; number += step) {
  Atomics.store(state, STATE.current, number);
  try {
    const before = process.memoryUsage.rss();
    const outcome = await runCase(makeCase(pickSample, number));
    if (process.memoryUsage.rss() - before > mostBufferBytes) throw new Error('it passed the cap on memory');
    Atomics.add(state, STATE[outcome], 1);
  } catch (error) {
    parentPort.postMessage({ number, fault: String(error?.stack ?? error) });
  }
}
