import { RelicmeshError } from 'relicmesh';
import type { Call, Reply } from './protocol.js';
import { Service } from './service.js';

const reply = (message: Reply): void => postMessage(message);
const service = new Service((progress) => reply({ progress }));

addEventListener('message', async ({ data: { method, args } }: MessageEvent<Call>) => {
  try {
    reply({ value: await Reflect.apply(service[method], service, args) });
  } catch (error) {
    const diagnostic = error instanceof RelicmeshError ? error.diagnostic : undefined;
    reply({ failure: { message: error instanceof Error ? error.message : String(error), diagnostic } });
  }
});
