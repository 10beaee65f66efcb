// Loading the code pages takes longer than converting a small model, and most files are plain ASCII.
import { createRequire } from 'node:module';
import type { CodePages } from './code-pages-portable.js';

let loaded: CodePages | undefined;

export function codePages(): CodePages {
  const load = (part: string): object => createRequire(import.meta.url)(`@exodus/bytes/${part}.js`);
  loaded ??= { ...load('encoding'), ...load('multi-byte'), ...load('single-byte') } as CodePages;
  return loaded;
}
