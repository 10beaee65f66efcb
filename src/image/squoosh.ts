// libjpeg and libwebp, as WebAssembly.
import { readWasm } from '#wasm';
import { bytesOf } from '../core/binary/bytes.js';
import type { RgbaImage } from './rgba.js';

const LOADERS = {
  jpeg: () => import('@jsquash/jpeg/codec/dec/mozjpeg_dec.js'),
  webp: () => import('@jsquash/webp/codec/dec/webp_dec.js'),
};

type Kind = keyof typeof LOADERS;

interface Decoder {
  decode(bytes: Uint8Array, appliesOrientation?: boolean): ImageData | null;
}

export interface Decoded {
  /** Undefined when the library gave up. */
  image?: RgbaImage;
  /** What it printed, which is the only way in which it tells of damage. */
  complaint: string;
}

const compiled: Partial<Record<Kind, WebAssembly.Module>> = {};

/** Each image gets a decoder of its own, since one that has failed is unusable and none ever gives memory back. */
export async function decodeWithWasm(kind: Kind, bytes: Uint8Array): Promise<Decoded> {
  compiled[kind] ??= await WebAssembly.compile(await readWasm(kind));
  const code = compiled[kind];
  const create = (await LOADERS[kind]()).default as (options: object) => Promise<Decoder>;
  let complaint = '';
  const decoder = await new Promise<Decoder>((resolve, reject) => {
    const instantiateWasm = (
      imports: WebAssembly.Imports,
      accept: (instance: WebAssembly.Instance) => void,
    ): object => {
      WebAssembly.instantiate(code, imports).then(accept).catch(reject);
      return {};
    };
    create({ instantiateWasm, printErr: (line: string) => (complaint = line) }).then(resolve, reject);
  });
  try {
    const pixels = kind === 'jpeg' ? decoder.decode(bytes, false) : decoder.decode(bytes);
    if (!pixels) return { complaint };
    return { image: { width: pixels.width, height: pixels.height, data: bytesOf(pixels.data) }, complaint };
  } catch {
    return { complaint };
  }
}
