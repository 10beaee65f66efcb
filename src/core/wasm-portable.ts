import { hasMagic } from './binary/bytes.js';
import { CORE } from './codes.js';
import { RelicmeshError } from './diagnostics.js';

// Bundlers take a file along when they see its name in just this form.
const LOCATIONS = {
  draco: () => new URL('draco3dgltf/draco_decoder_gltf.wasm', import.meta.url),
  jpeg: () => new URL('@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm', import.meta.url),
  lua: () => new URL('wasmoon/dist/glue.wasm', import.meta.url),
  webp: () => new URL('@jsquash/webp/codec/dec/webp_dec.wasm', import.meta.url),
};

export type WasmName = keyof typeof LOCATIONS;

/** For a library that loads its own WebAssembly: a URL, or on Node a path. */
export const locateWasm = (name: WasmName): string => LOCATIONS[name]().href;

/** The WebAssembly of a decoder. Taking it as bytes asks nothing of the server's MIME types. */
export async function readWasm(name: WasmName): Promise<Uint8Array<ArrayBuffer>> {
  const url = LOCATIONS[name]();
  const response = await fetch(url).catch(() => undefined);
  const bytes = response?.ok && new Uint8Array(await response.arrayBuffer());
  // A development server answers a path that it lacks with its page.
  if (bytes && hasMagic(bytes, '\0asm')) return bytes;
  throw new RelicmeshError(CORE.FILE_NOT_FOUND, `The ${name} decoder is not served at ${url}.`);
}
