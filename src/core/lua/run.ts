// Runs a Lua program in a worker, which is ended if the program takes too long.

import { startLuaWorker } from '#lua-worker';
import { locateWasm } from '#wasm';
import type { LuaOutput } from './machine.js';

const MEMORY_BYTES = 128 * 2 ** 20;
const OUTPUT_BYTES = 16 * 2 ** 20;
const MILLISECONDS_BETWEEN_CHECKS = 25;

export interface LuaHost {
  /** Takes a text that the program tells. */
  hear(text: string): void;
  /** Answers a text that the program yields. */
  answer(question: string): Promise<string | undefined>;
  /** Whether the program must be ended. It is asked often, also while the program says nothing. */
  isOverdue(): boolean;
}

/** Gives the reason why the program did not reach its end, if it did not. */
export async function runLua(program: string, host: LuaHost): Promise<string | undefined> {
  const outputs: LuaOutput[] = [];
  let wake = (): void => {};
  const worker = startLuaWorker((output) => {
    outputs.push(output);
    wake();
  });
  const nextOutputOrCheck = (): Promise<void> =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, MILLISECONDS_BETWEEN_CHECKS);
      wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  try {
    worker.send({ program, wasm: locateWasm('lua'), memoryBytes: MEMORY_BYTES, outputBytes: OUTPUT_BYTES });
    // It takes two checks in a row, since after this thread was busy a timer can fire ahead of a waiting message.
    for (let overdue = 0; overdue < 2; overdue = host.isOverdue() ? overdue + 1 : 0) {
      if (outputs.length === 0) await nextOutputOrCheck();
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
