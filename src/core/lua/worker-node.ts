import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { type LuaOutput, type LuaWorker, serveLua } from './machine.js';

// As text, the worker needs no file of its own, and so is the same in the sources, the package and any bundle.
const SOURCE = `
  const { parentPort, workerData } = require('node:worker_threads');
  parentPort.on('message', (${serveLua})(require(workerData).LuaWasm, (output) => parentPort.postMessage(output)));`;

export function startLuaWorker(receive: (output: LuaOutput) => void): LuaWorker {
  const workerData = createRequire(import.meta.url).resolve('wasmoon');
  // With streams of its own, nothing that it prints reaches the terminal.
  const worker = new Worker(SOURCE, { eval: true, workerData, execArgv: [], env: {}, stdout: true, stderr: true });
  worker.on('message', receive).on('error', ({ message }) => receive({ ended: message }));
  worker.on('exit', () => receive({ ended: 'the worker ended' }));
  return {
    send: (input) => worker.postMessage(input),
    async end(): Promise<void> {
      await worker.terminate();
    },
  };
}
