import type { LuaOutput, LuaWorker } from './machine.js';

export function startLuaWorker(receive: (output: LuaOutput) => void): LuaWorker {
  // Bundlers take a worker along when they see it started in just this form.
  const worker = new Worker(new URL('./lua-thread.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => {
    event.preventDefault();
    receive({ ended: event.message || 'the worker is not served' });
  };
  return { send: (input) => worker.postMessage(input), end: async () => worker.terminate() };
}
