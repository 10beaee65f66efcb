import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { WasmName } from './wasm-portable.js';

const FILES: Record<WasmName, string> = {
  draco: 'draco3dgltf/draco_decoder_gltf.wasm',
  jpeg: '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm',
  lua: 'wasmoon/dist/glue.wasm',
  webp: '@jsquash/webp/codec/dec/webp_dec.wasm',
};

export const locateWasm = (name: WasmName): string => createRequire(import.meta.url).resolve(FILES[name]);

export async function readWasm(name: WasmName): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await readFile(locateWasm(name)));
}
