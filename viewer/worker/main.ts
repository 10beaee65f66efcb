import { RelicmeshError } from 'relicmesh';
import { type Call, type Reply, STOP } from './protocol.js';
import { Service } from './service.js';

const reply = (message: Reply): void => postMessage(message);
const service = new Service((progress) => reply({ progress }));

addEventListener('message', async ({ data }: MessageEvent<Call | typeof STOP>) => {
  if (data === STOP) return service.stop();
  const { method, args } = data;
  try {
    reply({ value: await Reflect.apply(service[method], service, args) });
  } catch (error) {
    const diagnostic = error instanceof RelicmeshError ? error.diagnostic : undefined;
    reply({ failure: { message: error instanceof Error ? error.message : String(error), diagnostic } });
  }
});
