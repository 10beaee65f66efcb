import { getOrCreate } from './collections.js';
import { encodeLatin1 } from './text/text.js';

function instantiate(base64: string): unknown {
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(encodeLatin1(atob(base64)).slice())).exports;
  } catch {
    return undefined;
  }
}

const instances = new Map<string, unknown>();

/**
 * The exports of a module from assembly/, which is started on first use. Undefined where WebAssembly is not allowed, as
 * under a page's Content Security Policy or `node --jitless`.
 */
export function embeddedWasm<Exports>(base64: string): Exports | undefined {
  return getOrCreate(instances, base64, () => instantiate(base64)) as Exports | undefined;
}
