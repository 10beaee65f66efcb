// Runs a Lua program in a worker, which is ended if the program takes too long.

import { startLuaWorker } from '#lua-worker';
import { locateWasm } from '#wasm';
import type { LuaOutput } from './machine.js';

const MEMORY_BYTES = 128 * 2 ** 20;
const OUTPUT_BYTES = 16 * 2 ** 20;

export interface LuaHost {
  /** Takes a text that the program tells. */
  hear(text: string): void;
  /** Answers a text that the program yields. */
  answer(question: string): Promise<string | undefined>;
  /** The milliseconds that the program may take before it next tells or asks anything. */
  patience(): number;
}

/** Gives the reason why the program did not reach its end, if it did not. */
export async function runLua(program: string, host: LuaHost): Promise<string | undefined> {
  const outputs: LuaOutput[] = [];
  let wake = (): void => {};
  const worker = startLuaWorker((output) => {
    outputs.push(output);
    wake();
  });
  const waitFor = (milliseconds: number): Promise<void> =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  try {
    worker.send({ program, wasm: locateWasm('lua'), memoryBytes: MEMORY_BYTES, outputBytes: OUTPUT_BYTES });
    while (host.patience() > 0) {
      if (outputs.length === 0) await waitFor(host.patience());
      // If this thread was busy, its timer can fire ahead of a message that is already there.
      if (outputs.length === 0) await waitFor(10);
      if (outputs.length === 0) break;
      for (const output of outputs.splice(0)) {
        if ('ended' in output) return output.ended || undefined;
        if ('tells' in output) host.hear(output.tells);
        else worker.send({ answer: await host.answer(output.asks) });
      }
    }
    return 'it took too long';
  } finally {
    await worker.end();
  }
}
